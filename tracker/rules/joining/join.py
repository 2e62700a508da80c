"""The one rule for every tap, however late: `join` pairs copies, orders each turn and counts what it can.

A new kind of event needs only a line in `_subject`, which says when two taps are about the same thing.
"""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from tracker.rules.events import EndTurn, Event, MakeClaim, SetStatus, Success, closes_turn
from tracker.rules.play import Replay, State, apply, start
from tracker.rules.setup import Setup
from tracker.rules.text import Refusal
from tracker.rules.timeline import EventTap, Item, PlayerTurn, Timeline, puts_out_player_of


def join(
    setup: Setup, timeline: Timeline, taps: Sequence[EventTap] = (), played: Replay | None = None
) -> Timeline:
    """Return the timeline with a batch of taps joined in. What cannot count is kept in `uncounted`.

    Items that were waiting are tried again. `played` is the timeline's replay, which saves repeating it.
    """
    first = start(setup)
    by_turn, touched = _pair(first, timeline, taps)
    for turn in touched:
        by_turn[turn] = in_order(by_turn[turn])
    return _count(by_turn, timeline, played or Replay((first,)))


def turn_number(state: State, turn: PlayerTurn | None) -> int:
    """Return a named turn's place in the whole game, counted from 0."""
    assert turn is not None
    return (turn.round - 1) * len(state.players) + state.players.index(state.player(turn.seat))


def turn_name(state: State, number: int) -> PlayerTurn:
    return PlayerTurn(state.round_of(number), state.player_of(number).seat)


def _subject(state: State, event: Event, turn: int) -> Hashable:
    """Return a key that is equal for two events that may be the same thing, entered twice."""
    if isinstance(event, MakeClaim):
        return event, state.round_of(turn)
    if isinstance(event, Success):
        return event.seat, event.target, turn
    return type(event).__name__ if closes_turn(event) else event, turn


def _can_repeat(state: State, event: Event) -> bool:
    """Return whether the rules let this happen twice in a turn or, for a claim, in a round."""
    if isinstance(event, MakeClaim):
        claim = state.part_in(event)[0].claim(event.objective)
        return claim is None or min(claim.times, claim.per_round or claim.times) > 1
    if isinstance(event, Success):
        return state.part_in(event)[0].allows_repeats
    return not closes_turn(event)


def _pair(
    state: State, timeline: Timeline, taps: Sequence[EventTap]
) -> tuple[dict[int, list[Item]], set[int]]:
    """Add each tap to the item that it copies, or make it a new item.

    Returns the items of each turn, and the turns whose order must be worked out again.
    """
    items = {item.id: item for item in (*timeline.items, *timeline.uncounted)}
    turns = timeline.turns | {item.id: turn_number(state, item.turn) for item in timeline.uncounted}
    touched = {turns[item.id] for item in timeline.waiting if not item.on_hold}
    # A tap that was put on hold by itself may turn out to be a copy, unless it has been corrected.
    held = (item for item in timeline.waiting if item.on_hold and not item.corrected)
    lone = [items.pop(item.id) for item in held if len(item.taps) == 1]
    arrivals = [(item.taps[0], turns[item.id]) for item in lone]
    arrivals += [(tap, turn_number(state, tap.turn)) for tap in taps]

    rounds = {state.round_of(turn) for _tap, turn in arrivals}
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for id in sorted(id for id in items if state.round_of(turns[id]) in rounds):
        # A corrected item is also found by what was first tapped.
        events = (items[id].event, *(tap.event for tap in items[id].taps))
        for subject in {_subject(state, event, turns[id]) for event in events}:
            alike[subject].append(id)

    # For each subject and phone, how many items the phone has already seen or entered.
    known: dict[tuple[Hashable, int | None], int] = defaultdict(int)

    def original_of(tap: EventTap, turn: int, subject: Hashable) -> Item | None:
        if not _can_repeat(state, tap.event):
            for item in map(items.__getitem__, alike[subject]):
                if not item.removed and _subject(state, item.event, turn) == subject:
                    return item
        while (index := known[subject, tap.phone]) < len(alike[subject]):
            item = items[alike[subject][index]]
            is_unseen = item.id > tap.seen and all(other.phone != tap.phone for other in item.taps)
            # Removing a later entry does not answer the question about a tap that is on hold.
            if is_unseen and not (item.removed and item.id > tap.id):
                return item
            known[subject, tap.phone] += 1
        return None

    for tap, turn in arrivals:
        subject = _subject(state, tap.event, turn)
        if original := original_of(tap, turn, subject):
            item = original.with_taps((*original.taps, tap))
            if item.at != original.at and not item.pinned:
                # Two phones can have one claim in different turns. The earlier tap decides.
                turns[item.id] = turn
        else:
            item, turns[tap.id] = Item.from_tap(tap), turn
            alike[subject].append(tap.id)
        items[item.id] = item
        if not tap.on_hold:
            touched.add(turns[item.id])

    by_turn: dict[int, list[Item]] = defaultdict(list)
    for id, item in items.items():
        by_turn[turns[id]].append(item)
    return by_turn, touched


