import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import NAMES, build_sheet
from tracker.rules import command_tokens, initiative, setup
from tracker.rules.deployment import deployment_steps
from tracker.rules.initiative import Pick, Restart
from tracker.rules.sheet import Stage, StrategicUse, TokenUse
from tracker.rules.text import Refusal


def noted(*values):
    sheet = build_sheet(NAMES[: len(values)], stage=Stage.INITIATIVE)
    for seat, value in enumerate(values):
        sheet = initiative.note_value(sheet, seat, value)
    return sheet


def rolled(sheet, *dice):
    throw = initiative.roll_off(sheet)
    for seat, die in zip(throw.waiting, dice, strict=True):
        sheet = initiative.record_roll(sheet, seat.number, die, throw.number)
    return sheet


def waiting(sheet):
    return [seat.name for seat in initiative.roll_off(sheet).waiting]


def chosen(sheet, pick_option=lambda options: options[0]):
    """The sheet with every choice made, and who was asked what about whom."""
    asked = []
    while choice := initiative.next_choice(sheet):
        asked.append(f"{choice.chooser.name} {choice.pick} {choice.subject.name}")
        sheet = initiative.choose(sheet, choice.pick, choice.subject.number, str(pick_option(choice.options)))
    return sheet, asked


def test_no_die_is_rolled_before_all_values_are_noted_and_no_value_changes_after():
    sheet = initiative.note_value(build_sheet(stage=Stage.INITIATIVE), 0, 13)
    with pytest.raises(Refusal, match="once everyone has noted"):
        initiative.record_roll(sheet, 0, 5, 0)
    with pytest.raises(Refusal, match="have been shown"):
        initiative.note_value(noted(1, 2, 3), 0, 14)


def test_a_reroll_can_start_a_new_tie_and_overtake():
    sheet = rolled(noted(10, 10, 12, 0), 5, 5, 8, 1)
    assert waiting(sheet) == ["Red", "Blue"]
    sheet = rolled(sheet, 10, 2)
    assert waiting(sheet) == ["Red", "Gold"]
    sheet = rolled(sheet, 20, 1)
    assert initiative.lieutenant_values(sheet) == {0: 30, 1: 12, 2: 13, 3: 1}
    assert initiative.next_choice(sheet).chooser.name == "Red"


def test_a_die_meant_for_an_earlier_throw_is_refused():
    sheet = rolled(noted(10, 10, 0), 5, 5, 1)
    assert waiting(sheet) == ["Red", "Blue"]
    with pytest.raises(Refusal, match="already been entered"):
        initiative.record_roll(sheet, 0, 7, 0)


def test_the_order_of_choices_with_four_players():
    _sheet, asked = chosen(rolled(noted(14, 13, 10, 12), 1, 1, 1, 1))
    assert asked == [
        *("Red opponent Red", "Red keeps Red", "Jade keeps Jade"),
        *("Red initiative_slot Red", "Red initiative_slot Blue"),
        *("Blue deployment_slot Blue", "Blue deployment_slot Red", "Blue zone Blue", "Blue zone Red"),
        *("Jade initiative_slot Jade", "Gold deployment_slot Gold", "Gold zone Gold"),
    ]


def test_the_third_player_chooses_last_from_four_slots():
    sheet, asked = chosen(rolled(noted(14, 13, 10), 1, 1, 1), lambda options: options[-1])
    assert asked[-3:] == ["Blue initiative_slot Blue", "Blue deployment_slot Blue", "Blue zone Blue"]
    assert sheet.seat(1).opponent is None
    assert [(seat.name, seat.initiative_slot) for seat in sheet.in_turn_order()] == [
        ("Blue", 2),
        ("Red", 3),
        ("Gold", 4),
    ]
    assert [step.seat.name for step in deployment_steps(sheet)] == ["Blue", "Gold", "Red"] * 2


@given(st.randoms(use_true_random=True), st.sampled_from([3, 4]))
def test_any_roll_ends_with_distinct_slots_and_zones(dice, players):
    sheet = noted(*(dice.randint(10, 12) for _ in range(players)))
    while names := waiting(sheet):
        sheet = rolled(sheet, *(dice.randint(1, 4) for _ in names))
    sheet, _asked = chosen(sheet, dice.choice)
    for pick in (Pick.INITIATIVE_SLOT, Pick.DEPLOYMENT_SLOT, Pick.ZONE):
        assert len({getattr(seat, pick) for seat in sheet.seats} - {None}) == players
    assert setup.go_to(sheet, Stage.PLAY).stage is Stage.PLAY


def test_changing_the_players_clears_only_what_depended_on_them():
    sheet = setup.go_to(chosen(rolled(noted(14, 13, 10, 12), 1, 1, 1, 1))[0], Stage.DEPLOYMENT)
    three = setup.remove_player(sheet.with_seat(0, army="Nomads"), 1)
    red = three.seat(0)
    assert (three.stage, three.primary, red.army, red.secondary) == (
        Stage.INITIATIVE,
        sheet.primary,
        "Nomads",
        "arm-wrestling",
    )
    assert (red.noted_value, red.rolls, red.zone, red.opponent) == (14, (), None, None)
    four = setup.add_player(three, "Teal")
    assert [(seat.name, seat.noted_value) for seat in four.seats[:2]] == [("Red", None), ("Teal", None)]
    assert initiative.restart(sheet, Restart.CHOICES).seat(0).rolls == (1,)


@pytest.mark.parametrize("names", [NAMES[:2], (*NAMES, "Teal"), ("Red", "Blue", " RED ")])
def test_a_game_needs_three_or_four_different_names(names):
    with pytest.raises(Refusal):
        setup.new_sheet(names)


def test_strategic_use_is_in_order_downwards_and_once_per_target():
    sheet = build_sheet()
    with pytest.raises(Refusal, match="not Jade's moment"):
        command_tokens.declare(sheet, 3, StrategicUse(TokenUse.ORDERS, 0))
    with pytest.raises(Refusal, match="lower slot"):
        command_tokens.declare(sheet, 2, StrategicUse(TokenUse.ORDERS, 3))
    sheet = command_tokens.declare(sheet, 2, StrategicUse(TokenUse.TOKENS, 0))
    with pytest.raises(Refusal, match="not a target already"):
        command_tokens.declare(sheet, 3, StrategicUse(TokenUse.ORDERS, 0))
    sheet = command_tokens.set_evo(
        command_tokens.declare(sheet, 3, StrategicUse(TokenUse.ORDERS, 2)), 3, True
    )
    assert [command_tokens.tokens_left(seat) for seat in sheet.seats] == [4, 4, 3, 2]
    assert "holds Red" in str(command_tokens.use_to_recall(sheet, 0, 1))
    assert command_tokens.use_to_recall(sheet, 0, 2) is None
    with pytest.raises(Refusal, match="Slot 1"):
        command_tokens.set_evo(sheet, 0, True)

    assert command_tokens.withdraw(sheet, 2).seat(3).strategic_use is None
    jade_first = setup.assign(sheet, 3, Pick.INITIATIVE_SLOT, 1)
    assert [(seat.strategic_use, seat.evo) for seat in jade_first.seats] == [(None, False)] * 4
