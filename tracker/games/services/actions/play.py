"""The taps of a turn."""

from dataclasses import replace

from tracker.games.services.actions.aids import resume_clock
from tracker.games.services.actions.base import Ask, Change
from tracker.rules import preparing
from tracker.rules.events import Activate, Count, EndGame, EndTurn, Event, Interact, SetStatus, Status
from tracker.rules.options import same_success
from tracker.rules.play import State, apply
from tracker.rules.setup import Setup
from tracker.rules.table import Civilian, Marker
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Edit, Item, Op


def activate(ask: Ask) -> Change:
    params = ask.params
    event = Activate(
        ask.seat.number, params.choice("marker", Marker), params.text("trooper"), params.flag("slowpoke")
    )
    return _record(ask, event)


def interact(ask: Ask) -> Change:
    return _record(
        ask, Interact(ask.seat.number, ask.params.choice("civilian", Civilian), ask.params.flag("special"))
    )


def set_status(ask: Ask) -> Change:
    return _record(ask, SetStatus(ask.seat.number, ask.params.choice("status", Status)))


def end_turn(ask: Ask) -> Change:
    return replace(_record(ask, EndTurn()), setup=resume_clock(ask))


def end_game(ask: Ask) -> Change:
    return _record(ask, EndGame(ask.params.choice("count", Count)))


def undo(ask: Ask) -> Change:
    """Of an entry, or of the tap with a given key, if its phone has not heard what became of it."""
    latest = ask.snapshot.timeline.to_undo
    if "of" not in ask.params:
        return _step(ask, Op.UNDO, latest, ask.params.optional_number("item"))
    entry = ask.snapshot.entry_for(ask.params.raw("of"))
    return _step(ask, Op.UNDO, latest, entry.seq) if entry else Change(ask.setup)


def redo(ask: Ask) -> Change:
    return _step(ask, Op.REDO, ask.snapshot.timeline.to_redo, ask.params.optional_number("item"))


def back_to_setup(ask: Ask) -> Setup:
    if ask.snapshot.timeline.items:
        raise Refusal("too-late", _("Play has begun. Fix anything from the log instead."))
    stage = preparing.stage_before_play(ask.setup)
    return replace(ask.setup, stage=stage, started_at=None, pauses=(), effects=())


def _record(ask: Ask, event: Event) -> Change:
    live = {item.id for item in ask.snapshot.timeline.live}
    others = [entry for entry in ask.missed() if entry.seq in live]
    # Before the turn is checked: a table often enters a success for a phone that is offline, and plays on.
    for entry in others:
        if same_success(entry.event, event) and ask.snapshot.turn_of(entry.seq) == ask.params.id("turn"):
            raise ask.overtaken("already-recorded", _("That is already counted."), entry)
    state = _check_turn(ask)
    try:
        apply(state, event)
    except Refusal as refusal:
        raise ask.overtaken(refusal.code, refusal.message, others[-1] if others else None) from None
    return Change(ask.setup, (Edit(Op.ADD, event),))


def _check_turn(ask: Ask) -> State:
    """The game's state, provided that it is still the turn that the sender saw."""
    state, turn = ask.snapshot.playing(), ask.params.id("turn")
    if turn == state.turn and not state.finished:
        return state
    edits = [entry for entry in ask.missed() if entry.is_edit]
    ends = (entry for entry in edits if isinstance(entry.event, EndTurn | EndGame))
    cause = next(ends, edits[-1] if edits else None)
    if state.finished:
        raise ask.overtaken("game-over", _("The game had already ended."), cause)
    if turn < state.turn:
        raise ask.overtaken("turn-over", _("That turn had already ended."), cause)
    raise ask.overtaken("turn-taken-back", _("Play has gone back to an earlier turn."), cause)


def _step(ask: Ask, op: Op, item: Item | None, meant: int | None) -> Change:
    """Undo and redo name their entry, so that two phones cannot take back two things between them."""
    if meant is None:
        raise Refusal("nothing-to-do", _("There is nothing to take back."))
    if item is None or item.id != meant:
        cause = next((entry for entry in reversed(ask.missed()) if entry.is_edit), None)
        raise ask.overtaken("overtaken", _("That is no longer the latest entry."), cause)
    return Change(ask.setup, (Edit(op, target=item.id),))
