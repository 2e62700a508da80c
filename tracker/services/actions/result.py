"""Survivors and confirmation."""

from dataclasses import replace

from tracker.rules.scores import owing_survivors, scores
from tracker.rules.sheet import Sheet, list_names
from tracker.rules.survivors import add_up
from tracker.rules.text import Refusal, _
from tracker.services.actions.base import Ask


def give_survivors(ask: Ask) -> Sheet:
    if not ask.snapshot.finished:
        raise Refusal("not-finished", _("The game has not ended yet."))
    sheet = ask.sheet
    for seat in sheet.seats:
        field = f"survivors-{seat.number}"
        # A field that was left as it was shown must not overwrite what another phone has entered since.
        if field in ask.params and ask.params.raw(field) != ask.params.raw(f"shown-{seat.number}"):
            sheet = sheet.with_seat(seat.number, surviving_points=add_up(ask.params.raw(field), field=field))
    return sheet


def confirm(ask: Ask) -> Sheet:
    if ask.sheet.confirmed:
        return ask.sheet
    sheet = give_survivors(ask)
    totals = [score.total for score in scores(sheet, ask.snapshot.playing())]
    decisive = ("correct", "survivors") if len(set(totals)) < len(totals) else ("correct",)
    if changes := [entry for entry in ask.missed() if entry.is_edit or entry.kind in decisive]:
        problem = _("The result has just changed. Check it and confirm again.")
        raise ask.overtaken("overtaken", problem, changes[-1])
    owing = [score.seat for score in owing_survivors(sheet, ask.snapshot.playing())]
    if owing and not ask.params.flag("blanks"):
        message = _(
            "Enter the survivors of %(names)s to settle the tie, or count blanks as 0.",
            names=list_names(owing),
        )
        raise Refusal("provisional", message, field="blanks")
    return replace(sheet, confirmed=True)


def unconfirm(ask: Ask) -> Sheet:
    return replace(ask.sheet, confirmed=False)
