"""The rules reference and the printable score sheets. Every figure on them comes from the rules package."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tracker.games.access import Visit, back_link_context, rules_prefix, watch_view
from tracker.games.presenters.board import board
from tracker.games.presenters.diagrams import EXAMPLE_ZONE, marker_captions, scatter_rings
from tracker.games.selectors.missions import shown_missions
from tracker.rules import command_tokens, deployment, effects, initiative, setup, table
from tracker.rules.glossary import TERMS
from tracker.rules.missions import MAX_PRIMARY, PRIMARIES, SECONDARIES
from tracker.rules.missions.language import USUAL_ROUNDS, Kind, Mission, Roll
from tracker.rules.missions.wording import scoring_alike
from tracker.rules.survivors import retreat_threshold
from tracker.rules.table import Civilian, Marker, Role, Zone
from tracker.web.pages import page

USUAL_POINTS_LIMITS = (150, 200, 250, 300, 400)


def _markers(zone: Zone, role: Role) -> list[Marker]:
    """Return the markers that are Close, Central or Far for a zone."""
    return [marker for marker in Marker if table.role_of(zone, marker) is role]


FIGURES = {
    "table_size": table.TABLE_SIZE,
    "zone_size": table.ZONE_SIZE,
    "marker_from_edge": table.MARKER_FROM_EDGE,
    "marker_width": table.MARKER_WIDTH_MM,
    "scatter_a": table.SCATTER_DISTANCE[Civilian.A],
    "scatter_b": table.SCATTER_DISTANCE[Civilian.B],
    "civilian": setup.DEFAULT_CIVILIAN,
    "max_noted": initiative.MAX_NOTED_VALUE,
    "strategic_slots": command_tokens.STRATEGIC_SLOTS,
    "evo_slots": command_tokens.EVO_SLOTS,
    "reminders": deployment.reminders(setup.Edition.N3),
    "players": (setup.MIN_PLAYERS, setup.MAX_PLAYERS),
    "rounds": USUAL_ROUNDS,
    "attribute": Roll().attribute,
    "max_primary": MAX_PRIMARY,
    "empty_board": board(),
    "example_board": board(viewpoint=EXAMPLE_ZONE),
    "example_zone": EXAMPLE_ZONE,
    "scatter": scatter_rings(),
    "multipliers": [(count, effects.multiplier(count)) for count in (setup.MIN_PLAYERS, setup.MAX_PLAYERS)],
    "thresholds": [(limit, retreat_threshold(limit)) for limit in USUAL_POINTS_LIMITS],
    "zones": [
        {
            "zone": zone,
            "close": _markers(zone, Role.CLOSE),
            "far": _markers(zone, Role.FAR),
            "right": table.first_on_the_right(zone, list(Zone)),
        }
        for zone in Zone
    ],
}


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    """Show the rules reference."""
    return _rules(request, _about_book(), back_link_context(request))


def kept_rules(request: HttpRequest) -> HttpResponse:
    """Show the rules reference for a phone to cache, with no link back to a game and no messages."""
    return _rules(request, _about_book(), {"messages": ()})


@require_safe
def score_sheet(request: HttpRequest, slug: str) -> HttpResponse:
    """Show a rulebook Primary's printable score sheet."""
    return _score_sheet(request, _about_book(), slug)


@watch_view
def game_rules(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Show the rules reference with a game's own missions."""
    return _rules(request, _about_game(visit), back_link_context(request))


@watch_view
def game_score_sheet(request: HttpRequest, visit: Visit, slug: str) -> HttpResponse:
    """Show the printable score sheet of one of a game's own Primaries."""
    return _score_sheet(request, _about_game(visit), slug)


def _about_book() -> dict[str, Any]:
    """Return the rules pages' template values for the rulebook's missions."""
    return _about([*PRIMARIES.values(), *SECONDARIES.values()])


def _about_game(visit: Visit) -> dict[str, Any]:
    """Return the rules pages' template values for a game's own missions."""
    missions = shown_missions(visit.snapshot)
    context = _about(missions) | {"rules_prefix": rules_prefix(visit, missions)}
    primary = visit.setup.primary
    if primary:
        context |= {
            "rounds": primary.rounds,
            "max_primary": primary.most_points,
            "attribute": primary.roll.attribute,
        }
    return context


def _about(missions: list[Mission]) -> dict[str, Any]:
    """Return the rules pages' template values: the fixed figures, and these missions."""
    secondaries = [each for each in missions if each.kind is Kind.SECONDARY]
    return {
        **FIGURES,
        "primaries": [each for each in missions if each.kind is Kind.PRIMARY],
        "secondary_groups": scoring_alike(secondaries),
        "max_secondary": max(each.most_points for each in secondaries),
    }


def _rules(request: HttpRequest, about: dict[str, Any], own: dict[str, object]) -> HttpResponse:
    """Render the rules reference, with the glossary and each Primary's map."""
    context = {
        **about,
        **own,
        "glossary": TERMS.values(),
        "primaries": [(primary, marker_captions(primary)) for primary in about["primaries"]],
    }
    return page(request, "games/rules/reference.html", context)


def _score_sheet(request: HttpRequest, about: dict[str, Any], slug: str) -> HttpResponse:
    """Render the score sheet of the Primary with this slug, or answer 404."""
    if (primary := next((each for each in about["primaries"] if each.slug == slug), None)) is None:
        raise Http404
    context = {
        **about,
        **back_link_context(request),
        "primary": primary,
        "captions": marker_captions(primary),
        "columns": range(1, setup.MAX_PLAYERS + 1),
    }
    return page(request, "games/rules/score_sheet.html", context)
