"""Pages that many follow."""

import gzip
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import Client

from benchmarks.seasons import sheet_of
from tests.imports.without_preview import bring_in
from tests.leagues.club import Club, start_play
from tests.leagues.pages import Page
from tracker.leagues.selectors import cached_standings
from tracker.people.services.members import update_member
from tracker.rules.text import Refusal
from tracker.seasons.services import set_hidden
from tracker.web.revision_cache import RevisionCache

GAME = (("Red", 9, 0), ("Blue", 5, 0), ("Gold", 1, 0))
FRAGMENT = {"HX-Request": "true", "Accept-Encoding": "gzip"}


def test_those_who_ask_at_once_share_one_piece_of_work():
    kept, asking, done = RevisionCache(room=1), threading.Barrier(8), []

    def ask(_reader):
        asking.wait()
        return kept.get("spring", 1, lambda: done.append(sum(range(500_000))) or len(done))

    with ThreadPoolExecutor(8) as readers:
        assert list(readers.map(ask, range(8))) == [1] * 8
    assert kept.get("autumn", 1, lambda: "autumn") == "autumn"
    assert kept.get("spring", 1, lambda: "forgotten") == "forgotten"


def test_the_standings_are_worked_out_once_for_each_change(club, monkeypatch):
    sums, work_out = [], cached_standings.standings_of
    monkeypatch.setattr(cached_standings, "standings_of", lambda roster: sums.append(1) or work_out(roster))
    for changes in (1, 2):
        club.enter(*GAME)
        answers = [Client().get(club.url, headers=FRAGMENT) for _phone in range(3)]
        assert [bool(answer.templates) for answer in answers] == [True, False, False]
        assert f'"figure">{7 * changes}<' in gzip.decompress(answers[-1].content).decode()
        assert f"Red,{changes},{7 * changes}," in Client().get(club.url + "export/standings.csv").text
        assert club.page().status == Page(Client(), club.url + "print/").status == 200
        assert len(sums) == changes


def test_a_refused_change_leaves_no_standings_under_the_next_revision(club):
    with pytest.raises(Refusal):
        update_member(club.league, club.id("Red"), club.by, name="Blue")
    cached_standings.latest(club.league)
    club.enter(*GAME)
    assert "Red,1,7," in Client().get(club.url + "export/standings.csv").text


def test_the_night_board_is_drawn_once_for_each_tap(club):
    [table] = club.start(4)
    board = club.night.get_absolute_url()
    assert [bool(Client().get(board).templates) for _phone in range(2)] == [True, False]
    start_play(table.match.game)
    assert "Round 1, turn 1" in Page(Client(), board)


def test_a_shared_page_has_nothing_of_an_earlier_reader(club):
    [table] = club.start(4)
    board = club.night.get_absolute_url()
    assert table.match.game.play_token in club.client().get(board).text
    assert table.match.game.play_token not in Client().get(board).text
    assert table.match.game.play_token in club.client().get(board).text

    names = {f"line-{row}-name": name for row, name in enumerate(("Sage", "Rust", "Navy"))}
    points = {f"line-{row}-points": row for row in range(3)} | {"not_counted": "on"}
    assert "Sent." in club.members_page().press("Send for approval", names | points)
    assert "Sent." not in Page(Client(), club.url)
    set_hidden(club.league, True)
    assert Client().get(club.url).status_code == 404


@pytest.mark.django_db
def test_a_large_leagues_standings_are_light_and_a_row_brings_its_games():
    club = Club(names=())
    bring_in(club.league, sheet_of(4000, 200), club.by)
    assert len(Client().get(club.url, headers={"Accept-Encoding": "gzip"}).content) <= 30_000
    _rank, name, games, *_figures = club.rows()[0]
    assert Client().get(f"{club.url}players/{club.id(name)}/games/").text.count("<a ") == games
