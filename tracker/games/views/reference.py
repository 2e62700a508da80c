"""The rules reference and the printable score sheets. Every figure on them comes from the rules package."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from tracker.games.screens.board import board
from tracker.games.screens.diagrams import EXAMPLE_ZONE, marker_captions, scatter_rings
from tracker.rules import command_tokens, effects, initiative, setup, table
from tracker.rules.missions import PRIMARIES, SECONDARIES, base, secondary
from tracker.rules.survivors import retreat_threshold
from tracker.rules.table import Civilian, Designation, Marker, Zone

CONTENTS = {
    "table": gettext_lazy("Table"),
    "civilians": gettext_lazy("Civilians"),
    "missions": gettext_lazy("Missions"),
    "initiative": gettext_lazy("Initiative"),
    "deployment": gettext_lazy("Deployment"),
    "command-tokens": gettext_lazy("Command Tokens"),
    "play": gettext_lazy("Play"),
    **{slug: primary.name for slug, primary in PRIMARIES.items()},
    "secondaries": gettext_lazy("Secondaries"),
    "effects": gettext_lazy("Effects"),
    "retreat": gettext_lazy("Retreat!"),
    "ending": gettext_lazy("The end"),
    "ranking": gettext_lazy("Ranking"),
}
USUAL_POINTS_LIMITS = (150, 200, 250, 300, 400)


def _markers(zone: Zone, role: Designation) -> list[Marker]:
    return [marker for marker in Marker if table.designation(zone, marker) is role]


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
    "rounds": base.ROUNDS,
    "max_primary": base.MAX_PRIMARY,
    "max_secondary": base.MAX_SECONDARY,
    "primaries": [(primary, marker_captions(primary)) for primary in PRIMARIES.values()],
    "empty_board": board(),
    "example_board": board(viewpoint=EXAMPLE_ZONE),
    "example_zone": EXAMPLE_ZONE,
    "scatter": scatter_rings(),
    "secondaries": list(SECONDARIES.values()),
    "secondary_objectives": secondary.OBJECTIVES,
    "multipliers": [(count, effects.multiplier(count)) for count in (setup.MIN_PLAYERS, setup.MAX_PLAYERS)],
    "thresholds": [(limit, retreat_threshold(limit)) for limit in USUAL_POINTS_LIMITS],
    "zones": [
        {
            "zone": zone,
            "close": _markers(zone, Designation.CLOSE),
            "far": _markers(zone, Designation.FAR),
            "right": table.first_on_the_right(zone, list(Zone)),
        }
        for zone in Zone
    ],
}


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "games/rules/reference.html", {**FIGURES, "contents": CONTENTS})


@require_safe
def score_sheet(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in PRIMARIES:
        raise Http404
    primary = PRIMARIES[slug]
    context = {
        **FIGURES,
        "primary": primary,
        "captions": marker_captions(primary),
        "columns": range(1, setup.MAX_PLAYERS + 1),
        "each_round": range(1, base.ROUNDS + 1),
        "primary_rows": [(objective, range(objective.times)) for objective in primary.objectives],
        "secondary_rows": [(objective, range(objective.times)) for objective in secondary.OBJECTIVES],
    }
    return render(request, "games/rules/score_sheet.html", context)
