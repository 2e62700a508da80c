"""Writing a league's history: who, why, before and after. For use while editing."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import models

from tracker.models import League, LeagueChange, Organiser, bulk
from tracker.models.leagues import MAX_REASON_LENGTH
from tracker.rules.names import tidy
from tracker.rules.text import Refusal, _

Kind = LeagueChange.Kind
Values = Mapping[str, Any]


def note(league: League, kind: str, by: Organiser | None, reason: str = "", **about: Any) -> LeagueChange:
    """`about` are further fields of the line."""
    return league.changes.create(kind=kind, by=by, reason=_checked(reason), **about)


def note_many(
    league: League, by: Organiser | None, lines: Sequence[Values], reason: str = "", **common: Any
) -> None:
    """Each of `lines` has the same fields, and gives related rows by id."""
    bulk.insert(
        LeagueChange, lines, league_id=league.pk, by_id=by and by.pk, reason=_checked(reason), **common
    )


def _checked(reason: str) -> str:
    if len(reason := tidy(reason)) > MAX_REASON_LENGTH:
        message = _("A reason can have at most %(limit)d characters.", limit=MAX_REASON_LENGTH)
        raise Refusal("invalid-reason", message, field="reason")
    return reason


def required(reason: str) -> str:
    if not tidy(reason):
        raise Refusal("invalid-reason", _("Give a reason. Everyone can read it."), field="reason")
    return tidy(reason)


def store(row: models.Model, values: Values) -> dict[str, Any]:
    """Save `values` in `row`. Returns those that differed, as a line's `before` and `after`."""
    after = {name: value for name, value in values.items() if getattr(row, name) != value}
    before = {name: getattr(row, name) for name in after}
    for name, value in after.items():
        setattr(row, name, value)
    row.save(update_fields=list(after))
    return {"before": before, "after": after}


def amend(
    row: models.Model,
    values: Values,
    league: League,
    kind: str,
    by: Organiser | None,
    reason: str = "",
    **about: Any,
) -> None:
    """Save `values` in `row`, with a line of history if any differed."""
    if (change := store(row, values))["after"]:
        note(league, kind, by, reason, **change, **about)
