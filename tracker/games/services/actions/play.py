"""The taps of a turn."""

from dataclasses import replace

from tracker.games.services.actions.aids import resume_clock
from tracker.games.services.actions.base import Change, Tap
from tracker.games.services.spelling import read_event
from tracker.rules import preparing
from tracker.rules.events import EndGame, EndTurn, Event
from tracker.rules.options import same_success
from tracker.rules.play import State, apply
from tracker.rules.setup import Setup
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Edit, Item, Op
from tracker.web.forms import IdField


def record(tap: Tap) -> Change:
    """The tap is the event."""
    event = read_event(tap.values, tap.setup)
    change = _record(tap, event)
    return replace(change, setup=resume_clock(tap)) if isinstance(event, EndTurn) else change


def undo(tap: Tap) -> Change:
    """Of an entry, or of the tap with a given key, if its phone has not heard what became of it."""
    latest = tap.snapshot.timeline.to_undo
    if "of" not in tap.values:
        return _step(tap, Op.UNDO, latest, tap.read("item", IdField(required=False)))
    entry = tap.snapshot.entry_for(tap.text("of"))
    return _step(tap, Op.UNDO, latest, entry.seq) if entry else Change(tap.setup)


def redo(tap: Tap) -> Change:
    return _step(tap, Op.REDO, tap.snapshot.timeline.to_redo, tap.read("item", IdField(required=False)))


def back_to_setup(tap: Tap) -> Setup:
    if tap.snapshot.timeline.items:
        raise Refusal("too-late", _("Play has begun. Fix anything from the log instead."))
    stage = preparing.stage_before_play(tap.setup)
    return replace(tap.setup, stage=stage, started_at=None, pauses=(), effects=())


def _record(tap: Tap, event: Event) -> Change:
    live = {item.id for item in tap.snapshot.timeline.live}
    others = [entry for entry in tap.missed() if entry.seq in live]
    # Before the turn is checked: a table often enters a success for a phone that is offline, and plays on.
    for entry in others:
        if same_success(entry.event, event) and tap.snapshot.turn_of(entry.seq) == tap.read(
            "turn", IdField()
        ):
            raise tap.overtaken("already-recorded", _("That is already counted."), entry)
    state = _check_turn(tap)
    try:
        apply(state, event)
    except Refusal as refusal:
        raise tap.overtaken(refusal.code, refusal.message, others[-1] if others else None) from None
    return Change(tap.setup, (Edit(Op.ADD, event),))


def _check_turn(tap: Tap) -> State:
    """The game's state, provided that it is still the turn that the sender saw."""
    state, turn = tap.snapshot.playing(), tap.read("turn", IdField())
    if turn == state.turn and not state.finished:
        return state
    edits = [entry for entry in tap.missed() if entry.is_edit]
    ends = (entry for entry in edits if isinstance(entry.event, EndTurn | EndGame))
    cause = next(ends, edits[-1] if edits else None)
    if state.finished:
        raise tap.overtaken("game-over", _("The game had already ended."), cause)
    if turn < state.turn:
        raise tap.overtaken("turn-over", _("That turn had already ended."), cause)
    raise tap.overtaken("turn-taken-back", _("Play has gone back to an earlier turn."), cause)


def _step(tap: Tap, op: Op, item: Item | None, meant: int | None) -> Change:
    """Undo and redo name their entry, so that two phones cannot take back two things between them."""
    if meant is None:
        raise Refusal("nothing-to-do", _("There is nothing to take back."))
    if item is None or item.id != meant:
        cause = next((entry for entry in reversed(tap.missed()) if entry.is_edit), None)
        raise tap.overtaken("overtaken", _("That is no longer the latest entry."), cause)
    return Change(tap.setup, (Edit(op, target=item.id),))
