"""Typing a result in: for a table, as an amendment, or for a game played elsewhere."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.result_form import ResultForm, initial_at, initial_from
from tracker.leagues.screens.cards import match_title
from tracker.leagues.services import home_games, results
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.results import EnteredResult
from tracker.leagues.views.answering import add_refusal, page, posted, uploaded
from tracker.leagues.views.games import table_or_404
from tracker.models import Result
from tracker.rules.text import Refusal


@access.editing_view
def table_result(request: HttpRequest, visit: LeagueVisit, match_id: int) -> HttpResponse:
    roster = Roster(visit.league)
    table = table_or_404(roster, match_id)
    match, night = table.match, table.match.night
    if match.bye:
        raise Http404
    if table.result:
        shown = table.result.outcome
        initial = initial_from(EnteredResult(shown.lines, shown.mission, shown.date), roster)
        initial["replacing"] = table.counted and table.counted.id
    else:
        initial = initial_at(table)
    amending = bool(request.POST.get("replacing") if request.method == "POST" else table.counted)
    form = ResultForm(
        roster, posted(request), initial, dated=not night and bool(match.date), amending=amending
    )
    if form.is_accepted(new_game=False):
        replacing, reason = form.cleaned_data["replacing"], form.cleaned_data.get("reason", "")
        try:
            results.record(visit.league, match_id, form.typed(), visit.by, replacing=replacing, reason=reason)
        except Refusal as refusal:
            add_refusal(form, refusal)
        else:
            messages.success(request, gettext("Saved."))
            if night and not night.closed:
                return redirect(night)
            return redirect("league-game", visit.league.slug, match_id)
    return page(request, visit, "result", form=form, title=match_title(match), match=match)


@access.editing_view
def new_result(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    return _game_played_elsewhere(request, visit)


@access.members_view
def submit(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    if visit.league.closed_at:
        messages.error(request, gettext("This league is closed, and takes no more results."))
        return redirect(visit.league)
    return _game_played_elsewhere(request, visit)


def _game_played_elsewhere(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """A record or a link only fills the form in, so that its names can be matched to the roster."""
    roster, refusal = Roster(visit.league), None
    if request.POST.get("do") == "read":
        initial = {}
        try:
            initial = _read_game(request, roster)
        except Refusal as problem:
            refusal = problem
        form = ResultForm(roster, None, initial, dated=True)
    else:
        form = ResultForm(roster, posted(request), {}, dated=True)
    if form.is_accepted(new_game=True):
        try:
            match = results.enter(visit.league, form.typed(), visit.organiser, _tracked(form, roster))
        except Refusal as problem:
            add_refusal(form, problem)
        else:
            if visit.organiser:
                messages.success(request, gettext("Saved."))
                return redirect("league-game", visit.league.slug, match.pk)
            messages.success(request, gettext("Sent. It counts once an organiser has approved it."))
            return redirect(visit.league)
    title = gettext("Enter a result") if visit.organiser else gettext("Send in a result")
    return page(request, visit, "result", form=form, title=title, refusal=refusal)


def _read_game(request: HttpRequest, roster: Roster) -> dict[str, Any]:
    if (content := uploaded(request, "record")) is not None:
        return initial_from(home_games.from_record(roster, content), roster)
    link = request.POST.get("game_link", "")
    return initial_from(home_games.from_link(roster, link).typed, roster) | {"link": link}


def _tracked(form: ResultForm, roster: Roster) -> Result | None:
    """The linked game's Result, if the form still has its figures row for row."""
    if not form.cleaned_data["link"]:
        return None
    linked = home_games.from_link(roster, form.cleaned_data["link"])
    figures = [[line.finish.strength for line in lines] for lines in (linked.typed.lines, form.lines)]
    return linked.result if figures[0] == figures[1] else None
