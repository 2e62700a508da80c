"""Slow work is done before the league is locked, and done again if something overtakes it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.seasons import sheet_of
from tests.hosting.anonymising import anonymise_member
from tests.imports.without_preview import bring_in
from tests.leagues.club import Club, send, start_play
from tests.taps import tap
from tracker.games.selectors.snapshots import snapshot_of
from tracker.hosting.erasure import anonymising
from tracker.imports.services import applying
from tracker.imports.services.undo import undo_import
from tracker.models import Entry, League
from tracker.nights.services import nights

SHEET = b"date,table,player,op,vp\n" + b"".join(
    b"2026-03-04,1,%s\n" % line for line in (b"Red,9,90", b"Blue,5,50", b"Teak,1,10")
)


def after_each_call(monkeypatch, module, name, then=lambda _call: None):
    """Returns a list that gets, for each call, whether it was made outside any transaction."""
    unlocked, function, depth = [], getattr(module, name), len(connection.atomic_blocks)

    def watched(*args, **kwargs):
        unlocked.append(len(connection.atomic_blocks) == depth)
        result = function(*args, **kwargs)
        then(len(unlocked))
        return result

    monkeypatch.setattr(module, name, watched)
    return unlocked


def test_planning_seating_and_searching_for_a_name_hold_no_lock(club, monkeypatch):
    slow = ((applying, "make_plan"), (nights, "seat"), (anonymising, "_search"))
    calls = [after_each_call(monkeypatch, *each) for each in slow]
    bring_in(club.league, SHEET, club.by)
    club.start(8)
    anonymise_member(club.roster.member_named("Red"))
    assert calls == [[True]] * 3


def test_an_import_that_is_overtaken_is_planned_again(club, monkeypatch):
    def from_another_tab(call):
        if call == 1:
            bring_in(League.objects.get(), SHEET, club.by)

    after_each_call(monkeypatch, applying, "make_plan", from_another_tab)
    assert bring_in(club.league, SHEET, club.by) is None
    assert club.points() == {"Red": 7, "Blue": 4, "Teak": 1}


def test_an_import_that_keeps_being_overtaken_takes_the_lock(club, monkeypatch):
    calls = after_each_call(monkeypatch, applying, "make_plan", lambda _call: club.edit("Mint", dropped=True))
    bring_in(club.league, SHEET, club.by)
    assert (calls, club.points()["Red"]) == ([True, True, True, False], 7)


@pytest.mark.parametrize("meanwhile", ["note", "nickname"])
def test_what_is_typed_while_a_name_is_searched_for_is_anonymised_too(club, monkeypatch, meanwhile):
    [table] = club.start(["Rumpel", "Blue", "Gold"])
    game, seat = table.match.game, table.names.index("Rumpel")
    if meanwhile == "note":
        start_play(game)
    typed = {
        "note": tap("activate", player=0, marker="C", turn=0, trooper="Rumpel's doctor"),
        "nickname": tap("rename", player=seat, name="Stiltskin"),
    }[meanwhile]
    after_each_call(monkeypatch, anonymising, "_search", lambda call: call == 1 and send(game, typed))
    anonymise_member(club.roster.member_named("Rumpel"))
    game.refresh_from_db()
    stored = repr(snapshot_of(game))
    assert ("Rumpel" in stored, "Stiltskin" in stored) == (False, False)
    assert list(Entry.objects.filter(game=game).values_list("seq", flat=True)) == [
        *range(1, game.revision + 1)
    ]


@pytest.mark.django_db
def test_importing_correcting_and_undoing_take_no_query_for_each_game():
    def queries(rows):
        league = Club(f"League {rows}", names=()).league
        with CaptureQueriesContext(connection) as made:
            imports = [
                bring_in(league, sheet_of(rows, 100, corrected=again), None, {"game-all": "correct"})
                for again in (False, True)
            ]
            assert league.changes.filter(kind="amended").count() == rows // 4
            for each in reversed(imports):
                undo_import(league, each.pk, None)
        assert not league.matches.exists()
        return len(made)

    # Django writes in batches, so 75 more games take a few more queries.
    assert queries(400) - queries(100) < 30
