"""Rematches add up to a series, which a league can import."""

import re

import pytest

from tests.factories import GameFactory
from tests.games.phones import OfflinePhone, Phone, stored, words
from tests.leagues.pages import Page
from tests.taps import tap
from tracker.formats.sheets.reading import Reading
from tracker.formats.sheets.results import read_results
from tracker.hosting.erasure.deleting import delete_game
from tracker.models import Game
from tracker.rules.league.standings import compute_standings
from tracker.series.selectors import season_of

pytestmark = pytest.mark.django_db


def play(game, winner):
    """Play a started game in which only `winner`, a seat, scores, and confirm it."""
    phone = Phone(game)
    phone.end_turns(winner)
    phone.play(tap("activate", player=winner, marker="C", turn=winner))
    phone.play(tap("end-game", count="everything", turn=winner), tap("confirm", blanks=1))
    return phone


def tally(client, game):
    page = client.get(f"/w/{game.watch_token}/series/").text
    return re.findall(r'<bdi>(\w+)</bdi>\s*<small.*?class="figure">(.*?)<', page, re.S)


@pytest.fixture
def games():
    """Red wins of four. Jade sits out and Blue wins. Then she is back as jade, and Red wins."""
    first = GameFactory()
    second = GameFactory(names=("Red", "Blue", "Gold"), rematch_of=first)
    third = GameFactory(names=("Red", "Blue", "Gold", "jade"), rematch_of=second)
    for game, winner in ((first, 0), (second, 1), (third, 0)):
        play(game, winner)
    return first, second, third


def test_any_games_watch_link_shows_the_whole_tally_and_no_other_link(client, games):
    GameFactory(rematch_of=games[-1])
    for game in games:
        assert tally(client, game) == [("Red", "16.5"), ("Blue", "13"), ("Gold", "8.5"), ("jade", "6")]
        page = client.get(f"/w/{game.watch_token}/series/").text
        assert set(re.findall("[0-9a-f]{32}", page)) == {game.watch_token}
    assert "Blue 2 0 1" in words(page)


def test_the_results_sheet_gives_a_league_the_same_standings(client, games):
    sheet = client.get(f"/w/{games[0].watch_token}/series/results.csv").content
    rows = compute_standings(read_results(sheet, Reading())).rows
    assert [(row.entrant.name, float(row.totals[0])) for row in rows] == [
        (name, float(points)) for name, points in tally(client, games[0])
    ]


def test_a_result_that_is_reopened_leaves_the_tally(client, games):
    Phone(games[1]).play(tap("unconfirm"))
    assert tally(client, games[0]) == [("Red", "14"), ("Blue", "6"), ("Gold", "6"), ("jade", "6")]


def test_a_result_in_question_leaves_the_tally_and_the_page_says_so(client):
    late = OfflinePhone(first := GameFactory()).plays("| N C")
    play(first, 0)
    play(GameFactory(rematch_of=first), 1)
    path, settled = f"/w/{first.watch_token}/series/", tally(client, first)
    late.returns()
    assert tally(client, first)[0] == ("Blue", "7")
    assert 'id="in-question"' in client.get(path).text
    assert len(read_results(client.get(f"{path}results.csv").content, Reading()).outcomes) == 1
    late.answer(0)
    assert tally(client, first) == settled
    assert 'id="in-question"' not in client.get(path).text


@pytest.mark.parametrize("deleted", [0, 1])
def test_deleting_a_game_leaves_the_rest_in_one_series(client, games, deleted):
    delete_game(games[deleted].pk)
    first, last = (game for number, game in enumerate(games) if number != deleted)
    assert tally(client, first) == tally(client, last)
    assert "after 2 games" in client.get(f"/w/{first.watch_token}/series/").text


def test_the_home_page_opens_on_the_same_players_again_with_their_settings():
    phone = Phone(game := GameFactory())
    assert 'class="hero"' in phone.client.get("/").text
    phone.look()
    phone.play(tap("edition", value="N5"), tap("points", points=200), tap("army", player=1, army="Nomads"))
    under_way = phone.client.get("/").text
    assert ('class="hero"' in under_way, 'id="same-players"' in under_way) == (False, False)

    play(game, 0)
    phone.client.post(re.search(r'id="same-players".*?action="(.*?)"', phone.client.get("/").text, re.S)[1])
    setup = stored(Game.objects.get(rematch_of=game)).setup
    assert (setup.edition, setup.points_limit, setup.seat(1).army) == ("N5", 200, "Nomads")


def test_joining_a_rematch_that_has_ended_starts_no_game():
    phone = play(game := GameFactory(), 0)
    second = GameFactory(rematch_of=game)
    phone.play(tap("rematch"))
    left_open = Page(phone.client, phone.link)
    assert second.play_token in Page(phone.client, phone.link).press("Join the rematch").path
    play(second, 1)
    page = left_open.press("Join the rematch")
    assert ("That rematch has ended" in page, "Join the rematch" in page) == (True, False)
    assert Game.objects.count() == 2
    page.press("Start another rematch")
    assert game.rematches.count() == 2


@pytest.mark.parametrize(
    ("tables", "games_played"),
    [
        ([("O'Neil", "Blue", "Gold"), ("O’Neil", "Blue", "Gold")], [2, 2, 2]),
        ([("O'Neil", "O’Neil", "Gold"), ("O’Neil", "Blue", "Gold")], [1, 1, 2, 2]),
    ],
)
def test_names_that_differ_by_an_apostrophe_are_one_player_unless_they_shared_a_table(tables, games_played):
    games = [GameFactory(names=names) for names in tables]
    for game in games:
        play(game, 0)
    rows = compute_standings(season_of(list(Game.objects.order_by("pk")))).rows
    assert sorted(len(row.awards) for row in rows) == games_played
