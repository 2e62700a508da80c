"""How every game page answers: whole or as a fragment, and after carrying out a tap if one was posted."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.utils.html import format_html

from tracker.games import browser
from tracker.games.access import Visit
from tracker.games.services.commands import Command, execute
from tracker.games.services.drafts import late_entry, listed_fixes, request_key
from tracker.games.services.spelling import submitted
from tracker.models.tokens import new_token
from tracker.rules.text import Refusal
from tracker.web.pages import page, unchanged, wants_fragment

_TOO_LATE = ("turn-over", "game-over")


@dataclass(frozen=True, slots=True)
class Screen:
    """A template in templates/games, and its context."""

    name: str
    context: dict[str, Any]


def respond(request: HttpRequest, visit: Visit, screen_for: Callable[[Visit], Screen]) -> HttpResponse:
    if request.method != "POST":
        return unchanged(request, visit.live) or _render(request, visit, screen_for(visit))

    command = read_command(request, visit)
    try:
        visit = visit.at(execute(visit.game.pk, command))
    except Refusal as refusal:
        response = _render(request, visit, screen_for(visit), refusal=refusal, refused=command)
        response["X-Refusal"] = json.dumps(
            {
                "code": refusal.code,
                "message": str(refusal),
                "field": refusal.field,
                "fix": late_entry(visit.snapshot, command.values) if refusal.code in _TOO_LATE else None,
            }
        )
        return response
    if wants_fragment(request):
        response = _render(request, visit, screen_for(visit))
        # A Wi-Fi sign-in page also answers 200, so the script waits to see its own key.
        response["X-Stored"] = quote(request.POST.get("key", "")[:64])
        return response
    response = HttpResponseRedirect(visit.path if "leave" in request.POST else request.path, status=303)
    browser.remember(request, response, visit.token)
    return response


def read_command(request: HttpRequest, visit: Visit) -> Command:
    values, key, seen = submitted(request.POST), request.POST.get("key"), request.POST.get("seen", "")
    if values.get("type") == "correct":
        key = request_key(listed_fixes(values))
    elif not key and "page" in values:
        # With no script to make a key, the same form sent twice from one page is one request.
        key = repr(sorted(values.items()))
    if key and not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        key = hashlib.sha256(key.encode()).hexdigest()
    return Command(values, visit.device, key or None, int(seen) if re.fullmatch("[0-9]{1,9}", seen) else None)


def _render(request: HttpRequest, visit: Visit, screen: Screen, **more: Any) -> HttpResponse:
    fragment = wants_fragment(request)
    context = {
        "frame": "games/fragment.html" if fragment else "games/page.html",
        "screen": screen.name,
        "visit": visit,
        "here": visit.path,
        "setup": visit.setup,
        "me": visit.own_seat,
        # The script stamps each tap itself, so a fragment needs nothing that differs between requests.
        "stamp": "" if fragment else _stamp(request, visit),
        **screen.context,
        **more,
    }
    if settings.CSRF_COOKIE_NAME not in request.COOKIES:
        get_token(request)
    response = page(request, f"games/{screen.name}.html", context)
    if not fragment or browser.is_new(request):
        browser.remember(request, response, visit.token)
    return response


def _stamp(request: HttpRequest, visit: Visit) -> str:
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="page" value="{}"><input type="hidden" name="seen" value="{}">',
        get_token(request),
        new_token(),
        visit.snapshot.revision,
    )
