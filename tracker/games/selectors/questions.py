"""Reads a game's open questions, its figures and its late additions out of the log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from tracker.games.selectors.snapshots import Snapshot, snapshots_of
from tracker.games.storage.log import LogEntry
from tracker.models import Entry, Game, Result
from tracker.rules.command_tokens import without_illegal_uses
from tracker.rules.events import closes_turn
from tracker.rules.joining.figures import Figure
from tracker.rules.joining.questions import JoinedGame, Question, questions
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.missions.language import Mission
from tracker.rules.setup import Setup
from tracker.rules.table import Zone
from tracker.rules.timeline import Item
from tracker.rules.validation import check

# Enough for every player's figure. Further questions come up as these are answered.
_MOST_AT_ONCE = 4
_BESIDE_THE_SCORE = ("take-seat", "new-link", "rematch", "round-over", "moved")


def open_questions(snapshot: Snapshot) -> list[Question]:
    """Return the first few questions that the table must answer before the score is certain."""
    if "questions" not in snapshot.memo:
        asked = () if snapshot.state is None or snapshot.fault else questions(joined_game(snapshot))
        snapshot.memo["questions"] = list(islice(asked, _MOST_AT_ONCE))
    return list(snapshot.memo["questions"])


def is_settled(snapshot: Snapshot) -> bool:
    """Return whether a game has a confirmed result that no question puts in doubt."""
    return snapshot.setup.confirmed and not snapshot.fault and not open_questions(snapshot)


def unsettled_since_confirming(games: QuerySet[Game]) -> set[int]:
    """Return the ids of those games that were once confirmed, and are now reopened or in question."""
    entries = Entry.objects.filter(game=OuterRef("pk")).order_by("-seq").values("seq")
    confirming = entries.filter(kind="confirm", data__changes__0__isnull=False)
    # Only a game that has changed since it was confirmed is worth loading.
    changed = games.filter(Exists(Result.objects.filter(game=OuterRef("pk")))).alias(
        last_change=Subquery(entries.exclude(kind__in=_BESIDE_THE_SCORE)[:1])
    )
    changed = changed.filter(last_change__gt=Coalesce(Subquery(confirming[:1]), 0))
    return {pk for pk, snapshot in snapshots_of(list(changed)).items() if not is_settled(snapshot)}


def joined_game(snapshot: Snapshot) -> JoinedGame:
    """Return a game in play as the rules need it to ask their questions."""
    entries = _not_undone(snapshot.entries)
    closed = {seq for entry in entries for seq in entry.data.get("closes", ())}
    unsettled = [entry for entry in entries if entry.seq not in closed]
    return JoinedGame(
        snapshot.setup,
        snapshot.timeline,
        snapshot.playing(),
        snapshot.revision,
        given_figures(snapshot.entries),
        {e.seq: with_start(snapshot.setup, e.data["start"]) for e in unsettled if "start" in e.data},
        {e.seq: e.data["takes_back"] for e in unsettled if "takes_back" in e.data},
    )


def given_figures(entries: Sequence[LogEntry]) -> list[Figure]:
    """Return every figure for Victory Points that a phone has given and not undone, oldest first.

    One that a change to its player's army list has outdated is blank.
    """
    recounts = (recount for entry in entries for recount in entry.data.get("recounts", ()))
    outdated = {(id, recount["seat"]) for recount in recounts for id in recount["outdated"]}
    figures = (
        Figure(entry.seq, phone=entry.phone, seen=entry.data["seen"], at=entry.at, **figure)
        for entry in _not_undone(entries)
        if entry.at
        for figure in entry.data.get("figures", ())
    )
    return [replace(each, points=None) if (each.id, each.seat) in outdated else each for each in figures]


def earlier_figures(snapshot: Snapshot) -> dict[int, int]:
    """Return by seat the Victory Points that were cleared when a reopened game was played on.

    A figure is left out if the total of its player's army list has changed since it was given.
    """
    earlier: dict[int, int | None] = {}
    outdated: set[int] = set()
    for entry in snapshot.entries:
        outdated.update(recount["seat"] for recount in entry.data.get("recounts", ()))
        for change in (change for change in entry.changes if change["field"] == "surviving_points"):
            played_on = snapshot.entries[entry.request - 1].is_tap and not entry.placements
            earlier[change["seat"]] = change["before"] if played_on and change["after"] is None else None
            if change["after"] is not None:
                outdated.discard(change["seat"])
    return {seat: points for seat, points in earlier.items() if points is not None and seat not in outdated}


def late_additions(snapshot: Snapshot) -> list[Item]:
    """Return the items that were added behind later play, until a phone that has seen them ends a turn."""
    late: set[int] = set()
    acknowledged = 0
    for entry in reversed(snapshot.entries):
        if entry.seq <= acknowledged or entry.changed("confirmed"):
            break
        if entry.is_tap and entry.event and closes_turn(entry.event):
            acknowledged = max(acknowledged, entry.data.get("seen", 0))
        late.update(entry.data.get("late", ()))
    return [item for item in snapshot.timeline.live if item.id in late] if late else []


def with_start(setup: Setup, start: Mapping[str, Any]) -> Setup:
    """Return the set-up with the missions, zones and slots of a phone's `start` tap."""
    club = {each["slug"]: check(Mission, each) for each in start.get("club", ())}
    missions = {**PRIMARIES, **SECONDARIES, **setup.missions, **club}
    for seat in start["seats"]:
        setup = setup.with_seat(
            seat["player"],
            secondary=missions[seat["secondary"]],
            zone=Zone(seat["zone"]),
            initiative_slot=seat["slot"],
        )
    return without_illegal_uses(replace(setup, primary=missions[start["primary"]]))


def _not_undone(entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Return the entries whose requests stand: they were never undone, or were redone."""
    entries, undone = list(entries), set()
    for entry in entries:
        if "undoes" in entry.data:
            undone.add(entry.data["undoes"])
        elif "redoes" in entry.data:
            undone.discard(entry.data["redoes"])
    return [entry for entry in entries if entry.seq not in undone]
