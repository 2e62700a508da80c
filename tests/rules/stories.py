"""A whole game with its times, for the tests of the story and the result card."""

from datetime import UTC, datetime, timedelta

from tests.rules.tables import ready_setup
from tracker.rules.events import Activate, EndTurn, Interact
from tracker.rules.table import Civilian, Marker

STARTED = datetime(2030, 1, 1, 19, tzinfo=UTC)
TURNS = ["N W", "N", "S C", "W A", "C A", "E S! A!", "", "S B", "S! B", "C", "E A", ""]
FINAL_TOTALS = {0: 11, 1: 11, 2: 5, 3: 5}


def told_setup(**fields):
    """Red and Blue finish level on 11, and Blue has more survivors."""
    setup = ready_setup(players=4, started_at=STARTED, **fields)
    armies = ["Nomads", "Jurisdictional Command of Corregidor", "Yu Jing", ""]
    for seat, survivors in enumerate([95, 140, 60, 61]):
        setup = setup.with_seat(seat, army=armies[seat], surviving_points=survivors)
    return setup


def told_events():
    """A letter is a marker or a Civilian, and `!` the Special."""
    events = []
    for turn, deeds in enumerate(TURNS):
        for deed in deeds.split():
            seat, letter, special = turn % 4, deed[0], "!" in deed
            if letter in "AB":
                events.append(Interact(seat, Civilian(letter), special))
            else:
                events.append(Activate(seat, Marker(letter), slowpoke=special))
        events.append(EndTurn())
    return events


def timed(events):
    """Five minutes apart."""
    return [(event, STARTED + timedelta(minutes=5 * number)) for number, event in enumerate(events, 1)]
