"""One entry never undoes another in silence."""

import pytest
from django.test import Client

from tests.factories import GameFactory
from tests.formats.test_army_code import encoded, packed
from tests.games.phones import Phone, stored, words
from tests.taps import tap
from tracker.models import Game
from tracker.rules.setup import Stage

pytestmark = pytest.mark.django_db

FINISH = (tap("end-game", count="everything", turn=0), tap("confirm", blanks=True))


def code(player, points=300):
    return tap("army-code", player=player, army_code=encoded(packed(points=points)))


@pytest.mark.parametrize(
    ("stage", "first", "second"),
    [
        (Stage.TABLE, tap("rename", player=0, name="Teal"), tap("rename", player=0, name="Rust")),
        (Stage.MISSIONS, tap("primary", value="slow-advance"), tap("primary", value="border-patrol")),
        (Stage.MISSIONS, tap("army", player=0, army="Nomads"), tap("army", player=0, army="Yu Jing")),
        (Stage.INITIATIVE, tap("note", player=0, value=12), tap("note", player=0, value=13)),
        (Stage.QUICK, tap("zone", player=0, value="SE"), tap("zone", player=1, value="SE")),
        (Stage.PLAY, tap("points", points=250), tap("points", points=200)),
        (Stage.PLAY, tap("civilians", PH=9, WIP=11, BS=5), tap("civilians", PH=10, WIP=12, BS=5)),
        (Stage.PLAY, tap("closing", minutes=30), tap("closing", minutes=90)),
        (
            Stage.PLAY,
            tap("slowpokes", player=0, slowpokes="Medic"),
            tap("slowpokes", player=0, slowpokes="HMG"),
        ),
    ],
)
def test_a_value_that_another_phone_has_just_changed_is_replaced_only_on_purpose(stage, first, second):
    one, two = Phone(game := GameFactory(stage=stage)), Phone(game)
    one.play(first)
    kept = stored(game).setup
    refusal = two.send(second)
    assert (refusal["code"], stored(game).setup) == ("overwrites", kept)
    assert "Phone 1 recorded" in refusal["message"]
    assert two.send(second, seen=refusal["again"]) is None
    assert stored(game).setup != kept


def test_entries_that_do_not_meet_all_count():
    one, two = Phone(game := GameFactory()), Phone(game)
    one.play(tap("tokens", player=0, by=-1), tap("army", player=0, army="Nomads"))
    for do in (
        tap("tokens", player=0, by=-1),
        tap("army", player=1, army="Nomads"),
        tap("army", player=0, army="nomads"),
    ):
        assert two.send(do) is None
    assert stored(game).setup.seat(0).token_change == -2


@pytest.mark.parametrize("stage", [Stage.MISSIONS, Stage.PLAY])
def test_a_smaller_list_leaves_the_limit_and_is_pointed_out(stage):
    phone = Phone(game := GameFactory(stage=stage))
    phone.play(code(0), code(1), code(2, 100))
    assert stored(game).setup.points_limit == 300
    page = words(phone.look("notes/" if stage is Stage.PLAY else ""))
    assert page.count("This list is for 100 points, but the table's limit is 300") == 1


@pytest.mark.parametrize(("before", "limit"), [((), 250), ((tap("points", points=300),), 300)])
def test_the_first_code_sets_a_limit_that_nobody_has_set(before, limit):
    phone = Phone(game := GameFactory(stage=Stage.MISSIONS))
    phone.play(*before, code(0, 250))
    assert stored(game).setup.points_limit == limit


def test_renaming_an_army_keeps_its_code():
    phone = Phone(game := GameFactory(stage=Stage.MISSIONS))
    phone.play(code(0), tap("army", player=0, army="My Nomads"))
    red = stored(game).setup.seat(0)
    assert (red.army, red.army_code.text, red.list_name) == ("My Nomads", encoded(packed()), "Zoë's list")


def test_the_owner_of_a_locked_value_is_told_that_it_was_replaced():
    red, blue, gold = Phone(game := GameFactory(stage=Stage.INITIATIVE)), Phone(game), Phone(game)
    red.play(tap("note", player=0, value=12), tap("note", player=0, value=13))
    gold.play(tap("note", player=2, value=12))
    assert "replaced" not in words(red.look())
    blue.play(tap("note", player=0, value=1))
    notice = "Phone 3 replaced Red's initiative value."
    assert [notice in words(phone.look()) for phone in (red, blue, gold)] == [True, False, False]
    red.play(tap("note", player=0, value=13))
    assert "replaced Red's" not in words(red.look())


def test_a_rematch_is_the_same_game_after_the_link_was_replaced():
    red, blue = Phone(game := GameFactory()), Phone(game)
    red.play(*FINISH)
    started = red.client.post(red.link + "rematch/")["Location"]
    blue.client.post(blue.link + "links/", {"link": "play"})
    assert blue.client.post(blue.link + "rematch/")["Location"] == started
    assert Game.objects.count() == 2


def test_a_game_taken_off_the_home_page_can_be_put_back():
    phone = Phone(game := GameFactory())
    phone.look()
    page = phone.client.post("/forget/", {"game": game.uid}, follow=True).text
    assert phone.link not in page
    assert "Removed from this list: Red, Blue, Gold and Jade" in words(page)
    assert phone.link not in Client().post("/forget/", {"put-back": game.uid}, follow=True).text
    page = phone.client.post("/forget/", {"put-back": game.uid}, follow=True).text
    assert phone.link in page
    assert "Removed from" not in page
