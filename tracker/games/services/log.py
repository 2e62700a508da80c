"""A game's history in words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from tracker.games.services.snapshots import Snapshot
from tracker.games.services.storage import LogEntry
from tracker.rules.events import Event
from tracker.rules.missions import mission_name
from tracker.rules.secrecy import Device
from tracker.rules.sentences import describe_event
from tracker.rules.setup import Seat, Setup, Stage, TokenUse
from tracker.rules.text import Text, _
from tracker.rules.timeline import Item, Op

STAGE_LABELS = {
    Stage.TABLE: _("Table"),
    Stage.MISSIONS: _("Missions"),
    Stage.INITIATIVE: _("Initiative"),
    Stage.DEPLOYMENT: _("Deployment"),
    Stage.QUICK: _("Quick set-up"),
    Stage.PLAY: _("Play"),
}

_FIELD_LABELS = {
    "primary": _("Primary"),
    "points_limit": _("Points limit"),
    "civilian_ph": _("Civilians' PH"),
    "civilian_wip": _("Civilians' WIP"),
    "civilian_bs": _("Civilians' BS"),
    "scatter_a": _("Direction of Civilian A"),
    "scatter_b": _("Direction of Civilian B"),
    "secondary": _("Secondary"),
    "army": _("army"),
    "rolls": _("d20"),
    "opponent": _("Initiative Opponent"),
    "keeps": _("choice to keep"),
    "initiative_slot": _("Initiative Slot"),
    "deployment_slot": _("Deployment Slot"),
    "zone": _("zone"),
    "strategic_use": _("Strategic Use"),
    "evo": _("EVO program"),
    "adjustment": _("adjustment"),
    "surviving_points": _("survivors"),
}
SECRET_LABELS = {
    "noted_value": _("initiative value"),
    "slowpokes": _("Slowpoke note"),
    "army_code": _("army code"),
}
_USE_LABELS = {
    TokenUse.ORDERS: _("orders nullified"),
    TokenUse.TOKENS: _("Command Tokens limited"),
    TokenUse.OTHER: _("other"),
    TokenUse.PASS: _("passed"),
}


def phone_label(setup: Setup, phone: Device | None) -> Text:
    if phone is None:
        return _("An imported record")
    if phone.seat is None:
        return _("Phone %(number)d", number=phone.number)
    return _("Phone %(number)d (%(name)s)", number=phone.number, name=_name(setup, phone.seat))


def describe_item(snapshot: Snapshot, item: Item) -> Text:
    """An item as the timeline has it now, for the order of play. The history uses `describe_entry`."""
    return describe_event(
        snapshot.setup, item.event, snapshot.playing().player_of(snapshot.turn_of(item.id)).name
    )


def describe_edit(setup: Setup, entry: LogEntry, acted_on: Event | None) -> Text:
    new, old = (
        event and describe_event(setup, event, setup.seat(entry.data[key]).name if key in entry.data else "")
        for event, key in ((entry.event, "player"), (acted_on, "was"))
    )
    return {
        Op.ADD: _("%(new)s", new=new),
        Op.INSERT: _("Inserted: %(new)s", new=new),
        Op.REPLACE: _("Changed “%(old)s” to “%(new)s”", old=old, new=new),
        Op.REMOVE: _("Removed: %(old)s", old=old),
        Op.RESTORE: _("Restored: %(old)s", old=old),
        Op.UNDO: _("Undone: %(old)s", old=old),
        Op.REDO: _("Redone: %(old)s", old=old),
    }[Op(entry.kind)]


def describe_entry(snapshot: Snapshot, entry: LogEntry) -> list[Text]:
    """Empty for an entry that changed nothing."""
    first = snapshot.entries[entry.data.get("part_of", entry.seq) - 1]
    for key, frame in (("undoes", _("Undone: %(old)s")), ("redoes", _("Redone: %(old)s"))):
        if key in first.data:
            lines = describe_request(snapshot, first.data[key]) if entry is first else []
            return [Text(frame.template, (("old", line),)) for line in lines]
    if entry.is_edit:
        acted_on = None if entry.kind in (Op.ADD, Op.INSERT) else events_acted_on(snapshot)[entry.seq]
        return [describe_edit(snapshot.setup, entry, acted_on)]
    if entry.event:
        deed = describe_event(snapshot.setup, entry.event)
        if entry.data["code"] == "already-recorded":
            return [_("Already counted: %(deed)s", deed=deed)]
        return [
            _(
                "Not counted when it arrived: %(deed)s, in round %(round)d",
                deed=deed,
                round=entry.data["round"],
            )
        ]
    if entry.kind == "rematch":
        return [_("A rematch was started")]
    setup = setup_for(snapshot, entry)
    if entry.kind == "take-seat" and entry.by:
        if entry.by.seat is None:
            return [_("Joined for the whole table")]
        return [_("Took %(name)s's seat", name=_name(setup, entry.by.seat))]
    return describe_changes(setup, entry.changes)


def describe_request(snapshot: Snapshot, first: int) -> list[Text]:
    """What Undo would take back, which leaves a result's confirmation as it is."""
    lines = []
    for entry in snapshot.request(first):
        changes = [change for change in entry.changes if change["field"] != "confirmed"]
        lines += (
            describe_changes(snapshot.setup, changes) if entry.changes else describe_entry(snapshot, entry)
        )
    return lines


