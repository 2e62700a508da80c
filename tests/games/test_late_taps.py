"""No success is dropped, however late it comes and whatever the table has done meanwhile."""

from itertools import combinations

import pytest

from tests.factories import GameFactory
from tests.games.phones import Phone, stored, told, totals, words
from tests.taps import fix, tap

pytestmark = pytest.mark.django_db

RED, BLUE, GOLD, JADE = range(4)


def two_phones(**game):
    game = GameFactory(**game)
    return game, Phone(game), Phone(game)


def activate(player, marker, turn=None, **details):
    return tap("activate", player=player, marker=marker, turn=player if turn is None else turn, **details)


@pytest.mark.parametrize("turns_since", [0, 1])
def test_a_fuller_entry_is_offered(turns_since):
    game, table, gold = two_phones()
    table.end_turns(2)
    gold.look()
    table.play(activate(GOLD, "N"))
    table.end_turns(turns_since)
    assert "with other details" in gold.send(activate(GOLD, "N", slowpoke=True))["message"]
    assert "Changed “Gold activated North” to “Gold activated North with a Slowpoke”" in words(gold.preview())
    gold.correct()
    assert totals(game)["Gold"] == 4


def test_an_entry_that_adds_nothing_is_already_counted_once_only():
    game, table, red = two_phones(primary="border-patrol")
    table.play(activate(RED, "N", trooper="Scout"))
    refusal = red.send(activate(RED, "N"))
    assert (refusal["code"], red.offers) == ("already-recorded", [])
    assert red.send(activate(RED, "N")) is None
    assert len(stored(game).timeline.events) == 2


@pytest.mark.parametrize("turn_over", [False, True])
@pytest.mark.parametrize(("trooper", "points"), [("Scout", 6), ("", 3)])
@pytest.mark.parametrize(
    "entered", [*("".join(some) for size in range(4) for some in combinations("NCW", size)), "WCN", "CN"]
)
def test_a_control_counts_in_the_order_it_was_walked_whatever_the_table_entered(
    entered, trooper, points, turn_over
):
    game, table, red = two_phones(primary="border-patrol")
    table.play(*(activate(RED, marker) for marker in entered))
    table.end_turns(int(turn_over))
    for marker in "NCW":
        red.send(activate(RED, marker, trooper=trooper))
    if red.offers:
        red.correct()
    assert totals(game)["Red"] == points
    assert "".join(getattr(event, "marker", "") for event in stored(game).timeline.events) == "NCW"


def test_successes_that_arrive_after_the_confirmation_are_offered_for_their_turn():
    game, table, jade = two_phones()
    table.end_turns(3)
    jade.look()
    table.end_turns(9)
    table.play(tap("confirm", blanks=True))
    jade.send(activate(JADE, "C"))
    jade.send(tap("interact", player=JADE, civilian="A", turn=3))
    jade.correct()
    assert (totals(game)["Jade"], stored(game).setup.confirmed) == (3, False)
    assert {award.round for award in stored(game).state.player(JADE).awards} == {1}


@pytest.mark.parametrize("turn_comes_again", [False, True])
def test_successes_are_offered_after_the_end_turn_before_them_was_undone(turn_comes_again):
    game, table, jade = two_phones()
    table.end_turns(3)
    jade.look()
    table.play(tap("undo", item=3))
    assert jade.send(activate(JADE, "C"))["code"] == "turn-taken-back"
    table.end_turns(int(turn_comes_again))
    assert ("Inserted: Gold's turn ended" in words(jade.preview())) is not turn_comes_again
    jade.correct()
    assert (totals(game)["Jade"], stored(game).state.active.name) == (2, "Jade")


def test_a_success_goes_to_its_players_turn_after_the_slots_were_swapped():
    game, table, blue = two_phones()
    table.end_turns(1)
    blue.look()
    table.correct(fix("player", player=BLUE, initiative_slot=3))
    table.end_turns(2)
    blue.send(activate(BLUE, "C"))
    blue.correct()
    assert totals(game) == {"Red": 0, "Gold": 0, "Blue": 2, "Jade": 0}


def test_a_success_goes_in_before_its_player_was_wiped_out():
    game, table, red = two_phones()
    table.play(tap("status", player=RED, status="wiped-out", turn=0))
    assert red.send(activate(RED, "C"))["code"] == "player-out"
    red.correct()
    assert totals(game)["Red"] == 2


