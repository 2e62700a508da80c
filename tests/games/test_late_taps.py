"""A tap means the same whenever it arrives. The worked cases come first; their results are model-labelled."""

import re
from dataclasses import replace
from itertools import combinations

import pytest

from tests.factories import NAMES, GameFactory, build_setup
from tests.games.phones import OfflinePhone, Phone, stored, story, told, topics, totals, totals_offered, words
from tests.games.test_claims import DUEL, QUADRANTS
from tests.taps import fix, tap
from tracker.games.selectors.questions import late_additions
from tracker.games.services.drafts import read_draft
from tracker.games.services.games import create_game
from tracker.rules.events import Activate
from tracker.rules.joining.join import join
from tracker.rules.scores import standings
from tracker.rules.table import Marker
from tracker.rules.timeline import EventTap, Item, PlayerTurn, Timeline

pytestmark = pytest.mark.django_db

RED, BLUE, GOLD = range(3)
CONFIRM = tap("confirm", blanks=True)


def two_phones(primary="charlie-foxtrot", stored_first=""):
    if primary == "club":
        game = create_game(replace(build_setup(NAMES), primary=QUADRANTS).with_seat(2, secondary=DUEL))
    else:
        game = GameFactory(names=NAMES[:3], primary=primary)
    OfflinePhone(game).plays(stored_first, trooper="Scout").returns()
    return game, OfflinePhone(game), OfflinePhone(game)


@pytest.fixture(params=["A first", "B first"])
def both_return(request):
    def send(*phones):
        for phone in phones if request.param == "A first" else reversed(phones):
            assert not any(phone.returns().reply["outcomes"])
            assert phone.reply["obstacle"] is None

    return send


def figures(game):
    return [seat.surviving_points for seat in stored(game).setup.seats]


def winner(game):
    snapshot = stored(game)
    return standings(snapshot.setup, snapshot.state)[0].score.seat.name


def test_two_phones_successes_in_one_turn_both_count(both_return):
    game, a, b = two_phones()
    both_return(a.plays("C"), b.plays("N"))
    assert (totals(game)["Red"], story(game), topics(game)) == (3, "C N", [])


def test_a_success_for_a_turn_that_has_ended_counts_is_announced_and_can_be_taken_back():
    game, a, b = two_phones()
    a.plays("C")
    b.plays("N |").returns()
    a.returns()
    assert (totals(game)["Red"], topics(game)) == (3, [])
    [late] = late_additions(stored(game))
    for phone in (a, b):
        assert "Red activated Centre, from Phone 2 Take back" in words(phone.look())
    b.play(tap("tokens", player=BLUE, by=-1), tap("undo", item=late.id))
    assert (story(game), late_additions(stored(game))) == ("N |", [])


def test_an_announcement_stays_until_a_phone_that_has_seen_it_ends_a_turn():
    game, a, b = two_phones()
    a.plays("C")
    b.plays("N |").returns()
    a.returns()
    b.plays("|").returns()
    assert len(late_additions(stored(game))) == 1
    b.end_turns(1)
    assert late_additions(stored(game)) == []


def test_only_the_slowpoke_is_asked_about(both_return):
    game, a, b = two_phones()
    both_return(a.plays("N C | W! | E"), b.plays("N | W N | E"))
    assert (topics(game), sorted(totals_offered(game))) == (["details"], [(3, 3, 1), (3, 5, 1)])
    assert totals(game) == {"Red": 3, "Blue": 5, "Gold": 1}
    a.answer(totals_offered(game).index((3, 3, 1)))
    assert (story(game), topics(game)) == ("N C | W N | E", [])


