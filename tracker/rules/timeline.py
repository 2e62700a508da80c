"""The order of play, with corrections applied. Nothing leaves a timeline: a removed item keeps its place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tracker.rules.events import EndTurn, Event, Scoring, SetStatus, Success, closes_turn
from tracker.rules.text import Refusal, _


class Op(StrEnum):
    ADD = "add"
    INSERT = "insert"
    REPLACE = "replace"
    REMOVE = "remove"
    RESTORE = "restore"
    UNDO = "undo"
    REDO = "redo"


@dataclass(frozen=True, slots=True)
class Edit:
    """A correction of one item, the `target`. An insertion goes before its target, or last without one."""

    op: Op
    event: Event | None = None
    target: int | None = None


class PlayerTurn(NamedTuple):
    """A turn named by its round and its player, which stays true if the Initiative Slots are corrected."""

    round: int
    seat: int


@dataclass(frozen=True, slots=True)
class EventTap:
    """One phone's entry of an event. `id` is its number in the log, and `seen` the last that the phone had.

    A tap that is `on_hold` changes nothing until the table has answered a question about it.
    """

    id: int
    event: Event
    at: datetime | None = None
    phone: int | None = None
    seen: int = 0
    turn: PlayerTurn | None = None
    on_hold: bool = False


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that happened, with the taps of every phone that entered it. `id` is that of the first."""

    id: int
    event: Event
    # None for an item that a correction inserted.
    at: datetime | None = None
    removed: bool = False
    taps: tuple[EventTap, ...] = ()
    # The table put it in its place, so the phones' orders no longer move it.
    pinned: bool = False
    # A correction replaced its event, so its taps no longer decide that.
    corrected: bool = False
    # The tap whose answers the table chose, where the taps disagreed.
    chosen: int | None = None
    # Set only while it is outside the order of play.
    turn: PlayerTurn | None = None

    @classmethod
    def from_tap(cls, tap: EventTap) -> "Item":
        return cls(tap.id, tap.event, tap.at, taps=(tap,))

    @property
    def on_hold(self) -> bool:
        return bool(self.taps) and all(tap.on_hold for tap in self.taps)

    def with_taps(self, taps: Iterable[EventTap]) -> "Item":
        """Return the item with these taps. It takes the earliest one's time and, by default, its answers."""
        taps = tuple(taps)
        counted = [tap for tap in taps if not tap.on_hold] or taps
        earliest = min(counted, key=lambda tap: tap.at.timestamp() if tap.at else 0)
        leading = next((tap for tap in taps if tap.id == self.chosen), earliest)
        event = with_label_filled(leading.event, counted)
        # An unchanged event stays the same object, as a replay's awards point to it.
        event = self.event if self.corrected or event == self.event else event
        return replace(self, event=event, at=earliest.at, taps=taps)

    def with_hold(self, on_hold: bool) -> "Item":
        """Return the item with all its taps put on hold, or released."""
        return self.with_taps(replace(tap, on_hold=on_hold) for tap in self.taps)


def with_label_filled(event: Event, taps: Iterable[EventTap]) -> Event:
    """Return the event with a blank trooper label replaced by the first label among `taps`."""
    if not isinstance(event, Success) or event.trooper:
        return event
    labels = (tap.event.trooper for tap in taps if isinstance(tap.event, Success) and tap.event.trooper)
    return replace(event, trooper=label) if (label := next(labels, "")) else event


class Placement(NamedTuple):
    """Where joining or an answer left one item. The log stores these, so a stored score never shifts.

    With a `turn` the item is outside the order of play. Otherwise it stands `before` another item, or last.
    `copies` are items whose taps it takes over, and `on_hold` lists its taps that are on hold.
    """

    id: int
    before: int | None
    turn: PlayerTurn | None
    removed: bool
    pinned: bool
    chosen: int | None
    copies: Sequence[int]
    on_hold: Sequence[int]


