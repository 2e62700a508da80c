"""Survivors and confirmation."""

from dataclasses import replace

from tracker.games.services.actions.base import Ask
from tracker.rules.scores import owing_survivors, scores
from tracker.rules.setup import Setup, list_names
from tracker.rules.survivors import add_up
from tracker.rules.text import Refusal, _


def give_survivors(ask: Ask) -> Setup:
    if not ask.snapshot.finished:
        raise Refusal("not-finished", _("The game has not ended yet."))
    setup = ask.setup
    for seat in setup.seats:
        field = f"survivors-{seat.number}"
        # A field that was left as it was shown must not overwrite what another phone has entered since.
        if field in ask.params and ask.params.raw(field) != ask.params.raw(f"shown-{seat.number}"):
            setup = setup.with_seat(seat.number, surviving_points=add_up(ask.params.raw(field), field=field))
    return setup


def confirm(ask: Ask) -> Setup:
    if ask.setup.confirmed:
        return ask.setup
    setup = give_survivors(ask)
    totals = [score.total for score in scores(setup, ask.snapshot.playing())]
    decisive = ("correct", "survivors") if len(set(totals)) < len(totals) else ("correct",)
    if changes := [entry for entry in ask.missed() if entry.is_edit or entry.kind in decisive]:
        problem = _("The result has just changed. Check it and confirm again.")
        raise ask.overtaken("overtaken", problem, changes[-1])
    owing = [score.seat for score in owing_survivors(setup, ask.snapshot.playing())]
    if owing and not ask.params.flag("blanks"):
        message = _(
            "Enter the survivors of %(names)s to settle the tie, or count blanks as 0.",
            names=list_names(owing),
        )
        raise Refusal("provisional", message, field="blanks")
    return replace(setup, confirmed=True)


def unconfirm(ask: Ask) -> Setup:
    return replace(ask.setup, confirmed=False)
