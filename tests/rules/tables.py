"""A table that is ready to play, for the tests of reach, effects and the clock."""

from tracker.rules.play import replay, start
from tracker.rules.sheet import Seat, Sheet, Stage
from tracker.rules.table import Zone


def ready_sheet(primary="charlie-foxtrot", players=3, **fields):
    """Red is in the north-west and plays first; the others follow clockwise."""
    names = ["Red", "Blue", "Gold", "Jade"][:players]
    seats = tuple(
        Seat(number, name, "stare-contest", zone=list(Zone)[number], initiative_slot=number + 1)
        for number, name in enumerate(names)
    )
    return Sheet(seats, Stage.PLAY, primary, **fields)


def after(sheet, *events):
    played = replay(start(sheet), events)
    assert played.refusal is None
    return played.state
