"""Army lists, casualties and pacts at the table: whose they are, and what they never get in the way of."""

import html
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.factories import GameFactory
from tests.formats.test_army_code import encoded, packed
from tests.formats.test_army_list import EXPORT
from tests.games.phones import HTMX, OfflinePhone, Phone, stored, story, topics, totals, words
from tests.taps import tap
from tracker.models import Entry, Game
from tracker.rules.army_lists import list_points
from tracker.rules.incidents import Loss, losses, pacts

pytestmark = pytest.mark.django_db

TYPED = "Quillon (Lt) 1013\nZarzuela 777\nMarabou 1871"
CODE = encoded(packed(name=b"Nine Herons"))


def with_list(game, seat=1, text=TYPED, kind=Phone):
    phone = kind(game)
    phone.play(tap("take-seat", player=seat), tap("army-code", player=seat, army_code=text))
    return phone


def army(game, seat=1):
    return stored(game).setup.seat(seat).army_list


def about(game, kind, position, seat=1, **more):
    """A tap about the trooper at a position of a list, counted from 0."""
    return tap(kind, player=seat, trooper=army(game, seat).troopers[position].number, **more)


def points(game, seat=1):
    return list_points(army(game, seat), stored(game).incidents, seat)


def edited(game, seat=1, **changes):
    """The editor's form as the page shows it, with changes such as `cost_0`, by position."""
    form = {}
    for position, trooper in enumerate(army(game, seat).troopers):
        for field, value in (("keep", "1"), ("name", trooper.name), ("cost", trooper.cost)):
            form[f"{field}-{trooper.number}"] = changes.pop(f"{field}_{position}", value)
    return tap("army-list", player=seat, **form, **changes)


@pytest.fixture
def game():
    return GameFactory()


def all_that_is_sent_to(phone):
    """Every page, fragment and file that a phone can ask for, and those of the TV."""
    game = Game.objects.get(pk=phone.game.pk)
    play = ("", "notes/", "log/", "join/", "share/", "questions/", "fix/", "missions.json", "setup/missions/")
    paths = [phone.link + page for page in (*play, "record.json", "result.csv")]
    watch = ("", "story/", "story/?step=99", "series/", "record.json", "result.csv")
    paths += [f"/w/{game.watch_token}/{page}" for page in watch]
    sent = {
        (path, bool(h)): phone.client.get(path, headers=h, follow=True) for path in paths for h in ({}, HTMX)
    }
    sent["merge"] = phone.client.post(phone.link + "merge/", {"json": '{"taps": []}'})
    assert {response.status_code for response in sent.values()} == {200}
    return {path: response.text for path, response in sent.items()}


def test_no_other_phone_or_screen_gets_a_private_fact_until_the_result_is_confirmed(game):
    owner = with_list(game, text=f"{TYPED}\nUnreadable Ocelot\nhttps://example.org/army/list/{CODE}")
    rival, usurper = with_list(game, seat=2, text="Scout 10"), Phone(game)
    usurper.play(tap("take-seat", player=1))
    owner.play(about(game, "casualty", 0, by=0, turn=0), about(game, "casualty", 1, by=2, turn=0))
    owner.play(about(game, "recovery", 1, turn=0), tap("end-turn", turn=0))
    numbers = "|".join(str(trooper.number) for trooper in army(game).troopers)
    # Names, costs, running totals, the code, which trooper is down, and a warning of Loss of Lieutenant.
    private = re.compile(
        rf"Quillon|Zarzuela|Marabou|Ocelot|Herons|{re.escape(CODE[:24])}|advice-lieutenant"
        rf'|(?<![\w.:+/-])(?:1013|777|1871|3661|2648)(?![\w.-])|"(?:cost|points)": ?(?:1013|777|1871)\b'
        rf'|"(?:trooper|number)": ?(?:{numbers})\b'
    )

    def leaks(phone):
        sent = all_that_is_sent_to(phone)
        return {
            (path, found) for path, text in sent.items() for found in private.findall(html.unescape(text))
        }

    own = {found for _path, found in leaks(owner)}
    assert {"Quillon", "Ocelot", "Herons", "2648", "777", "advice-lieutenant"} <= own
    assert not [path for path, _found in leaks(owner) if re.search("/w/|record", str(path))]
    for phone in (rival, usurper, Phone(game)):
        assert leaks(phone) == set()
        assert "Blue lost 1 trooper to Red" in words(phone.look())
    assert "Blue lost 1 trooper to Red" in Client().get(f"/w/{game.watch_token}/").text

    owner.play(tap("end-game", count="everything", turn=1))
    assert leaks(rival) == leaks(usurper) == set()
    assert not re.search("Quillon|Ocelot|Herons", str(list(Entry.objects.values_list("data"))))
    rival.play(tap("confirm", blanks=True))
    assert {
        (path, "Quillon") for path in [(rival.link, False), (rival.link + "record.json", False)]
    } <= leaks(rival)
    rival.play(tap("unconfirm"))
    assert leaks(rival) == set()


