"""Scripted four-player games, one for each Primary, and the rows that hold them."""

import secrets
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

from tests.rules.tables import ready_setup
from tracker.rules.events import Activate, EndTurn, Event, Interact
from tracker.rules.missions import PRIMARIES
from tracker.rules.options import civilian_option, gain, marker_option
from tracker.rules.play import apply, start
from tracker.rules.table import Civilian, Marker

PLAYERS = 4


@dataclass(frozen=True)
class Tap:
    event: Event
    do: str
    round: int
    points: int


def _next_turn(state):
    """One objective that scores, step by step if need be, a Civilian if one scores, and End Turn."""
    seat, turn = state.active.seat, state.turn
    for _ in range(3):
        options = (marker_option(state, marker) for marker in Marker)
        best = max(options, key=lambda option: (option.points, option.step or 0))
        if not (best.points or best.step):
            break
        event = Activate(seat, best.marker)
        yield Tap(event, f"activate?seat={seat}&marker={best.marker}&turn={turn}", state.round, best.points)
        state = apply(state, event)
        if best.points:
            break
    if civilian := next((each for each in Civilian if civilian_option(state, each).points), None):
        event = Interact(seat, civilian)
        yield Tap(
            event, f"interact?seat={seat}&civilian={civilian}&turn={turn}", state.round, gain(state, event)
        )
    yield Tap(EndTurn(), f"end-turn?turn={turn}", state.round, 0)


@cache
def script(primary):
    state, taps = start(ready_setup(primary, PLAYERS)), []
    while not state.finished:
        for tap in list(_next_turn(state)):
            taps.append(tap)
            state = apply(state, tap.event)
    return taps


def primaries(count):
    return list(islice(cycle(PRIMARIES), count))


def _with_own_names(setup):
    """The site caches rendered parts by their values, so games that looked alike would flatter it."""
    for seat in setup.seats:
        setup = setup.with_seat(seat.number, name=f"{seat.name} {secrets.token_hex(3)}")
    return setup


def store(starts):
    """Run in the site's process. For each (Primary, taps already made), print a new game's play token."""
    from tracker.games.services.games import create_game

    for primary, made in starts:
        events = [(tap.event, None) for tap in script(primary)[:made]]
        print(create_game(_with_own_names(ready_setup(primary, PLAYERS)), events).play_token)


def store_finished(count):
    """Run in the site's process. Whole games, each with its confirmed result."""
    from django.db import transaction
    from django.utils import timezone

    from tracker.games.services.games import create_game
    from tracker.games.services.results import write_result
    from tracker.games.services.snapshots import snapshot_of

    now = timezone.now()
    with transaction.atomic():
        for primary in primaries(count):
            setup = _with_own_names(ready_setup(primary, PLAYERS, confirmed=True))
            write_result(snapshot_of(create_game(setup, [(tap.event, now) for tap in script(primary)])), now)


def new_games(site, starts):
    """(play token, the taps still to be made) for each (Primary, taps already made)."""
    tokens = site.python(f"from benchmarks.games import store; store({starts!r})").split()
    return [(token, script(primary)[made:]) for token, (primary, made) in zip(tokens, starts, strict=True)]
