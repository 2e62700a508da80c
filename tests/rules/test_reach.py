import random
from collections import defaultdict
from itertools import combinations

import pytest

from tests.rules.tables import after, ready_setup
from tracker.rules.events import Activate, EndGame, EndTurn, Interact, SetStatus, Status
from tracker.rules.missions import PRIMARIES
from tracker.rules.play import apply, start
from tracker.rules.reach import ending_turn_ends_game, given_up_by_ending_turn, reachable
from tracker.rules.setup import Adjustment
from tracker.rules.table import Civilian, Marker
from tracker.rules.text import Refusal

END = EndTurn()
ROUND = [END] * 3


def keys(reach):
    return [objective.key for objective in reach.primary + reach.secondary]


def walk(route, trooper=""):
    return [Activate(0, Marker(marker), trooper) for marker in route]


@pytest.mark.parametrize("primary", PRIMARIES)
@pytest.mark.parametrize("players", [3, 4])
def test_everyone_starts_with_everything_in_reach(primary, players):
    setup = ready_setup(primary, players)
    assert [reachable(setup, start(setup), seat).points for seat in range(players)] == [15] * players


def test_an_unused_round_of_slow_advance_gives_up_its_markers_and_the_special():
    setup = ready_setup("slow-advance")
    lost = given_up_by_ending_turn(setup, start(setup))
    assert (lost.points, keys(lost)) == (4, ["round-1", "round-1", "every-round"])
    assert [(objective.key, times) for objective, times in lost.objectives] == [
        ("round-1", 2),
        ("every-round", 1),
    ]
    assert not given_up_by_ending_turn(setup, after(setup, *walk("NW")))


def test_charlie_foxtrot_has_one_activation_to_spare():
    setup = ready_setup()
    assert keys(given_up_by_ending_turn(setup, start(setup))) == ["close"]
    assert not given_up_by_ending_turn(setup, after(setup, *walk("N")))


def test_a_players_last_turn_gives_up_the_secondary_too():
    setup = ready_setup()
    state = after(setup, *walk("NW"), Interact(0, Civilian.B), *ROUND, *walk("CS"), *ROUND)
    lost = given_up_by_ending_turn(setup, state)
    assert (lost.points, keys(lost)) == (8, ["far", "slowpoke", "both-civilians", "special"])
    assert not reachable(setup, apply(state, END), 0)


def test_steps_by_others_can_put_the_one_trooper_special_out_of_reach():
    setup = ready_setup("border-patrol")
    assert "one-trooper" not in keys(reachable(setup, after(setup, *ROUND, *ROUND, *walk("NWC")), 0))
    begun = after(setup, *ROUND, *ROUND, *walk("N", "Medic"), *walk("WC"))
    assert "one-trooper" in keys(reachable(setup, begun, 0))


def test_a_turn_that_ends_the_game_gives_up_all_that_is_left():
    setup = ready_setup()
    state = after(setup, SetStatus(1, Status.RETREAT), SetStatus(2, Status.CONCEDED))
    assert ending_turn_ends_game(state)
    assert not ending_turn_ends_game(start(setup))
    assert reachable(setup, state, 0).points == given_up_by_ending_turn(setup, state).points == 6 + 5
    assert not reachable(setup, state, 1)


def test_retreat_keeps_points_in_reach_but_being_out_or_the_end_does_not():
    setup = ready_setup(players=4)
    state = after(setup, SetStatus(0, Status.WIPED_OUT), SetStatus(1, Status.RETREAT))
    assert [reachable(setup, state, seat).points for seat in range(4)] == [0, 15, 15, 15]
    assert not given_up_by_ending_turn(setup, state)
    ended = apply(state, EndGame())
    assert not reachable(setup, ended, 2)
    assert not given_up_by_ending_turn(setup, ended)
    assert not ending_turn_ends_game(ended)


