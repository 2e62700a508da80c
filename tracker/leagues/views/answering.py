"""How every league page answers."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.leagues.access import LeagueVisit
from tracker.leagues.services.results import waiting_count
from tracker.rules.text import Refusal


def page(request: HttpRequest, visit: LeagueVisit | None, name: str, **context: Any) -> HttpResponse:
    """A `refusal` in the context is shown at the top. `stream` and `revision` make the page live."""
    if visit:
        context |= {"visit": visit, "league": visit.league, "root": visit.league.get_absolute_url()}
    if visit and visit.can_edit:
        context["waiting_count"] = waiting_count(visit.league)
    if "stream" in context and "HX-Request" in request.headers:
        context["shell"] = "leagues/fragment.html"
    status = 409 if context.get("refusal") else 200
    response = render(request, f"leagues/{name}.html", context, status=status)
    response["Vary"] = "HX-Request"
    return response


def unchanged(request: HttpRequest, revision: int) -> HttpResponse | None:
    same = request.method != "POST" and request.headers.get("X-Revision") == str(revision)
    return HttpResponse(status=204) if same else None


def act(
    request: HttpRequest, actions: Mapping[str, Callable[[], HttpResponse]]
) -> HttpResponse | Refusal | None:
    """Carry out the action that a POST names in `do`. None for a GET."""
    if request.method != "POST":
        return None
    if (action := actions.get(request.POST.get("do", ""))) is None:
        raise BadRequest
    try:
        return action()
    except Refusal as refusal:
        return refusal


def add_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


def posted(request: HttpRequest) -> Any:
    """A form's data: None leaves it unbound."""
    return request.POST if request.method == "POST" else None


def ids(request: HttpRequest, name: str) -> list[int]:
    return numbers(request.POST.getlist(name))


def numbers(values: list[str]) -> list[int]:
    """Numbers that a page put there, not ones that were typed."""
    if not all(value.isascii() and value.isdigit() and len(value) < 18 for value in values):
        raise BadRequest
    return [int(value) for value in values]


def one_id(request: HttpRequest, name: str) -> int:
    """0, which is no row's id, if the field is missing."""
    return next(iter(ids(request, name)), 0)


def uploaded(request: HttpRequest, name: str) -> bytes | None:
    files = request.FILES.getlist(name)
    return bytes(files[0].read()) if files else None
