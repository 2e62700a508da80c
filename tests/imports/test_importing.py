"""Importing through the pages, as an organiser does."""

import datetime
from random import Random
from string import ascii_uppercase

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.formats.sheets.samples import sample
from tests.imports.without_preview import bring_in
from tests.leagues.club import DAY, NAMES, Club, confirm, start_play
from tests.leagues.oracle import as_csv, expected_standings, random_games
from tracker.formats.sheets.reading import Reading
from tracker.imports.services.answers import ALL_GAMES, ALL_NAMES
from tracker.imports.services.applying import read_sheet
from tracker.imports.services.plan import make_plan
from tracker.imports.services.undo import undo_import
from tracker.nights.services import nights, results
from tracker.people.services import members

HEADER = "round,date,table,player,op,vp\n"
FOUR = ["Ana", "Ben", "Cleo", "Dev"]


@pytest.fixture
def empty(db):
    return Club(names=())


def game(round="", date="", red=9, names=("Red", "Blue", "Gold"), table=1):
    lines = zip(names, (red, 5, 1, 0), strict=False)
    return "".join(f"{round},{date},{table},{name},{op},{op * 10}\n" for name, op in lines)


def content_of(sheet):
    """A sample's name, rows for the usual header, or a whole file."""
    if isinstance(sheet, bytes):
        return sheet
    return (HEADER + sheet).encode() if "\n" in sheet else sample(sheet)


def preview(club, sheet, path="import/"):
    return club.page(path).press("Preview", file=SimpleUploadedFile("sheet.csv", content_of(sheet)))


def answer(page, kind, value):
    """Answer the page's last question of that kind."""
    plan = page.response.context["plan"].plan
    asked = {
        "game": [question.key for each in plan.games for question in each.questions],
        "name": [name.question for name in plan.names if name.options],
        "night": [each.question for each in plan.rounds],
    }
    return page.press("Update the preview", {asked[kind][-1]: value})


def take(club, sheet, likenesses=None):
    """Import a sheet, giving one answer to every question about its games."""
    return bring_in(club.league, content_of(sheet), club.by, {ALL_GAMES: likenesses} if likenesses else {})


def plan_of(club, sheet, answers=None):
    answers = {ALL_NAMES: "written"} if answers is None else answers
    return make_plan(club.roster, read_sheet(club.league, content_of(sheet), Reading()), answers)


def steps(club, sheet):
    return " ".join(each.step for each in plan_of(club, sheet).games)


def calendar(club):
    return [
        (night.number, str(night.date or ""), night.matches.count()) for night in club.league.nights.all()
    ]


def names(club):
    return [person.name for person in club.roster.people]


def state(club):
    return club.rows(), names(club), calendar(club), Client().get(f"{club.url}export/results.csv").content


def undo(club):
    return club.page(f"import/{club.league.imports.filter(undone_at=None).first().pk}/undo/").press(
        "Undo this import"
    )


def test_an_imported_season_has_the_standings_of_a_separate_calculation(club):
    games = random_games(Random(2), [*NAMES[:5], "Zoë", "Visitor"], 40)
    take(club, as_csv(games, ["Visitor"]))
    assert take(club, as_csv(games, ["Visitor"])) is None
    assert club.rows() == expected_standings(games, guests=["Visitor"])


def test_read_show_apply_undo(empty):
    page = preview(empty, "reimport-1-first.csv")
    assert "Round 1 · 25 Mar 2026 1 game → A new night" in page
    assert "New on the roster Ana · Bne · Cleo" in page
    assert (empty.rows(), names(empty)) == ([], [])
    assert "Imported 1 game. Undo" in page.press("Import 1 game")
    assert empty.points() == {"Ana": 7, "Bne": 4, "Cleo": 1}
    assert "/undo/" in empty.page("changes/").response.text
    assert "The import is undone" in undo(empty)
    assert (empty.rows(), names(empty), calendar(empty)) == ([], [], [])
    assert "/undo/" not in empty.page("changes/").response.text


