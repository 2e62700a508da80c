from typing import Any

from django.utils import timezone

from tracker.games.access import Visit
from tracker.games.pages import Screen
from tracker.games.screens.board import board
from tracker.games.screens.result import standings_context
from tracker.games.screens.scoreboard import score_cards, whereabouts
from tracker.games.services.log import describe_item
from tracker.rules.clock import read_clock
from tracker.rules.missions import PRIMARIES

_RECENT_EVENTS = 3


def watch_screen(visit: Visit, preview: str) -> Screen:
    snapshot, setup, state = visit.snapshot, visit.setup, visit.snapshot.state
    context: dict[str, Any] = {
        "title": whereabouts(snapshot),
        "primary": PRIMARIES.get(setup.primary),
        "board": board(setup, state),
        "state": state,
        "preview": preview,
    }
    if state and state.finished:
        context |= standings_context(visit)
    elif state:
        recent = snapshot.timeline.live[: -_RECENT_EVENTS - 1 : -1]
        context |= {
            "cards": score_cards(setup, state),
            "clock": read_clock(setup, snapshot.timeline, state, timezone.now()),
            "recent": [describe_item(snapshot, item.id, item.event) for item in recent],
        }
    return Screen("watch", context)
