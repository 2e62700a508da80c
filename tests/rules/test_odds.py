import csv
from fractions import Fraction

import pytest

from tests.outside import outside_text
from tracker.rules import odds
from tracker.rules.missions import PRIMARIES, SECONDARIES


def test_every_published_face_to_face_row():
    rows = list(csv.DictReader(outside_text("face-to-face-odds.csv").splitlines()))
    assert len(rows) == 92
    for row in rows:
        chance = odds.face_to_face(
            int(row["active_value"]), int(row["civilian_value"]), int(row["active_dice"])
        )
        assert chance == Fraction(row["p_active_wins"]), row


@pytest.mark.parametrize(
    ("value", "civilian", "dice", "chance"),
    [
        # Only a Critical succeeds, and the Civilian's Critical cancels it.
        (1, 10, 1, Fraction(1, 20) * Fraction(19, 20)),
        (1, 10, 2, Fraction(39, 400) * Fraction(19, 20)),
        (0, 10, 2, 0),
        (-5, 10, 1, 0),
        (13, 0, 1, Fraction(13, 20)),
        # Every die is a Critical.
        (39, 10, 1, Fraction(19, 20)),
        (20, 39, 1, 0),
    ],
)
def test_face_to_face_at_its_edges(value, civilian, dice, chance):
    assert odds.face_to_face(value, civilian, dice) == chance


def test_deploying_outside_the_zone_costs_six_in_charlie_foxtrot_alone():
    chances = {
        slug: odds.activation(mission.roll, 13, outside_zone=True) * 20 for slug, mission in PRIMARIES.items()
    }
    assert chances == {"charlie-foxtrot": 7, "border-patrol": 13, "slow-advance": 13}
    assert odds.activation(PRIMARIES["charlie-foxtrot"].roll, 13) == Fraction(13, 20)
    assert [odds.normal_roll(value) for value in (-1, 0, 20, 23)] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("slug", "value", "dice"),
    [("arm-wrestling", 15, 1), ("stare-contest", 12, 2), ("shooting-exercise", 15, 1)],
)
def test_each_secondary_takes_only_its_own_help(slug, value, dice):
    chance = odds.interaction(SECONDARIES[slug].roll, 12, 10, mod=3, specialist=True)
    assert chance == odds.face_to_face(value, 10, dice)


def test_going_for_the_special():
    for slug in ("arm-wrestling", "stare-contest"):
        assert odds.special_interaction(SECONDARIES[slug].roll, 10, 10) == odds.face_to_face(10, 10)
        assert odds.special_interaction(SECONDARIES[slug].roll, 11, 10) is None
    assert odds.special_interaction(SECONDARIES["shooting-exercise"].roll, 12, 5) == odds.face_to_face(6, 5)


def test_several_orders():
    assert [odds.within(Fraction(1, 2), orders) * 8 for orders in (1, 2, 3)] == [4, 6, 7]


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        ("0.0475", "4.8"),
        ("0.2125", "21.3"),
        ("0.21249", "21.2"),
        ("0", "0.0"),
        ("1", "100.0"),
        ("0.5", "50.0"),
    ],
)
def test_percent_rounds_half_up(chance, shown):
    assert str(odds.percent(Fraction(chance))) == shown
