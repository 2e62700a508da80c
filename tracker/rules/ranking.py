"""Who placed where in one game."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finish:
    """The three things that decide a place."""

    objective_points: int
    surviving_points: int = 0
    conceded: bool = False

    @property
    def strength(self) -> tuple[bool, int, int]:
        return (not self.conceded, self.objective_points, 0 if self.conceded else self.surviving_points)


def places(finishes: Sequence[Finish]) -> list[int]:
    """Each finish's place, in the order given. Equals share a place: 1, 2, 2, 4."""
    strengths = [finish.strength for finish in finishes]
    best_first = sorted(strengths, reverse=True)
    return [1 + best_first.index(strength) for strength in strengths]
