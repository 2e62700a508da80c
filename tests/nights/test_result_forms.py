from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import GameFactory
from tests.leagues.club import DAY, confirm, send, start_play
from tests.leagues.pages import rows, scores
from tests.taps import tap
from tracker.formats.record import MAX_BYTES
from tracker.formats.record_writer import write_record
from tracker.games.services.games import record_of
from tracker.models import Game, MatchResult
from tracker.nights.services import approvals
from tracker.rules.setup import Stage
from tracker.seasons.services import close_league, replace_members_link

SEND = "Send for approval"
READ = "Fill in the result"
BLUE = {"line-1-name": "Blue"}


def form(*lines, date=DAY):
    return rows(*lines or [("Red", 9, "23+31"), ("Blue", 5, ""), ("Gold", 1, 0)]) | {"date": date}


def approve_all(club):
    for result in MatchResult.objects.filter(status="waiting"):
        approvals.approve(club.league, result.pk, club.by)


@pytest.fixture
def home_game(db):
    game = GameFactory(names=["red", "Bluey", "Gold"], stage=Stage.TABLE)
    confirm(game, 30, 20, 10)
    return game


@pytest.mark.parametrize(
    ("line", "field", "message"),
    [
        (("Gold", 16, 0), "points", "0 to 15"),
        (("Gold", "", 0), "points", "missing"),
        (("Gold", 1, -1), "survivors", "whole number"),
        ((" RED", 1, 0), "name", "in this game twice"),
        (("", 1, 0), "name", "Whose points"),
        (("", "", ""), None, "3 or 4 players"),
    ],
)
def test_a_bad_figure_is_refused_beside_its_field_and_the_rest_stays(club, line, field, message):
    page = club.page("games/new/").press("Save result", form(("Red", 9, 120), ("Blue", 5, 0), line))
    errors = [list(row.errors) for row in page.response.context["forms"]["save"].lines]
    assert errors == [[], [], [field] if field else [], []]
    assert message in page
    assert 'value="120"' in page.response.text
    assert club.rows() == []


def test_a_submitted_game_is_hidden_and_uncounted_until_approved(club, client):
    club.members_page().press(SEND, form(("Red", 9, "23+31"), ("Blue", 5, ""), ("Rude word", 1, 0))).press(
        "Send anyway"
    )
    match, stranger = club.league.matches.get(), club.league.members.get(name="Rude word")
    assert club.rows() == []
    for path in (f"games/{match.pk}/", f"players/{stranger.pk}/"):
        assert client.get(club.url + path).status_code == 404
    assert not any("Rude word" in client.get(club.url + path).text for path in ("", "games/", "changes/"))
    approve_all(club)
    assert club.rows()[0] == (1, "Red", 1, 7, 9, 54)


def test_a_form_sent_twice_counts_once_but_one_filled_in_again_is_a_new_game(club):
    page = club.members_page()
    for _sent in range(2):
        assert "Sent." in page.press(SEND, form())
    assert club.league.matches.count() == 1
    page.press(SEND, form(("Jade", 1, 0), ("Blue", 2, 0), ("Gold", 3, 0)))
    assert club.league.matches.count() == 2


@pytest.mark.parametrize(
    ("again", "warned"),
    [
        (form(date=DAY + timedelta(1)), True),
        (form(("Gold", 2, 0), ("Blue", 3, 0), ("Red", 4, 0)), True),
        (form(("Gold", 2, 0), ("Blue", 3, 0), ("Red", 4, 0), date=DAY + timedelta(1)), False),
    ],
)
def test_a_likely_duplicate_is_pointed_out(club, again, warned):
    club.members_page().press(SEND, form())
    assert ("looks like a game" in club.members_page().press(SEND, again)) == warned
    assert club.league.matches.count() == 2 - warned


def test_a_game_record_fills_the_form_in_and_comes_only_once(club, client, home_game):
    content = client.get(f"/g/{home_game.play_token}/record.json").content

    def read():
        return club.members_page().press(READ, record=SimpleUploadedFile("game.json", content))

    read().press(SEND, BLUE)
    approve_all(club)
    assert club.points() == {"Red": 7, "Blue": 4, "Gold": 1}
    assert "already has that game" in read()


