"""What an import would do, as its page shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tracker.formats.sheets.grid import shortened
from tracker.formats.standings_files import Entry, entries
from tracker.imports.presenters.warnings import plan_warnings, title_with_players
from tracker.imports.services.answers import ALL_GAMES, ALL_NAMES, Answers
from tracker.imports.services.games import (
    LEAVE_OUT,
    NEW_NIGHT,
    NO_NIGHT,
    Question,
    SheetGame,
    SheetRound,
    Step,
    corrected,
)
from tracker.imports.services.names import AS_SUGGESTED, AS_WRITTEN, Name
from tracker.imports.services.plan import Plan
from tracker.leagues.services.history import Kind
from tracker.leagues.wording import date_text, match_title, night_name, title_of, value_text
from tracker.models import League, LeagueChange, Night
from tracker.nights.presenters.game_cards import differences
from tracker.rules.text import Text, _, counted

# Of each kind. It keeps a page light, and its form within the number of fields that the server takes.
MOST_SHOWN = 200
_MOST_GAMES_A_ROUND = 30
_MOST_GAMES = 300
_MOST_PAST_IMPORTS = 10


_VERDICTS = {
    Step.ADD: _("New"),
    Step.CORRECT: _("Correction"),
    Step.FILL: _("Fills a table"),
    Step.LEAVE: _("Left as it is"),
    Step.KNOWN: _("Already there"),
    Step.LEFT_OUT: _("Left out"),
    Step.ASK: _("Needs an answer"),
}
_GAME_OPTIONS = {
    Step.CORRECT: _("Yes: correct it"),
    Step.LEAVE: _("Yes: leave it"),
    Step.ADD: _("Another game"),
}
_NAME_OPTIONS = {AS_SUGGESTED: _("The player suggested"), AS_WRITTEN: _("As the sheet has it")}


class Choice(NamedTuple):
    """A row of radio buttons: its form field, the label of each value, and the value that is chosen."""

    question: str
    options: Mapping[Any, Text | str]
    answer: str | None


@dataclass(frozen=True, slots=True)
class GameView:
    """One of the sheet's games, in the list of its round."""

    league: League
    game: SheetGame

    @property
    def verdict(self) -> Text:
        """What the import does with it, in a word or two."""
        stored = self.game.stored
        if self.game.step is Step.KNOWN and stored and not stored.current.counts:
            return _("There, but voided") if stored.is_void else _("Awaits approval")
        return _VERDICTS[self.game.step]

    @property
    def target(self) -> Text | str:
        """The title of the league's game or table that it matches, if any."""
        if table := self.game.table:
            title = match_title(table.match, self.league)
            return _("%(table)s, voided until now", table=title) if table.match.void else title
        return title_of(self.game.stored.outcome, self.league) if self.game.stored else ""


@dataclass(frozen=True, slots=True)
class QuestionView:
    """The question whether a sheet's game is one of the league's. `where` is its round in the sheet."""

    league: League
    game: SheetGame
    question: Question
    where: str

    @property
    def choice(self) -> Choice:
        return Choice(self.question.key, _GAME_OPTIONS, self.question.answer)

    @property
    def stored_title(self) -> str:
        old = self.question.stored.outcome
        return title_of(old, self.league) if old.round else title_with_players(old, self.league)

    @property
    def changes(self) -> list[Text | str]:
        """A line for each thing that correcting the league's game would change."""
        stored = self.question.stored
        old, new = stored.outcome, corrected(stored.outcome, self.game.outcome)
        found: list[Text | str] = [*differences(old, new)]
        if new.date and stored.gets_new_date(new):
            found.append(f"{value_text('date', old.date)} → {date_text(new.date)}")
        if not found and stored.same_round(new) is False:
            return [_("The same figures, in another round.")]
        return found or [_("The same figures.")]