@pytest.mark.parametrize(
    ("name", "change", "points", "date"),
    [
        ("reimport-2-name-fixed.csv", "Bne: taken out", {"Ana": 7, "Ben": 4, "Cleo": 1}, "2026-03-25"),
        ("reimport-3-date-fixed.csv", "25 Mar 2026 → 26 Mar", {"Ana": 7, "Bne": 4, "Cleo": 1}, "2026-03-26"),
        (
            "reimport-4-fourth-added.csv",
            "Dev: added",
            {"Ana": 7, "Bne": 5, "Cleo": 3, "Dev": 1},
            "2026-03-25",
        ),
    ],
)
def test_a_corrected_sheet_corrects_its_game(empty, name, change, points, date):
    take(empty, "reimport-1-first.csv")
    before, page = state(empty), preview(empty, name)
    page = page.press("Update the preview", {ALL_NAMES: "written"})
    assert change in page
    assert "nothing new to import" in answer(page, "game", "leave")
    answer(page, "game", "correct").press("Import 1 correction")
    assert (empty.points(), names(empty), calendar(empty)) == (points, sorted(points), [(1, date, 1)])
    assert (steps(empty, name), take(empty, "reimport-1-first.csv")) == ("known", None)
    undo(empty)
    assert state(empty) == before
    assert steps(empty, name) == "ask"


def test_what_looks_like_a_correction_can_be_another_game(empty):
    take(empty, "reimport-1-first.csv")
    answer(preview(empty, "reimport-3-date-fixed.csv"), "game", "add").press("Import 1 game")
    assert (empty.points()["Ana"], len(calendar(empty))) == (14, 2)


def test_an_answer_to_all_does_not_overrule_saying_that_it_is_another_game(club):
    take(club, game(1, "2026-03-04") + game(2, "2026-03-11", red=8))
    [first] = plan_of(club, game(red=7)).games[0].questions
    for_all = {"correct": "ask", "add": "add"}
    for reply, step in for_all.items():
        assert plan_of(club, game(red=7), {first.key: "add", ALL_GAMES: reply}).games[0].step == step


def test_one_game_given_another_date_leaves_its_night(club):
    other = game(1, "2026-03-04", names=NAMES[3:6], table=2) + "1,2026-03-04,bye,Mint\n"
    take(club, game(1, "2026-03-04") + other)
    before = state(club)
    take(club, game(1, "2026-03-01") + other, "correct")
    assert (club.rows(), calendar(club)) == (before[0], [(1, "2026-03-01", 1), (2, "2026-03-04", 2)])
    undo(club)
    assert state(club) == before


def test_a_night_given_another_date_keeps_its_bye(club):
    night = game(1, "2026-03-04") + "1,2026-03-04,bye,Mint\n"
    take(club, night)
    take(club, night.replace("03-04", "03-05"), "correct")
    assert (club.points()["Mint"], calendar(club)) == (4, [(1, "2026-03-05", 2)])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (game(1), game(1) + game(2), "known add"),
        (game(1), game("Week 1"), "known"),
        (game(1, "2026-03-04"), game(7, "2026-03-04"), "known"),
        (game("", "2026-03-04"), game("", "2026-03-04", table=5), "known"),
        (game(1), game(1, "2026-03-04"), "correct"),
        (game(1), game(1, red=2), "ask"),
        (game(), game(red=2), "ask"),
        (game(), game(names=("Red", "Teal", "Gold")), "ask"),
        (game(1, "2026-03-04"), game(2, "2026-03-11"), "ask"),
        (game(1, "2026-03-04"), game(1, "2026-04-01", red=2), "ask"),
        (game(1, "2026-03-04"), game(2, "2026-03-11", red=2, names=("Gold", "Red", "Blue")), "add"),
        (game(1, "2026-03-04"), game(1, "2026-03-04", red=2, names=NAMES[2:5]), "add"),
        # A file for each week, with nothing to tell the weeks apart, must not overwrite the last.
        (game(), game(red=2, names=("Gold", "Red", "Blue")), "ask"),
        ("March,,bye,Red\n", "April,,bye,Red\n", "ask"),
        (",2026-03-04,bye,Red\n", ",2026-03-11,bye,Red\n", "add"),
        (game() + ",,bye,Mint\n", game(red=2, names=NAMES[3:6]) + ",,bye,Mint\n", "add ask"),
        ("1,,bye,Red\n", "Week 1,,bye,Red\n", "known"),
    ],
)
def test_how_a_second_sheet_meets_the_first(club, first, second, expected):
    take(club, first)
    assert steps(club, second) == expected