@pytest.mark.parametrize(("answer", "left"), [(0, "N W"), (1, "C W"), (2, "C N")])
def test_of_three_activations_in_a_round_the_table_says_which_did_not_happen(both_return, answer, left):
    game, a, b = two_phones()
    both_return(a.plays("C"), b.plays("N W"))
    assert (story(game), topics(game)) == ("C N", ["refused"])
    assert totals_offered(game) == [(2, 0, 0), (3, 0, 0), (3, 0, 0)]
    b.answer(answer)
    assert (story(game), topics(game)) == (left, [])
    b.undo()
    assert (story(game), topics(game)) == ("C N", ["refused"])
    b.play(tap("redo", item=stored(game).undo.to_redo))
    assert (story(game), topics(game)) == (left, [])


def test_a_held_step_goes_between_the_steps_of_another_phone(both_return):
    game, a, b = two_phones("border-patrol", "N")
    both_return(a.plays("C", trooper="Scout"), b.plays("W", trooper="Scout"))
    assert (story(game), totals(game)["Red"], topics(game)) == ("N C W", 6, [])


def test_a_step_that_two_phones_entered_stays_first(both_return):
    game, a, b = two_phones("border-patrol")
    both_return(a.plays("N A!", trooper="Scout"), b.plays("N C W", trooper="Scout"))
    assert (totals(game)["Red"], topics(game)) == (9, [])


def test_a_last_step_that_two_phones_entered_does_not_start_the_next_control(both_return):
    game, a, b = two_phones("border-patrol", "N C")
    both_return(a.plays("W", trooper="Scout"), b.plays("A! W", trooper="Scout"))
    assert (totals(game)["Red"], topics(game), stored(game).state.active.activations.deeds) == (9, [], ())


@pytest.mark.parametrize(
    ("answer", "given", "first"), [(0, [200, 100, 50], "Red"), (1, [100, 150, 40], "Blue")]
)
def test_victory_points_follow_the_ending_that_was_chosen(both_return, answer, given, first):
    game, a, b = two_phones()
    both_return(a.plays(".").gives(200, 100, 50), b.plays("| | | .").gives(100, 150, 40))
    assert (topics(game), figures(game)) == (["ending"], [200, 100, 50])
    a.catch_up()
    assert a.send(CONFIRM)["code"] == "in-question"
    a.answer(answer)
    assert (topics(game), figures(game), winner(game)) == ([], given, first)
    a.undo()
    assert (topics(game), figures(game)) == (["ending"], [200, 100, 50])


def test_each_disputed_figure_is_asked_about_and_an_answer_leaves_the_others(both_return):
    game, a, b = two_phones(stored_first=".")
    both_return(a.gives(200, 100, 50), b.gives(120, 150, 50))
    assert (topics(game), figures(game)) == (["figure"] * 2, [200, 100, 50])
    a.answer(1)
    assert (topics(game), figures(game)) == (["figure"], [120, 100, 50])
    a.answer(1)
    assert (topics(game), figures(game)) == ([], [120, 150, 50])
    a.play(CONFIRM)


@pytest.mark.parametrize("action", ["offline", "survivors", "confirm"])
@pytest.mark.parametrize(("answer", "figure"), [(0, None), (1, 320)])
def test_a_figure_above_the_points_limit_is_asked_about(action, answer, figure):
    game, a, _b = two_phones(stored_first=".")
    if action == "offline":
        a.gives(320, 300).returns()
    else:
        a.play(tap(action, survivors_0=320, survivors_1=300, blanks=True))
    assert (topics(game), figures(game), stored(game).setup.confirmed) == (
        ["figure"],
        [None, 300, None],
        False,
    )
    a.answer(answer)
    assert (topics(game), figures(game)) == ([], [figure, 300, None])


def test_after_a_swap_of_slots_a_success_counts_and_an_end_turn_is_asked_about():
    game, a, b = two_phones(stored_first="|")
    b.plays("| S")
    a.correct(fix("player", player=BLUE, initiative_slot=3))
    b.returns()
    assert (totals(game)["Gold"], stored(game).state.active.name, topics(game)) == (1, "Gold", ["ahead"])
    a.end_turns(1)
    assert (stored(game).state.active.name, topics(game)) == ("Blue", ["ahead"])
    a.answer(1)
    assert (story(game), topics(game)) == ("| S |", [])