@dataclass(frozen=True, slots=True)
class RoundView:
    """One of the sheet's rounds, with its games and the nights that it can go to."""

    league: League
    round: SheetRound
    most_games: int = _MOST_GAMES_A_ROUND

    @property
    def title(self) -> str:
        label, date = self.round.label, self.round.date
        name = str(_("Round %(number)s", number=label)) if label.isdigit() else shortened(label)
        return " · ".join(filter(None, (name, date_text(date) if date else ""))) or str(_("No round or date"))

    @property
    def options(self) -> dict[str, Text | str]:
        """The label of each place that the round can go to, by its answer."""
        event = self.league.is_event
        return {
            **{answer: _night_name(night, self.league) for answer, night in self.round.offered.items()},
            NEW_NIGHT: _("A new round") if event else _("A new night"),
            NO_NIGHT: _("Outside any round") if event else _("Outside any night"),
            LEAVE_OUT: _("Leave it out"),
        }

    @property
    def choice(self) -> Choice:
        return Choice(self.round.question, self.options, self.round.answer)

    @property
    def destination(self) -> Text | str:
        """Where its games go, or an empty text if none goes anywhere new."""
        answer = self.round.answer
        if answer == NEW_NIGHT and not self.round.makes_night:
            return ""
        return _("Left out") if answer == LEAVE_OUT else self.options.get(answer, _VERDICTS[Step.ASK])

    @property
    def is_known(self) -> bool:
        """Whether the league already has all its games."""
        return all(game.step is Step.KNOWN for game in self.round.games)

    @property
    def games(self) -> list[GameView]:
        """The games that are listed, with the new ones first."""
        games = sorted(self.round.games, key=lambda game: game.step is Step.KNOWN)
        return [GameView(self.league, game) for game in games[: self.most_games]]

    @property
    def more(self) -> int:
        """How many games are not listed."""
        return len(self.round.games[self.most_games :])


