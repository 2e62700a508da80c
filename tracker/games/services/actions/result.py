"""Takes the players' Victory Points, and confirms or reopens the result."""

from dataclasses import replace

from tracker.games.selectors.questions import given_figures, open_questions
from tracker.games.services.actions.army_lists import own_list
from tracker.games.services.actions.base import CONFIRMED, Change, Tap
from tracker.games.storage.log import timeline_of
from tracker.games.storage.payloads import StoredFigure
from tracker.rules.army_lists import list_points
from tracker.rules.events import closes_turn
from tracker.rules.joining.figures import Figure, ending_of, with_figures
from tracker.rules.scores import owing_survivors, scores, unknown_victory_points
from tracker.rules.setup import Seat, Setup, list_names
from tracker.rules.survivors import add_up, past_the_limit
from tracker.rules.text import Refusal, _
from tracker.rules.timeline import Item
from tracker.web.forms import FlagField

_FORM_TAPS = ("survivors", "confirm")


def give_survivors(tap: Tap) -> Change:
    """Log each figure that was typed. One that is disputed or too large counts only once it is answered."""
    snapshot, setup, ending = tap.snapshot, tap.setup, _ending_on_phone(tap)
    if setup.confirmed and not tap.missed_confirmation():
        raise Refusal("confirmed", CONFIRMED)
    accepted = tap.read("accepted", FlagField())
    typed: list[StoredFigure] = []
    for seat in setup.seats:
        field = f"survivors-{seat.number}"
        if field in tap.values and (accepted or _was_edited(tap, seat)):
            points = add_up(tap.text(field), field=field)
            if accepted:
                _check_list_total(tap, seat, points)
            on_hold = setup.confirmed or past_the_limit(points, setup.points_limit)
            typed.append({"seat": seat.number, "points": points, "ending": ending, "on_hold": on_hold})
    if not typed:
        return Change(setup)
    figures = given_figures(snapshot.entries) + [
        Figure(snapshot.revision + 1, phone=tap.phone.number, seen=tap.seen, at=tap.tapped_at, **each)
        for each in typed
    ]
    setup = with_figures(setup, figures, ending_of(snapshot.timeline, snapshot.playing()), afresh=False)
    return Change(setup, facts={"figures": typed, "seen": tap.seen, "accepted": accepted})


def _ending_on_phone(tap: Tap) -> int:
    """Return the item with which the game had ended on the sender's phone, unless it was taken back."""
    snapshot, timeline = tap.snapshot, tap.snapshot.timeline
    own = (
        timeline.item_with_tap(entry.seq)
        for entry in reversed(snapshot.entries[tap.seen :])
        if entry.is_tap and entry.phone == tap.phone.number
    )
    endings = (item for item in own if closes_turn(item.event) and not item.removed)
    last = next(endings, None) or _last_item_shown(tap)
    if last is None or not (last.id == ending_of(timeline, snapshot.playing()) or last in timeline.waiting):
        raise Refusal("not-finished", _("The game has not ended yet."))
    return last.id


def _last_item_shown(tap: Tap) -> Item | None:
    """Return the last item that counted on the sender's screen, as that item stands now."""
    entries = tap.snapshot.entries
    # Release 1.1.0 logged late taps without counting them. Upgrading turns them into ordinary taps, and sets
    # them aside in a last entry that has no phone. Before that entry they would wrongly seem to count.
    upgrades = (entry for entry in entries[tap.seen :] if entry.kind == "join" and not entry.by)
    set_aside = {placement.id for entry in upgrades for placement in entry.placements}
    shown = [item for item in timeline_of(entries[: tap.seen]).live if item.id not in set_aside]
    return tap.snapshot.timeline.item_with_tap(shown[-1].id) if shown else None


def _check_list_total(tap: Tap, seat: Seat, points: int | None) -> None:
    """Refuse an accepted figure that its list no longer gives, as after a casualty that was on its way."""
    army = own_list(replace(tap, values={"player": seat.number}))
    if points != list_points(army, tap.snapshot.incidents, seat.number):
        raise Refusal("list-changed", _("The list's total has changed. Accept the new one."))


def _was_edited(tap: Tap, seat: Seat) -> bool:
    """Return whether a player's field says something new.

    One that was left as the page showed it, or as it was last sent from a page that has since fallen behind,
    says nothing about what another phone or the Accept button has entered meanwhile.
    """
    field, shown = f"survivors-{seat.number}", tap.text(f"shown-{seat.number}")
    sent = [
        figure["points"]
        for entry in tap.snapshot.entries[tap.seen :]
        if entry.phone == tap.phone.number and entry.kind in _FORM_TAPS and not entry.data.get("accepted")
        for figure in entry.data.get("figures", ())
        if figure["seat"] == seat.number
    ]
    if not sent:
        return tap.text(field) != shown
    is_behind = shown != ("" if seat.surviving_points is None else str(seat.surviving_points))
    return not is_behind or add_up(tap.text(field), field=field) != sent[-1]


def confirm(tap: Tap) -> Change | Setup:
    """Confirm the result with the figures in its form, unless it is in question or has changed unseen."""
    if tap.setup.confirmed:
        # Another phone may have been first, with other figures. Those of this one are then asked about.
        return give_survivors(tap) if tap.missed_confirmation() else tap.setup
    if open_questions(tap.snapshot):
        raise Refusal("in-question", _("The score is in question. Answer that first."))
    change = give_survivors(tap)
    setup = change.setup
    for figure in change.facts.get("figures", ()):
        if figure["on_hold"] or figure["points"] != setup.seat(figure["seat"]).surviving_points:
            # The figures are stored, and their question comes first.
            return change
    totals = [score.total for score in scores(setup, tap.snapshot.playing())]
    tied = len(set(totals)) < len(totals)
    if changes := [
        entry
        for entry in tap.missed()
        if entry.affects_scores or (tied and entry.changed("surviving_points"))
    ]:
        problem = _("The result has just changed. Check it and confirm again.")
        raise tap.overtaken("overtaken", problem, changes[-1])
    owing = [score.seat for score in owing_survivors(setup, tap.snapshot.playing())]
    if owing and not tap.read("blanks", FlagField()):
        message = _(
            "Enter the Victory Points of %(names)s to settle the tie, or count empty boxes as 0.",
            names=list_names(owing),
        )
        raise Refusal("provisional", message, field="blanks")
    unknown = unknown_victory_points(setup, tap.snapshot.playing()) if tap.in_league else []
    if unknown and not tap.read("blanks", FlagField()):
        message = _(
            "Enter the Victory Points of %(names)s, or tick that they were not counted.",
            names=list_names(unknown),
        )
        raise Refusal("victory-points-missing", message, field="blanks")
    return replace(change, setup=replace(setup, confirmed=True))


def unconfirm(tap: Tap) -> Setup:
    """Reopen a confirmed result, so that its Victory Points can be changed."""
    if tap.setup.confirmed and (again := [entry for entry in tap.missed() if entry.changed("confirmed")]):
        raise tap.overtaken("overtaken", _("The result has been confirmed afresh."), again[-1])
    return replace(tap.setup, confirmed=False)
