"""A draft of corrections. Each fix is a query string, so a draft travels in a link and needs no storage."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from tracker.games.services.log import describe_changes, describe_edit
from tracker.games.services.params import Params
from tracker.games.services.snapshots import Snapshot
from tracker.games.services.storage import setup_changes
from tracker.rules import preparing
from tracker.rules.armies import identify_army
from tracker.rules.events import Activate, Count, EndGame, EndTurn, Event, Interact, SetStatus, Status
from tracker.rules.initiative import Pick
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.missions.base import MAX_PRIMARY, MAX_SECONDARY
from tracker.rules.review import Review, review
from tracker.rules.scores import scores
from tracker.rules.setup import SLOTS, Adjustment, Setup
from tracker.rules.table import Civilian, Marker, Zone
from tracker.rules.text import Refusal, Text, _
from tracker.rules.timeline import Edit, Op, Timeline

MAX_FIXES = 60
MAX_REASON_LENGTH = 200

_EDIT_OPS = (Op.INSERT, Op.REPLACE, Op.REMOVE, Op.RESTORE)


@dataclass(frozen=True, slots=True)
class Step:
    fix: str
    sentences: list[Text]


@dataclass(frozen=True, slots=True)
class Draft:
    """In `timeline`, an item that the draft inserts has a negative id: −1 for the first step, and so on."""

    steps: tuple[Step, ...]
    setup: Setup
    timeline: Timeline
    edits: tuple[Edit, ...]
    review: Review


def read_draft(snapshot: Snapshot, fixes: Sequence[str]) -> Draft:
    current = scores(snapshot.setup, snapshot.playing())
    if len(fixes) > MAX_FIXES:
        raise Refusal("too-many", _("At most %(limit)d changes can be applied together.", limit=MAX_FIXES))
    setup, timeline = snapshot.setup, snapshot.timeline
    steps: list[Step] = []
    edits: list[Edit] = []
    for fix in fixes:
        params = Params.parse(fix)
        if params.raw("op") in _EDIT_OPS:
            edit = _read_edit(params, setup, snapshot.timeline)
            before = timeline.item(edit.target).event if edit.target is not None else None
            timeline = timeline.edited(edit, -len(steps) - 1)
            edits.append(edit)
            steps.append(Step(fix, [describe_edit(snapshot, edit, before)]))
        else:
            earlier, setup = setup, _change_setup(params, setup)
            if sentences := describe_changes(setup, setup_changes(earlier, setup)):
                steps.append(Step(fix, sentences))
    return Draft(tuple(steps), setup, timeline, tuple(edits), review(current, setup, timeline))


def new_fix(snapshot: Snapshot, /, **fields: object) -> str:
    """The revision makes it a different fix from the same one made on another occasion."""
    return urlencode(fields | {"made": snapshot.revision})


def request_key(fixes: Sequence[str]) -> str:
    """A draft is its own key, so that a preview reached again by Back or a reload cannot be applied again."""
    return hashlib.sha256(repr(list(fixes)).encode()).hexdigest()


def late_entry(snapshot: Snapshot, action: str, params: Params) -> str | None:
    """The fix that puts a tap which came too late into the turn in which it was made."""
    detail = {"activate": "marker", "interact": "civilian", "status": "status"}.get(action)
    end = end_of_turn(snapshot, params.optional_number("turn"))
    if detail is None or end is None:
        return None
    kept = {name: params.raw(name) for name in ("seat", "trooper", "slowpoke", "special") if name in params}
    return new_fix(snapshot, op=Op.INSERT, item=end, what=f"{action}:{params.raw(detail)}", **kept)


def end_of_turn(snapshot: Snapshot, turn: int | None) -> int | None:
    """The timeline item that closed a turn."""
    ends = (item.id for item in snapshot.timeline.live if isinstance(item.event, EndTurn | EndGame))
    return next((item for item in ends if snapshot.turn_of(item) == turn), None)


def event_code(event: Event) -> str:
    """The value of the `what` field that stands for an event."""
    if isinstance(event, Activate):
        return f"activate:{event.marker}"
    if isinstance(event, Interact):
        return f"interact:{event.civilian}"
    if isinstance(event, SetStatus):
        return f"status:{event.status}"
    return f"end-game:{event.count}" if isinstance(event, EndGame) else "end-turn"


def possible_events(
    seat: int, trooper: str = "", slowpoke: bool = False, special: bool = False
) -> list[Event]:
    return [
        *(Activate(seat, marker, trooper, slowpoke) for marker in Marker),
        *(Interact(seat, civilian, special, trooper) for civilian in Civilian),
        *(SetStatus(seat, status) for status in Status),
        EndTurn(),
        *(EndGame(count) for count in Count),
    ]


def _read_edit(params: Params, setup: Setup, stored: Timeline) -> Edit:
    op = params.choice("op", _EDIT_OPS)
    at_the_end = op is Op.INSERT and not params.raw("item")
    target = None if at_the_end else stored.item(params.id("item")).id
    if op in (Op.REMOVE, Op.RESTORE):
        return Edit(op, target=target)
    details = (params.text("trooper"), params.flag("slowpoke"), params.flag("special"))
    events = {event_code(event): event for event in possible_events(params.seat(setup).number, *details)}
    return Edit(op, events[params.choice("what", events)], target)


def _change_setup(params: Params, setup: Setup) -> Setup:
    op = params.choice("op", ("primary", "player", "adjust"))
    if op == "primary":
        return replace(setup, primary=params.choice("primary", PRIMARIES))
    seat = params.seat(setup).number
    if op == "adjust":
        return setup.with_seat(seat, adjustment=_read_adjustment(params))
    if "name" in params:
        setup = preparing.rename(setup, seat, params.raw("name"))
    if "army" in params:
        army, army_id = identify_army(params.text("army"))
        setup = setup.with_seat(seat, army=army, army_id=army_id)
    if "secondary" in params:
        setup = setup.with_seat(seat, secondary=params.choice("secondary", SECONDARIES))
    if "zone" in params:
        setup = preparing.assign(setup, seat, Pick.ZONE, params.choice("zone", Zone))
    if "initiative_slot" in params:
        slot = params.number("initiative_slot", SLOTS[0], SLOTS[-1], _("An Initiative Slot"))
        setup = preparing.assign(setup, seat, Pick.INITIATIVE_SLOT, slot)
    return setup


def _read_adjustment(params: Params) -> Adjustment | None:
    primary = params.number("primary", -MAX_PRIMARY, MAX_PRIMARY, _("The change to the Primary"))
    secondary = params.number("secondary", -MAX_SECONDARY, MAX_SECONDARY, _("The change to the Secondary"))
    if not primary and not secondary:
        return None
    if not (reason := params.text("reason", MAX_REASON_LENGTH)):
        raise Refusal("invalid-value", _("Give a reason. It is shown with the score."), field="reason")
    return Adjustment(primary, secondary, reason)
