"""The organiser's home page, and a league's settings from start to close."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from tracker.formats.standings_files import entries
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.forms import LeagueForm
from tracker.leagues.screens.cards import cards_of, differences, title_of
from tracker.leagues.services import seasons
from tracker.leagues.services.plans import next_night_number
from tracker.leagues.services.reading import Roster, Status, standings_of
from tracker.leagues.services.results import lookalike, standing_results
from tracker.leagues.services.tables import tables_of
from tracker.leagues.views.answering import act, page, posted, unchanged
from tracker.leagues.views.games import verdicts
from tracker.models import League, Organiser
from tracker.rules.setup import MIN_PLAYERS
from tracker.rules.text import Refusal
from tracker.web.links import qr_svg, shareable_url


def _settings_of(league: League) -> dict[str, Any]:
    return {name: getattr(league, name) for name in LeagueForm.base_fields}


@access.account_view
def new_league(request: HttpRequest, account: Organiser) -> HttpResponse:
    after = League.objects.filter(slug=request.GET.get("after", "")).first()
    if after and not access.organises(account, after):
        after = None
    form = LeagueForm(
        posted(request), initial=_settings_of(after or League()) | {"name": "", "next_night": None}
    )
    if form.is_valid():
        league = seasons.create_league(account, after=after, **form.cleaned_data)
        return redirect("league-manage" if after else "league-roster", league.slug)
    return page(request, None, "new_league", form=form, after=after)


@access.organiser_view
def manage(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league = visit.league
    if isinstance(outcome := act(request, verdicts(request, visit)), HttpResponse):
        return outcome
    if same := unchanged(request, league.revision):
        return same
    roster = Roster(league)
    cards = cards_of(roster, tables_of(roster, results__status=Status.WAITING))
    others = standing_results(roster)
    waiting = []
    for card in cards:
        if sent := card.table.waiting:
            counted = card.table.counted
            earlier = (other for other in others if other.counts or other.id < sent.id)
            alike = None if counted else lookalike(sent.outcome, earlier)
            correction = differences(counted.outcome, sent.outcome) if counted else []
            waiting.append((card, correction, alike and (alike.outcome.id, title_of(alike.outcome))))
    return page(
        request,
        visit,
        "manage",
        stream=f"/live/league/{league.slug}",
        revision=league.revision,
        waiting=waiting,
        people=len(roster.people),
        can_seat=len(roster.people) >= MIN_PLAYERS,
        tonight=league.nights.filter(closed=False).first(),
        number=next_night_number(league),
        refusal=outcome,
    )


@access.editing_view
def settings(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league, deleting = visit.league, request.POST.get("do") == "delete"
    form = LeagueForm(None if deleting else posted(request), initial=_settings_of(league))
    refusal = None
    try:
        if deleting:
            seasons.delete_league(league)
            return redirect("leagues")
        if form.is_valid():
            seasons.update_settings(league, visit.by, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return redirect("league-manage", league.slug)
    except Refusal as problem:
        refusal = problem
    return page(request, visit, "settings", form=form, deletable=not league.matches.exists(), refusal=refusal)


@access.editing_view
def members_link(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    def replace() -> HttpResponse:
        seasons.replace_members_link(visit.league)
        messages.success(request, gettext("This is the new link. The old one no longer works."))
        return redirect(request.path)

    if isinstance(outcome := act(request, {"replace": replace}), HttpResponse):
        return outcome
    url = shareable_url(request, reverse("league-submit", args=[visit.league.members_token]))
    return page(
        request, visit, "members_link", url=url, qr=qr_svg(url, gettext("Members' link")), refusal=outcome
    )


@access.editing_view
def close(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    def freeze() -> HttpResponse:
        seasons.close_league(visit.league, visit.by, request.POST.getlist("seen"))
        return redirect(visit.league)

    if isinstance(outcome := act(request, {"close": freeze}), HttpResponse):
        return outcome
    roster = Roster(visit.league)
    pending = seasons.pending_in(roster)
    return page(
        request,
        visit,
        "close",
        seen=pending.keys,
        cards=cards_of(roster, pending.unplayed + pending.waiting),
        leaders=[entry for entry in entries(standings_of(roster)) if entry.rank <= 3],
        refusal=outcome,
    )