def test_an_offer_outlives_a_lost_reply_and_is_in_the_log_for_every_phone_until_it_is_taken():
    game, table, red = two_phones()
    table.end_turns(1)
    assert red.send(activate(RED, "C"), key="k")["fix"]
    assert red.send(activate(RED, "C"), key="k")["fix"]
    assert told(game).count("Not counted when it arrived: Red activated Centre, in round 1") == 1
    assert "Count it" in words(table.look("log/"))
    table.correct(red.offers[0])
    assert "Count it" not in words(table.look("log/"))
    assert "has been counted since" in red.preview(fix("report", entry=2, made=99))
    assert totals(game)["Red"] == 2


@pytest.mark.parametrize("end_turn", [tap("end-turn", player=BLUE, turn=1), "end-turn?turn=1"])
def test_a_late_end_turn_does_not_end_another_players_turn(end_turn):
    game, table, blue = two_phones()
    table.end_turns(1)
    blue.look()
    table.correct(fix("player", player=BLUE, initiative_slot=3))
    assert "it is Gold's turn" in blue.send(end_turn)["message"]
    assert stored(game).state.active.name == "Gold"


def test_only_what_happened_on_the_table_is_taken_from_a_dead_link():
    game, table, other = two_phones()
    table.play(activate(RED, "C"), tap("end-game", count="everything", turn=0), tap("confirm", blanks=True))
    other.look()
    table.play(tap("new-link", link="play"))
    refusal = other.send(tap("unconfirm"))
    assert (refusal["code"], stored(game).setup.confirmed) == ("stale", True)
    assert other.send(activate(RED, "N"))["fix"]
    assert other.send(tap("unconfirm"), seen=refusal["again"]) is None


def test_a_wish_for_the_moment_is_not_carried_out_an_hour_later_but_a_token_is_spent():
    game, phone, _other = two_phones()
    assert phone.send(tap("pause"), waited=3600)["code"] == "stale"
    assert phone.send(tap("tokens", player=RED, by=-1), waited=3600) is None
    assert (stored(game).setup.pauses, stored(game).setup.seat(RED).token_change) == ((), -1)


def test_taps_and_fixes_in_the_spelling_of_the_first_release_count():
    game, phone, _other = two_phones()
    phone.play("activate?seat=0&marker=S&slowpoke=1&turn=0", "end-turn?turn=0")
    late = "op=insert&item=2&what=interact%3AA&seat=0&special=1&made=2"
    assert phone.send("correct", fix=late, expect="0:3,1:0,2:0,3:0") is None
    assert totals(game)["Red"] == 7


def test_one_walk_under_two_labels_is_not_two_walks():
    game, table, red = two_phones(primary="border-patrol")
    table.play(*(activate(RED, marker, trooper="Zoe") for marker in "NCW"))
    for marker in "NCW":
        assert red.send(activate(RED, marker, trooper="Trooper 1"))["code"] == "recorded-differently"
    red.correct()
    assert [event.trooper for event in stored(game).timeline.events] == ["Trooper 1"] * 3


def test_a_second_tap_on_a_marker_that_counts_once_is_already_counted_or_completes_the_first():
    game, red, _other = two_phones()
    assert red.send(activate(RED, "S")) is None
    assert (red.send(activate(RED, "S"))["code"], red.offers) == ("already-recorded", [])
    red.send(activate(RED, "S", slowpoke=True))
    red.correct()
    assert totals(game)["Red"] == 4


def test_whoever_confirms_is_shown_a_late_success_that_would_change_the_points():
    game, table, blue = two_phones()
    other = Phone(game)
    table.end_turns(12)
    for phone in (blue, other):
        phone.send(activate(BLUE, "C"))
    assert table.send(tap("confirm", blanks=True))["code"] == "overtaken"
    assert "arrived late are not counted" in words(table.look())
    blue.correct()
    assert "arrived late" not in words(table.look()) + words(table.look("log/")).lower()
    assert totals(game)["Blue"] == 2


def test_a_success_that_was_undone_offline_comes_out_though_others_have_tapped_since():
    game, table, red = two_phones()
    red.send(activate(RED, "C"), key="k")
    table.play(tap("tokens", player=BLUE, by=-1))
    assert red.send(tap("undo"), of="k") is None
    assert (totals(game)["Red"], stored(game).setup.seat(BLUE).token_change) == (0, -1)
