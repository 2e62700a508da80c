"""Legal games for property tests. A failing one shrinks to few players, few turns and few events."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

from hypothesis import strategies as st

from tests.factories import NAMES, build_setup
from tracker.rules.events import Activate, Count, EndGame, EndTurn, Interact, SetStatus, Status
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.play import apply, start
from tracker.rules.setup import SLOTS, Adjustment
from tracker.rules.table import Civilian, Marker, Zone
from tracker.rules.text import Refusal

COIN = (False, True)
TROOPERS = ("", "Scout", "Scout", "Médic")
# Listed whole, so that an event costs one draw. The seat becomes that of whoever has the turn.
SUCCESSES = [
    *(Activate(0, marker, trooper, coin) for trooper, coin, marker in product(TROOPERS, COIN, Marker)),
    *(Interact(0, civilian, coin) for _trooper, coin, civilian in product(TROOPERS[:2], COIN, Civilian)),
]


def seldom(strategy, one_in):
    """Mostly None."""
    return st.sampled_from(range(one_in)).flatmap(lambda roll: strategy if roll == one_in - 1 else st.none())


@st.composite
def setups(draw, adjusted=True):
    """Ready for the first turn."""
    setup = build_setup(NAMES[: draw(st.sampled_from((3, 4)))], draw(st.sampled_from(list(PRIMARIES))))
    zones, slots = draw(st.permutations(list(Zone))), draw(st.permutations(SLOTS))
    adjustments = st.builds(Adjustment, st.integers(-12, 12), st.integers(-6, 6), st.just("Agreed"))
    for seat, zone, slot in zip(setup.seats, zones, slots, strict=False):
        setup = setup.with_seat(
            seat.number,
            zone=zone,
            initiative_slot=slot,
            secondary=draw(st.sampled_from(list(SECONDARIES.values()))),
            surviving_points=draw(st.sampled_from((None, 0, 50, 120))),
            adjustment=draw(seldom(adjustments, 4)) if adjusted else None,
        )
    return setup


@st.composite
def games(draw, adjusted=True):
    """A setup and its events. Long games of busy turns are common, so that the limits are met."""
    setup = draw(setups(adjusted))
    state, events = start(setup), []

    def attempt(event):
        nonlocal state
        if event is not None:
            with suppress(Refusal):
                state = apply(state, event)
                events.append(event)

    seats = st.sampled_from([seat.number for seat in setup.seats])
    turn = st.tuples(
        st.lists(st.sampled_from(SUCCESSES), min_size=draw(st.sampled_from((0, 3, 6))), max_size=14),
        seldom(st.builds(SetStatus, seats, st.sampled_from(Status)), 7),
    )
    fewest = draw(st.sampled_from((1, state.total_turns // 2, state.total_turns)))
    for number, (successes, status) in enumerate(
        draw(st.lists(turn, min_size=fewest, max_size=state.total_turns))
    ):
        if number:
            attempt(EndTurn())
        for success in successes:
            attempt(replace(success, seat=state.active.seat))
        attempt(status)
    attempt(draw(st.sampled_from([None, EndTurn(), EndTurn(), *map(EndGame, Count)])))
    return setup, events


def seasons(names):
    """Games and byes as the leagues' oracle takes them. Low figures bring ties of every depth."""
    finishes = list(product(range(3), (0, 50)))
    finishes = st.sampled_from(finishes * 9 + [(*finish, "conceded") for finish in finishes])
    orders, sizes = st.permutations(names), st.sampled_from([3, 4] * 5 + [1])

    @st.composite
    def table_or_bye(draw):
        players = draw(orders)[: draw(sizes)]
        return [(name, *draw(finishes)) for name in players] if len(players) > 1 else players[0]

    return st.lists(table_or_bye(), min_size=1, max_size=15)
