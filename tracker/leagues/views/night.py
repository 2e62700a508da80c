"""The night board, with the organiser's controls, and its printable sheet."""

import datetime
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext

from tracker.formats.standings_files import mission_name
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.forms import DateField
from tracker.leagues.screens.cards import cards_of
from tracker.leagues.screens.night_board import board_tables
from tracker.leagues.services import nights
from tracker.leagues.services.editing import out_of_date
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.revisions import night_revisions
from tracker.leagues.services.tables import tables_of
from tracker.leagues.views.answering import act, ids, one_id, page, unchanged
from tracker.models import Night
from tracker.rules.league.season import Entrant
from tracker.rules.missions import PRIMARIES
from tracker.rules.names import clean_name
from tracker.rules.seating.history import SMALL_TABLE, Round
from tracker.rules.text import Refusal, _

_WEEK = datetime.timedelta(7)


@dataclass(frozen=True, slots=True)
class _Controls:
    request: HttpRequest
    visit: LeagueVisit
    night: Night

    def swap(self) -> HttpResponse:
        if len(pair := ids(self.request, "swap")) != 2:
            raise Refusal("pick-two", _("Pick exactly two players to swap."))
        nights.swap(self.night, *pair)
        messages.success(self.request, gettext("Swapped."))
        return redirect(self.night)

    def arrive(self) -> HttpResponse:
        post = self.request.POST
        typed = [Entrant(clean_name(post["name"]), "guest" in post)] if post.get("name", "").strip() else []
        arrivals = nights.Arrivals(ids(self.request, "member"), typed)
        movable = ids(self.request, "movable")
        return self._moved(nights.add_latecomers(self.night, arrivals, movable, byes=post["do"] == "bye"))

    def leave(self) -> HttpResponse:
        if not (leaver := one_id(self.request, "leaver")):
            raise Refusal("nobody", _("Pick who has left."))
        return self._moved(nights.remove_player(self.night, leaver, ids(self.request, "movable")))

    def primary(self) -> HttpResponse:
        if (slug := self.request.POST.get("primary", "")) not in PRIMARIES:
            raise out_of_date()
        nights.set_primary(self.night, slug)
        return redirect(self.night)

    def close(self) -> HttpResponse:
        try:
            next_night = DateField(required=False).clean(self.request.POST.get("next_night"))
        except forms.ValidationError:
            raise Refusal("invalid-date", _("Write the next night's date like 2026-03-25.")) from None
        nights.close_night(self.night, self.visit.by, next_night, ids(self.request, "voiding"))
        messages.success(self.request, gettext("Night %(number)d is closed.") % {"number": self.night.number})
        return redirect(self.visit.league)

    def cancel(self) -> HttpResponse:
        came = urlencode([("came", person.id) for person in nights.cancel_night(self.night)])
        return redirect(f"{reverse('league-new-night', args=[self.visit.league.slug])}?{came}")

    def _moved(self, changed: Round[Entrant]) -> HttpResponse:
        news = [gettext("Now together: %(names)s.") % {"names": _names(table)} for table in changed.tables]
        if changed.byes:
            news.append(gettext("Bye: %(names)s.") % {"names": _names(changed.byes)})
        messages.success(self.request, " ".join(news) or gettext("Done."))
        return redirect(self.night)


def _names(people: list[Entrant]) -> str:
    return ", ".join(person.name for person in people)


@access.public_view
def night(request: HttpRequest, visit: LeagueVisit, number: int) -> HttpResponse:
    shown = get_object_or_404(visit.league.nights, number=number)
    do = _Controls(request, visit, shown)
    actions = {"swap": do.swap, "arrive": do.arrive, "bye": do.arrive, "leave": do.leave}
    outcome = act(request, actions | {"primary": do.primary, "close": do.close, "cancel": do.cancel})
    if isinstance(outcome, HttpResponse):
        return outcome
    revision = night_revisions([str(shown.pk)]).get(str(shown.pk), 0)
    if same := unchanged(request, revision):
        return same
    roster = Roster(visit.league)
    tables = tables_of(roster, night=shown)
    live = [table for table in tables if not table.match.void]
    here = {person for table in live for person in table.people}
    changeable = [table for table in live if table.can_change]
    running = visit.can_edit and not shown.closed
    return page(
        request,
        visit,
        "night",
        stream=f"/live/night/{shown.pk}",
        revision=revision,
        night=shown,
        primary=mission_name(shown.primary),
        primaries=PRIMARIES.values(),
        board=board_tables(request, cards_of(roster, tables), with_links=running),
        running=running,
        absent=[person for person in roster.people if person not in here],
        changeable=changeable,
        movable=[table for table in live if table.can_be_moved],
        may_dissolve=any(len(table.seats) == SMALL_TABLE for table in changeable),
        pending=[table for table in live if table.pending],
        cancellable=all(table.unplayed for table in tables),
        next_night=visit.league.next_night or (shown.date and shown.date + _WEEK),
        ticked=set(ids(request, "member")),
        held=set(ids(request, "offered")) - set(ids(request, "movable")),
        refusal=outcome,
    )


@access.organiser_view
def table_sheet(request: HttpRequest, visit: LeagueVisit, number: int) -> HttpResponse:
    shown = get_object_or_404(visit.league.nights, number=number)
    roster = Roster(visit.league)
    cards = cards_of(roster, [table for table in tables_of(roster, night=shown) if table.pending])
    board = board_tables(request, cards, with_links=True)
    return page(request, visit, "print_night", night=shown, primary=mission_name(shown.primary), board=board)