@dataclass(frozen=True)
class Timeline:
    """`items` are the order of play. `uncounted` are those in question, and those that the table rejected."""

    items: tuple[Item, ...] = ()
    uncounted: tuple[Item, ...] = ()

    @property
    def live(self) -> list[Item]:
        """The items that count, in order."""
        return [item for item in self.items if not item.removed]

    @property
    def events(self) -> list[Event]:
        return [item.event for item in self.live]

    @property
    def waiting(self) -> list[Item]:
        """The uncounted items that nobody has rejected."""
        return [item for item in self.uncounted if not item.removed]

    @cached_property
    def turns(self) -> dict[int | None, int]:
        """The turn in which each item stands, even a removed one, and under None the turn after them all."""
        turns: dict[int | None, int] = {}
        turn = 0
        for item in self.items:
            turns[item.id] = turn
            turn += isinstance(item.event, EndTurn) and not item.removed
        return turns | {None: turn}

    def item(self, id: int | None) -> Item:
        return self.items[self._index(id)]

    def item_with_tap(self, tap_id: int) -> Item:
        """Return the item, counted or not, that a tap is part of."""
        return next(
            item for item in (*self.items, *self.uncounted) if any(tap.id == tap_id for tap in item.taps)
        )

    def place_in_turn(self, turn: int, event: Event | None) -> int | None:
        """Return the item before which a forgotten event goes in a turn, or None if it goes last."""
        for item in self.live:
            if self.turns[item.id] < turn:
                continue
            if closes_turn(item.event) or puts_out_player_of(item.event, event):
                return item.id
        return None

    def end_turns_around(self, id: int) -> list[int]:
        """Return the ids of the unbroken run of End Turns that an item is part of."""
        runs = groupby(self.live, lambda item: isinstance(item.event, EndTurn))
        ids = ([item.id for item in run] for ends_turns, run in runs if ends_turns)
        return next((run for run in ids if id in run), [])

    def extended(self, taps: Iterable[EventTap]) -> "Timeline":
        """Return the timeline with each tap appended as an item of its own, without joining them."""
        return Timeline((*self.items, *map(Item.from_tap, taps)), self.uncounted)

    def edited(self, edit: Edit, id: int) -> "Timeline":
        """Return the timeline after `edit`, which is entry number `id` of the log."""
        items = list(self.items)
        if edit.op is Op.INSERT:
            assert edit.event is not None
            item = Item.from_tap(EventTap(id, edit.event))
            index = len(items) if edit.target is None else self._index(edit.target)
            items.insert(index, replace(item, pinned=True))
        else:
            index = self._index(edit.target)
            item = replace(items[index], removed=edit.op in (Op.REMOVE, Op.UNDO))
            if edit.event and edit.event != item.event:
                # What closed a turn stood last whatever its time, so its time must not move it now.
                pinned = item.pinned or closes_turn(item.event)
                item = replace(item, event=edit.event, corrected=True, pinned=pinned)
            items[index] = item
        return Timeline(tuple(items), self.uncounted)

    def with_items(self, changed: Iterable[Item]) -> "Timeline":
        """Return the timeline with each of these items in place of the one that has its id."""
        by_id = {item.id: item for item in changed}
        items, uncounted = (
            tuple(by_id.get(item.id, item) for item in part) for part in (self.items, self.uncounted)
        )
        return Timeline(items, uncounted)

    def rearranged(self, placements: Iterable[Placement]) -> "Timeline":
        """Return the timeline after stored placements. The inverse of `placements_to`."""
        unmoved = {item.id: item for item in (*self.items, *self.uncounted)}
        ahead_of: dict[int | None, list[Item]] = defaultdict(list)
        uncounted: list[Item] = []
        for place in placements:
            item = unmoved.pop(place.id)
            copies = [tap for id in place.copies if id in unmoved for tap in unmoved.pop(id).taps]
            item = replace(
                item, removed=place.removed, pinned=place.pinned, chosen=place.chosen, turn=place.turn
            ).with_taps(replace(tap, on_hold=tap.id in place.on_hold) for tap in (*item.taps, *copies))
            (uncounted if place.turn else ahead_of[place.before]).append(item)
        items = []
        for item in self.items:
            items += ahead_of.pop(item.id, [])
            if item.id in unmoved:
                items.append(item)
        items += ahead_of.pop(None, [])
        if ahead_of:
            raise _no_such_entry()
        uncounted += [item for item in self.uncounted if item.id in unmoved]
        return Timeline(tuple(items), tuple(sorted(uncounted, key=lambda item: item.id)))

    def placements_to(self, wanted: "Timeline") -> list[Placement]:
        """Return the placements that turn this timeline into `wanted`, which has the same taps."""
        old = {item.id: item for item in (*self.items, *self.uncounted)}
        position = {item.id: index for index, item in enumerate(self.items)}

        def placement(item: Item, before: int | None) -> Placement:
            copies = [tap.id for tap in item.taps if tap.id != item.id and tap.id in old]
            on_hold = [tap.id for tap in item.taps if tap.on_hold]
            return Placement(
                item.id, before, item.turn, item.removed, item.pinned, item.chosen, copies, on_hold
            )

        placements, next_unmoved = [], None
        for item in reversed(wanted.items):
            is_same = item is old[item.id] or item == old[item.id]
            if is_same and (next_unmoved is None or position[item.id] < position[next_unmoved]):
                next_unmoved = item.id
            else:
                placements.append(placement(item, next_unmoved))
        changed = (item for item in wanted.uncounted if item.id in old and item != old[item.id])
        return [*reversed(placements), *(placement(item, None) for item in changed)]

    def _index(self, id: int | None) -> int:
        for index, item in enumerate(self.items):
            if item.id == id:
                return index
        raise _no_such_entry()


def puts_out_player_of(status: Event, event: Event | None) -> bool:
    """Return whether `status` takes out of the game the player who scores with `event`."""
    if not isinstance(status, SetStatus) or not isinstance(event, Scoring):
        return False
    return status.status.is_out and status.seat == event.seat


def _no_such_entry() -> Refusal:
    return Refusal("no-such-entry", _("That entry is not in this game's log."))
