from typing import Any

from django.utils import timezone

from tracker.rules.clock import read_clock
from tracker.rules.missions import PRIMARIES
from tracker.services.log import describe_item
from tracker.web.access import Visit
from tracker.web.board import board
from tracker.web.pages import Screen
from tracker.web.screens.result import standings_context
from tracker.web.screens.scoreboard import score_cards, whereabouts

_RECENT_EVENTS = 3


def watch_screen(visit: Visit, preview: str) -> Screen:
    snapshot, sheet, state = visit.snapshot, visit.sheet, visit.snapshot.state
    context: dict[str, Any] = {
        "title": whereabouts(snapshot),
        "primary": PRIMARIES.get(sheet.primary),
        "board": board(sheet, state),
        "state": state,
        "preview": preview,
    }
    if state and state.finished:
        context |= standings_context(visit)
    elif state:
        recent = snapshot.timeline.live[: -_RECENT_EVENTS - 1 : -1]
        context |= {
            "cards": score_cards(sheet, state),
            "clock": read_clock(sheet, snapshot.timeline, state, timezone.now()),
            "recent": [describe_item(snapshot, item.id, item.event) for item in recent],
        }
    return Screen("watch", context)
