"""Victory Points that were accepted from an army list count only while the list bears them out."""

import html
import re

import pytest

from tests.factories import GameFactory
from tests.games.phones import OfflinePhone, Phone, hidden_fields, stored, topics, words
from tests.games.test_armies import about, edited, with_list
from tests.taps import tap
from tracker.games.presenters.questions import question_cards
from tracker.games.selectors.questions import earlier_figures

pytestmark = pytest.mark.django_db


@pytest.fixture
def game():
    return GameFactory()


def blue(game):
    return stored(game).setup.seat(1).surviving_points


def accept(phone, seat=1):
    phone.play(html.unescape(re.search(rf'id="accept-{seat}".*?value="(.*?)"', phone.look(), re.S)[1]))


def accepted_in_a_tie(game, kind=Phone):
    """Nobody has scored, so Blue leads on the 230 Victory Points that they accepted, against Red's 100."""
    owner, red = with_list(game, text="Tank 200\nMedic 20\nScout 10", kind=kind), Phone(game)
    red.play(tap("end-game", count="everything", turn=0))
    red.play(tap("survivors", survivors_0=100, survivors_2=1, survivors_3=2))
    accept(owner)
    red.catch_up()
    return owner, red


@pytest.mark.parametrize(
    "change",
    [
        lambda game: about(game, "casualty", 0),
        lambda game: edited(game, keep_0=""),
        lambda game: tap("army-code", player=1, army_code="Medic 30"),
    ],
    ids=["casualty", "edit", "paste"],
)
def test_an_accepted_figure_is_withdrawn_when_its_list_changes(game, change):
    owner, red = accepted_in_a_tie(game)
    to_undo = stored(game).undo.to_undo
    owner.play(change(game))
    assert (stored(game).setup.seat(1).surviving_points, topics(game)) == (None, [])
    assert stored(game).undo.to_undo == to_undo
    assert red.send(tap("confirm", survivors_1=230, shown_1=230))["code"] == "overtaken"
    red.catch_up()
    assert red.send(tap("confirm"))["code"] == "provisional"
    accept(owner)
    red.play(tap("confirm"))
    assert (stored(game).setup.seat(1).surviving_points, stored(game).setup.confirmed) == (30, True)


def test_a_figure_that_overrules_the_list_outlasts_a_casualty(game):
    owner, _red = accepted_in_a_tie(game)
    owner.play(edited(game, name_0="Walker"))
    assert stored(game).setup.seat(1).surviving_points == 230
    owner.play(tap("survivors", survivors_1=250), about(game, "casualty", 0))
    assert stored(game).setup.seat(1).surviving_points == 250


def test_a_casualty_that_arrives_after_confirming_puts_an_accepted_figure_in_question(game):
    owner, red = accepted_in_a_tie(game, OfflinePhone)
    owner.note(about(game, "casualty", 0))
    owner.note(about(game, "casualty", 2))
    red.play(tap("confirm"))
    owner.returns()
    (card,) = question_cards(stored(game))
    assert len(card.answers) == 2
    assert re.search(r"\b230\b.*\b20\b", words(red.look("questions/")))


def test_a_reopened_game_does_not_offer_a_figure_from_before_a_casualty(game):
    owner, red = accepted_in_a_tie(game)
    ending = stored(game).timeline.live[-1].id
    red.play(tap("undo", item=ending), tap("end-turn", turn=0))
    owner.play(about(game, "casualty", 0, turn=1), tap("end-game", count="everything", turn=1))
    assert earlier_figures(stored(game)) == {0: 100, 2: 1, 3: 2}


@pytest.mark.parametrize("sent", [{"do": tap("confirm")}, {"do": tap("survivors"), "survivors-2": "20"}])
def test_a_form_sent_before_the_reply_to_accept_keeps_the_figure(game, sent):
    owner, _red = accepted_in_a_tie(game)
    owner.play(about(game, "casualty", 2))
    form = hidden_fields(owner.look(), "survivors")
    assert owner.send(tap("survivors", survivors_1=220, accepted=True)) is None
    assert owner.send(**form | sent) is None
    assert (blue(game), topics(game)) == (220, [])


def test_a_form_sent_before_the_reply_to_a_casualty_does_not_revive_the_figure(game):
    owner, _red = accepted_in_a_tie(game)
    form = hidden_fields(owner.look(), "survivors")
    assert owner.send(about(game, "casualty", 0)) is None
    assert owner.send(**form | {"do": tap("confirm")})["code"] == "provisional"
    assert blue(game) is None


def test_accepting_before_the_reply_to_a_casualty_is_refused(game):
    owner, _red = accepted_in_a_tie(game)
    assert owner.send(about(game, "casualty", 0)) is None
    assert owner.send(tap("survivors", survivors_1=230, accepted=True))["code"] == "list-changed"
    assert blue(game) is None


@pytest.mark.parametrize(("is_behind", "counted"), [(True, 230), (False, 25)])
def test_a_typed_figure_that_is_only_sent_again_does_not_overrule_a_later_accept(game, is_behind, counted):
    owner, _red = accepted_in_a_tie(game)
    owner.undo()
    form = hidden_fields(owner.look(), "survivors") | {"survivors-1": "25"}
    assert owner.send(**form) is None
    assert owner.send(tap("survivors", survivors_1=230, accepted=True)) is None
    assert owner.send(**form | {"do": tap("confirm"), "shown-1": "" if is_behind else "230"}) is None
    assert (blue(game), stored(game).setup.confirmed) == (counted, True)


def test_a_figure_that_another_phone_upheld_is_withdrawn_too(game):
    owner, red = accepted_in_a_tie(game)
    red.seen -= 1
    red.send(tap("survivors", survivors_1=10))
    red.answer(0)
    assert (blue(game), topics(game)) == (230, [])
    owner.play(about(game, "casualty", 0))
    assert (blue(game), topics(game)) == (None, [])


def test_an_outdated_figure_that_redo_brings_back_is_in_question(game):
    owner, _red = accepted_in_a_tie(game)
    owner.undo()
    owner.play(about(game, "casualty", 0), tap("redo", item=stored(game).undo.to_redo))
    assert topics(game) == ["figure"]


def test_redoing_the_end_of_the_game_leaves_an_outdated_figure_blank(game):
    owner, red = accepted_in_a_tie(game)
    red.play(tap("undo", item=stored(game).timeline.live[-1].id))
    owner.play(about(game, "casualty", 0, turn=0), tap("redo", item=stored(game).undo.to_redo))
    assert stored(game).finished
    assert (blue(game), topics(game)) == (None, [])


@pytest.mark.parametrize(
    "change",
    [lambda game: edited(game, cost_0=90), lambda game: tap("take-back", item=stored(game).incidents[0].id)],
    ids=["edit", "take-back"],
)
def test_a_reopened_game_does_not_offer_a_figure_from_before_the_list_was_corrected(game, change):
    owner, red = accepted_in_a_tie(game)
    owner.play(about(game, "casualty", 2))
    accept(owner)
    red.play(tap("undo", item=stored(game).timeline.live[-1].id), tap("end-turn", turn=0))
    owner.play(change(game), tap("end-game", count="everything", turn=1))
    assert earlier_figures(stored(game)) == {0: 100, 2: 1, 3: 2}
