"""What the undo of an import leaves alone. That it restores the rest is shown by the whole seasons."""

from datetime import timedelta

import pytest

from tests.imports.without_preview import bring_in
from tests.leagues.club import DAY, NAMES, confirm, typed
from tests.leagues.pages import scores
from tracker.events.services import prizes
from tracker.imports.services.answers import ALL_GAMES
from tracker.imports.services.undo import undo_import
from tracker.nights.services import approvals, plans, results
from tracker.rules.text import Refusal


def imported(club, *names, date=DAY):
    rows = [f"{date},1,{name},{9 - place}" for place, name in enumerate(names)]
    return bring_in(club.league, "\n".join(["date,game,player,OP", *rows]).encode(), club.by).pk


def test_it_leaves_a_line_and_happens_once(club):
    sheet = imported(club, "Red", "Blue", "Newcomer")
    undo_import(club.league, sheet, club.by, "Last year's sheet")
    assert "Spring organiser undid an import of 1 game. Last year's sheet" in club.page("changes/")
    assert club.roster.find("Newcomer") is None
    with pytest.raises(Refusal, match="already been undone"):
        undo_import(club.league, sheet, club.by)


def test_someone_who_has_been_seated_since_stays(club):
    sheet = imported(club, "Red", "Blue", "Newcomer", date=DAY - timedelta(7))
    club.start(["Gold", "Jade", "Newcomer"])
    undo_import(club.league, sheet, club.by)
    assert (club.night.number, club.seating()) == (1, [["Gold", "Jade", "Newcomer"]])


def test_a_table_that_it_filled_waits_again_or_is_void_if_the_night_has_closed(club):
    club.start(3)
    undo_import(club.league, imported(club, *NAMES[:3]), club.by)
    assert club.tables()[0].pending
    sheet = imported(club, *NAMES[:3])
    club.finish()
    undo_import(club.league, sheet, club.by)
    assert club.tables()[0].match.void
    assert "undid the import that this result came from" in club.page("changes/")


def test_a_table_amended_since_keeps_the_amendment(club):
    [table] = club.start(3)
    sheet = imported(club, *NAMES[:3])
    club.result_page(table).press("Save result", scores(1, 2, 3), reason="Misread")
    assert undo_import(club.league, sheet, club.by).kept == 1
    assert club.points() == {"Gold": 7, "Blue": 4, "Red": 1}


def test_planned_nights_stay_to_come_through_an_import_and_its_undo(club):
    plans.make_plan(club.league, [club.id(name) for name in NAMES[:8]], rounds=2, prefer=4)
    sheet = imported(club, *NAMES[:3])
    assert list(plans.upcoming(club.roster)) == [2, 3]
    undo_import(club.league, sheet, club.by)
    assert list(plans.upcoming(club.roster)) == [1, 2]


def test_a_game_that_it_added_stays_if_amended_since(club):
    rows = [f"{DAY},{place // 3 + 1},{name},{9 - place}" for place, name in enumerate(NAMES[:6])]
    content = "\n".join(["date,game,player,OP", *rows]).encode()
    sheet = bring_in(club.league, content, club.by).pk
    club.result_page(club.tables()[0]).press("Save result", scores(1, 2, 3), reason="Misread")
    effects = undo_import(club.league, sheet, club.by)
    assert (effects.games, effects.kept) == (1, 1)
    assert club.points() == {"Gold": 7, "Blue": 4, "Red": 1}
    bring_in(club.league, content, club.by)
    assert club.league.matches.count() == 2


def test_a_game_that_a_later_import_corrected_stays_until_that_is_undone_too(club):
    first = imported(club, "Red", "Blue", "Gold")
    corrected = f"date,game,player,OP\n{DAY},1,Red,9\n{DAY},1,Blue,8\n{DAY},1,Gold,10"
    second = bring_in(club.league, corrected.encode(), club.by, {ALL_GAMES: "correct"}).pk
    assert undo_import(club.league, first, club.by).kept == 1
    assert club.points() == {"Gold": 7, "Red": 4, "Blue": 1}
    assert undo_import(club.league, second, club.by).games == 1
    assert not club.league.matches.exists()


def test_a_night_that_stays_for_an_amended_game_closes_the_gap_before_it(club):
    lines = ("Red,9", "Blue,5", "Gold,2")
    rows = [f"{date},1,{line}" for date in (DAY - timedelta(7), DAY) for line in lines]
    sheet = bring_in(club.league, "\n".join(["date,game,player,OP", *rows]).encode(), club.by).pk
    amended = typed(("Red", 1, 10), ("Blue", 2, 20), ("Gold", 3, 30))
    results.record(club.league, club.league.matches.get(date=DAY).pk, amended, club.by, reason="Misread")
    undo_import(club.league, sheet, club.by)
    assert list(club.league.nights.values_list("number", "date")) == [(1, DAY)]


