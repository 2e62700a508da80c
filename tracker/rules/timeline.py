"""The order of play with corrections applied. Nothing leaves a timeline: a removed item keeps its place."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import groupby

from tracker.rules.events import EndGame, EndTurn, Event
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
    """One change. `target` is the item it acts on; an insertion goes before it, or last without one.

    `report` is the entry that holds the late tap which this enters.
    """

    op: Op
    event: Event | None = None
    target: int | None = None
    report: int | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """`id` is the sequence number of the entry that added it. `at` is None when it was entered afterwards."""

    id: int
    event: Event
    at: datetime | None = None
    removed: bool = False


@dataclass(frozen=True)
class Timeline:
    items: tuple[Item, ...] = ()

    @property
    def live(self) -> list[Item]:
        return [item for item in self.items if not item.removed]

    @property
    def events(self) -> list[Event]:
        return [item.event for item in self.live]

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

    def end_of_turn(self, turn: int) -> int | None:
        """The item that closes a turn, or None while it lasts."""
        ends = (item.id for item in self.live if isinstance(item.event, EndTurn | EndGame))
        return next((id for id in ends if self.turns[id] >= turn), None)

    def end_turns_around(self, id: int) -> list[int]:
        """The unbroken run of End Turns that an item is part of."""
        runs = groupby(self.live, lambda item: isinstance(item.event, EndTurn))
        ids = ([item.id for item in run] for ends_turns, run in runs if ends_turns)
        return next((run for run in ids if id in run), [])

    def edited(self, edit: Edit, id: int, at: datetime | None = None) -> "Timeline":
        """The timeline after `edit`, which is entry number `id`."""
        if edit.op in (Op.ADD, Op.INSERT):
            assert edit.event is not None
            index = len(self.items) if edit.target is None else self._index(edit.target)
            item = Item(id, edit.event, at if edit.op is Op.ADD else None)
            return Timeline((*self.items[:index], item, *self.items[index:]))
        index = self._index(edit.target)
        item = self.items[index]
        item = replace(item, event=edit.event or item.event, removed=edit.op in (Op.REMOVE, Op.UNDO))
        return Timeline((*self.items[:index], item, *self.items[index + 1 :]))

    def _index(self, id: int | None) -> int:
        for index, item in enumerate(self.items):
            if item.id == id:
                return index
        raise Refusal("no-such-entry", _("That entry is not in this game's log."))
