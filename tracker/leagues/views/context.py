"""What every league template can count on."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from tracker.leagues.access import LeagueVisit
from tracker.leagues.services.results import waiting_count
from tracker.leagues.views.actions import Actions
from tracker.web.pages import page


def league_page(
    request: HttpRequest,
    visit: LeagueVisit | None,
    template: str,
    actions: Actions | None = None,
    **context: Any,
) -> HttpResponse:
    """A `refusal` is shown at the top, and `live` makes the page follow its stream."""
    if visit:
        context |= {"visit": visit, "league": visit.league}
    if visit and visit.can_edit:
        context["waiting_count"] = waiting_count(visit.league)
    if actions:
        context |= {"forms": actions.forms, "sent": actions.sent, "refusal": actions.refusal}
    return page(request, template, context)