def imported_for(club, table, *survivors):
    """Import the figures that `confirm` gives the table with these survivors."""
    rows = [f"1,{DAY},1,{name},0,{points}" for name, points in zip(table.names, survivors, strict=True)]
    content = "\n".join(["round,date,table,player,OP,VP", *rows]).encode()
    return bring_in(club.league, content, club.by, {ALL_GAMES: "correct"}).pk


@pytest.mark.parametrize("corrects", [False, True])
def test_it_keeps_a_result_that_the_players_have_since_confirmed(club, corrects):
    table = club.start(3, primary="charlie-foxtrot")[0]
    if corrects:
        confirm(table.match.game, 10, 20, 30)
    import_id = imported_for(club, table, 30, 20, 10)
    confirm(table.match.game, 30, 20, 10)
    points = club.points()
    assert club.tables()[0].waiting is None
    club.finish()
    assert undo_import(club.league, import_id, club.by).kept == 1
    assert club.points() == points != {}


def test_a_waiting_game_that_it_replaced_waits_again(club):
    match = results.enter(club.league, typed(("Red", 7, 0), ("Blue", 5, 0), ("Gold", 3, 0), date=DAY), None)
    sent = match.results.get()
    content = f"date,game,player,OP\n{DAY},1,Red,2\n{DAY},1,Blue,5\n{DAY},1,Gold,3".encode()
    done = bring_in(club.league, content, club.by, {ALL_GAMES: "correct"})
    with pytest.raises(Refusal, match="has changed"):
        approvals.approve(club.league, sent.pk, club.by)
    assert club.points()["Red"] == 1
    assert "imported this result" in club.page("changes/")
    undo_import(club.league, done.pk, club.by)
    assert club.points() == {}
    approvals.approve(club.league, sent.pk, club.by)
    assert club.points()["Red"] == 7


@pytest.mark.parametrize("since", ["nothing", "an import", "a correction", "a rejected correction"])
def test_a_correction_that_it_replaced_waits_again_unless_the_players_sent_another(club, since):
    table = club.start(3, primary="charlie-foxtrot")[0]
    confirm(table.match.game, 30, 20, 10)
    points = club.points()
    confirm(table.match.game, 10, 20, 30)
    expected = club.tables()[0].waiting.id
    import_ids = [imported_for(club, table, 20, 30, 10)]
    assert club.tables()[0].waiting is None
    if since == "an import":
        import_ids.append(imported_for(club, table, 20, 10, 30))
    elif since != "nothing":
        confirm(table.match.game, 10, 30, 20)
        expected = club.tables()[0].waiting.id
    if since == "a rejected correction":
        approvals.reject(club.league, expected, club.by, "Wrong")
        expected = None
    for import_id in import_ids:
        undo_import(club.league, import_id, club.by)
    waiting = club.tables()[0].waiting
    assert (waiting and waiting.id, club.points()) == (expected, points)


def respelt(club):
    """Correct Zedd to Red in the game that was imported with Blue and Gold."""
    content = f"date,game,player,OP\n{DAY},1,Red,9\n{DAY},1,Blue,8\n{DAY},1,Gold,7".encode()
    return bring_in(club.league, content, club.by, {ALL_GAMES: "correct"}).pk


def test_someone_with_an_award_stays_through_a_corrected_name_and_its_undo(club):
    imported(club, "Zedd", "Blue", "Gold")
    prizes.give(club.league, "Best painted", zedd := club.id("Zedd"))
    correction = respelt(club)
    assert club.id("Zedd") == zedd
    undo_import(club.league, correction, club.by)
    assert club.points()["Zedd"] == 7


def test_a_new_member_of_a_corrected_name_takes_over_all_that_the_old_one_had(club):
    imported(club, "Zedd", "Blue", "Gold")
    old = club.id("Zedd")
    club.league.adjustments.create(member_id=old, points=1, reason="Painted", date=DAY, withdrawn=True)
    correction = respelt(club)
    assert not club.roster.find("Zedd")
    # An earlier release took such a player off the roster even if they had an award.
    club.league.prizes.create(member_id=old, title="Best painted")
    club.page("roster/").press("Add", name="Zedd")
    undo_import(club.league, correction, club.by)
    assert club.points()["Zedd"] == 7
    assert club.league.prizes.get().member_id == club.id("Zedd") != old