def test_a_bye_that_was_corrected_away_can_be_earned_later(club):
    take(club, game() + ",,bye,Mint\n")
    take(club, game() + ",,bye,Navy\n", "correct")
    take(club, game() + ",,bye,Navy\n,,bye,Mint\n")
    assert (club.points()["Navy"], club.points()["Mint"]) == (4, 4)


def test_a_name_fixed_throughout_corrects_its_bye_too(empty):
    season = (
        game(1, names=("Ana", "Bne", "Cleo")) + game(2, red=3, names=("Ana", "Dev", "Cleo")) + "2,,bye,Bne\n"
    )
    take(empty, season)
    take(empty, season.replace("Bne", "Ben"), "correct")
    assert empty.points() == {"Ana": 11, "Ben": 8, "Dev": 7, "Cleo": 2}
    assert "Bne" not in names(empty)


@pytest.mark.parametrize(
    ("first", "second"),
    [(game(1), game(1, names=("Red", "Teal", "Gold"))), (game(1, "2062-03-04"), game(1, "2026-03-04"))],
)
def test_a_round_is_corrected_though_its_night_got_another_number(club, first, second):
    club.start(NAMES[6:9])
    club.finish()
    take(club, first)
    assert (club.night.number, steps(club, second)) == (2, "ask")


def test_a_game_that_the_sheet_has_dropped_is_named(club):
    take(club, game(1) + game(1, names=NAMES[3:6], table=2))
    assert "Night 1, table 2 (Jade, Onyx, Teal) is not in this sheet" in preview(club, game(1))


def test_a_result_from_the_table_is_not_overwritten_unasked(club):
    club.start(3)
    club.finish()
    rows = "".join(f"Week 1,,1,{name},{9 - place},0\n" for place, name in enumerate(club.tables()[0].names))
    assert (steps(club, rows), steps(club, rows.replace(",9,", ",2,"))) == ("known", "ask")


def test_a_correction_keeps_what_the_sheet_does_not_say(club):
    take(club, b"round,player,op,army,mission\n1,Red,9,Nomads,Border Patrol\n1,Blue,5\n1,Gold,1")
    take(club, b"round,player,op\n1,Red,8\n1,Blue,5\n1,Gold,1", "correct")
    assert b"Border Patrol,Red,Nomads,8" in state(club)[3]


def test_nothing_comes_twice_after_renaming_or_voiding(club):
    take(club, game(1) + game(2, red=3))
    club.edit("Red", name="Crimson")
    results.void(club.league, club.league.matches.first().pk, club.by, "Mistake")
    assert "There, but voided" in preview(club, game(1) + game(2, red=3))
    take(club, game(1) + game(2, red=3) + game(3, red=7))
    assert (club.roster.find("Red"), club.points()["Crimson"]) == (None, 11)


@pytest.mark.parametrize("name", ["results.csv", "standings.xlsx"])
def test_an_export_gives_the_same_standings_elsewhere_and_adds_nothing_at_home(club, client, name):
    for field in (5, 9, ["=1+1", "Total", "Smith, Jr", "Bye"]):
        club.start(field)
        club.finish()
    club.enter(("Red", 9, 50, True), ("Visitor", 5, 10), ("Gold", 5, 10))
    club.edit("Blue", dropped=True)
    content = client.get(f"{club.url}export/{name}").content
    other = Club("Other", names=())
    take(other, content)
    for file in ("standings.csv", "results.csv"):
        assert (
            client.get(f"{other.url}export/{file}").content == client.get(f"{club.url}export/{file}").content
        )
    club.edit("Red", name="Crimson")
    assert steps(club, content) == " ".join(["known"] * 7)


