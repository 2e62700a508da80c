"""What a phone keeps so that the site opens with no network, and can be put on its home screen."""

import hashlib
import json
from collections.abc import Callable
from functools import cache, wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import etag, require_safe

from tracker.games.access import may_create_games, why_no_new_games
from tracker.games.views.reference import kept_rules
from tracker.offline.presenters.client_templates import templates_context
from tracker.rules.missions import BOOK_FOLDER
from tracker.rules.text import _
from tracker.web.admission import is_admitted
from tracker.web.pages import page, shows_me_link
from tracker.web.reader import reader

_WORKER = "offline/worker.js"
_INK = "#0b1016"


def _etag_of_kept_page(request: HttpRequest) -> str:
    """Return an ETag that changes with the release, the language, the units and what the visitor may do."""
    visitor = is_admitted(request), may_create_games(request), shows_me_link(request)
    return "-".join(map(str, (_release(), *reader(), *visitor)))


def _kept_by_worker(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Wrap a page that the worker keeps, so that it names its release and is sent again only if changed."""

    @require_safe
    @etag(_etag_of_kept_page)
    @wraps(view)
    def with_release(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response["X-Release"] = _release()
        return response

    return with_release


rules = _kept_by_worker(kept_rules)


@_kept_by_worker
def fallback(request: HttpRequest) -> HttpResponse:
    """Serve the page that the service worker shows when the server does not answer."""
    context = {"title": _("Offline"), "visit": {"can_play": True}, "messages": ()}
    context["why_not"] = why_no_new_games(
        request, _("On this site only organisers can start games. Scan the code on your table to join yours.")
    )
    return page(
        request,
        "offline/page.html",
        context | templates_context(for_new_games=True) | {"may_create": may_create_games(request)},
    )


@require_safe
def templates(request: HttpRequest) -> HttpResponse:
    """Serve the templates and words with which an open page carries on offline."""
    # A phone that has lost its cookie gets one here, to send with what waits.
    get_token(request)
    return page(request, "offline/client_templates.html", templates_context(for_new_games=False))


@require_safe
def worker(_request: HttpRequest) -> HttpResponse:
    """Serve the service worker. It is the same for every reader, and changes with each release."""
    folder = settings.STATICFILES_DIRS[0]
    # Pages name their styles, but not what those styles and their scripts ask for in turn.
    unnamed = [
        *folder.glob("games/**/*.js"),
        *folder.glob("offline/*.js"),
        *folder.glob("web/**/*.js"),
        *folder.glob("web/fallbacks/*.css"),
        folder / "games/terrain.svg",
        folder / "fonts/ChakraPetch-Bold.ttf",
    ]
    release = {
        "name": _release(),
        "fallback": reverse("offline"),
        "rules": reverse("rules"),
        "keptRules": reverse("offline-rules"),
        "lastSeen": reverse("last-seen"),
        "files": sorted(
            static(path.relative_to(folder).as_posix()) for path in unnamed if path != folder / _WORKER
        ),
    }
    source = (folder / _WORKER).read_text("utf-8").replace('"RELEASE"', json.dumps(json.dumps(release)))
    return HttpResponse(source, content_type="text/javascript")


@require_safe
def manifest(_request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    about = {"name": "M.I.B. Tracker", "short_name": "M.I.B.", "start_url": reverse("home"), "icons": icons}
    look = {"display": "standalone", "background_color": _INK, "theme_color": _INK}
    return JsonResponse(about | look, content_type="application/manifest+json")


@cache
def _release() -> str:
    """Return a hash of the code, templates and translations that the cached pages are made from."""
    digest = hashlib.sha256(static(_WORKER).encode())
    folders = (settings.STATICFILES_DIRS[0].with_name("templates"), BOOK_FOLDER.parents[2])
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix in (".html", ".toml", ".py", ".mo"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
