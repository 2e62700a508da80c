"""A sheet's games and rounds, and what the import does with each."""

import datetime
from dataclasses import dataclass, field, replace
from enum import StrEnum

from tracker.formats.sheets.sections import round_number
from tracker.imports.services.answers import ALL_GAMES, Answers, answer_to, digest
from tracker.imports.services.stored import StoredGame
from tracker.leagues.selectors.results import Status
from tracker.models import Night
from tracker.nights.selectors.tables import Table
from tracker.rules.league.season import Entrant, Outcome

NEW_NIGHT, NO_NIGHT, LEAVE_OUT = "new", "none", "out"


class Step(StrEnum):
    """What the import does with one of the sheet's games."""

    ADD = "add"
    CORRECT = "correct"
    # It becomes the result of a table that has none.
    FILL = "fill"
    # The league has it in another version, and keeps that.
    LEAVE = "leave"
    KNOWN = "known"
    LEFT_OUT = "left-out"
    # The import waits until the organiser has answered.
    ASK = "ask"


GAME_ANSWERS = (Step.CORRECT, Step.LEAVE, Step.ADD)


@dataclass(frozen=True, slots=True)
class Question:
    """Whether a sheet's game is the league's game `stored`. An answer given to all is not in `answer`."""

    key: str
    stored: StoredGame
    answer: Step | None
    has_default: bool


@dataclass(slots=True, eq=False)
class SheetGame:
    """A game or bye of the sheet, with the league's people in its `outcome`."""

    outcome: Outcome
    key: str
    # Its players, with each new name replaced by the member whom it is like, if there is one.
    likely_players: frozenset[Entrant]
    step: Step = Step.ADD
    stored: StoredGame | None = None
    table: Table | None = None
    questions: list[Question] = field(default_factory=list)

    @property
    def result(self) -> Outcome:
        """The outcome that the import would store."""
        return corrected(self.stored.outcome, self.outcome) if self.stored else self.outcome

    @property
    def match_id(self) -> int:
        """The id of the league's table or game that it fills or matches, or 0 if it is new."""
        return self.table.match.pk if self.table else self.stored.outcome.id if self.stored else 0

    @property
    def acts(self) -> bool:
        """Whether the import stores a result for it."""
        return self.step in (Step.ADD, Step.CORRECT, Step.FILL)

    @property
    def stays_void(self) -> bool:
        """Whether it matches a voided game, which a correction does not bring back."""
        return bool(self.stored and self.stored.is_void)

    @property
    def is_new_game(self) -> bool:
        """Whether it is to be added, and is not a bye."""
        return self.step is Step.ADD and not self.outcome.is_bye

    @property
    def changes_date(self) -> bool:
        """Whether it is a correction that gives the league's game a new date."""
        return self.step is Step.CORRECT and bool(self.stored and self.stored.gets_new_date(self.outcome))

    @property
    def replaced_waiting_id(self) -> int | None:
        """The id of the result that waits for approval and that this correction would replace, if any."""
        versions = self.stored.versions if self.stored and self.step is Step.CORRECT else []
        return next((each.id for each in versions if each.status == Status.WAITING), None)

    def ask(self, stored: StoredGame, answers: Answers, default: Step | None = None) -> None:
        """Ask whether this is the league's game `stored`, and take the step that the answer gives."""
        key = f"game-{digest(self.key, stored.current.id, default)}"
        answer = answer_to(answers, key, GAME_ANSWERS) or default
        # Once it has been called another game, a general "yes" must not make it overwrite the next likeness.
        for_all = answer_to(answers, ALL_GAMES, (Step.ADD,) if self.questions else GAME_ANSWERS)
        self.questions.append(Question(key, stored, answer, default is not None))
        self.step = answer or for_all or Step.ASK
        self.stored = None if self.step is Step.ADD else stored


@dataclass(slots=True, eq=False)
class SheetRound:
    """The sheet's games of one round and date, and the night that they go to."""

    label: str
    date: datetime.date | None
    games: list[SheetGame] = field(default_factory=list)
    offered: dict[str, Night] = field(default_factory=dict)
    question: str = ""
    # A key of `offered`, NEW_NIGHT, NO_NIGHT or LEAVE_OUT. It is empty while the import waits for one.
    answer: str = NO_NIGHT
    # Whether the night takes the sheet's date.
    redates: bool = False
    # A table that waits for a result in another night than the rules give, and may be one of these games.
    possible_table: Table | None = None

    @property
    def number(self) -> int | None:
        return round_number(self.label)

    @property
    def night(self) -> Night | None:
        return self.offered.get(self.answer)

    @property
    def matched(self) -> list[tuple[SheetGame, StoredGame]]:
        """Its games that the league has in some version, each with the league's game."""
        return [(game, game.stored) for game in self.games if game.stored]

    @property
    def makes_night(self) -> bool:
        """Whether a new night is made for it, which takes a game that is added or moved.

        A game that still needs an answer counts too, as the answer may be to add it.
        """
        return self.answer == NEW_NIGHT and any(
            game.step in (Step.ADD, Step.ASK) or self.moves(game) for game in self.games
        )

    def moves(self, game: SheetGame) -> bool:
        """Return whether a correction of a game's date or round takes it out of the night that it is in."""
        old = game.stored
        if game.step is not Step.CORRECT or not old or not old.night_id or str(old.night_id) == self.answer:
            return False
        return game.changes_date or old.same_round(game.outcome) is False


def corrected(old: Outcome, new: Outcome) -> Outcome:
    """Return the new outcome, with the mission, armies and Victory Points that only the old one gives."""
    earlier = {line.entrant: line for line in old.lines}
    lines = []
    for line in new.lines:
        was, finish = earlier.get(line.entrant, line), line.finish
        if finish.surviving_points is None:
            finish = replace(finish, surviving_points=was.finish.surviving_points)
        lines.append(replace(line, finish=finish, army=line.army or was.army))
    mission = new.mission or old.mission
    maximum = max(new.maximum, old.maximum if mission == old.mission else 0)
    return replace(new, lines=tuple(lines), mission=mission, maximum=maximum)


def players(outcome: Outcome) -> frozenset[Entrant]:
    return frozenset(line.entrant for line in outcome.lines)