def phone_orders(items: Iterable[Item], *, with_held: bool = False) -> dict[int, list[int]]:
    """Return, for each phone, the ids of the items that it entered, in the order in which it tapped them."""
    tapped = sorted(
        (tap.id, tap.phone, item.id)
        for item in items
        for tap in item.taps
        if tap.phone is not None and not (item.pinned or item.removed) and (with_held or not tap.on_hold)
    )
    orders: dict[int, dict[int, None]] = defaultdict(dict)
    for _tap_id, phone, item_id in tapped:
        orders[phone][item_id] = None
    return {phone: list(ids) for phone, ids in orders.items()}


def in_order(items: Sequence[Item], orders: Iterable[Sequence[int]] | None = None) -> list[Item]:
    """Sort one turn's items so that each phone's order is kept, and otherwise by the time of tapping.

    Whatever closes the turn comes last, and a player goes out only after all that they scored.
    `orders` are lists of ids to keep in order in place of the phones' own.
    """
    keys, latest = {}, 0.0
    for position, item in enumerate(items):
        time = item.at.timestamp() if item.at else latest
        latest = max(latest, time)
        is_last = closes_turn(item.event) and not item.removed
        keys[item.id] = (is_last, latest if item.pinned else time, position, item.id)

    inside = [item for item in items if item.removed or not closes_turn(item.event)]
    pairs = [pair for order in orders or phone_orders(inside).values() for pair in pairwise(order)]
    for status in inside:
        if isinstance(status.event, SetStatus) and status.event.status.is_out and not status.removed:
            pairs += [(item.id, status.id) for item in inside if puts_out_player_of(status.event, item.event)]
    followers, blockers = defaultdict(list), dict.fromkeys(keys, 0)
    for earlier, later in pairs:
        followers[earlier].append(later)
        blockers[later] += 1

    by_time = iter(sorted(keys.values()))
    ready = sorted(keys[item.id] for item in inside if not blockers[item.id])
    done: dict[int, Item] = {}
    while len(done) < len(items):
        # With nothing ready, two phones have opposite orders, or only the turn's end is left.
        *_rank, position, id = heapq.heappop(ready) if ready else next(by_time)
        if id not in done:
            done[id] = items[position]
            for later in followers[id]:
                blockers[later] -= 1
                if not blockers[later]:
                    heapq.heappush(ready, keys[later])
    return list(done.values())


def _count(by_turn: dict[int, list[Item]], stored: Timeline, played: Replay) -> Timeline:
    """Play the turns through, and split their items into those that the rules accept and the rest."""
    replayed = stored.events[: played.applied]
    state, accepted, reached = played.states[0], 0, 0
    items, uncounted = [], []
    for turn in sorted(by_turn):
        for item in by_turn[turn]:
            if item.removed and item.turn is None and turn <= reached:
                items.append(item)
                continue
            after = None
            if not (item.removed or item.on_hold) and turn == reached:
                if accepted < len(replayed) and replayed[accepted] is item.event:
                    after = played.states[accepted + 1]
                elif after := try_apply(state, item.event):
                    replayed = []
            if after:
                state, accepted = after, accepted + 1
                reached += isinstance(item.event, EndTurn)
                items.append(replace(item, turn=None) if item.turn else item)
                continue
            if closes_turn(item.event) and turn > reached and not (state.finished or item.removed):
                # It must not end its turn by itself the moment that the turn begins.
                item = item.with_hold(True)
            uncounted.append(replace(item, turn=turn_name(state, turn)))
    return Timeline(tuple(items), tuple(sorted(uncounted, key=lambda item: item.id)))


def try_apply(state: State, event: Event) -> State | None:
    """Return the state after an event, or None if the rules refuse it."""
    try:
        return apply(state, event)
    except Refusal:
        return None