@pytest.mark.parametrize(
    ("primary", "secondary", "points", "lost"), [(4, 0, 11, 0), (3, 0, 12, 1), (-3, -1, 11, 4), (10, 5, 0, 0)]
)
def test_an_adjustment_moves_the_limits(primary, secondary, points, lost):
    setup = ready_setup("slow-advance").with_seat(0, adjustment=Adjustment(primary, secondary, "agreed"))
    reach = reachable(setup, start(setup), 0)
    assert (reach.points, bool(reach.objectives)) == (points, points > 0)
    assert given_up_by_ending_turn(setup, start(setup)).points == lost


# The exhaustive search: every position that Red can get to through `apply`, with repeated markers and two
# troopers allowed, and none of the shortcuts in `reach`.


def position(state):
    """All that the rules can tell apart. Border Patrol's record is endless, but only pairs in it count."""
    red = state.player(0)
    steps = [(step.target.value, step.trooper) for step in red.activations.deeds]
    if state.primary.slug == "border-patrol":
        record = {(marker, who) for marker, trooper in steps for who in ("", trooper) if marker in "NW"}
        for (first, one), (second, other) in combinations(steps, 2):
            if first in "NW" and second == "C":
                record |= {(first + second, ""), (first + second, one if one == other else "")}
    else:
        record = {(step.target, step.round) for step in red.activations.deeds}
    return state.round, state.finished, frozenset(record), frozenset(a.objective.key for a in red.awards)


def scored(state):
    return sum(award.objective.points for award in state.player(0).awards)


def explore(setup):
    """Each position's first state, and the best final score from each position."""
    troopers = ["a", "b"] if setup.primary.slug == "border-patrol" else [""]
    slowpokes = [False, True] if setup.primary.slug == "charlie-foxtrot" else [False]
    moves = [[Activate(0, marker, who, slow)] for marker in Marker for who in troopers for slow in slowpokes]
    states, sources = {position(start(setup)): start(setup)}, defaultdict(list)
    queue = list(states)
    for key in queue:
        for events in [*moves, ROUND]:
            state = states[key]
            try:
                for event in events:
                    state = apply(state, event)
            except Refusal:
                continue
            reached = position(state)
            sources[reached].append(key)
            if states.setdefault(reached, state) is state:
                queue.append(reached)
    best = {}
    for top in sorted(states, key=lambda key: -scored(states[key])):
        pending = [top]
        for key in pending:
            if key not in best:
                best[key] = scored(states[top])
                pending += sources[key]
    return states, best


def assert_agrees(setup, state, best):
    reach, lost = reachable(setup, state, 0), given_up_by_ending_turn(setup, state)
    later = apply(apply(apply(state, END), END), END)
    assert reach.exact
    assert reach.points == best[position(state)] - scored(state) + 5
    assert lost.points == best[position(state)] - best[position(later)] + (5 if later.finished else 0)
    for each in (reach, lost):
        assert each.points == sum(objective.points * times for objective, times in each.objectives)


@pytest.mark.parametrize("primary", PRIMARIES)
def test_reach_agrees_with_exhaustive_search(primary):
    setup = ready_setup(primary)
    states, best = explore(setup)
    assert max(best.values()) == 10
    for state in states.values():
        if not state.finished:
            assert_agrees(setup, state, best)


def test_long_records_with_unlabelled_steps_agree_with_a_direct_search():
    setup, dice = ready_setup("border-patrol"), random.Random(5)
    troopers = [*[""] * 12, "a", "b", "new", "0"]

    def most(state, trooper, depth=3):
        reached = [apply(state, move) for move in walk("NWC", trooper) if depth]
        return max([scored(state), *(most(each, trooper, depth - 1) for each in reached)])

    outcomes = set()
    for _ in range(60):
        # Round 2's control is finished first, so that any record at all can pile up behind it.
        record = [
            Activate(0, dice.choice(list(Marker)), dice.choice(troopers)) for _ in range(dice.randrange(25))
        ]
        state = after(setup, *ROUND, *walk("NCW"), *record, *ROUND)
        best = max(most(state, trooper) for trooper in {*troopers, "fresh"})
        outcomes.add(best)
        assert reachable(setup, state, 0).points == best - scored(state) + 5
    assert outcomes == {4, 7}