@pytest.mark.parametrize(
    ("primary", "first", "second", "joined"),
    [
        ("charlie-foxtrot", "N C | S! |", "N C | S! |", "N C | S! |"),
        ("charlie-foxtrot", "N C |", "C N | A |", "N C | A |"),
        ("charlie-foxtrot", "N! |", "N |", "N! |"),
        ("charlie-foxtrot", "N | C |", "| | A | .", "N | C | A | ."),
        ("charlie-foxtrot", "N .", "C .", "N C ."),
        ("border-patrol", "N C", "N C W N N |", "N C W N N |"),
        ("club", "1 N | |", "N | | 1", "1 N | |"),
        ("club", "N | | | | 1", "N 1 | | | | 1", "N 1 | | | | 1"),
    ],
)
def test_what_can_all_be_true_is_joined_once_however_often_it_is_sent(
    both_return, primary, first, second, joined
):
    game, a, b = two_phones(primary)
    both_return(a.plays(first), b.plays(second))
    revision = stored(game).revision
    both_return(a, b)
    assert (story(game), topics(game), stored(game).revision) == (joined, [], revision)


@pytest.mark.parametrize(
    "entered", ["".join(some) for size in range(4) for some in combinations("NCW", size)]
)
def test_a_label_fills_the_blanks_of_whatever_the_table_entered(both_return, entered):
    game, a, b = two_phones("border-patrol")
    both_return(a.plays("N C W", trooper="Scout"), b.plays(" ".join(entered) + " |"))
    assert (story(game), totals(game)["Red"], topics(game)) == ("N C W |", 6, [])


def test_one_route_under_two_labels_needs_no_question(both_return):
    game, a, b = two_phones("border-patrol")
    both_return(a.plays("N C W", trooper="Zoe"), b.plays("N C W", trooper="Trooper 1"))
    assert (story(game), totals(game)["Red"], topics(game)) == ("N C W", 6, [])


def test_opposite_orders_are_asked_about_once_they_change_a_score(both_return):
    game, a, b = two_phones("border-patrol")
    both_return(a.plays("C N"), b.plays("N C"))
    assert topics(game) == []
    a.plays("W").returns()
    assert (topics(game), sorted(totals_offered(game))) == (["order"], [(0, 0, 0), (3, 0, 0)])
    a.answer(totals_offered(game).index((3, 0, 0)))
    b.plays("A").returns()
    assert (story(game), topics(game)) == ("N C W A", [])


def test_undoing_one_of_a_pair_removes_the_success_and_a_late_copy_stays_removed():
    game, a, b = two_phones()
    c = OfflinePhone(game).plays("C")
    a.plays("C").returns()
    b.plays("C").returns()
    b.note(tap("undo"), of=b.waiting[0][1]["key"])
    b.returns()
    c.returns()
    assert (story(game), topics(game), stored(game).undo.to_undo) == ("", [], None)
    assert "Entered twice, and counted as one: Red activated Centre" in told(game)
    a.play(tap("activate", player=RED, marker="C", turn=0))
    assert story(game) == "C"


def test_a_late_copy_of_a_corrected_success_stays_corrected():
    game, a, b = two_phones()
    b.plays("N")
    a.plays("N").returns().correct(fix("replace", item=1, type="activate", player=RED, marker="C"))
    b.returns()
    assert (story(game), topics(game)) == ("C", [])


def test_an_ending_that_is_corrected_to_a_success_keeps_its_place():
    game, a, b = two_phones("border-patrol")
    a.plays("N .").returns()
    b.plays("C").returns()
    a.correct(fix("replace", item=2, type="activate", player=RED, marker="E"))
    a.end_turns(1)
    assert story(game) == "N C E |"


