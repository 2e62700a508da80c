"""Where a league has its say in a game. A game never imports a league: the league registers itself here."""

from dataclasses import dataclass
from typing import Protocol

from tracker.models import Game, Result


@dataclass(frozen=True, slots=True)
class LeagueNote:
    text: str
    path: str


class LeagueHooks(Protocol):
    """Asked only about a game that is `in_league` and, for a write, inside its transaction."""

    def guard_change(self, game: Game) -> None:
        """Raise Refusal if the game may no longer change."""

    def result_confirmed(self, game: Game, result: Result) -> None: ...

    def league_note(self, game: Game) -> LeagueNote | None:
        """Where the game counts."""


_registered: list[LeagueHooks] = []
register = _registered.append


def league() -> LeagueHooks:
    return _registered[-1]
