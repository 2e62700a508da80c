import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.leagues.club import confirm, start_play, tap
from tracker.games.services.games import create_game
from tracker.leagues.services import results
from tracker.leagues.services.seasons import close_league, replace_members_link
from tracker.models import MatchResult
from tracker.rules.preparing import new_setup


def form(*lines, **more):
    fields = {"date": "2026-03-04", **more}
    for row, line in enumerate(lines or [("Red", 9, "23+31"), ("Blue", 5, ""), ("Gold", 1, 0)]):
        fields |= dict(zip((f"name{row}", f"points{row}", f"survivors{row}"), line, strict=True))
    return fields


def as_shown(response):
    values = {field.name: field.value() for field in response.context["form"]}
    return {name: value for name, value in values.items() if value is not None}


def approve_all(club):
    for result in MatchResult.objects.filter(status="waiting"):
        results.approve(club.league, result.pk, club.by)


@pytest.fixture
def link(club):
    return f"/members/{club.league.members_token}/"


@pytest.fixture
def home_game(db):
    game = create_game(new_setup(["red", "Bluey", "Gold"]))
    confirm(game, 30, 20, 10)
    return game


@pytest.mark.parametrize(
    ("line", "field", "message"),
    [
        (("Gold", 16, 0), "points2", "0 to 15"),
        (("Gold", "", 0), "points2", "missing"),
        (("Gold", 1, -1), "survivors2", "whole number"),
        ((" RED", 1, 0), "name2", "in this game twice"),
        (("", 1, 0), "name2", "Whose points"),
        (("", "", ""), "__all__", "3 or 4 players"),
    ],
)
def test_a_bad_figure_is_refused_beside_its_field_and_the_rest_stays(club, line, field, message):
    response = club.client().post(f"{club.url}games/new/", form(("Red", 9, 120), ("Blue", 5, 0), line))
    assert list(response.context["form"].errors) == [field]
    assert message in response.text
    assert 'value="120"' in response.text
    assert club.rows() == []


def test_a_submitted_game_is_hidden_and_uncounted_until_approved(club, client, link):
    sent = form(("Red", 9, "23+31"), ("Blue", 5, ""), ("Rude word", 1, 0))
    client.post(link, sent | {"warned": client.post(link, sent).context["form"].warned()})
    match = club.league.matches.get()
    assert club.rows() == []
    for path in (f"games/{match.pk}/", f"players/{club.id('Rude word')}/"):
        assert client.get(club.url + path).status_code == 404
    assert not any("Rude word" in client.get(club.url + path).text for path in ("", "games/", "changes/"))
    approve_all(club)
    assert club.rows()[0] == (1, "Red", 1, 7, 9, 54)


def test_a_form_sent_twice_counts_once_but_one_filled_in_again_is_a_new_game(club, client, link):
    origin = as_shown(client.get(link))["origin"]
    for _sent in range(2):
        assert client.post(link, form(origin=origin)).status_code == 302
    assert club.league.matches.count() == 1
    client.post(link, form(("Jade", 1, 0), ("Blue", 2, 0), ("Gold", 3, 0), origin=origin))
    assert club.league.matches.count() == 2


@pytest.mark.parametrize(
    ("again", "warned"),
    [
        (form(date="2026-03-05"), True),
        (form(("Gold", 2, 0), ("Blue", 3, 0), ("Red", 4, 0)), True),
        (form(("Gold", 2, 0), ("Blue", 3, 0), ("Red", 4, 0), date="2026-03-05"), False),
    ],
)
def test_a_likely_duplicate_is_pointed_out(club, client, link, again, warned):
    client.post(link, form())
    assert ("looks like a game" in client.post(link, again).text) == warned
    assert club.league.matches.count() == 2 - warned


def test_a_game_record_fills_the_form_in_and_comes_only_once(club, client, link, home_game):
    content = client.get(f"/g/{home_game.play_token}/record.json").content

    def read():
        return client.post(link, {"do": "read", "record": SimpleUploadedFile("game.json", content)})

    client.post(link, as_shown(read()) | {"name1": "Blue"})
    approve_all(club)
    assert club.points() == {"Red": 7, "Blue": 4, "Gold": 1}
    assert "already has that game" in read().text


@pytest.mark.parametrize(("token", "follows"), [("play_token", True), ("watch_token", False)])
def test_only_a_play_link_ties_the_game_to_the_league(club, client, link, home_game, token, follows):
    read = client.post(
        link, {"do": "read", "game_link": f"http://club.test/g/{getattr(home_game, token)}/log/"}
    )
    client.post(link, as_shown(read) | {"name1": "Blue"})
    approve_all(club)
    confirm(home_game, 30, 99, 10)
    assert club.rows()[0][1] == "Red"
    approve_all(club)
    assert (home_game.in_league, club.rows()[0][1]) == (follows, "Blue" if follows else "Red")


def test_a_rejected_game_is_given_back(club, client, link, home_game):
    read = {"do": "read", "game_link": home_game.play_token}
    client.post(link, as_shown(client.post(link, read)) | {"name1": "Blue"})
    results.reject(club.league, MatchResult.objects.get().pk, club.by)
    home_game.refresh_from_db()
    assert not home_game.in_league
    assert client.post(link, read).status_code == 200


def test_a_link_must_be_of_a_confirmed_game_here(club, client, link):
    unplayed = club.start(3)[0].match.game
    for text, message in (("nonsense", "not the link of a game"), (unplayed.play_token, "Confirm that game")):
        assert message in client.post(link, {"do": "read", "game_link": text}).text


def test_the_members_link_can_be_replaced_and_ends_with_the_league(club, client, link):
    replace_members_link(club.league)
    assert client.post(link, form()).status_code == 404
    close_league(club.league, club.by)
    assert "is closed" in client.post(f"/members/{club.league.members_token}/", form(), follow=True).text
    assert club.league.matches.count() == 0


def test_a_paper_result_starts_from_the_score_in_the_app(club):
    [table] = club.start(3)
    start_play(table.match.game)
    tap(table.match.game, "activate?seat=0&marker=C&turn=0")
    client, url = club.client(), f"{club.url}games/{table.match.pk}/result/"
    client.post(url, as_shown(client.get(url)) | {"points2": 1})
    assert club.rows() == [(1, "Blue", 1, 7, 2, 0), (2, "Red", 1, 4, 1, 0), (3, "Gold", 1, 1, 0, 0)]
