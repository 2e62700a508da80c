"""Surviving army points."""

import math
import re

from tracker.rules.setup import MAX_ARMY_POINTS
from tracker.rules.text import Refusal, _

# It allows 1,000 terms, far more than any army has troopers.
_SUM = re.compile(r"[0-9]{1,9}(?:\s*\+\s*[0-9]{1,9}){0,999}(?:\s*\+)?")


def retreat_threshold(points_limit: int) -> int:
    """Return the Victory Points at or below which a player is in Retreat!"""
    return math.ceil(points_limit / 4)


def past_the_limit(survivors: int | None, points_limit: int) -> bool:
    """Tell whether a figure for survivors is more than the points limit allows."""
    return (survivors or 0) > points_limit


def add_up(text: str, *, field: str = "") -> int | None:
    """Evaluate a typed sum such as `23+31+14`. Return None for a blank, and refuse anything else."""
    if not text.strip():
        return None
    if not _SUM.fullmatch(text.strip()):
        raise Refusal(
            "invalid-value", _("Victory Points are a whole number, or a sum such as 23+31+14."), field=field
        )
    total = sum(map(int, re.findall("[0-9]+", text)))
    if total > MAX_ARMY_POINTS:
        message = _("That comes to %(total)d; the most is %(max)d.", total=total, max=MAX_ARMY_POINTS)
        raise Refusal("invalid-value", message, field=field)
    return total
