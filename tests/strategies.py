"""Random legal games."""

from contextlib import suppress

from hypothesis import strategies as st

from tests.factories import NAMES, build_setup
from tracker.rules.events import Activate, Count, EndGame, EndTurn, Interact, SetStatus, Status
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.play import apply, start
from tracker.rules.setup import SLOTS, Adjustment
from tracker.rules.table import Civilian, Marker, Zone
from tracker.rules.text import Refusal


@st.composite
def games(draw, adjusted=True):
    """A setup and its events. Busy turns are the rule, so that the limits are met."""
    dice = draw(st.randoms(use_true_random=True))
    setup = build_setup(NAMES[: dice.choice((3, 4))], dice.choice(list(PRIMARIES)))
    for seat, zone, slot in zip(setup.seats, dice.sample(list(Zone), 4), dice.sample(SLOTS, 4), strict=False):
        adjustment = Adjustment(dice.randint(-12, 12), dice.randint(-6, 6), "Agreed")
        setup = setup.with_seat(
            seat.number,
            zone=zone,
            initiative_slot=slot,
            secondary=dice.choice(list(SECONDARIES)),
            surviving_points=dice.choice((None, 0, 50, 120)),
            adjustment=adjustment if adjusted and dice.random() < 0.2 else None,
        )
    state, events = start(setup), []
    for _ in range(dice.randint(0, 160)):
        seat, coin = state.active.seat, dice.random() < 0.5
        [event] = dice.choices(
            [
                Activate(seat, dice.choice(list(Marker)), dice.choice(("", "Scout", "Scout", "Médic")), coin),
                Interact(seat, dice.choice(list(Civilian)), coin),
                EndTurn(),
                SetStatus(dice.choice(setup.seats).number, dice.choice(list(Status))),
                EndGame(dice.choice(list(Count))),
            ],
            weights=[75, 10, 11, 1.5, 0.3],
        )
        with suppress(Refusal):
            state = apply(state, event)
            events.append(event)
    return setup, events
