"""Corrections: a form adds one fix to the draft in the address, and the preview shows what it would do."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from tracker.rules.text import Refusal
from tracker.services.drafts import new_fix, read_draft
from tracker.web.access import Visit, play_view
from tracker.web.fix_forms import changed_fields
from tracker.web.pages import respond
from tracker.web.screens.fixes import fix_screen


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
                [*fixes, new_fix(visit.snapshot, **changed_fields(request.GET, earlier.sheet))],
            )
        except Refusal as refusal:
            problem = refusal
        else:
            query = urlencode([("fix", step.fix) for step in extended.steps])
            return HttpResponseRedirect(f"{request.path}?{query}")
    return respond(request, visit, lambda now: fix_screen(now, request.GET, problem))