@pytest.mark.parametrize("seated_on", [datetime.date(2026, 12, 1), datetime.date(2026, 12, 3)])
def test_a_waiting_table_is_filled(empty, seated_on):
    nights.start_night(empty.league, empty.arrivals(*FOUR), seated_on)
    page = preview(empty, "import-over-open-night.csv")
    assert "Night 1, table 1 Fills a table" in page
    page.press("Import 1 game")
    confirm(empty.tables()[0].match.game, 1, 2, 3, 4)
    assert (empty.points(), len(empty.tables())) == ({"Ana": 7, "Ben": 5, "Cleo": 3, "Dev": 1}, 1)


def test_undoing_leaves_the_table_waiting_again(club):
    club.start(3)
    club.page("import/").press("Preview", text="1. Red 9\n2. Blue 5\n3. Gold 1").press("Import 1 game")
    assert not club.tables()[0].pending
    undo(club)
    assert (club.tables()[0].pending, club.rows()) == (True, [])


def test_a_table_voided_for_want_of_a_result_is_filled_and_counts(club):
    club.start(3)
    nights.close_night(club.night, club.by, None, club.every_table())
    page = preview(club, game(1, DAY))
    assert "voided until now" in page
    page.press("Import 1 game")
    assert (club.points()["Red"], len(club.tables())) == (7, 1)


def test_an_old_sheet_without_dates_is_not_poured_into_tonight(club):
    club.start(3)
    page = preview(club, game(1) + game(2, red=3))
    assert "Round 1 1 game → A new night" in page
    assert page.response.context["plan"].plan.open_questions == 1
    answer(page, "night", "new").press("Import 2 games")
    [table] = club.league.nights.get(closed=False).matches.all()
    assert (table.results.count(), club.league.matches.count()) == (0, 3)


def test_nights_read_in_date_order(club):
    club.start(3)
    club.finish()
    april = DAY - datetime.timedelta(240)
    take(club, game(1, april))
    assert calendar(club) == [(1, str(april), 1), (2, str(DAY), 1)]


def test_a_round_can_be_left_out(empty):
    page = preview(empty, "unplayed-zeros.csv")
    assert "Everyone has 0 in a game of round 2" in page
    answer(page, "night", "out").press("Import 1 game")
    assert empty.points() == {"Ana": 7, "Ben": 4, "Cleo": 1}


def test_nobody_scores_twice_in_a_round_unasked(empty):
    page = preview(empty, "bye-and-game.csv")
    assert "Ana would score twice in one night" in page
    assert "Nothing was imported yet" in page.press("Import 4 games")
    assert empty.rows() == []
    page.press("Import 4 games", twice="on")
    assert empty.points()["Ana"] == 11


@pytest.mark.parametrize("has_result", [True, False])
def test_a_place_that_the_league_has_given_counts_as_a_first_result(club, has_result):
    [table] = club.start(3)
    if has_result:
        club.on_paper(table)
    assert "Red would score twice" in preview(club, game(1, DAY, names=("Red", "Teal", "Plum")))


@pytest.mark.parametrize("change", ["result", "import", "name"])
def test_a_league_that_changed_since_the_preview_is_shown_again(club, change):
    [table] = club.start(3)
    page = preview(club, game(1, DAY))
    if change == "result":
        club.on_paper(table)
    elif change == "import":
        take(club, game(1, DAY, red=8))
    else:
        members.merge(club.league, club.id("Red"), club.id("Mint"), club.by)
    before = state(club)
    assert "Nothing was imported yet" in page.press("Import 1 game")
    assert state(club) == before


def test_a_change_that_does_not_touch_the_import_does_not_stop_it(club):
    page = preview(club, game(1))
    club.edit("Mint", name="Peppermint")
    assert "Imported 1 game" in page.press("Import 1 game")
    assert "Imported 1 game" in page.press("Import 1 game")
    assert club.points()["Red"] == 7


def test_a_name_like_another_is_asked_about_once(club):
    page = preview(club, game(1, names=("Red", "Bleu", "Gold")))
    assert "Who is this? Bleu Blue A new player" in page
    answer(page, "name", club.id("Blue")).press("Import 1 game")
    take(club, game(1, names=("Red", "Bleu", "Gold")) + game(2, red=3, names=("Red", "Bleu", "Gold")))
    assert (club.points()["Blue"], club.roster.find("Bleu")) == (11, None)


