"""Corrections: a form adds one fix to the draft in the address, and the preview shows what it would do."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from tracker.games.access import Visit, play_view
from tracker.games.pages import respond
from tracker.games.screens.fix_forms import changed_fields
from tracker.games.screens.fixes import fix_screen
from tracker.games.services.drafts import new_fix, read_draft
from tracker.games.services.spelling import submitted
from tracker.rules.text import Refusal


@play_view
def fix(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.snapshot.state is None:
        return HttpResponseRedirect(visit.path)
    problem = None
    if request.method != "POST" and "op" in request.GET:
        fixes = request.GET.getlist("fix")
        try:
            earlier = read_draft(visit.snapshot, fixes)
            extended = read_draft(
                visit.snapshot,
                [*fixes, new_fix(visit.snapshot, **changed_fields(submitted(request.GET), earlier.setup))],
            )
        except Refusal as refusal:
            problem = refusal
        else:
            query = urlencode([("fix", step.fix) for step in extended.steps])
            return HttpResponseRedirect(f"{request.path}?{query}")
    return respond(request, visit, lambda now: fix_screen(now, request.GET, problem))