@dataclass(frozen=True)
class PlanView:
    """The preview of an import."""

    plan: Plan
    answers: Answers

    @property
    def league(self) -> League:
        return self.plan.roster.league

    @property
    def figures(self) -> list[tuple[int, Text]]:
        """The counts at the top of the page, each with its label, without those that are 0."""
        counts, joining = self.plan.counts, len(self.plan.new_people)
        figures = [
            (self.plan.open_questions, _("To answer")),
            (counts[Step.ADD], counted("Game to add", "Games to add", counts[Step.ADD])),
            (counts[Step.FILL], counted("Table filled", "Tables filled", counts[Step.FILL])),
            (counts[Step.CORRECT], counted("Game to correct", "Games to correct", counts[Step.CORRECT])),
            (counts[Step.KNOWN], _("Already there")),
            (counts[Step.LEAVE] + counts[Step.LEFT_OUT], _("Left out")),
            (joining, counted("New player", "New players", joining)),
            (len(self.known_names) if self.plan.sheet.is_roster else 0, _("On the roster")),
        ]
        return [(count, label) for count, label in figures if count]

    @cached_property
    def known_names(self) -> list[str]:
        return list(dict.fromkeys(name.person.name for name in self.plan.names if name.person.id))

    @property
    def member_names(self) -> list[str]:
        return [person.name for person in self.plan.roster.people]

    @property
    def has_typed_names(self) -> bool:
        """Whether the organiser has pointed any name at a member by typing."""
        return any(name.typed for name in self.plan.names)

    @cached_property
    def doubtful_names(self) -> list[Name]:
        """The names that are asked about, as many as the page shows."""
        return [name for name in self.plan.names if name.options][:MOST_SHOWN]

    @cached_property
    def doubtful_games(self) -> list[QuestionView]:
        """The questions about games that are shown. Those with no default come first."""
        asked = [
            QuestionView(self.league, game, question, each.title)
            for each in self._rounds
            for game in each.round.games
            for question in game.questions
        ]
        return sorted(asked, key=lambda each: each.question.has_default)[:MOST_SHOWN]

    @cached_property
    def doubtful_rounds(self) -> list[tuple[RoundView, str]]:
        """The rounds that may be a waiting table's, each with that table's title."""
        tables = ((each, each.round.possible_table) for each in self._rounds)
        return [(each, match_title(table.match, self.league)) for each, table in tables if table]

    @property
    def all_names(self) -> Choice | None:
        """The choice that answers all the questions about names, if there are several."""
        unanswered = sum(not name.answer for name in self.plan.names if name.options)
        return self._answer_to_all(ALL_NAMES, _NAME_OPTIONS, unanswered)

    @property
    def all_games(self) -> Choice | None:
        """The choice that answers all the questions about games, if there are several."""
        unanswered = sum(not question.answer for game in self.plan.games for question in game.questions)
        return self._answer_to_all(ALL_GAMES, _GAME_OPTIONS, unanswered)

    def _answer_to_all(self, question: str, options: Mapping[Any, Text], count: int) -> Choice | None:
        """Return the choice that answers `count` questions at once, or None if it would save nothing."""
        answer = self.answers.get(question, "")
        return Choice(question, options, answer) if count > 1 or (count and answer) else None

    @property
    def twice(self) -> list[Text]:
        """A sentence for each player who would score twice in a night."""
        titles = [(person.name, RoundView(self.league, each).title) for person, each in self.plan.twice]
        return [
            _("%(name)s would score twice in one round: %(round)s.", name=name, round=title)
            if self.league.is_event
            else _("%(name)s would score twice in one night: %(round)s.", name=name, round=title)
            for name, title in titles
        ]

    @cached_property
    def warnings(self) -> list[Text]:
        return plan_warnings(self.plan)

    @property
    def has_questions(self) -> bool:
        return bool(self.doubtful_names or self.doubtful_games or self.doubtful_rounds or self.plan.twice)

    @cached_property
    def rounds(self) -> list[RoundView]:
        """The rounds that have anything new."""
        return [each for each in self._rounds if not each.is_known][:MOST_SHOWN]

    @cached_property
    def known_rounds(self) -> list[RoundView]:
        return [each for each in self._rounds if each.is_known][:MOST_SHOWN]

    @property
    def is_cut_short(self) -> bool:
        """Whether the sheet has more names, questions or rounds than the page lists."""
        return MOST_SHOWN in (len(self.doubtful_names), len(self.doubtful_games), len(self.rounds))

    @property
    def entries(self) -> list[Entry]:
        """The rows of the standings as they would be after the import."""
        return entries(self.plan.standings())

    @property
    def summary(self) -> str:
        return summary_of(self.plan)

    @cached_property
    def _rounds(self) -> list[RoundView]:
        """A view of each round. The more rounds there are, the fewer games each lists."""
        rounds = self.plan.rounds
        most = max(1, _MOST_GAMES // len(rounds)) if len(self.plan.games) > _MOST_GAMES else _MOST_GAMES
        return [RoundView(self.league, each, min(most, _MOST_GAMES_A_ROUND)) for each in rounds]


def past_imports(league: League, **where: Any) -> list[LeagueChange]:
    """Return the lines of history for the league's latest imports, newest first."""
    lines = league.changes.filter(kind=Kind.IMPORTED, sheet_import__isnull=False, **where)
    return list(lines.select_related("sheet_import", "by")[:_MOST_PAST_IMPORTS])


def summary_of(plan: Plan) -> str:
    """Return what the plan imports in a few words, such as “3 games and 1 correction”."""
    games, corrections = plan.counts[Step.ADD] + plan.counts[Step.FILL], plan.counts[Step.CORRECT]
    players = len(plan.new_people) if plan.sheet.is_roster else 0
    parts = (
        (games, counted("%(count)d game", "%(count)d games", games)),
        (corrections, counted("%(count)d correction", "%(count)d corrections", corrections)),
        (players, counted("%(count)d player", "%(count)d players", players)),
    )
    return str(_(" and ")).join(str(text) for count, text in parts if count)


def _night_name(night: Night, league: League) -> Text | str:
    """Return a night's name with its date, or with a remark that it is open."""
    name = night_name(league, night.number)
    if not night.closed:
        return _("%(night)s, open now", night=name)
    return f"{name}, {date_text(night.date)}" if night.date else name
