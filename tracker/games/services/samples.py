"""Sample games, played through the same write path as real ones."""

from dataclasses import replace

from django.db import transaction

from tracker.games.services.commands import Command, execute
from tracker.games.services.games import create_game
from tracker.games.services.spelling import Values
from tracker.models import Game
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.preparing import go_to, new_setup
from tracker.rules.setup import Stage

_PLAYERS = (
    ("Red", "arm-wrestling", "Nomads"),
    ("Blue", "stare-contest", "PanOceania"),
    ("Gold", "shooting-exercise", "Haqqislam"),
    ("Jade", "stare-contest", "Yu Jing"),
)


def _activations(markers: str, **details: object) -> tuple[Values, ...]:
    return tuple({"type": "activate", "marker": marker, **details} for marker in markers)


def _interaction(civilian: str, **details: object) -> Values:
    return {"type": "interact", "civilian": civilian, **details}


# One tuple of successes for each turn that has ended.
_UNDER_WAY = (
    (*_activations("N"), _interaction("A")),
    _activations("EC"),
    (*_activations("S"), _interaction("B", special=True)),
    _activations("WS"),
    _activations("CW"),
)
_FINISHED = (
    _activations("NCW", trooper="Scout"),
    (*_activations("NC"), _interaction("A", special=True)),
    (_interaction("A"), _interaction("B")),
    (_interaction("B"),),
    (*_activations("E"), _interaction("B")),
    _activations("SCE"),
    (),
    _activations("ECN"),
    _activations("ECS"),
)


@transaction.atomic
def create_sample_games() -> tuple[Game, Game]:
    """A game in round 2, and a confirmed one."""
    under_way, finished = _play("charlie-foxtrot", 4, _UNDER_WAY), _play("border-patrol", 3, _FINISHED)
    execute(
        finished.pk, Command({"type": "confirm", "survivors-0": 142, "survivors-1": 96, "survivors-2": 188})
    )
    return under_way, finished


def _play(primary: str, players: int, turns: tuple[tuple[Values, ...], ...]) -> Game:
    setup = replace(new_setup([name for name, *_rest in _PLAYERS[:players]]), primary=PRIMARIES[primary])
    for number, (_name, secondary, army) in enumerate(_PLAYERS[:players]):
        setup = setup.with_seat(number, secondary=SECONDARIES[secondary], army=army)
    game = create_game(go_to(setup, Stage.QUICK), sample=True)
    execute(game.pk, Command({"type": "stage", "to": Stage.PLAY}))
    for turn, successes in enumerate(turns):
        for success in successes:
            execute(game.pk, Command({**success, "player": turn % players, "turn": turn}))
        execute(game.pk, Command({"type": "end-turn", "turn": turn}))
    return game
