import base64
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.leagues.club import NAMES, Club
from tests.leagues.oracle import as_csv, expected_standings, random_games
from tracker.formats.sheets.results import read_results
from tracker.leagues.services import people, results
from tracker.leagues.services.importing import import_sheet
from tracker.rules.text import Refusal

HEADER = "round,date,table,player,op,vp\n"


def game(round, date="", red=9):
    return "".join(
        f"{round},{date},1,{name},{op},0\n" for name, op in (("Red", red), ("Blue", 5), ("Gold", 1))
    )


def bring_in(club, content):
    content = (HEADER + content).encode() if isinstance(content, str) else content
    found = import_sheet(club.league, read_results(content), club.by)
    return len(found.new), found.known, len(found.different)


def test_an_imported_season_has_the_standings_of_a_separate_calculation(club):
    games = random_games(Random(2), [*NAMES[:5], "Zoë", "Visitor"], 40)
    assert bring_in(club, as_csv(games, ["Visitor"])) == (40, 0, 0)
    assert bring_in(club, as_csv(games, ["Visitor"])) == (0, 40, 0)
    assert club.rows() == expected_standings(games, guests=["Visitor"])


def test_a_sheet_that_has_grown_adds_only_its_new_games(club):
    bring_in(club, game(1))
    assert bring_in(club, game(1) + game(2)) == (1, 1, 0)
    assert list(club.league.nights.values_list("number", "closed")) == [(1, True), (2, True)]


def test_a_second_round_on_the_same_day_is_a_new_game(club):
    bring_in(club, game(1, "2026-03-04"))
    assert bring_in(club, game(2, "2026-03-04", red=2)) == (1, 0, 0)


def test_nothing_comes_twice_after_renaming_or_voiding(club):
    bring_in(club, game(1) + game(2, red=3))
    club.edit("Red", name="Crimson")
    results.void(club.league, club.league.matches.first().pk, club.by, "Mistake")
    assert bring_in(club, game(1) + game(2, red=3)) == (0, 2, 0)
    assert club.roster.find("Red") is None


@pytest.mark.parametrize("time", [("", ""), (1, ""), (1, "2026-01-07")])
def test_a_corrected_sheet_is_reported_and_not_counted_again(club, time):
    club.start(["Mint", "Navy", "Rust"])
    club.finish()
    bring_in(club, game(*time))
    before = club.rows()
    assert bring_in(club, game(*time, red=2)) == (0, 0, 1)
    assert club.rows() == before


@pytest.mark.parametrize("name", ["results.csv", "standings.xlsx"])
def test_an_export_gives_the_same_standings_elsewhere_and_adds_nothing_at_home(club, client, name):
    for field in (5, 9, ["=1+1", "Zoë", "Smith, Jr", "Red"]):
        club.start(field)
        club.finish()
    club.enter(("Red", 9, 50, True), ("Visitor", 5, 10), ("Gold", 5, 10))
    club.edit("Blue", dropped=True)
    content = client.get(f"{club.url}export/{name}").content
    assert bring_in(club, content) == (0, 7, 0)
    other = Club("Other", names=())
    assert bring_in(other, content) == (7, 0, 0)
    for file in ("standings.csv", "results.csv"):
        assert (
            client.get(f"{other.url}export/{file}").content == client.get(f"{club.url}export/{file}").content
        )


def test_one_bad_game_imports_nothing(club):
    people.merge(club.league, club.id("Red"), club.id("Blue"), club.by)
    with pytest.raises(Refusal, match="Blue is in this game twice"):
        bring_in(club, "1,,bye,Newcomer\n" + game(2))
    assert (club.league.matches.count(), club.roster.find("Newcomer")) == (0, None)


def test_the_page_asks_about_dates_and_stores_nothing_before_the_import(club):
    client, url, content = club.client(), f"{club.url}import/", (HEADER + game(1, "03/04/2026")).encode()
    asked = client.post(url, {"file": SimpleUploadedFile("results.csv", content)})
    assert "Month first" in asked.text
    carried = {"carried": asked.context["carried"], "dates": "mdy"}
    assert base64.b64decode(carried["carried"]) == content
    assert "Import 1 game" in client.post(url, carried).text
    assert club.rows() == []
    client.post(url, carried | {"do": "import"})
    assert str(club.night.date) == "2026-03-04"