@pytest.mark.parametrize(("token", "follows"), [("play_token", True), ("watch_token", False)])
def test_only_a_play_link_ties_the_game_to_the_league(club, home_game, token, follows):
    link = f"http://club.test/g/{getattr(home_game, token)}/log/"
    club.members_page().press(READ, game_link=link).press(SEND, BLUE)
    approve_all(club)
    confirm(home_game, 30, 99, 10)
    assert club.rows()[0][1] == "Red"
    approve_all(club)
    assert (home_game.in_league, club.rows()[0][1]) == (follows, "Blue" if follows else "Red")


def test_a_rejected_game_is_given_back_and_returns_if_the_rejection_is_taken_back(club, home_game):
    club.members_page().press(READ, game_link=home_game.play_token).press(SEND, BLUE)
    club.page("organise/").press("Reject it", reason="Not a league game")
    home_game.refresh_from_db()
    assert not home_game.in_league
    assert club.members_page().press(READ, game_link=home_game.play_token).status == 200

    club.page(f"games/{club.league.matches.get().pk}/").press("Take the rejection back").press("Approve")
    confirm(home_game, 30, 99, 10)
    approve_all(club)
    assert club.points() == {"Blue": 7, "Red": 4, "Gold": 1}


def test_a_link_must_be_of_a_confirmed_game_here(club):
    unplayed = club.start(3)[0].match.game
    for text, message in (("nonsense", "not the link of a game"), (unplayed.play_token, "Confirm that game")):
        assert message in club.members_page().press(READ, game_link=text)


def test_the_members_link_can_be_replaced_and_ends_with_the_league(club):
    old = club.members_page()
    replace_members_link(club.league)
    assert old.press(SEND, form()).status == 404
    new = club.members_page()
    close_league(club.league, club.by)
    assert "is closed" in new.press(SEND, form())
    assert club.league.matches.count() == 0


def test_a_paper_result_starts_from_the_score_in_the_app(club):
    [table] = club.start(3)
    start_play(table.match.game)
    send(table.match.game, tap("activate", player=0, marker="C", turn=0))
    club.page(f"games/{table.match.pk}/result/").press("Save result", scores(None, None, 1))
    assert club.rows() == [(1, "Blue", 1, 7, 2, 0), (2, "Red", 1, 4, 1, 0), (3, "Gold", 1, 1, 0, 0)]


def test_a_home_game_is_dated_by_the_clocks_where_it_was_played(club, home_game):
    evening = f"{DAY}T22:00Z"
    Game.objects.update(started_at=evening, utc_offset=9 * 60, updated_at=evening)
    club.members_page().press(READ, game_link=home_game.play_token).press(SEND, BLUE)
    assert club.league.matches.get().date == DAY + timedelta(1)


def test_amending_with_the_same_figures_settles_a_game_in_question(club):
    table = club.start(3)[0]
    confirm(table.match.game, 30, 20, 10)
    send(table.match.game, tap("unconfirm"))
    assert "amend or void it" in club.page("close/")
    page = club.result_page(table)
    for _ in range(2):
        assert "Saved." in page.press("Save result", reason="These figures are right")
    assert "amend or void it" not in club.page("close/")
    assert club.league.changes.filter(kind="amended").count() == 1


def test_amending_with_the_same_figures_replaces_a_waiting_correction(club):
    table = club.start(3)[0]
    confirm(table.match.game, 30, 20, 10)
    points = club.points()
    confirm(table.match.game, 10, 20, 30)
    asked = club.result_page(table).press("Save result", reason="These figures are right")
    assert "Yours would replace them" in asked
    assert "Saved." in asked.press("Save anyway")
    assert (club.tables()[0].waiting, club.points()) == (None, points)


@pytest.mark.parametrize("sender", ["an organiser", "a member"])
def test_a_record_may_be_as_large_as_its_format_allows(club, home_game, sender):
    record = write_record(record_of(home_game))
    page = club.page("games/new/") if sender == "an organiser" else club.members_page()
    largest = page.press(READ, record=SimpleUploadedFile("game.json", record.ljust(MAX_BYTES)))
    assert (largest.status, 'value="Bluey"' in largest.response.text) == (200, True)
    too_large = page.press(READ, record=SimpleUploadedFile("game.json", record.ljust(MAX_BYTES + 1)))
    assert "larger than 1 MB" in too_large