def test_a_corrected_entry_that_is_put_on_hold_keeps_its_correction():
    first = EventTap(1, Activate(RED, Marker.N), turn=PlayerTurn(1, RED), on_hold=True)
    held = Item(1, Activate(RED, Marker.E), taps=(first,), corrected=True, turn=first.turn)
    assert join(build_setup(NAMES), Timeline((), (held,))).waiting == [held]


def test_an_offline_undo_takes_its_success_out_though_the_table_has_played_on():
    game, a, b = two_phones(stored_first="N")
    a.note(tap("undo", item=1))
    b.plays("| A").returns()
    a.plays("W |").returns()
    assert (story(game), topics(game)) == ("W | A", [])


@pytest.mark.parametrize(("answer", "told_as"), [(0, "| C"), (1, "")])
def test_a_success_in_a_turn_that_was_taken_back_is_asked_about(answer, told_as):
    game, a, b = two_phones(stored_first="|")
    a.undo()
    b.plays("C").returns()
    assert (story(game), topics(game)) == ("", ["ahead"])
    a.answer(answer)
    assert (story(game), topics(game)) == (told_as, [])


def test_undoing_the_end_turn_that_let_a_success_count_puts_it_back_in_question():
    game, a, b = two_phones(stored_first="|")
    a.undo()
    b.plays("C").returns()
    a.end_turns(1)
    for _twice in range(2):
        assert (story(game), topics(game)) == ("| C", [])
        a.undo()
        assert (story(game), topics(game)) == ("", ["ahead"])
        a.play(tap("redo", item=stored(game).undo.to_redo))


@pytest.mark.parametrize("way", ["correction", "take back"])
def test_putting_back_a_success_that_made_room_for_another_asks_again(both_return, way):
    game, a, b = two_phones()
    both_return(a.plays("C"), b.plays("N W"))
    centre = stored(game).timeline.live[0].id
    if way == "correction":
        a.correct(fix("remove", item=centre))
    else:
        a.play(tap("undo", item=centre))
    assert (story(game), topics(game)) == ("N W", [])
    if way == "correction":
        a.undo()
    else:
        a.play(tap("redo", item=centre))
    assert (story(game), topics(game)) == ("C N", ["refused"])


def test_a_corrections_preview_counts_the_success_that_it_makes_room_for(both_return):
    game, a, b = two_phones()
    both_return(a.plays("C"), b.plays("N W"))
    removal = fix("remove", item=stored(game).timeline.live[0].id)
    previewed = read_draft(stored(game), [removal]).review.changes[RED].after.total
    a.correct(removal)
    assert previewed == totals(game)["Red"] == 2


def test_the_figures_of_the_second_phone_to_confirm_are_asked_about_if_they_differ():
    game, a, b = two_phones(stored_first=".")
    c = Phone(game)
    a.play(tap("confirm", survivors_0=200, survivors_1=100, survivors_2=50))
    assert b.send(tap("confirm", survivors_0=200, survivors_1=100, survivors_2=50)) is None
    assert topics(game) == []
    assert c.send(tap("confirm", survivors_0=20, survivors_1=100, survivors_2=50)) is None
    assert (topics(game), figures(game)) == (["figure"], [200, 100, 50])


def test_a_figure_outlasts_one_above_the_limit_when_the_ending_is_answered_and_undone():
    game, a, b = two_phones()
    a.plays(".").gives(100).gives(320).returns()
    b.plays("|").returns()
    a.answer(1)
    a.undo()
    assert (topics(game), figures(game)[0]) == (["ending", "figure"], 100)


def test_no_page_or_download_names_a_winner_while_the_score_is_in_question(client):
    game, a, b = two_phones()
    a.plays("N .").returns().play(CONFIRM)
    watch = f"/w/{game.watch_token}/"

    def claims():
        pages = [a.look(), client.get(watch).text, client.get(f"{watch}story/").text]
        return [
            *(bool(re.search("Red (wins|won)", page)) for page in pages),
            "Final result" in pages[1],
            "result.csv" in pages[0],
            client.get(f"{watch}result.csv").status_code == 200,
            "result" in client.get(f"{watch}record.json").json()["app"],
        ]

    assert all(claims())
    b.plays("| C").returns()
    assert not any(claims())
    b.answer(0)
    assert all(claims())