def test_only_the_lists_phone_changes_it_or_its_casualties_and_another_can_replace_it(game):
    owner, other = with_list(game), Phone(game)
    owner.play(about(game, "casualty", 0, by=0))
    other.play(tap("take-seat", player=1))
    attempts = [about(game, kind, 0) for kind in ("casualty", "recovery", "culprit")]
    attempts += [
        edited(game),
        tap("remove-list", player=1),
        tap("take-back", item=stored(game).incidents[0].id),
    ]
    assert {other.send(each)["code"] for each in attempts} == {"not-your-list"}
    late = about(game, "casualty", 1)
    other.play(tap("army-code", player=1, army_code="Scout 10\nMedic 20"))
    assert (points(game), losses(stored(game).setup, stored(game).incidents)) == (30, [])
    assert owner.send(late)["code"] == "not-your-list"
    assert "replaced Blue's army list" in words(owner.look("notes/"))


def test_editing_or_pasting_a_list_never_moves_a_casualty(game):
    owner = with_list(game)
    owner.play(about(game, "casualty", 1))
    owner.play(edited(game, keep_0="", cost_2=100, more="Drone (Lt) 5\nwhat is this"))
    assert [(each.cost, each.lieutenant) for each in army(game).troopers] == [
        (777, False),
        (100, False),
        (5, True),
    ]
    assert (points(game), army(game).unread) == (105, ("what is this",))
    late = about(game, "casualty", 1)
    owner.play(tap("remove-list", player=1), tap("army-code", player=1, army_code=TYPED))
    assert (points(game), owner.send(late)["code"]) == (3661, "no-such-trooper")


def test_an_export_is_read_from_either_field_with_the_code_in_its_link(game):
    link = f"[url=https://example.org/army/list/{CODE}]Open[/url]"
    Phone(game).play(
        tap("army-code", player=0, army_code=f"{EXPORT}\n{link}"), tap("army", player=1, army=EXPORT)
    )
    first, second = stored(game).setup.seats[:2]
    assert (first.army, first.army_list.total, second.army, second.army_list.total) == ("Nomads", 83, "", 83)


def test_with_no_script_text_that_is_refused_is_named_and_stays_in_its_field(game):
    form = {"do": tap("army-code", player=0), "army_code": "two <scouts>\nand a medic"}
    page = Client().post(Phone(game).link + "notes/", form).text
    assert "“two &lt;scouts&gt;” could not be read" in page
    assert ">two &lt;scouts&gt;\nand a medic</textarea>" in page


def test_with_no_script_a_refused_edit_keeps_its_ticks(game):
    owner = with_list(game)
    first, second, third = (trooper.number for trooper in army(game).troopers)
    form = {"do": edited(game, keep_1="", cost_0="many", lieutenant=str(third))}
    page = owner.client.post(owner.link + "notes/", form).text
    ticks = re.findall(r'name="(keep-\d+|lieutenant)"\s+value="(\d+)"\s+checked', page)
    assert ticks == [(f"keep-{first}", "1"), (f"keep-{third}", "1"), ("lieutenant", str(third))]
    assert f'name="keep-{second}"' in page


