"""Keeps Victory Points that match an army list's total from outliving a change to that total."""

from dataclasses import replace

from tracker.games.selectors.questions import given_figures
from tracker.games.services.actions.base import Change, Decide, Tap
from tracker.games.storage.incidents import incidents_of
from tracker.games.storage.log import LogEntry
from tracker.games.storage.payloads import Recount, StoredFigure
from tracker.rules.army_lists import list_points
from tracker.rules.setup import Setup

# By seat, a list's total before a change and after it.
Totals = dict[int, tuple[int, int]]


def withdrawing_figures(decide: Decide) -> Decide:
    """Return an action that also withdraws the figures that it outdates. One that overruled a list stays."""

    def decide_and_withdraw(tap: Tap) -> Change:
        decided = decide(tap)
        change = Change(decided) if isinstance(decided, Setup) else decided
        settle = _questioned if tap.setup.confirmed else _withdrawn
        return settle(tap, change, _changed_totals(tap, change))

    return decide_and_withdraw


def _changed_totals(tap: Tap, change: Change) -> Totals:
    """Return the totals of the lists that a change makes worth more or less."""
    snapshot, totals = tap.snapshot, {}
    entry = LogEntry(snapshot.revision + 1, tap.text("type"), tap.tapped_at, tap.phone, data=change.facts)
    incidents = incidents_of([entry], snapshot.incidents)
    for seat in tap.setup.seats:
        if seat.army_list and (army := change.setup.seat(seat.number).army_list):
            before = list_points(seat.army_list, snapshot.incidents, seat.number)
            if (after := list_points(army, incidents, seat.number)) != before:
                totals[seat.number] = before, after
    return totals


def _withdrawn(tap: Tap, change: Change, totals: Totals) -> Change:
    """Blank every figure that equals an old total, even one that only Redo or an answer would bring back.

    The new total is not given in its place, as it is private until its player accepts it.
    """
    setup = change.setup
    recounts: list[Recount] = []
    for seat, (before, _after) in totals.items():
        given = [
            (entry.seq, figure["points"])
            for entry in tap.snapshot.entries
            for figure in entry.data.get("figures", ())
            if figure["seat"] == seat
        ]
        if given:
            recounts.append({"seat": seat, "outdated": [id for id, points in given if points == before]})
        if setup.seat(seat).surviving_points == before:
            setup = setup.with_seat(seat, surviving_points=None)
    facts = change.facts | {"recounts": recounts} if recounts else change.facts
    return replace(change, setup=setup, facts=facts)


def _questioned(tap: Tap, change: Change, totals: Totals) -> Change:
    """In a confirmed game, put each new total on hold beside a figure that equals the old one."""
    latest = {figure.seat: figure for figure in given_figures(tap.snapshot.entries)}
    figures: list[StoredFigure] = [
        {"seat": seat, "points": after, "ending": latest[seat].ending, "on_hold": True}
        for seat, (before, after) in totals.items()
        if seat in latest and latest[seat].points == before
    ]
    return replace(change, facts=change.facts | {"figures": figures, "seen": tap.seen}) if figures else change
