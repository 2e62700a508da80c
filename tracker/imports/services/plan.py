"""All that an import would do, worked out without changing anything."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from tracker.formats.sheets.grid import shortened
from tracker.imports.services.answers import Answers, digest
from tracker.imports.services.games import SheetGame, SheetRound, Step
from tracker.imports.services.matching import match_byes, match_games
from tracker.imports.services.names import Name, identify_names
from tracker.imports.services.nights import place_rounds
from tracker.imports.services.places import scoring_twice
from tracker.imports.services.stored import StoredGame, by_sheet_key, sheet_keys, stored_games
from tracker.leagues.selectors.results import Roster, adjustments_of
from tracker.leagues.services import round_byes
from tracker.leagues.services.roster import check_room, refuse_repeated
from tracker.nights.selectors.tables import tables_without_result
from tracker.rules.league.points import parse_scale
from tracker.rules.league.season import Entrant, Outcome, Season
from tracker.rules.league.standings import Standings, compute_standings
from tracker.rules.text import Refusal, _


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a file holds. A roster is a sheet whose people join though they have no games."""

    season: Season
    is_roster: bool = False
    name: str = ""
    full_names: Mapping[Entrant, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """What importing a sheet would do to a league, given the answers so far."""

    roster: Roster
    sheet: Sheet
    names: list[Name]
    rounds: list[SheetRound]
    games: list[SheetGame]
    stored: list[StoredGame]
    # Who would have two results in one night, and in which of the sheet's rounds.
    twice: list[tuple[Entrant, SheetRound]]

    @cached_property
    def new_people(self) -> list[Entrant]:
        """The people who would join the roster."""
        playing = {line.entrant for game in self.games if game.acts for line in game.outcome.lines}
        people = dict.fromkeys(name.person for name in self.names if not name.person.id)
        return [person for person in people if self.sheet.is_roster or person in playing]

    @cached_property
    def counts(self) -> Counter[Step]:
        """How many games take each step."""
        return Counter(game.step for game in self.games)

    @cached_property
    def open_questions(self) -> int:
        """How many names, games and rounds still need an answer."""
        rounds = sum(not each.answer for each in self.rounds)
        return sum(name.is_open for name in self.names) + self.counts[Step.ASK] + rounds

    @property
    def does_anything(self) -> bool:
        return bool(self.new_people) or any(game.acts for game in self.games)

    @cached_property
    def key(self) -> str:
        """A hash of what the plan would store, to check that what is applied is what was shown."""
        joining = [(person.name, person.guest, person.dropped) for person in self.new_people]
        twice = sorted((person.name, each.question) for person, each in self.twice)
        return digest(joining, twice, *self._steps())

    def check(self) -> None:
        """Raise a Refusal if a typed name is unknown, someone is twice in a game, or the roster is full."""
        for name in self.names:
            if name.typed and name.is_open:
                raise Refusal(
                    "unknown-member",
                    _("Nobody on the roster is called %(name)s.", name=shortened(name.typed)),
                )
        for game in self.games:
            if game.acts and not self.open_questions:
                # Two names in the sheet can be one person here.
                refuse_repeated([line.entrant for line in game.outcome.lines])
        check_room(self.roster, self.new_people)

    def standings(self) -> Standings:
        """Return the standings as they would be after the import."""
        league = self.roster.league
        outcomes = (*(outcome for outcome, _night in self._counting), *self.byes_due)
        season = Season((*self.roster.people, *self.new_people), outcomes, adjustments_of(self.roster))
        return compute_standings(season, parse_scale(league.scale), league.best)

    @cached_property
    def byes_due(self) -> list[Outcome]:
        """The event's byes that count only while their round has a result, and would count afterwards."""
        placed = (replace(outcome, round=night) for outcome, night in self._counting)
        return round_byes.due(self.roster, self._following, placed) if self._following else []

    @cached_property
    def _following(self) -> set[int]:
        """The ids of the byes that count only while their round has a result."""
        return set(round_byes.following(self.roster.league))

    @cached_property
    def _counting(self) -> list[tuple[Outcome, str]]:
        """Every other outcome that would count, with the number of the night that it would be in, if any."""
        replaced = {game.stored for game in self.games if game.step is Step.CORRECT}
        kept = (game.outcome for game in self.stored if game.current.counts and game not in replaced)
        nights = {id(game): _night_for(game, each) for each in self.rounds for game in each.games}
        return [
            *((outcome, outcome.round) for outcome in kept if outcome.id not in self._following),
            *((game.result, nights[id(game)]) for game in self.games if game.acts and not game.stays_void),
        ]

    def _steps(self) -> Iterator[object]:
        """Yield a description of each result that would be stored, for `key`."""
        for each in self.rounds:
            for game in (game for game in each.games if game.acts):
                lines = [
                    (line.entrant.id or line.entrant.name, line.finish, line.army)
                    for line in game.outcome.lines
                ]
                target = game.table.match.pk if game.table else game.stored and game.stored.current.id
                replaces, night = (target, game.replaced_waiting_id), (each.answer, each.redates)
                yield game.step, game.key, game.outcome.mission, lines, replaces, night


def make_plan(roster: Roster, sheet: Sheet, answers: Answers) -> Plan:
    """Work out what importing the sheet would do, without changing anything."""
    outcomes = sheet.season.outcomes
    stored, waiting = (stored_games(roster), tables_without_result(roster)) if outcomes else ([], [])
    read, imported = dict(zip(sheet_keys(outcomes), outcomes, strict=True)), by_sheet_key(stored)
    repeated = [(read[key], imported[key].imported[key].outcome) for key in read if key in imported]
    names = identify_names(roster, sheet.season, sheet.full_names, repeated, answers)
    games = [_sheet_game(key, outcome, names) for key, outcome in read.items()]
    match_games(games, stored, waiting, answers)
    rounds = place_rounds(games, list(roster.league.nights.all()), stored, waiting, answers)
    match_byes(rounds, stored, answers)
    return Plan(
        roster, sheet, list(names.values()), rounds, games, stored, scoring_twice(rounds, stored, waiting)
    )


def _night_for(game: SheetGame, sheet_round: SheetRound) -> str:
    """Return the number of the existing night that a game would be in, or an empty text."""
    if game.step is Step.CORRECT and game.stored and not sheet_round.moves(game):
        return game.stored.outcome.round
    night = game.table.match.night if game.table else sheet_round.night
    return str(night.number) if night else ""


def _sheet_game(key: str, outcome: Outcome, names: Mapping[Entrant, Name]) -> SheetGame:
    """Return a game as it was read, with each name replaced by the person whom it means."""
    lines = tuple(replace(line, entrant=names[line.entrant].person) for line in outcome.lines)
    likely = frozenset(names[line.entrant].likely_member for line in outcome.lines)
    return SheetGame(replace(outcome, lines=lines), key, likely)
