"""Where a game meets its league. Called inside the game's transaction, and only if `game.in_league`."""

from dataclasses import dataclass

from tracker.models import Game, Result


@dataclass(frozen=True, slots=True)
class LeagueNote:
    text: str
    path: str


def guard_change(game: Game) -> None:
    """Raise Refusal if the league no longer lets this game change."""


def result_confirmed(game: Game, result: Result) -> None:
    """A new version of the game's Result has been written."""


def league_note(game: Game) -> LeagueNote | None:
    """Where the game counts, and the path of those standings."""
    return None