def test_casualties_and_pacts_never_get_in_the_way_of_taps_undo_or_confirming(game):
    owner, red = with_list(game), Phone(game)
    red.play(tap("activate", player=0, marker="N", turn=0))
    marker = stored(game).undo.to_undo
    owner.play(about(game, "casualty", 0, by=0, turn=0), tap("pact", player=1, **{"with": 2}))
    assert red.send(tap("undo", item=marker)) is None
    owner.play(about(game, "casualty", 1, by=0, turn=0))
    assert red.send(tap("redo", item=marker)) is None
    red.play(tap("end-turn", turn=0))
    owner.play(about(game, "recovery", 1, turn=1))
    red.undo()
    assert (story(game), topics(game), points(game), totals(game)["Red"]) == ("N", [], 2648, 1)

    red.play(tap("end-game", count="complete-rounds", turn=0))
    owner.play(about(game, "casualty", 1))
    assert red.send(tap("confirm", blanks=True)) is None
    assert owner.send(about(game, "casualty", 2)) is None
    assert (stored(game).setup.confirmed, topics(game), points(game)) == (True, [], 0)
    owner.catch_up()
    assert owner.send(about(game, "recovery", 2))["code"] == "confirmed"


def test_late_casualties_count_once_in_their_own_turn(game):
    owner = with_list(game, kind=OfflinePhone)
    owner.note(about(game, "casualty", 0, by=0, turn=0))
    owner.note(about(game, "culprit", 0, by=3))
    Phone(game).end_turns(2)
    owner.returns().returns()
    snapshot = stored(game)
    assert ([each.turn for each in snapshot.incidents], topics(game)) == ([0], [])
    assert losses(snapshot.setup, snapshot.incidents) == [Loss(1, 3, 1)]
    assert owner.reply["game"]["armies"]["incidents"][0]["by"] == 3
    assert re.search(r'id="turn-0".*Quillon', owner.look("log/"), re.S)


def test_a_refused_pact_that_is_sent_again_does_not_revive_one_that_was_broken_afterwards(game):
    game.refresh_from_db()
    phone = OfflinePhone(game)
    for action in ("pact", "pact", "pact-broken"):
        phone.note(tap(action, player=0, turn=0, **{"with": 1}))
    phone.returns().returns()
    assert [outcome and outcome["code"] for outcome in phone.reply["outcomes"]] == [None, "pact-stands", None]
    assert pacts(stored(game).incidents) == []


def test_a_pact_that_two_phones_noted_is_one_and_a_mistake_is_taken_back(game):
    one, two = Phone(game), Phone(game)
    assert one.send(tap("pact", player=0, terms="Truce", **{"with": 1})) is None
    assert two.send(tap("pact", player=1, **{"with": 0})) is None
    assert two.send(tap("pact", player=1, terms="More", **{"with": 0}))["code"] == "pact-stands"
    assert one.send(tap("pact", player=1, **{"with": 1}))["field"] == "with"
    one.play(tap("pact-broken", player=1, **{"with": 0}))
    assert pacts(stored(game).incidents) == []
    two.play(tap("take-back", item=stored(game).incidents[-1].id))
    assert "Truce" in Client().get(f"/w/{game.watch_token}/").text
    two.play(tap("take-back", item=stored(game).incidents[0].id))
    assert stored(game).incidents == ()
    assert two.send(tap("back-to-setup"))["code"] == "too-late"


def test_the_final_figure_counts_only_once_it_is_accepted(game):
    owner = with_list(game, text="Scout 10\nMedic 20")
    owner.play(about(game, "casualty", 0), tap("end-game", count="everything", turn=0))
    assert stored(game).setup.seat(1).surviving_points is None
    owner.play(html.unescape(re.search(r'id="accept-1".*?value="(.*?)"', owner.look(), re.S)[1]))
    assert (stored(game).setup.seat(1).surviving_points, "accept-1" in owner.look()) == (20, False)
    owner.play(tap("survivors", survivors_1=30))
    assert stored(game).setup.seat(1).surviving_points == 30


