"""The order of play with corrections applied. Nothing leaves a timeline: a removed item keeps its place."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from tracker.rules.events import Event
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
    """One change. `target` is the item it acts on; an insertion goes before it, or last without one."""

    op: Op
    event: Event | None = None
    target: int | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """`id` is the sequence number of the entry that added it. `at` is None when it was entered afterwards."""

    id: int
    event: Event
    at: datetime | None = None
    removed: bool = False


@dataclass(frozen=True, slots=True)
class Timeline:
    items: tuple[Item, ...] = ()
    # Undone items that can be redone, the next one last.
    undone: tuple[int, ...] = ()

    @property
    def live(self) -> list[Item]:
        return [item for item in self.items if not item.removed]

    @property
    def events(self) -> list[Event]:
        return [item.event for item in self.live]

    @property
    def to_undo(self) -> Item | None:
        return next((item for item in reversed(self.items) if not item.removed), None)

    @property
    def to_redo(self) -> Item | None:
        return self.item(self.undone[-1]) if self.undone else None

    def item(self, id: int | None) -> Item:
        return self.items[self._index(id)]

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
        undone = {Op.UNDO: (*self.undone, item.id), Op.REDO: self.undone[:-1]}.get(edit.op, ())
        return Timeline((*self.items[:index], item, *self.items[index + 1 :]), undone)

    def _index(self, id: int | None) -> int:
        for index, item in enumerate(self.items):
            if item.id == id:
                return index
        raise Refusal("no-such-entry", _("That entry is not in this game's log."))
