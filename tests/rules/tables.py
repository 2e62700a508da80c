"""A table that is ready to play, for the tests of reach, effects and the clock."""

from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.play import replay, start
from tracker.rules.setup import Seat, Setup, Stage
from tracker.rules.table import Zone


def ready_setup(primary="charlie-foxtrot", players=3, **fields):
    """Red is in the north-west and plays first; the others follow clockwise."""
    names = ["Red", "Blue", "Gold", "Jade"][:players]
    seats = tuple(
        Seat(number, name, SECONDARIES["stare-contest"], zone=list(Zone)[number], initiative_slot=number + 1)
        for number, name in enumerate(names)
    )
    return Setup(seats, Stage.PLAY, PRIMARIES[primary], **fields)


def after(setup, *events):
    played = replay(start(setup), events)
    assert played.refusal is None
    return played.state