def test_a_table_with_no_list_gets_only_the_reminder_from_round_2(game):
    (phone := Phone(game)).play(tap("take-seat", player=1))
    extras = re.compile(r"army\.css|own-screen|data-armies|closed-lists|pacts-and-losses|retreat-reminder")
    assert extras.findall(phone.look()) == []
    phone.end_turns(4)
    assert extras.findall(phone.look()) == ["retreat-reminder"]


def test_the_waiting_screen_says_what_the_next_turn_alone_can_score():
    game = GameFactory(primary="slow-advance")
    page = with_list(game).look()
    listed = re.findall(
        r"(?:×(\d))?</span>\s*<b>\+(\d+)", re.search(r'id="next-turn".*?</ul>', page, re.S)[0]
    )
    best = int(re.search(r"can score up to (\d+)", page)[1])
    in_all = int(re.search(r'id="why-1".*?still score: (\d+)', page, re.S)[1])
    assert 0 < best == sum(int(times or 1) * int(each) for times, each in listed) < in_all


def test_only_its_own_phone_is_offered_a_list_again(game):
    owner, other = with_list(game), Phone(game)
    other.play(tap("take-seat", player=1))
    owner.game = other.game = following = GameFactory()
    assert "reuse-list" not in other.look("notes/")
    owner.play(html.unescape(re.search(r'id="reuse-list-1".*?value="(.*?)"', owner.look("notes/"), re.S)[1]))
    assert [(each.name, each.cost, each.lieutenant) for each in army(following).troopers] == [
        (each.name, each.cost, each.lieutenant) for each in army(game).troopers
    ]


def test_a_lent_phone_is_not_offered_a_list_that_it_may_no_longer_read(game):
    lent = with_list(game)
    lent.play(tap("take-seat", player=0))
    lent.game = GameFactory()
    assert "Quillon" not in lent.look("notes/")
    Game.objects.filter(pk=game.pk).update(confirmed=True)
    assert "Quillon" in lent.look("notes/")


def test_a_confirmed_game_survives_export_and_import(game):
    owner = with_list(game)
    owner.play(about(game, "casualty", 2, by=0), edited(game, keep_0=""), tap("end-turn", turn=0))
    owner.play(tap("pact", player=0, **{"with": 1}), tap("pact-broken", player=0, **{"with": 1}))
    owner.play(tap("end-game", count="everything", turn=1), tap("confirm", blanks=True))
    written = owner.client.get(owner.link + "record.json").content
    assert json.loads(written)["events"][0]["trooper"] == 2
    game.delete()
    Client().post("/import/", {"record": SimpleUploadedFile("game.json", written)})
    copy = Game.objects.get()
    assert Client().get(f"/w/{copy.watch_token}/record.json").content == written
    told = words(Client().get(f"/w/{copy.watch_token}/story/").text)
    assert "In round 1, Red broke a pact with Blue. Red took down 1 of Blue's troopers." in told


def test_an_editor_that_shows_a_replaced_list_is_refused(game):
    owner = with_list(game)
    stale = edited(game, cost_0=5, lieutenant=army(game).troopers[0].number)
    owner.play(tap("army-code", player=1, army_code="Captain (Lt) 30"))
    assert owner.send(stale)["code"] == "no-such-trooper"
    assert army(game).troopers[0].lieutenant


@pytest.mark.parametrize("text", ["Scout 10 Captain (Lt) 38 Medic 17", "Scout 10, Captain 38, Medic 17"])
def test_typed_troopers_never_become_the_armys_public_name(game, text):
    assert Phone(game).send(tap("army", player=1, army=text))["field"] == "army"
    assert stored(game).setup.seat(1).army == ""


def test_the_picture_is_the_same_whatever_the_lists_hold():
    def picture(text):
        owner = with_list(game := GameFactory(), text=text)
        owner.play(about(game, "casualty", 0, by=0, turn=0))
        during = Client().get(f"/w/{game.watch_token}/card.png").content
        owner.play(tap("end-game", count="everything", turn=0))
        return during, owner.client.get(f"/w/{game.watch_token}/card.png").content

    during, after = pictures = picture(TYPED)
    assert during.startswith(b"\x89PNG")
    assert during != after
    assert pictures == picture("Scout 10\nMedic (Lt) 20")
