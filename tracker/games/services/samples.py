"""Sample games, played through the same write path as real ones."""

from dataclasses import replace

from django.db import transaction

from tracker.games.services.commands import Command, execute
from tracker.games.services.games import create_game
from tracker.models import Game
from tracker.rules.preparing import go_to, new_setup
from tracker.rules.setup import Stage

_PLAYERS = (
    ("Red", "arm-wrestling", "Nomads"),
    ("Blue", "stare-contest", "PanOceania"),
    ("Gold", "shooting-exercise", "Haqqislam"),
    ("Jade", "stare-contest", "Yu Jing"),
)

# One tuple of successes for each turn that has ended.
_UNDER_WAY = (
    ("activate?marker=N", "interact?civilian=A"),
    ("activate?marker=E", "activate?marker=C"),
    ("activate?marker=S", "interact?civilian=B&special=1"),
    ("activate?marker=W", "activate?marker=S"),
    ("activate?marker=C", "activate?marker=W"),
)
_FINISHED = (
    tuple(f"activate?marker={marker}&trooper=Scout" for marker in "NCW"),
    ("activate?marker=N", "activate?marker=C", "interact?civilian=A&special=1"),
    ("interact?civilian=A", "interact?civilian=B"),
    ("interact?civilian=B",),
    ("activate?marker=E", "interact?civilian=B"),
    tuple(f"activate?marker={marker}" for marker in "SCE"),
    (),
    tuple(f"activate?marker={marker}" for marker in "ECN"),
    tuple(f"activate?marker={marker}" for marker in "ECS"),
)


@transaction.atomic
def create_sample_games() -> tuple[Game, Game]:
    """A game in round 2, and a confirmed one."""
    under_way, finished = _play("charlie-foxtrot", 4, _UNDER_WAY), _play("border-patrol", 3, _FINISHED)
    execute(finished.pk, Command.parse("confirm?survivors-0=142&survivors-1=96&survivors-2=188"))
    return under_way, finished


def _play(primary: str, players: int, turns: tuple[tuple[str, ...], ...]) -> Game:
    setup = replace(new_setup([name for name, *_rest in _PLAYERS[:players]]), primary=primary)
    for number, (_name, secondary, army) in enumerate(_PLAYERS[:players]):
        setup = setup.with_seat(number, secondary=secondary, army=army)
    game = create_game(go_to(setup, Stage.QUICK), sample=True)
    execute(game.pk, Command.parse("stage?to=play"))
    for turn, successes in enumerate(turns):
        for success in successes:
            execute(game.pk, Command.parse(f"{success}&seat={turn % players}&turn={turn}"))
        execute(game.pk, Command.parse(f"end-turn?turn={turn}"))
    return game