def test_two_spellings_in_one_file_can_be_joined(empty):
    page = preview(empty, "apostrophe.csv")
    assert "Who is this? Jose José" in page
    [value, _new] = page.response.context["plan"].doubtful_names[0].options
    answer(page, "name", value).press("Import 2 games")
    assert empty.points() == {"Pat O'Hara": 14, "José": 8, "Cleo": 2}


def test_a_surname_finds_the_member_who_has_it(db):
    club = Club(names=("Alex", "Alex Reed"))
    take(club, b"game,name,surname,op\n1,Alex,Reed,9\n1,Ben,Cole,5\n1,Cleo,Park,1")
    assert club.points() == {"Alex Reed": 7, "Ben": 4, "Cleo": 1}


def test_one_bad_game_imports_nothing(club):
    members.merge(club.league, club.id("Red"), club.id("Blue"), club.by)
    page = preview(club, "1,,bye,Newcomer\n" + game(2)).press("Import 2 games")
    assert "Blue is in this game twice" in page
    assert (club.league.matches.count(), club.roster.find("Newcomer")) == (0, None)


def test_the_order_of_dates_is_asked_and_kept(club):
    page = preview(club, game(1, "03/04/2026")).press("Month first")
    page.press("Read it again").press("Import 1 game")
    assert str(club.night.date) == "2026-03-04"


def test_columns_are_pointed_at_meanings_without_uploading_again(club):
    page = preview(club, b"Tafel;Speler;Punten\n1;Red;9\n1;Blue;5\n1;Gold;1")
    assert (page.status, "No heading says which column" in page, "Tafel Speler Punten" in page) == (
        409,
        True,
        True,
    )
    fields = [column.field for column in page.response.context["reading"].tables[0].columns]
    meanings = dict(zip(fields, ("table", "player", "objective points"), strict=True))
    page.press("Read it again", meanings).press("Import 1 game")
    assert club.points() == {"Red": 7, "Blue": 4, "Gold": 1}


def test_a_hidden_tab_can_be_picked(empty):
    page = preview(empty, "hidden-first-night.xlsx")
    assert "hidden tab “Night 1” was skipped" in page
    page.press("Read it again", tabs=[0, 1]).press("Import 2 games")
    assert empty.points()["Ana"] == 8


def test_a_refusal_lists_every_bad_row_and_keeps_the_pasted_text(club):
    page = club.page("import/").press("Preview", text=sample("many-faults.csv").decode())
    assert [f"Row {row}, column “table”" in page for row in (2, 4, 6)] == [True] * 3
    assert "3,1,Cleo,6,80" in page


@pytest.mark.parametrize(
    ("name", "encoding", "player"),
    [("roster-cp1250.csv", "cp1250", "Paweł"), ("roster-shift-jis.txt", "cp932", "山田 太郎")],
)
def test_a_roster_is_read_again_in_another_encoding(empty, name, encoding, player):
    page = preview(empty, name, "roster/").press("Read it again", encoding=encoding)
    page.press(f"Import {page.response.context['plan'].summary}")
    assert player in names(empty)


def test_a_pasted_roster_takes_the_same_way(club):
    page = club.page("roster/").press("Preview", text="Who is in?\n1. Иван\n2. red\n3. Zoë")
    assert "New on the roster Иван · Zoë Known Red" in page
    assert "Imported 2 players" in page.press("Import 2 players")
    assert len(names(club)) == len(NAMES) + 2
    undo(club)
    assert names(club) == sorted(NAMES)


def test_a_doubtful_name_joins_only_if_it_is_ticked(empty):
    page = preview(empty, "roster-waiting-list.txt", "roster/")
    assert page.response.context["plan"].summary == "4 players"
    nia, _oli = page.response.context["reading"].reading.doubtful
    page.press("Update the preview", include=[nia.key]).press("Import 5 players")
    assert names(empty) == ["Gus", "Ivo", "Mara", "Nia", "Tess"]


