"""The one way to answer with a page: whole, as a fragment, or not at all if the reader has it already."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from tracker.web import live

REFUSED = 409


@dataclass(frozen=True, slots=True)
class Live:
    """What a live page follows, and the revision that it shows."""

    kind: str
    key: object
    revision: int

    @property
    def stream(self) -> str:
        return f"{live.PREFIX}{self.kind}/{self.key}"


def wants_fragment(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def unchanged(request: HttpRequest, live: Live) -> HttpResponse | None:
    """The answer to a reader who already shows this revision. Ask before working the page out."""
    same = request.method != "POST" and request.headers.get("X-Revision") == str(live.revision)
    return HttpResponse(status=204) if same else None


def page(
    request: HttpRequest,
    template: str,
    context: Mapping[str, Any] | None = None,
    *,
    status: int | None = None,
) -> HttpResponse:
    """`fragment` tells the template that htmx asked. A `refusal` in the context sets the status."""
    context = {"fragment": wants_fragment(request), **(context or {})}
    response = render(
        request, template, context, status=status or (REFUSED if context.get("refusal") else 200)
    )
    patch_vary_headers(response, ["HX-Request"])
    return response
