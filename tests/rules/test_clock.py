from datetime import UTC, datetime, time, timedelta

import pytest

from tests.rules.tables import after, ready_setup
from tracker.rules.clock import clock_face, countdown, nearest_time, read_clock
from tracker.rules.events import Activate, EndGame, EndTurn, SetStatus, Status
from tracker.rules.setup import Pause
from tracker.rules.table import Marker
from tracker.rules.timeline import Item, Timeline

MINUTE = timedelta(minutes=1)
WEEK = 7 * 24 * 60


def at(minute):
    return None if minute is None else datetime(2030, 1, 1, 19, tzinfo=UTC) + minute * MINUTE


def read(history, now, start=0, pauses=(), closes=None):
    """`history` holds the minute of each End Turn, or (minute, event)."""
    setup = ready_setup(
        started_at=at(start), pauses=tuple(Pause(at(a), at(b)) for a, b in pauses), closes_at=at(closes)
    )
    pairs = [entry if isinstance(entry, tuple) else (entry, EndTurn()) for entry in history]
    timeline = Timeline(tuple(Item(id, event, at(minute)) for id, (minute, event) in enumerate(pairs)))
    state = after(setup, *timeline.events)
    clock = read_clock(setup, timeline, state, at(now))
    return clock, countdown(setup, state, clock, at(now))


def minutes(clock):
    return [None if turn.used is None else turn.used / MINUTE for turn in clock.turns]


def test_time_per_turn_and_per_player():
    clock, _ = read([10, 30, 35], now=39)
    assert minutes(clock) == [10, 20, 5, 4]
    assert (clock.current, clock.used_by(0), clock.total) == (4 * MINUTE, 14 * MINUTE, 39 * MINUTE)
    assert clock.ticking
    assert not clock.paused


def test_pauses_are_left_out_even_across_turns_or_overlapping():
    clock, _ = read([10, 30], now=WEEK, pauses=[(8, 15), (9, 12), (33, None)])
    assert minutes(clock) == [8, 15, 3]
    assert clock.paused
    assert not clock.ticking


def test_a_week_of_pause_is_no_silence():
    clock, _ = read([10], now=WEEK + 5, pauses=[(12, WEEK)])
    assert minutes(clock) == [10, 7]
    assert clock.ticking


def test_a_week_away_without_pausing_spoils_neither_totals_nor_pace():
    history = [10, (13, Activate(1, Marker.N))]
    away, _ = read(history, now=WEEK)
    assert (minutes(away), away.ticking) == ([10, 3], False)
    back, _ = read([*history, (WEEK, Activate(1, Marker.C)), WEEK + 2], now=WEEK + 3)
    assert (minutes(back), back.ticking, back.pace(1)) == ([10, 5, 1], True, 10 * MINUTE)


@pytest.mark.parametrize(
    ("start", "history", "expected"),
    [
        (None, [10, 30], [None, 20, 10]),
        (0, [10, None, 35], [10, None, None, 5]),
        (0, [10, None], [10, None, None]),
        (0, [20, 10], [20, None, 30]),
        (0, [(None, Activate(0, Marker.N)), 10], [10, 30]),
        (0, [41], [41, 0]),
    ],
)
def test_missing_or_disordered_times_spoil_only_their_own_turns(start, history, expected):
    clock, _ = read(history, now=40, start=start)
    assert minutes(clock) == expected
    assert clock.ticking is (expected[-1] is not None)


def test_the_clock_stops_with_the_game():
    early, fit = read([10, (12, EndGame())], now=50, closes=60)
    assert (minutes(early), early.ticking, fit) == ([10, 2], False, None)
    assert minutes(read(range(1, 10), now=50)[0]) == [1] * 9


@pytest.mark.parametrize(("closes", "fits"), [(120, True), (119, False), (30, False)])
def test_whether_the_round_that_begins_fits(closes, fits):
    _, fit = read([10, 30, 60], now=60, closes=closes)
    assert (fit.round, fit.needs, fit.fits) == (2, 60 * MINUTE, fits)


def test_in_mid_round_the_forecast_covers_the_rest_of_it_and_the_next():
    _, fit = read([10, 30], now=35, closes=200)
    assert (fit.round, fit.needs, fit.left) == (2, (10 + 10 + 20 + 15) * MINUTE, 165 * MINUTE)


def test_a_player_who_is_out_needs_no_time():
    _, fit = read([10, 30, (59, SetStatus(1, Status.CONCEDED)), 60], now=60, closes=200)
    assert fit.needs == 40 * MINUTE


@pytest.mark.parametrize(("now", "closes"), [(11, None), (WEEK, 60)])
def test_no_countdown_without_a_closing_time_tonight(now, closes):
    assert read([10], now, closes=closes)[1] is None


def test_a_closing_time_shows_with_no_pace_yet_and_in_the_last_round():
    first = read([], 5, closes=60)[1]
    assert (first.left, first.needs) == (55 * MINUTE, None)
    last = read(range(1, 8), 7, closes=60)[1]
    assert (last.round, last.needs, last.fits) == (3, 2 * MINUTE, True)


def test_a_round_fits_until_the_turns_to_come_no_longer_would():
    fit = read([10, 30, 60], now=60, closes=130)[1]
    assert (fit.needs, fit.needs_at_least, fit.fits_for) == (60 * MINUTE, 50 * MINUTE, 20 * MINUTE)
    assert read([10, 30, 60], now=80, closes=130)[1].fits
    assert not read([10, 30, 60], now=81, closes=130)[1].fits


@pytest.mark.parametrize(
    ("now", "typed", "minutes_away"),
    [("22:05", "22:00", -5), ("23:30", "00:30", 60), ("00:10", "23:55", -15)],
)
def test_a_time_of_day_is_tonights(now, typed, minutes_away):
    now = datetime.fromisoformat(f"2026-12-26T{now}+13:00")
    assert nearest_time(now, time.fromisoformat(typed)) - now == minutes_away * MINUTE


def test_clock_face():
    assert [clock_face(timedelta(seconds=s)) for s in (0, 425.9, 3725)] == ["0:00", "7:05", "1:02:05"]
