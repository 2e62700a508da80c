"""What every mission has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum

from tracker.rules.table import Designation, Marker, Zone
from tracker.rules.text import Text

ROUNDS = 3
MAX_PRIMARY = 10
MAX_SECONDARY = 5


@dataclass(frozen=True, slots=True)
class Objective:
    key: str
    label: Text
    points: int
    times: int = 1
    special: bool = False


@dataclass(frozen=True, slots=True)
class Activation:
    """A successful activation as its player sees it. `trooper` is a name key, empty if unlabelled."""

    marker: Marker
    designation: Designation
    round: int
    trooper: str = ""
    slowpoke: bool = False


@dataclass(frozen=True, slots=True)
class Progress:
    """One player's part in the Primary: activations on record, and each objective scored with its round."""

    activations: tuple[Activation, ...] = ()
    scored: tuple[tuple[Objective, int], ...] = ()

    def has(self, objective: Objective) -> bool:
        return any(scored is objective for scored, _round in self.scored)

    def after(self, activation: Activation, *objectives: Objective, clear: bool = False) -> "Progress":
        return Progress(
            () if clear else (*self.activations, activation),
            self.scored + tuple((objective, activation.round) for objective in objectives),
        )


class Question(StrEnum):
    """What the tracker must ask before it can score a success."""

    SLOWPOKE = "slowpoke"
    TROOPER = "trooper"
    SPECIAL = "special"


class Primary(ABC):
    slug: str
    name: Text
    summary: Text
    objectives: tuple[Objective, ...]
    limits: tuple[Text, ...]
    notes_slowpokes = False
    # WIP MOD for a trooper who was deployed outside their zone.
    outside_zone_mod = 0

    @abstractmethod
    def activate(self, progress: Progress, activation: Activation) -> Progress:
        """The progress after a success. Raises Refusal if the mission forbids it."""

    @abstractmethod
    def hint(self, progress: Progress, zone: Zone, round: int) -> Text:
        """One short line on where the player stands."""

    def held(self, progress: Progress, round: int) -> frozenset[Marker]:
        """The markers that count as activated by the player now."""
        return frozenset(activation.marker for activation in progress.activations)

    def question(self, progress: Progress, activation: Activation) -> Question | None:
        return None

    def step(self, progress: Progress, activation: Activation) -> int | None:
        """In a mission of ordered steps, which one this activation would newly make."""
        return None
