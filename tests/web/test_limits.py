from types import SimpleNamespace

import pytest
from django.urls import get_resolver, reverse

from tests.rules.tables import ready_setup
from tests.taps import tap
from tracker.games.services.games import create_game
from tracker.models import Organiser
from tracker.web import limits

pytestmark = pytest.mark.django_db


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(limits, "time", clock)
    return clock


def test_every_limit_names_a_route():
    assert set(limits.new_allowances()) <= set(get_resolver().reverse_dict)


def test_guessing_passwords_is_slowed_and_signing_in_is_not(client, clock):
    Organiser.objects.create_user("red", password="right password")

    def sign_in(password, **more):
        return client.post(reverse("sign-in"), {"username": "red", "password": password}, **more)

    assert {sign_in("right password").status_code for _ in range(40)} == {302}
    client.logout()
    assert not {sign_in("wrong").status_code for _ in range(30)} & {302, 429}
    refused = sign_in("right password", HTTP_X_FORWARDED_FOR="203.0.113.9")
    assert (refused.status_code, refused["Retry-After"]) == (429, "30")
    assert "try again in 30 s" in refused.text
    assert sign_in("right password", REMOTE_ADDR="203.0.113.9").status_code == 302
    clock.now += 30
    assert sign_in("right password").status_code == 302


def test_every_way_of_making_a_game_shares_one_allowance_and_play_goes_on(client, clock):
    game = create_game(ready_setup())
    rematch = reverse("rematch", args=[game.play_token])
    assert 429 not in {client.post(reverse("new-game")).status_code for _ in range(200)}
    for path in (reverse("new-game"), reverse("import-game"), rematch):
        assert client.post(path).status_code == 429
    form = {"do": tap("end-turn", turn=0), "key": "k" * 20}
    assert client.post(f"/g/{game.play_token}/", form, headers={"HX-Request": "true"}).status_code == 200
    clock.now += 18
    assert [client.post(reverse("new-game")).status_code == 429 for _ in range(2)] == [False, True]


def test_the_count_of_callers_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CALLERS", 2)
    allowance = limits.Allowance(1, 60, "")
    assert [allowance.take(caller, 0) for caller in "aabca"] == [0, 60, 0, 0, 0]


def test_a_null_character_is_refused_wherever_it_is_sent(client):
    for response in (client.get("/g/%00/"), client.get("/?a=%00"), client.post("/new/", {"name": "R\0d"})):
        assert (response.status_code, "null character" in response.text) == (400, True)
