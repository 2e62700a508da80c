"""The organiser's home page, and a league's settings from start to close."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import get_language

from tracker.events.forms import details_of
from tracker.events.presenters.overview import PODIUM, overview
from tracker.events.services.rounds import is_over
from tracker.formats.standings_files import entries
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.pages import league_page
from tracker.leagues.recap_links import publish_recap, recap_path
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.settings import update_settings
from tracker.models import League, Organiser
from tracker.nights.presenters.game_cards import cards_of, reviews_of
from tracker.nights.services.calendar import next_night_number
from tracker.nights.views.games import offer_verdicts
from tracker.recaps.presenters import latest_trouble
from tracker.rules.setup import MIN_PLAYERS
from tracker.rules.text import _
from tracker.seasons import services
from tracker.seasons.forms import LeagueForm, NewEventForm, NewLeagueForm, SettingsForm
from tracker.web.action_forms import ReasonField
from tracker.web.actions import Actions
from tracker.web.forms import FlagField, TextField, read
from tracker.web.links import qr_svg, shareable_url
from tracker.web.pages import Live, unchanged
from tracker.web.stale_pages import SeenField

_USUAL_ROUNDS = 3


@access.account_view
def new_league(request: HttpRequest, account: Organiser) -> HttpResponse:
    """Create a league or an event, optionally as the sequel to an earlier one."""
    if not account.may_start_leagues:
        raise PermissionDenied(
            _("You need a new invitation before you can start a league. Ask the site's owner.")
        )
    asked = read(request.GET, after=TextField(), event=FlagField())
    after = next((each for each in access.leagues_run_by(account) if each.slug == asked["after"]), None)
    event = after.is_event if after else asked["event"]
    details = details_of(after or (League(rounds=_USUAL_ROUNDS, sign_ups_open=True) if event else League()))
    if after and (sequel := _sequel_of(after, account)):
        messages.info(request, str(_("%(league)s has already been started.", league=sequel.name)))
        return redirect(sequel)
    if after and after.rounds:
        details["rounds"] += after.rounds_cut
    actions = Actions(request)
    actions.form(
        "save",
        NewEventForm if event else NewLeagueForm,
        initial=LeagueForm.settings_of(after or League(language=get_language()))
        | details
        | {"name": "", "next_night": None},
    )

    @actions.on("save")
    def save(**settings: Any) -> HttpResponse:
        league = services.create_league(account, after=after, **details | settings)
        if event and league.sign_ups_open:
            return redirect("league-sign-ups", league.slug)
        return redirect("league-manage" if after else "league-roster", league.slug)

    template = "events/new_event.html" if event else "seasons/new_league.html"
    return actions.perform() or league_page(request, None, template, actions, after=after)


def _sequel_of(league: League, account: Organiser) -> League | None:
    """Return the latest league that follows this one and is not hidden from the account."""
    return league.sequels.filter(Q(hidden=False) | Q(pk__in=access.leagues_run_by(account))).last()


@access.organiser_view
def manage(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """Show the Organise page: the next step, the results to approve, and links to the rest."""
    league, actions = visit.league, Actions(request)
    offer_verdicts(request, visit, actions)

    @actions.on("reopen", reason=ReasonField())
    def reopen(reason: str) -> HttpResponse:
        services.reopen_league(league, visit.by, reason)
        return redirect(request.path)

    live = Live("league", league.slug, league.revision)
    if answer := actions.perform() or unchanged(request, live):
        return answer
    roster = Roster(league)
    shown = overview(roster)
    return league_page(
        request,
        visit,
        "seasons/manage.html",
        actions,
        live=live,
        reviews=reviews_of(roster),
        people=len(roster.people),
        can_seat=len(roster.people) + shown.coming >= MIN_PLAYERS,
        overview=shown,
        sequel=_sequel_of(league, visit.by),
        discord_trouble=latest_trouble(league),
        last_closed=league.nights.filter(closed=True).last(),
        number=next_night_number(league),
    )


@access.editing_view
def settings(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """Let an organiser edit the league's settings."""
    league, actions = visit.league, Actions(request)
    actions.form("save", SettingsForm, initial=LeagueForm.settings_of(league))

    @actions.on("save")
    def save(**values: Any) -> HttpResponse:
        update_settings(league, visit.by, **values)
        messages.success(request, str(_("Saved.")))
        return redirect("league-manage", league.slug)

    return actions.perform() or league_page(request, visit, "seasons/settings.html", actions)


@access.editing_view
def members_link(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """Show the link by which members send in home games, and let an organiser replace it."""
    actions = Actions(request)

    @actions.on("replace")
    def replace() -> HttpResponse:
        services.replace_members_link(visit.league)
        messages.success(request, str(_("This is the new link. The old one no longer works.")))
        return redirect(request.path)

    if done := actions.perform():
        return done
    url = shareable_url(request, reverse("league-submit", args=[visit.league.members_token]))
    qr = qr_svg(url, _("Members' link"))
    return league_page(request, visit, "seasons/members_link.html", actions, url=url, qr=qr)


@access.editing_view
def close(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """List what is still pending, and let an organiser close the league."""
    actions = Actions(request)

    @actions.on("close", seen=SeenField())
    def freeze(seen: str) -> HttpResponse:
        # The recap of an event's last round has already announced its winner.
        is_announced = is_over(visit.league)
        services.close_league(visit.league, visit.by, seen)
        return redirect(
            recap_path(visit.league, None) if is_announced else publish_recap(request, visit.league, None)
        )

    if done := actions.perform():
        return done
    roster = Roster(visit.league)
    pending = services.pending_in(roster)
    return league_page(
        request,
        visit,
        "seasons/close.html",
        actions,
        seen=pending.fingerprint,
        obstacle=services.why_not_close(visit.league),
        cards=cards_of(roster, pending.unplayed + pending.waiting),
        leaders=[entry for entry in entries(services.standings_on_closing(roster)) if entry.rank <= PODIUM],
    )
