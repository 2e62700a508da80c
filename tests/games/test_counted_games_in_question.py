"""A league says so when a game that it has counted no longer bears out its result."""

import csv
import re
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.factories import GameFactory
from tests.games.phones import OfflinePhone, Phone, stored, words
from tests.games.test_accepted_figures import accept
from tests.games.test_armies import about, with_list
from tests.imports.without_preview import bring_in
from tests.leagues.club import Club, confirm, send, start_play
from tests.taps import tap
from tracker.leagues.selectors.doubts import matches_in_question
from tracker.leagues.selectors.results import Roster
from tracker.nights.presenters.board import board_tables
from tracker.nights.presenters.game_cards import cards_of
from tracker.nights.selectors.tables import tables_of
from tracker.nights.services.home_games import from_link
from tracker.rules.text import Refusal
from tracker.seasons.services import close_league

pytestmark = pytest.mark.django_db

NOTICE = "In question: Night 1, table 1"


@pytest.fixture
def club():
    return Club()


@pytest.fixture
def late(club):
    """A phone that still holds a success of a table whose result the league has counted."""
    game = club.start(3)[0].match.game
    start_play(game)
    phone = OfflinePhone(game).plays("C")
    confirm(game, 30, 20, 10)
    return phone


def notices(client, club):
    paths = ("", "export/standings.md")
    return {NOTICE in client.get(club.url + path).text for path in paths}


def test_the_standings_name_the_table_until_its_question_is_answered(client, club, late):
    assert notices(client, club) == {False}
    late.returns()
    assert notices(client, club) == {True}
    late.answer(1)
    assert notices(client, club) == {False}


def test_the_files_for_programs_and_spreadsheets_mark_the_game_and_its_players(client, club, late):
    def marks():
        def content(name):
            return client.get(f"{club.url}export/standings.{name}")

        rows = csv.DictReader(content("csv").content.decode("utf-8-sig").splitlines())
        header, *cells = load_workbook(BytesIO(content("xlsx").content))["Standings"].values
        sheet = (dict(zip(header, row, strict=True)) for row in cells)
        marked = [{row["player"] for row in table if row.get("game in question")} for table in (rows, sheet)]
        return content("json").json()["games_in_question"], *marked

    players = {person.name for person in club.tables()[0].people}
    bring_in(club.league, b"game,player,OP\n1,Ann,7\n1,Bo,5\n1,Cy,3", club.by)
    assert marks() == (0, set(), set())
    late.returns()
    assert marks() == (1, players, players)
    late.answer(1)
    assert marks() == (0, set(), set())


def test_an_answer_that_changes_the_game_leaves_the_notice_until_it_is_confirmed_again(client, club, late):
    late.returns().answer(0)
    assert notices(client, club) == {True}
    late.play(tap("confirm"))
    assert notices(client, club) == {False}


def test_the_board_marks_the_table_and_gives_an_organiser_its_link(rf, club, late):
    late.returns()
    club.league.refresh_from_db()
    roster = Roster(club.league)
    [table] = board_tables(rf.get("/"), cards_of(roster, tables_of(roster)), with_links=True)
    assert (table.tone, table.path) == ("warn", late.link)


def test_a_repeated_confirmation_hides_no_question(club, late):
    late.returns()
    send(late.game, tap("confirm"))
    assert matches_in_question(club.league) == [late.game.match]


def test_games_that_are_as_they_were_confirmed_are_not_loaded(club, late, django_assert_num_queries):
    late.play(tap("take-seat", player=0))
    with django_assert_num_queries(1):
        assert matches_in_question(club.league) == []


def test_a_league_does_not_take_the_link_of_a_game_in_question(club):
    late = OfflinePhone(game := GameFactory()).plays("C")
    Phone(game).play(tap("end-game", count="everything", turn=0), tap("confirm", blanks=True))
    late.returns()
    with pytest.raises(Refusal) as refused:
        from_link(Roster(club.league), late.link)
    assert refused.value.code == "in-question"


def test_a_league_cannot_be_closed_until_its_games_questions_are_answered(club, late):
    late.returns()
    with pytest.raises(Refusal) as refused:
        close_league(club.league, None)
    assert refused.value.code == "in-question"
    late.answer(1)
    close_league(club.league, None)
    club.league.refresh_from_db()
    assert club.league.closed_at


def test_a_league_learns_nothing_of_an_army_list_and_hears_of_a_late_casualty(client, club):
    game = club.start(3)[0].match.game
    start_play(game)
    owner, other = with_list(game, text="Quillon 217\nMarabou 20", kind=OfflinePhone), Phone(game)
    other.play(tap("end-game", count="everything", turn=0))
    for path in ("", "nights/1/", "organise/", "export/standings.md"):
        page = club.client().get(club.url + path, follow=True)
        assert page.status_code == 200
        assert not re.search(r"Quillon|Marabou|\b2[13]7\b", words(page.text))

    accept(owner)
    owner.note(about(game, "casualty", 0))
    other.play(tap("survivors", survivors_0=100, survivors_2=50), tap("confirm"))
    assert notices(client, club) == {False}
    owner.returns()
    assert notices(client, club) == {True}
    other.answer(1)
    other.play(tap("confirm"))
    assert (stored(game).setup.seat(1).surviving_points, notices(client, club)) == (20, {False})
