"""The bye of an event's round that nobody played."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.hosting.anonymising import anonymise_member
from tests.imports.without_preview import bring_in
from tests.leagues.club import confirm, typed
from tests.leagues.pages import scores
from tracker.events.services import rounds
from tracker.formats.sheets.reading import Reading
from tracker.imports.services.applying import read_sheet
from tracker.imports.services.plan import make_plan
from tracker.imports.services.undo import undo_import
from tracker.leagues.selectors.results import standings_of
from tracker.nights.services import nights, results
from tracker.people.services.members import merge
from tracker.seasons.services import standings_on_closing


def unplayed_round(event):
    table, bye = event.start(5)
    rounds.next_round(event.night, event.by, voiding=[table.match.pk])
    return table, bye


def late_sheet(table, names=None, bye=None):
    lines = [f"1,{table.match.date},1,{name},{9 - place}" for place, name in enumerate(names or table.names)]
    lines += [f"1,{table.match.date},bye,{bye},"] if bye else []
    return "\n".join(["round,date,game,player,OP", *lines]).encode()


def import_late_result(event, table):
    return bring_in(event.league, late_sheet(table), event.by)


def is_void(event, table):
    return event.league.matches.get(pk=table.match.pk).void


def totals(standings):
    return {row.entrant.name: row.totals for row in standings.rows}


@pytest.mark.parametrize("ending", ["the podium", "closing"])
def test_a_bye_in_a_round_that_nobody_played_decides_no_podium(event, ending):
    event.start(5)
    event.all_in().press("Next round")
    points = event.points()
    bye = event.tables()[-1].names[0]
    if ending == "closing":
        event.page("close/").press("Close the event")
    else:
        event.board().press("Void that table and show the podium")
    assert event.points() == points | {bye: points[bye] - 4}


@pytest.mark.parametrize("how", ["on paper", "on a phone", "in a sheet", "restored"])
def test_a_bye_comes_back_with_the_late_result_of_its_round(event, how):
    table, bye = event.start(5)
    if how == "restored":
        event.on_paper(table)
        results.void(event.league, table.match.pk, event.by, "Wrong table")
    rounds.next_round(event.night, event.by, voiding=[table.match.pk])
    before = event.points().get(bye.names[0], 0)
    if how == "on paper":
        event.result_page(table).press("Save result", scores(9, 8, 7, 6)).press("Save anyway")
    elif how == "on a phone":
        confirm(table.match.game, 4, 3, 2, 1)
        event.page("organise/").press("Approve anyway")
    elif how == "in a sheet":
        import_late_result(event, table)
    else:
        results.restore(event.league, table.match.pk, event.by)
    assert event.points()[bye.names[0]] == before + 4


@pytest.mark.parametrize("how", ["the import is undone", "the game is voided"])
def test_a_bye_goes_again_with_the_result_that_brought_it_back(event, how):
    table, bye = unplayed_round(event)
    before = event.points()
    imported = import_late_result(event, table)
    assert "Its round has a result after all" in event.page("changes/")
    if how == "the import is undone":
        undo_import(event.league, imported.pk, event.by)
    else:
        results.void(event.league, table.match.pk, event.by, "Wrong round")
    assert event.points() == before

    results.restore(event.league, bye.match.pk, event.by, accepted=None)
    event.set(venue="Hall")
    assert event.points()[bye.names[0]] == before.get(bye.names[0], 0) + 4


@pytest.mark.parametrize("why", ["played after all", "voided by hand"])
def test_a_bye_that_is_not_due_stays_void(event, why):
    table, bye = event.start(5)
    names = [*bye.names, *table.names[1:]] if why == "played after all" else table.names
    if why == "voided by hand":
        results.void(event.league, bye.match.pk, event.by, "Went home")
    rounds.next_round(event.night, event.by, voiding=[table.match.pk])
    late = typed(*((name, 9 - place, 0) for place, name in enumerate(names)))
    results.record(event.league, table.match.pk, late, event.by, accepted=None)
    assert is_void(event, bye)


def test_the_standings_shown_before_closing_are_those_that_are_frozen(event):
    event.start(5)
    event.all_in().press("Next round")
    shown = totals(standings_on_closing(event.roster))
    assert shown != totals(standings_of(event.roster))
    event.page("close/").press("Close the event")
    event.league.refresh_from_db()
    assert totals(standings_of(event.roster)) == shown


@pytest.mark.parametrize("sheet_has", ["the game", "the bye too", "another's bye", "its player at the table"])
def test_an_imports_preview_is_right_about_the_bye(event, sheet_has):
    table, bye = unplayed_round(event)
    sheet = {
        "the game": late_sheet(table),
        "the bye too": late_sheet(table, bye=bye.names[0]),
        "another's bye": late_sheet(table, bye="Mint"),
        "its player at the table": late_sheet(table, [*bye.names, *table.names[1:]]),
    }[sheet_has]
    preview = event.page("import/").press("Preview", file=SimpleUploadedFile("late.csv", sheet))
    shown = make_plan(event.roster, read_sheet(event.league, sheet, Reading()), {}).standings()
    bring_in(event.league, sheet, event.by)
    assert totals(shown) == totals(standings_of(event.roster))
    assert is_void(event, bye) == (sheet_has == "its player at the table")
    assert ("would count again" in preview) != is_void(event, bye)
    assert "stays so" not in preview


def test_two_byes_that_a_merge_gave_one_player_come_back_as_one(event):
    table, bye = event.start(5)
    nights.add_latecomers(event.night, event.arrivals("Mint"), (), byes=True)
    rounds.next_round(event.night, event.by, voiding=[table.match.pk])
    nights.cancel_night(event.night)
    merge(event.league, event.id("Mint"), event.id(bye.names[0]), event.by)
    import_late_result(event, table)
    assert event.points()[bye.names[0]] == 4


def test_voiding_from_a_page_that_the_site_has_overtaken_still_stands(event):
    table, bye = event.start(5)
    stale = event.page(f"games/{bye.match.pk}/")
    rounds.next_round(event.night, event.by, voiding=[table.match.pk])
    assert "Went home" in stale.press("Void", reason="Went home")
    import_late_result(event, table)
    assert is_void(event, bye)


def test_restoring_what_the_site_has_just_restored_still_stands(event):
    table, bye = unplayed_round(event)
    imported = import_late_result(event, table)
    results.restore(event.league, bye.match.pk, event.by)
    undo_import(event.league, imported.pk, event.by)
    assert not is_void(event, bye)


def test_anonymising_leaves_the_sites_own_reasons_alone(event):
    table, bye = unplayed_round(event)
    anonymise_member(event.league.members.get(name="Mint"), ["Round"])
    assert "No result when the round ended" in event.page("changes/")
    import_late_result(event, table)
    assert not is_void(event, bye)


def test_a_bye_voided_by_hand_in_the_sites_own_words_stays_void(event):
    table, bye = event.start(5)
    results.void(event.league, bye.match.pk, event.by, "No result when the round ended")
    event.on_paper(table)
    assert is_void(event, bye)