def test_a_late_success_goes_in_before_its_player_was_wiped_out_and_a_second_status_is_no_question():
    game, a, b = two_phones()
    a.play(tap("status", player=RED, status="wiped-out", turn=0))
    assert b.send(tap("activate", player=RED, marker="C", turn=0)) is None
    assert b.send(tap("end-turn", player=RED, turn=0)) is None
    assert b.send(tap("status", player=RED, status="wiped-out", turn=1)) is None
    assert (totals(game)["Red"], topics(game)) == (2, [])


@pytest.mark.parametrize(("answer", "red", "confirmed"), [(0, 3, False), (1, 1, True)])
def test_a_confirmed_result_changes_only_by_an_answer(answer, red, confirmed):
    game, a, b = two_phones()
    a.plays("N .").returns().play(CONFIRM)
    b.plays("N C .").returns()
    assert (totals(game)["Red"], stored(game).setup.confirmed, topics(game)) == (1, True, ["on-hold"])
    b.answer(answer)
    assert (totals(game)["Red"], stored(game).setup.confirmed, topics(game)) == (red, confirmed, [])


def test_a_label_an_undo_and_a_figure_that_come_after_confirmation_are_each_asked_about():
    game, a, b = two_phones("border-patrol")
    a.plays("A N C W .").returns()
    c = OfflinePhone(game).gives(90)
    c.note(tap("undo", item=1))
    a.play(CONFIRM)
    b.plays("N C W", trooper="Scout").returns()
    c.returns()
    assert (totals(game)["Red"], topics(game)) == (4, ["taken-back", "details", "figure"])
    for _question in range(3):
        a.answer(1)
    assert (totals(game)["Red"], figures(game)[0], topics(game)) == (6, 90, [])


def test_every_screen_says_that_the_score_is_in_question_and_an_answer_is_taken_once(client):
    game, a, b = two_phones()
    a.plays("S!").returns()
    b.plays("S").returns()
    pages = [a.look(), a.look("log/"), a.look("share/"), client.get(f"/w/{game.watch_token}/").text]
    assert all('id="in-question"' in page for page in pages)
    assert game.play_token not in pages[-1]
    for path in ("/", f"/w/{game.watch_token}/story/"):
        assert "The score is in question" in a.client.get(path).text
    a.answer(1)
    assert b.send(a.response.wsgi_request.POST["do"])["code"] == "overtaken"
    assert 'id="in-question"' not in a.look()


def test_a_tap_that_the_rules_refuse_is_refused_if_its_phone_had_seen_everything():
    game, a, _b = two_phones(stored_first="N C")
    assert a.send(tap("activate", player=RED, marker="W", turn=0))["code"] == "round-limit"
    assert topics(game) == []


def test_only_what_happened_on_the_table_is_taken_from_a_dead_link():
    game, a, b = two_phones(stored_first="C .")
    a.play(CONFIRM)
    b.look()
    a.play(tap("new-link", link="play"))
    refusal = b.send(tap("unconfirm"))
    assert (refusal["code"], stored(game).setup.confirmed) == ("stale", True)
    assert b.send(tap("activate", player=RED, marker="N", turn=0)) is None
    assert b.send(tap("unconfirm"), seen=refusal["again"]) is None


def test_a_wish_for_the_moment_is_not_carried_out_an_hour_later_but_a_token_is_spent():
    phone = Phone(game := GameFactory())
    assert phone.send(tap("pause"), waited=3600)["code"] == "stale"
    assert phone.send(tap("tokens", player=RED, by=-1), waited=3600) is None
    assert (stored(game).setup.pauses, stored(game).setup.seat(RED).token_change) == ((), -1)