def test_a_roster_of_only_doubtful_names_says_so_and_they_can_be_ticked(empty):
    page = preview(empty, b"Reserves\nNia\nOli", "roster/")
    shown = page.response.context["reading"]
    assert ("“Nia”, “Oli”" in str(shown.stop), shown.is_open) == (True, True)
    page.press("Read it again", include=[shown.reading.doubtful[0].key]).press("Import 1 player")
    assert names(empty) == ["Nia"]


def test_names_given_as_results_can_be_read_as_a_roster(empty):
    preview(empty, "roster-spanish-header.csv").press("Read it as a list of players").press(
        "Import 4 players"
    )
    assert names(empty) == ["Ana", "Bruno", "Carla", "Diego"]


@pytest.mark.parametrize(
    "sent",
    [{}, {"carried": "é"}, {"carried": "QQ==", "encoding": "hex"}, {"text": "a", "column-00000000-1": "x"}],
)
def test_a_broken_request_gets_a_sentence(club, sent):
    assert club.client().post(f"{club.url}import/", sent).status_code == 409


def test_only_this_leagues_organiser_can_undo(club):
    undo_path = f"import/{take(club, game(1)).pk}/undo/"
    other = Club("Other")
    assert other.client().post(other.url + undo_path).status_code == 404
    assert other.client().post(club.url + undo_path).status_code == 403
    assert club.points()["Red"] == 7


def test_a_preview_takes_as_many_queries_for_a_long_season(db):
    counts = []
    for size in (5, 60):
        club, games = Club(f"League {size}"), random_games(Random(3), list(NAMES), 2 * size)
        take(club, as_csv(games[:size]))
        with CaptureQueriesContext(connection) as queries:
            assert "Import" in preview(club, as_csv(games))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_preview_names_a_waiting_correction_that_it_would_replace_even_one_sent_since(club):
    warning = "has a result that awaits approval"
    table = club.start(3, primary="charlie-foxtrot")[0]
    confirm(table.match.game, 30, 20, 10)
    sheet = game(1, DAY, names=[person.name for person in table.people])
    page = answer(preview(club, sheet), "game", "correct")
    assert warning not in page
    confirm(table.match.game, 10, 20, 30)
    page = page.press("Import 1 correction")
    assert "Nothing was imported yet" in page
    assert warning in page
    assert club.tables()[0].waiting
    page.press("Import 1 correction")
    assert not club.tables()[0].waiting


def test_a_late_result_of_a_closed_night_is_asked_about_and_corrected_and_waits_again_after_undo(club):
    table = club.start(3, primary="charlie-foxtrot")[0]
    start_play(table.match.game)
    nights.close_night(club.night, club.by, None, club.every_table())
    confirm(table.match.game, 30, 20, 10)
    names = [person.name for person in table.people]
    sheet = game(1, DAY, names=names)
    assert steps(club, sheet) == "ask"
    foreseen = plan_of(club, sheet, {ALL_GAMES: "correct"}).standings()
    assert [row.entrant.name for row in foreseen.rows] == names
    assert len(plan_of(club, sheet, {ALL_GAMES: "add"}).twice) == 3

    done = take(club, sheet, "correct")
    assert list(club.points()) == names
    assert club.league.matches.get().void is False
    undo_import(club.league, done.pk, club.by)
    assert club.points() == {}
    assert club.league.matches.get().results.filter(status="waiting").exists()


def test_the_preview_promises_no_night_for_a_home_game_that_it_only_corrects(club):
    club.enter(("Red", 7, 0), ("Blue", 5, 0), ("Gold", 3, 0))
    page = preview(club, game(date=DAY))
    assert "→ A new night" in answer(page, "game", "add")
    page = answer(page, "game", "correct")
    assert "→ A new night" not in page
    page.press("Import 1 correction")
    assert not club.league.nights.exists()


def test_the_preview_counts_the_warnings_that_it_does_not_list(empty):
    names = [f"{letter * 5} {letter * 4}" for letter in ascii_uppercase[:24]]

    def sheet(mark):
        rows = (f"{place // 3},{name},{place % 3},{mark}" for place, name in enumerate(names))
        return "\n".join(["game,player,op,guest", *rows]).encode()

    take(empty, sheet(""))
    page = preview(empty, sheet("yes"))
    assert page.text.count("stays a member") == 20
    assert "More notes like the last: 4." in page
