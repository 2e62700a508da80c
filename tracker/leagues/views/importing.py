"""Importing a results sheet, after a preview."""

import base64
import binascii
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext

from tracker.formats.sheets.dates import DateOrder
from tracker.formats.sheets.layout import Choices
from tracker.formats.sheets.reading import Reading
from tracker.formats.sheets.results import read_results
from tracker.formats.standings_files import entries
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.screens.cards import differences
from tracker.leagues.services import importing
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.wording import title_of
from tracker.leagues.views.answering import page, uploaded
from tracker.rules.league.season import Season
from tracker.rules.text import Refusal, _


@access.editing_view
def import_sheet(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    """The file travels back and forth in the form, so a preview stores nothing."""
    if request.method != "POST":
        return page(request, visit, "import")
    content = _content(request)
    dates = next((order for order in DateOrder if order == request.POST.get("dates")), None)
    context: dict[str, Any] = {"carried": base64.b64encode(content).decode(), "dates": dates or ""}
    try:
        if not content:
            raise Refusal("no-file", _("Choose a file that has results in it."))
        sheet = read_results(content, Reading(Choices(dates=dates)))
        if request.POST.get("do") == "import":
            count = len(importing.import_sheet(visit.league, sheet, visit.by).new)
            done = ngettext("Imported %(count)d game.", "Imported %(count)d games.", count)
            messages.success(request, done % {"count": count})
            return redirect(visit.league)
        context |= _preview(Roster(visit.league), sheet)
    except Refusal as refusal:
        context["refusal"] = refusal
    return page(request, visit, "import", **context)


def _content(request: HttpRequest) -> bytes:
    try:
        return uploaded(request, "file") or base64.b64decode(request.POST.get("carried", ""))
    except (binascii.Error, ValueError):
        raise BadRequest from None


def _preview(roster: Roster, sheet: Season) -> dict[str, Any]:
    found = importing.preview(roster, sheet)
    return {
        "preview": found,
        "alike": [(new, old) for new in found.new_people if (old := roster.similar(new.name))],
        "different": [(kept.id, title_of(kept), differences(kept, read)) for read, kept in found.different],
        "entries": entries(importing.standings_after(roster, found)),
    }
