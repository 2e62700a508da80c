"""What can happen during play. A seat (0 to 3) identifies a player for the whole game."""

from dataclasses import dataclass
from enum import StrEnum

from tracker.rules.missions.language import Kind
from tracker.rules.table import Civilian, Marker, Target
from tracker.rules.text import Text, _

MAX_EVENTS = 2000


class Status(StrEnum):
    FIGHTING = "fighting"
    RETREAT = "retreat"
    WIPED_OUT = "wiped-out"
    CONCEDED = "conceded"

    @property
    def is_out(self) -> bool:
        return self in (Status.WIPED_OUT, Status.CONCEDED)

    @property
    def label(self) -> Text:
        return _STATUS_LABELS[self]


_STATUS_LABELS = {
    Status.FIGHTING: _("Fighting"),
    Status.RETREAT: _("Retreat!"),
    Status.WIPED_OUT: _("Wiped out"),
    Status.CONCEDED: _("Conceded"),
}


class Count(StrEnum):
    """Which successes score when a game is ended early."""

    EVERYTHING = "everything"
    COMPLETE_ROUNDS = "complete-rounds"


@dataclass(frozen=True, slots=True)
class Activate:
    seat: int
    marker: Marker
    trooper: str = ""
    # The answer to the mission's question, under its name in the first missions and in records.
    slowpoke: bool = False

    @property
    def target(self) -> Target:
        return self.marker

    @property
    def flag(self) -> bool:
        return self.slowpoke


@dataclass(frozen=True, slots=True)
class Interact:
    seat: int
    civilian: Civilian
    special: bool = False
    trooper: str = ""

    @property
    def target(self) -> Target:
        return self.civilian

    @property
    def flag(self) -> bool:
        return self.special


@dataclass(frozen=True, slots=True)
class MakeClaim:
    """`objective` is the key of a claim in the Primary, or in the player's own Secondary."""

    seat: int
    mission: Kind
    objective: str


@dataclass(frozen=True, slots=True)
class SetStatus:
    seat: int
    status: Status


@dataclass(frozen=True, slots=True)
class EndTurn:
    pass


@dataclass(frozen=True, slots=True)
class EndGame:
    count: Count = Count.EVERYTHING


Success = Activate | Interact
Scoring = Activate | Interact | MakeClaim
Event = Activate | Interact | MakeClaim | SetStatus | EndTurn | EndGame


def closes_turn(event: Event) -> bool:
    return isinstance(event, EndTurn | EndGame)


def success(seat: int, target: Target, trooper: str = "", *, flag: bool = False) -> Success:
    """Return the activation of a marker, or the interaction with a Civilian, that fits `target`."""
    if isinstance(target, Marker):
        return Activate(seat, target, trooper, flag)
    return Interact(seat, target, flag, trooper)
