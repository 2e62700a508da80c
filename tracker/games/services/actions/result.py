"""Survivors and confirmation."""

from dataclasses import replace

from tracker.games.services.actions.base import Tap
from tracker.rules.scores import owing_survivors, scores
from tracker.rules.setup import Setup, list_names
from tracker.rules.survivors import add_up
from tracker.rules.text import Refusal, _
from tracker.web.forms import FlagField


def give_survivors(tap: Tap) -> Setup:
    if not tap.snapshot.finished:
        raise Refusal("not-finished", _("The game has not ended yet."))
    setup = tap.setup
    for seat in setup.seats:
        field = f"survivors-{seat.number}"
        # A field that was left as it was shown must not overwrite what another phone has entered since.
        if field in tap.values and tap.text(field) != tap.text(f"shown-{seat.number}"):
            setup = setup.with_seat(seat.number, surviving_points=add_up(tap.text(field), field=field))
    return setup


def confirm(tap: Tap) -> Setup:
    if tap.setup.confirmed:
        return tap.setup
    setup = give_survivors(tap)
    totals = [score.total for score in scores(setup, tap.snapshot.playing())]
    decisive = ("correct", "survivors") if len(set(totals)) < len(totals) else ("correct",)
    if changes := [entry for entry in tap.missed() if entry.is_edit or entry.kind in decisive]:
        problem = _("The result has just changed. Check it and confirm again.")
        raise tap.overtaken("overtaken", problem, changes[-1])
    owing = [score.seat for score in owing_survivors(setup, tap.snapshot.playing())]
    if owing and not tap.read("blanks", FlagField()):
        message = _(
            "Enter the survivors of %(names)s to settle the tie, or count blanks as 0.",
            names=list_names(owing),
        )
        raise Refusal("provisional", message, field="blanks")
    return replace(setup, confirmed=True)


def unconfirm(tap: Tap) -> Setup:
    return replace(tap.setup, confirmed=False)
