"""A tap belongs to the turn in which it was made."""

from tracker.rules.events import EndGame, EndTurn
from tracker.rules.play import State
from tracker.rules.text import _
from tracker.services.actions.base import Ask


def check_turn(ask: Ask) -> State:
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
