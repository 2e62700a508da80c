"""A draft of corrections. Each fix is a line of text, so a draft travels in a link and needs no storage."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tracker.formats.events import event_json
from tracker.games.services.log import describe_changes, describe_edit
from tracker.games.services.snapshots import Snapshot
from tracker.games.services.spelling import Values, decode, encode, read_event, read_player
from tracker.games.services.storage import setup_changes
from tracker.rules import preparing
from tracker.rules.armies import identify_army
from tracker.rules.events import EndGame, EndTurn
from tracker.rules.initiative import Pick
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.missions.base import MAX_PRIMARY, MAX_SECONDARY
from tracker.rules.review import Review, review
from tracker.rules.scores import scores
from tracker.rules.setup import SLOTS, Adjustment, Setup
from tracker.rules.table import Zone
from tracker.rules.text import Refusal, Text, _
from tracker.rules.timeline import Edit, Op, Timeline
from tracker.web.forms import IdField, LineField, NumberField, OneOfField, TextField, read_field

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
        values = decode(fix)
        if values.get("op") in _EDIT_OPS:
            edit = _read_edit(values, setup, snapshot.timeline)
            before = timeline.item(edit.target).event if edit.target is not None else None
            timeline = timeline.edited(edit, -len(steps) - 1)
            edits.append(edit)
            steps.append(Step(fix, [describe_edit(snapshot, edit, before)]))
        else:
            earlier, setup = setup, _change_setup(values, setup)
            if sentences := describe_changes(setup, setup_changes(earlier, setup)):
                steps.append(Step(fix, sentences))
    return Draft(tuple(steps), setup, timeline, tuple(edits), review(current, setup, timeline))


def new_fix(snapshot: Snapshot, /, **fields: object) -> str:
    """The revision makes it a different fix from the same one made on another occasion."""
    return encode(fields | {"made": snapshot.revision})


def listed_fixes(values: Values) -> list[str]:
    fixes = values.get("fix", [])
    return [str(fix) for fix in (fixes if isinstance(fixes, list) else [fixes])]


def request_key(fixes: Sequence[str]) -> str:
    """A draft is its own key, so that a preview reached again by Back or a reload cannot be applied again."""
    return hashlib.sha256(repr(list(fixes)).encode()).hexdigest()


def late_entry(snapshot: Snapshot, tap: Values) -> str | None:
    """The fix that puts a tap which came too late into the turn in which it was made."""
    event, end = read_event(tap, snapshot.setup), end_of_turn(snapshot, read_field(tap, "turn", IdField()))
    if isinstance(event, EndTurn | EndGame) or end is None:
        return None
    return new_fix(snapshot, op=Op.INSERT, item=end, **event_json(event))


def end_of_turn(snapshot: Snapshot, turn: int | None) -> int | None:
    """The timeline item that closed a turn."""
    ends = (item.id for item in snapshot.timeline.live if isinstance(item.event, EndTurn | EndGame))
    return next((item for item in ends if snapshot.turn_of(item) == turn), None)


def _read_edit(values: Values, setup: Setup, stored: Timeline) -> Edit:
    op = Op(values["op"])
    item = read_field(values, "item", IdField(required=op is not Op.INSERT))
    target = None if item is None else stored.item(item).id
    return Edit(op, None if op in (Op.REMOVE, Op.RESTORE) else read_event(values, setup), target)


def _change_setup(values: Values, setup: Setup) -> Setup:
    op = read_field(values, "op", OneOfField(("primary", "player", "adjust")))
    if op == "primary":
        return replace(setup, primary=read_field(values, "primary", OneOfField(PRIMARIES)))
    seat = read_player(values, setup).number
    if op == "adjust":
        return setup.with_seat(seat, adjustment=_read_adjustment(values))
    if "name" in values:
        setup = preparing.rename(setup, seat, read_field(values, "name", TextField()))
    if "army" in values:
        army, army_id = identify_army(read_field(values, "army", LineField()))
        setup = setup.with_seat(seat, army=army, army_id=army_id)
    if "secondary" in values:
        setup = setup.with_seat(seat, secondary=read_field(values, "secondary", OneOfField(SECONDARIES)))
    if "zone" in values:
        setup = preparing.assign(setup, seat, Pick.ZONE, read_field(values, "zone", OneOfField(Zone)))
    if "initiative_slot" in values:
        slot = read_field(values, "initiative_slot", OneOfField(SLOTS))
        setup = preparing.assign(setup, seat, Pick.INITIATIVE_SLOT, slot)
    return setup


def _read_adjustment(values: Values) -> Adjustment | None:
    primary, secondary = (
        read_field(values, name, NumberField(what, -limit, limit))
        for name, what, limit in (
            ("primary", _("The change to the Primary"), MAX_PRIMARY),
            ("secondary", _("The change to the Secondary"), MAX_SECONDARY),
        )
    )
    if not primary and not secondary:
        return None
    if not (reason := read_field(values, "reason", LineField(MAX_REASON_LENGTH))):
        raise Refusal("invalid-value", _("Give a reason. It is shown with the score."), field="reason")
    return Adjustment(primary, secondary, reason)
