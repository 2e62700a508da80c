"""A league's games, one game with its history, and the list of changes."""

import datetime
from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.screens.cards import cards_of, differences, is_public, notes_of
from tracker.leagues.services import results
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.tables import Table, tables_of
from tracker.leagues.views.answering import act, one_id, page

PAGE_SIZE = 48


@access.public_view
def games(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    roster = Roster(visit.league)
    latest_first = sorted(filter(is_public, tables_of(roster)), key=_when, reverse=True)
    shown = Paginator(latest_first, PAGE_SIZE).get_page(request.GET.get("page"))
    return page(request, visit, "games", shown=shown, cards=cards_of(roster, list(shown)))


def _when(table: Table) -> tuple[datetime.date, bool, int]:
    night = table.match.night
    return (table.match.date or datetime.date.min, night is None, night.number if night else table.match.pk)


def table_or_404(roster: Roster, match_id: int) -> Table:
    for table in tables_of(roster, pk=match_id):
        return table
    raise Http404


@access.public_view
def game(request: HttpRequest, visit: LeagueVisit, match_id: int) -> HttpResponse:
    league = visit.league

    def void() -> HttpResponse:
        results.void(league, match_id, visit.by, request.POST.get("reason", ""))
        match = league.matches.get(pk=match_id)
        return redirect(match.night if match.night and not match.night.closed else request.path)

    def restore() -> HttpResponse:
        results.restore(league, match_id, visit.by)
        return redirect(request.path)

    outcome = act(request, {"void": void, "restore": restore, **verdicts(request, visit)})
    if isinstance(outcome, HttpResponse):
        return outcome
    roster = Roster(league)
    table = table_or_404(roster, match_id)
    if not (visit.organiser or is_public(table)):
        raise Http404
    history = list(table.match.changes.select_related("by", "match__night"))
    correction = (
        differences(table.counted.outcome, table.waiting.outcome) if table.counted and table.waiting else []
    )
    return page(
        request,
        visit,
        "game",
        card=cards_of(roster, [table])[0],
        correction=correction,
        notes=notes_of(roster, history, everything=True),
        refusal=outcome,
    )


def verdicts(request: HttpRequest, visit: LeagueVisit) -> dict[str, Callable[[], HttpResponse]]:
    """The actions that settle a waiting result."""

    def approve() -> HttpResponse:
        results.approve(visit.league, one_id(request, "result"), visit.by)
        messages.success(request, gettext("Approved."))
        return redirect(request.path)

    def reject() -> HttpResponse:
        results.reject(visit.league, one_id(request, "result"), visit.by, request.POST.get("reason", ""))
        messages.success(request, gettext("Rejected."))
        return redirect(request.path)

    return {"approve": approve, "reject": reject}


@access.public_view
def changes(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    history = visit.league.changes.select_related("by", "match__night")
    shown = Paginator(history, PAGE_SIZE).get_page(request.GET.get("page"))
    notes = notes_of(Roster(visit.league), list(shown), everything=bool(visit.organiser))
    return page(request, visit, "changes", shown=shown, notes=notes)
