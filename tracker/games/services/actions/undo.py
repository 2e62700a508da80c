"""Undo and Redo. Each names its request, so that two phones cannot take back two things between them."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.games.selectors.snapshots import Snapshot
from tracker.games.services.actions.base import CONFIRMED, Change, Tap
from tracker.games.storage.log import LogEntry, timeline_of
from tracker.games.storage.payloads import SetupChange
from tracker.games.storage.setup import with_change
from tracker.rules.events import EndTurn, closes_turn
from tracker.rules.joining.join import turn_name
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Edit, Op, Placement, Timeline
from tracker.web.forms import IdField


def undo(tap: Tap) -> Change:
    """Take back the request numbered `item`, or the one with the key `of` if its phone has had no reply."""
    snapshot, meant = tap.snapshot, tap.read("item", IdField(required=False))
    if "of" in tap.values:
        entry = snapshot.entry_for(tap.text("of"))
        if entry is None or entry.seq not in snapshot.undo.done:
            return Change(tap.setup)
        meant = entry.seq
    is_tap = meant is not None and 0 < meant <= snapshot.revision and snapshot.entries[meant - 1].is_tap
    if is_tap and (tap.setup.confirmed or meant != snapshot.undo.to_undo):
        return _take_out(tap, meant)
    if tap.setup.confirmed:
        raise Refusal("confirmed", CONFIRMED)

    request, setup = _request(tap, meant, snapshot.undo.to_undo), tap.setup
    for change in _changes(tap, request):
        setup = with_change(setup, {**change, "before": change["after"], "after": change["before"]})
    edits = tuple(_backwards(snapshot, entry) for entry in reversed(request) if entry.is_edit)
    placements = _placements_back(snapshot, request)
    timeline = _rearranged(snapshot, edits, placements) if placements else None
    return Change(setup, edits, timeline=timeline, facts={"undoes": meant})


def redo(tap: Tap) -> Change:
    """Carry out again the request that was undone last. Whatever counted in its place is asked about."""
    meant = tap.read("item", IdField(required=False))
    request, setup = _request(tap, meant, tap.snapshot.undo.to_redo), tap.setup
    for change in _changes(tap, request):
        setup = with_change(setup, change)
    edits = tuple(_forwards(entry) for entry in request if entry.is_edit)
    placements = request[-1].placements if request[0].is_answer else []
    return Change(
        setup, edits, timeline=_rearranged(tap.snapshot, edits, placements), facts={"redoes": meant}
    )


def _take_out(tap: Tap, tap_id: int) -> Change:
    """Remove the item that a tap is part of, wherever it stands, and with it every phone's copy."""
    timeline = tap.snapshot.timeline
    item = timeline.item_with_tap(tap_id)
    if item.removed:
        return Change(tap.setup)
    if item.turn:
        rejected = timeline.with_items([replace(item, removed=True)])
        return Change(tap.setup, timeline=rejected, facts={"kept": [], "dropped": [item.id]})
    if item.corrected or (closes_turn(item.event) and item != timeline.live[-1]):
        raise _overtaken(tap)
    if tap.setup.confirmed:
        if not tap.missed_confirmation():
            raise Refusal("confirmed", CONFIRMED)
        return Change(tap.setup, facts={"takes_back": item.id})
    return Change(tap.setup, (Edit(Op.UNDO, target=item.id),), facts={"undoes": item.id})


def _request(tap: Tap, meant: int | None, latest: int | None) -> tuple[LogEntry, ...]:
    """Return the entries of the request that was meant, or raise Refusal if it is not the latest."""
    if meant is None:
        raise Refusal("nothing-to-do", _("There is nothing to take back."))
    if meant != latest:
        raise _overtaken(tap)
    return tap.snapshot.request(meant)


def _overtaken(tap: Tap) -> Refusal:
    cause = next((entry for entry in reversed(tap.missed()) if entry.is_edit or entry.changes), None)
    return tap.overtaken("overtaken", _("That is no longer the latest entry."), cause)


def _changes(tap: Tap, request: Sequence[LogEntry]) -> list[SetupChange]:
    """Return a request's changes to the set-up, less a confirmation and an organiser's closing time."""
    kept = ("confirmed", "closes_at") if tap.snapshot.on_round_clock else ("confirmed",)
    return [change for entry in request for change in entry.changes if change["field"] not in kept]


def _placements_back(snapshot: Snapshot, request: Sequence[LogEntry]) -> list[Placement]:
    """Return the placements that put back in question whatever a request had allowed to count."""
    first, last, timeline = request[0], request[-1], snapshot.timeline
    if not first.is_tap and last.placements:
        earlier = timeline_of(snapshot.entries[: last.seq - 1])
        return earlier.rearranged(last.placements).placements_to(earlier)
    if not (first.is_tap and isinstance(first.event, EndTurn)):
        return []
    later = (item for item in timeline.live if timeline.turns[item.id] > timeline.turns[first.seq])
    lifted = (replace(item, turn=turn_name(snapshot.playing(), timeline.turns[item.id])) for item in later)
    return timeline.placements_to(Timeline((), tuple(lifted)))


def _rearranged(snapshot: Snapshot, edits: Sequence[Edit], placements: Sequence[Placement]) -> Timeline:
    """Return the timeline after some edits and then some placements."""
    timeline = snapshot.timeline
    for seq, edit in enumerate(edits, snapshot.revision + 1):
        timeline = timeline.edited(edit, seq)
    return timeline.rearranged(placements)


def _backwards(snapshot: Snapshot, entry: LogEntry) -> Edit:
    """Return the edit that reverses an entry."""
    if entry.kind == Op.REPLACE:
        earlier = timeline_of(snapshot.entries[: entry.seq - 1])
        return Edit(Op.REPLACE, earlier.item(entry.item).event, entry.item)
    return Edit(Op.REDO if entry.kind in (Op.REMOVE, Op.UNDO) else Op.UNDO, target=entry.item)


def _forwards(entry: LogEntry) -> Edit:
    """Return the edit that repeats an entry which was reversed."""
    if entry.kind == Op.REPLACE:
        return Edit(Op.REPLACE, entry.event, entry.item)
    return Edit(Op.UNDO if entry.kind in (Op.REMOVE, Op.UNDO) else Op.REDO, target=entry.item)
