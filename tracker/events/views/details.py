"""For organisers: the public page's details, who has signed up, and awards."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tracker.events.forms import DetailsForm, PrizeForm
from tracker.events.services import prizes, rounds
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.pages import league_page
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.settings import update_settings
from tracker.nights.services import sign_ups
from tracker.rules.text import _
from tracker.web.actions import Actions
from tracker.web.forms import FlagField, IdField, IdsField
from tracker.web.links import link_for_members, qr_svg
from tracker.web.pages import Live, unchanged


@access.editing_view
def details(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """Let an organiser edit the details on the About page."""
    league, actions = visit.league, Actions(request)
    actions.form("save", DetailsForm, league=league)

    @actions.on("save")
    def save(**values: Any) -> HttpResponse:
        update_settings(league, visit.by, **values)
        messages.success(request, str(_("Saved.")))
        return redirect(
            "league-sign-ups" if sign_ups.taking_sign_ups(league) else "league-manage", league.slug
        )

    return actions.perform() or league_page(request, visit, "events/details.html", actions)


@access.editing_view
def signed_up(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """List the sign-ups, and let an organiser admit, identify, vouch for or remove them."""
    league, actions = visit.league, Actions(request)

    @actions.on("admit", sign_up=IdsField())
    def admit(sign_up: list[int]) -> HttpResponse:
        sign_ups.admit(league, sign_up)
        return redirect(request.path)

    @actions.on("identify", sign_up=IdField(), member=IdField())
    def identify(sign_up: int, member: int) -> HttpResponse:
        sign_ups.identify(league, sign_up, member)
        return redirect(request.path)

    @actions.on("vouch", sign_up=IdField(), vouched=FlagField())
    def vouch(sign_up: int, vouched: bool) -> HttpResponse:
        sign_ups.vouch_for(league, sign_up, vouched)
        return redirect(request.path)

    @actions.on("remove", sign_up=IdsField())
    def remove(sign_up: list[int]) -> HttpResponse:
        if removed := sign_ups.remove(league, sign_up):
            names = ", ".join(person.name for person in removed)
            messages.success(request, str(_("Off the list: %(names)s.", names=names)))
        return redirect(request.path)

    live = Live("league", league.slug, league.revision)
    if answer := actions.perform() or unchanged(request, live):
        return answer
    roster = Roster(league)
    coming = sign_ups.with_lookalikes(roster, sign_ups.coming(roster))
    url = link_for_members(request, reverse("league-about", args=[league.slug]))
    return league_page(
        request,
        visit,
        "events/sign_ups.html",
        actions,
        live=live,
        coming=coming,
        any_vouched_for=any(each.vouched_for for each in coming),
        people=roster.people,
        new=[each for each in coming if not (each.person.id or each.waiting)],
        taking=sign_ups.taking_sign_ups(league),
        url=url,
        qr=qr_svg(url, _("Sign-up link")),
    )


@access.organiser_view
def awards(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """Let an organiser give awards and take them back."""
    league, actions = visit.league, Actions(request)
    roster = Roster(league)
    actions.form("give", PrizeForm, people=roster.people)

    @actions.on("give")
    def give(title: str, winner: int) -> HttpResponse:
        prizes.give(league, title, winner)
        return redirect(request.path)

    @actions.on("remove", prize=IdField())
    def remove(prize: int) -> HttpResponse:
        prizes.take_back(league, prize)
        return redirect(request.path)

    if done := actions.perform():
        return done
    return league_page(
        request,
        visit,
        "events/awards.html",
        actions,
        prizes=prizes.prizes_of(roster),
        decided=rounds.is_decided(league),
    )
