"""The one way to answer with a page: whole, as a fragment, or not at all if the reader has it already."""

import gzip
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.utils.text import compress_string

from tracker.web import live
from tracker.web.links import link_for_members
from tracker.web.reader import reader
from tracker.web.revision_cache import RevisionCache

REFUSED = 409
# The cookie that “This is me” sets. Every page's header then has one more link.
ME = "mib_me"

_zipped_pages: RevisionCache[bytes] = RevisionCache(room=32)


@dataclass(frozen=True, slots=True)
class Live:
    """What a live page follows, and the revision that it shows."""

    kind: str
    key: object
    revision: int

    @property
    def stream(self) -> str:
        """Return the path of the event stream that announces this page's new revisions."""
        return f"{live.PREFIX}{self.kind}/{self.key}"


def wants_fragment(request: HttpRequest) -> bool:
    """Tell whether a script asked for the page's live part alone."""
    return "HX-Request" in request.headers


def shows_me_link(request: HttpRequest) -> bool:
    """Tell whether the header has the “Me” link, which a phone gets once its owner has said who they are."""
    return bool(request.COOKIES.get(ME))


def unchanged(request: HttpRequest, live: Live) -> HttpResponse | None:
    """Return an empty 204 response if the reader already shows this revision, and otherwise None."""
    same = request.method != "POST" and request.headers.get("X-Revision") == str(live.revision)
    return HttpResponse(status=204) if same else None


def page(
    request: HttpRequest,
    template: str,
    context: Mapping[str, Any] | None = None,
    *,
    status: int | None = None,
) -> HttpResponse:
    """Render a template as a response. `fragment` tells it that htmx asked, and a `refusal`
    sets the status.
    """
    context = {"fragment": wants_fragment(request), **(context or {})}
    response = render(
        request, template, context, status=status or (REFUSED if context.get("refusal") else 200)
    )
    patch_vary_headers(response, ["HX-Request"])
    return response


def shared_page(request: HttpRequest, version: Hashable, make: Callable[[], HttpResponse]) -> HttpResponse:
    """Serve a page that is the same for every reader, rendering it only once for each `version`."""
    fragment = wants_fragment(request)
    if not fragment and get_messages(request):
        return make()
    subject = (request.build_absolute_uri(), fragment, reader(), shows_me_link(request))
    # The page may show a QR code, which changes with the site's address and the club's link.
    version = (version, link_for_members(request, "/"))
    zipped = _zipped_pages.get(subject, version, lambda: compress_string(make().content))
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response = HttpResponse(zipped, headers={"Content-Encoding": "gzip"})
    else:
        response = HttpResponse(gzip.decompress(zipped))
    patch_vary_headers(response, ["HX-Request", "Accept-Encoding"])
    return response
