"""Signing in, invitations, and an organiser's own account."""

from collections.abc import Callable
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.forms import NewAccountForm, PasswordForm, SignInForm
from tracker.leagues.services import accounts
from tracker.leagues.views.answering import act, add_refusal, one_id, page, posted
from tracker.models import Invitation, League, Organiser
from tracker.rules.text import Refusal
from tracker.web.links import qr_svg, shareable_url


@access.open_view
def sign_in(request: HttpRequest) -> Any:
    view = LoginView.as_view(template_name="leagues/sign_in.html", form_class=SignInForm, next_page="leagues")
    return view(request)


@access.open_view
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        auth.logout(request)
    return redirect("leagues")


@access.first_account_view
def welcome(request: HttpRequest) -> HttpResponse:
    return _new_account(request, accounts.create_owner, reverse("league-new"))


@access.invitation_view
def invitation(request: HttpRequest, invited: Invitation) -> HttpResponse:
    onward = reverse("league-manage", args=[invited.league.slug]) if invited.league else reverse("leagues")
    if (account := access.account_of(request)) is None:
        return _new_account(
            request, lambda name, password: accounts.accept_as_new(invited, name, password), onward, invited
        )
    # An organiser who tries out their own invitation must not use it up.
    needless = invited.league is None or invited.league.organisers.filter(pk=account.pk).exists()

    def join() -> HttpResponse:
        if not needless:
            accounts.accept(invited, account)
        return redirect(onward)

    if isinstance(outcome := act(request, {"join": join}), HttpResponse):
        return outcome
    return page(request, None, "new_account", invited=invited, needless=needless, refusal=outcome)


def _new_account(
    request: HttpRequest,
    create: Callable[[str, str], Organiser],
    onward: str,
    invited: Invitation | None = None,
) -> HttpResponse:
    form = NewAccountForm(posted(request))
    if form.is_valid():
        try:
            auth.login(request, create(form.cleaned_data["username"], form.cleaned_data["password"]))
            return redirect(onward)
        except Refusal as refusal:
            add_refusal(form, refusal)
    return page(request, None, "new_account", form=form, invited=invited)


@access.account_view
def account(request: HttpRequest, own: Organiser) -> HttpResponse:
    may_invite = access.may_invite_to_site(own)
    if may_invite and "do" in request.POST:
        outcome = act(request, _invitation_actions(request, own, None))
        if isinstance(outcome, HttpResponse):
            return outcome
    form = PasswordForm(own, posted(request))
    if form.is_valid():
        accounts.set_password(own, form.cleaned_data["password"])
        auth.update_session_auth_hash(request, own)
        messages.success(request, gettext("Password changed. Your other devices are signed out."))
        return redirect("leagues")
    invitations = _invitations(request, None) if may_invite else []
    return page(request, None, "account", form=form, may_invite=may_invite, invitations=invitations)


@access.organiser_view
def organisers(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league = visit.league

    def remove() -> HttpResponse:
        accounts.remove_organiser(league, one_id(request, "organiser"))
        return redirect(request.path if access.organises(visit.by, league) else league)

    outcome = act(request, {"remove": remove, **_invitation_actions(request, visit.by, league)})
    if isinstance(outcome, HttpResponse):
        return outcome
    team = league.organisers.order_by("username")
    return page(
        request, visit, "organisers", team=team, invitations=_invitations(request, league), refusal=outcome
    )


def _invitation_actions(
    request: HttpRequest, by: Organiser, league: League | None
) -> dict[str, Callable[[], HttpResponse]]:
    def invite() -> HttpResponse:
        accounts.invite(by, league)
        return redirect(request.path)

    def withdraw() -> HttpResponse:
        accounts.withdraw_invitation(one_id(request, "invitation"), league)
        return redirect(request.path)

    return {"invite": invite, "withdraw": withdraw}


def _invitations(request: HttpRequest, league: League | None) -> list[tuple[Invitation, str, str]]:
    links = [
        (each, shareable_url(request, reverse("invitation", args=[each.token])))
        for each in accounts.open_invitations().filter(league=league)
    ]
    return [(each, url, qr_svg(url, gettext("Invitation"))) for each, url in links]
