"""What a phone is given to keep."""

import html
import json
import re
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from tests.factories import GameFactory, OrganiserFactory
from tests.games.phones import Phone
from tests.taps import tap
from tracker.offline.views import worker
from tracker.rules import text
from tracker.web.pages import ME

pytestmark = pytest.mark.django_db


def release_of(client):
    return json.loads(json.loads(re.search(r"JSON\.parse\((.*)\);", client.get("/worker.js").text)[1]))


def changed_pages(client, kept):
    """Asks for the kept pages as the worker does, and returns how many the server sent again."""
    release = release_of(client)
    answers = {
        path: client.get(path, headers={"If-None-Match": kept.get(path, "")})
        for path in (release["fallback"], release["keptRules"])
    }
    changed = {path: answer for path, answer in answers.items() if answer.status_code != 304}
    assert all(answer["X-Release"] == release["name"] for answer in changed.values())
    kept |= {path: answer["ETag"] for path, answer in changed.items()}
    return len(changed)


def test_all_that_the_worker_keeps_is_served(client):
    release = release_of(client)
    assert any(path.endswith("/games/later.js") for path in release["files"])
    for path in (release["fallback"], release["keptRules"], *release["files"]):
        assert client.get(path).status_code == 200, path


def test_a_new_game_is_offered_only_to_those_who_may_start_one_and_signing_in_renews_the_pages(
    client, settings
):
    settings.MIB_ORGANISERS_ONLY = True
    kept = {}
    changed_pages(client, kept)
    assert 'id="new-game"' not in client.get("/offline/").text
    organiser = OrganiserFactory()
    client.force_login(organiser)
    page = client.get("/offline/").text
    assert 'id="new-game"' in page
    assert organiser.username not in page + client.get(release_of(client)["keptRules"]).text
    assert changed_pages(client, kept) == 2


@pytest.mark.parametrize("name", ["de/LC_MESSAGES/django.mo", "offline/play.html", "border-patrol.toml"])
def test_a_change_to_a_catalogue_a_template_or_a_mission_renews_the_worker(client, monkeypatch, name):
    monkeypatch.setattr(worker, "_release", worker._release.__wrapped__)
    before, read = release_of(client)["name"], Path.read_bytes
    assert release_of(client)["name"] == before
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"new" * path.match(name))
    assert release_of(client)["name"] != before


def test_the_site_can_be_installed_with_its_icons(client):
    manifest = client.get(re.search(r'rel="manifest" href="(.*?)"', client.get("/").text)[1]).json()
    assert manifest["display"] == "standalone"
    sizes = [Image.open(BytesIO(client.get(icon["src"]).getvalue())).size for icon in manifest["icons"]]
    assert sizes == [(192, 192), (512, 512)]


def test_a_phones_copy_holds_no_secret_and_a_watcher_gets_none(client):
    game = GameFactory()
    phone = Phone(game)
    assert phone.send(tap("slowpokes", player=0), slowpokes="The two medics") is None
    copy = html.unescape(re.search(r'data-game="(\{.*?)"', phone.look())[1])
    assert json.loads(copy)["seats"][0]["name"] == "Red"
    assert "medics" not in copy
    assert game.play_token not in client.get(f"/w/{game.watch_token}/").text


def test_the_kept_pages_follow_the_language_and_units_and_the_worker_stays(client):
    game = GameFactory()
    client.get(f"/g/{game.play_token}/")
    first_worker, kept = client.get("/worker.js").text, {}
    changed_pages(client, kept)
    for choice in ({"language": "de"}, {"units": "cm"}):
        client.post("/language/", choice)
        assert [changed_pages(client, kept), changed_pages(client, kept)] == [2, 0]
    assert client.get("/worker.js").text == first_worker
    assert "Zug beenden" in client.get("/offline/").text
    assert game.play_token in client.get("/rules/").text
    rules = client.get(release_of(client)["keptRules"]).text
    assert 'lang="de"' in rules
    assert "120\N{NO-BREAK SPACE}cm" in rules
    assert game.play_token not in rules


def test_the_kept_pages_gain_the_link_to_a_players_own_page(client):
    kept = {}
    changed_pages(client, kept)
    client.cookies[ME] = "1"
    assert changed_pages(client, kept) == 2


def test_all_of_a_missions_words_reach_the_phone_in_its_language(client, monkeypatch):
    class Marking(text.Reader):
        def words(self, message, context=""):
            return f"«{message}»"

        def counted(self, singular, plural, count):
            return f"«{plural}»"

    def unmarked(value, key=""):
        if isinstance(value, dict):
            return {found for name, each in value.items() for found in unmarked(each, name)}
        if isinstance(value, list):
            return {found for each in value for found in unmarked(each, key)}
        return {key} if isinstance(value, str) and "«" not in value else set()

    monkeypatch.setattr(text, "_reader", Marking())
    missions = client.get(f"/g/{GameFactory().play_token}/missions.json").json()
    assert unmarked(missions) == {
        "name",
        "slug",
        "kind",
        "key",
        "with",
        "role",
        "sequence",
        "per",
        "attribute",
    }
    assert all("«" in mission["roll"]["name"] for mission in missions.values())