def setup_for(snapshot: Snapshot, entry: LogEntry) -> Setup:
    """With whoever had each seat when the entry was made, under their last name: a seat can be given anew."""
    if "departures" not in snapshot.memo:
        snapshot.memo["departures"] = [
            (each.seq, Seat(change["seat"], change["before"]))
            for each in reversed(snapshot.entries)
            for change in each.changes
            if change["field"] == "name" and not change["after"]
        ]
    former = {seat.number: seat for seq, seat in snapshot.memo["departures"] if seq >= entry.seq}
    seats = {seat.number: seat for seat in snapshot.setup.seats} | former
    return replace(snapshot.setup, seats=tuple(seats.values())) if former else snapshot.setup


def describe_changes(setup: Setup, changes: Iterable[Mapping[str, Any]]) -> list[Text]:
    return [sentence for change in changes if (sentence := _describe_change(setup, change))]


def events_acted_on(snapshot: Snapshot) -> dict[int, Event | None]:
    """For each entry, its item's event as it stood just before."""
    if "acted on" not in snapshot.memo:
        current: dict[int | None, Event] = {}
        before = {}
        for entry in snapshot.entries:
            before[entry.seq] = current.get(entry.item)
            if entry.event and entry.is_edit:
                current[entry.item] = entry.event
        snapshot.memo["acted on"] = before
    return cast(dict[int, Event | None], snapshot.memo["acted on"])


def _describe_change(setup: Setup, change: Mapping[str, Any]) -> Text | None:
    field, before, after = change["field"], change.get("before"), change.get("after")
    name = _name(setup, change["seat"]) if "seat" in change else None
    if field in SECRET_LABELS:
        values = {"name": name, "what": SECRET_LABELS[field]}
        return (
            _("%(name)s's %(what)s was entered", **values)
            if after
            else _("%(name)s's %(what)s was cleared", **values)
        )
    if field not in _FIELD_LABELS:
        return _describe_happening(field, name, before, after)
    label = _FIELD_LABELS[field]
    what = _("%(name)s's %(what)s", name=name, what=label) if name else label
    old, new = (_shown(setup, field, value) for value in (before, after))
    if new is None:
        return _("%(what)s was cleared", what=what)
    if old is None or field == "rolls":
        return _("%(what)s: %(new)s", what=what, new=new)
    return _("%(what)s: %(old)s → %(new)s", what=what, old=old, new=new)


def _describe_happening(field: str, name: str | Text | None, before: Any, after: Any) -> Text | None:
    match field:
        case "name" if before and after:
            return _("%(old)s was renamed %(new)s", old=before, new=after)
        case "name":
            return _("%(name)s joined", name=after) if after else _("%(name)s left", name=before)
        case "stage":
            return _("Moved to %(stage)s", stage=STAGE_LABELS[Stage(after)])
        case "token_change" if after < before:
            return _("%(name)s spent a Command Token", name=name)
        case "token_change":
            return _("%(name)s gained a Command Token", name=name)
        case "effects" if after:
            return _("Effect added: %(name)s", name=after[0]["name"])
        case "effects":
            return _("Effect removed: %(name)s", name=before[0]["name"])
        case "pauses" if after:
            return _("The clock was restarted") if after[-1]["end"] else _("The clock was paused")
        case "closes_at":
            return _("The closing time was set") if after else _("The closing time was cleared")
        case "confirmed":
            return _("The result was confirmed") if after else _("The result was reopened")
        case "play_token":
            return _("The play link was replaced")
        case "watch_token":
            return _("The watch link was replaced")
    return None


def _shown(setup: Setup, field: str, value: Any) -> object:
    if value in (None, "", []) or value is False:
        return None
    match field:
        case "primary" | "secondary":
            return setup.missions[value].name if value in setup.missions else mission_name(value)
        case "rolls":
            return value[-1]
        case "opponent":
            return _name(setup, value)
        case "keeps":
            return STAGE_LABELS[Stage(value)]
        case "evo":
            return _("running")
        case "adjustment":
            return _("Primary %(primary)+d, Secondary %(secondary)+d (%(reason)s)", **value)
        case "strategic_use" if value["target"] is not None:
            return _(
                "%(use)s for %(name)s", use=_USE_LABELS[value["use"]], name=_name(setup, value["target"])
            )
        case "strategic_use":
            return value["note"] or _USE_LABELS[value["use"]]
    return value


def _name(setup: Setup, number: int) -> str | Text:
    return next((seat.name for seat in setup.seats if seat.number == number), _("A former player"))
