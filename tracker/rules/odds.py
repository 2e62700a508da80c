"""Exact chances of the rolls that score. An order buys one attempt, and a failure costs nothing else."""

import math
from decimal import Decimal
from fractions import Fraction

from tracker.rules.missions.language import Roll

SIDES = 20

_FAILURE = 0
_CRITICAL = SIDES + 1


def normal_roll(value: int) -> Fraction:
    return Fraction(sum(result > _FAILURE for result in _results(value)), SIDES)


def face_to_face(value: int, civilian: int, dice: int = 1) -> Fraction:
    """The chance that the best of the trooper's dice beats the Civilian's one die."""
    own = _results(value)
    losing = sum(sum(result <= against for result in own) ** dice for against in _results(civilian))
    return 1 - Fraction(losing, SIDES ** (dice + 1))


def activation(roll: Roll, wip: int, *, outside_zone: bool = False) -> Fraction:
    """`outside_zone` is for a trooper who was deployed outside their Deployment Zone."""
    return normal_roll(wip + (roll.outside_zone_mod if outside_zone else 0))


def interaction(roll: Roll, value: int, civilian: int, *, mod: int = 0, specialist: bool = False) -> Fraction:
    """An attempt that passes up the Special. Help that the mission does not allow is left out."""
    dice = roll.specialist_dice if specialist else 1
    return face_to_face(value + (mod if roll.mod_from else 0), civilian, dice)


def special_interaction(roll: Roll, value: int, civilian: int) -> Fraction | None:
    """An attempt that earns the Special too. None if a trooper with this attribute cannot earn it."""
    if roll.special_needs_underdog and value > civilian:
        return None
    return face_to_face(value + roll.special_mod, civilian)


def within(chance: Fraction, orders: int) -> Fraction:
    """The chance of at least one success in so many orders."""
    return 1 - (1 - chance) ** orders


def percent(chance: Fraction) -> Decimal:
    """To one decimal, rounded half up."""
    return Decimal(math.floor(chance * 1000 + Fraction(1, 2))).scaleb(-1)


def _results(value: int) -> list[int]:
    """How strong each face of the die is for `value`: a failure, the number it counts as, or a Critical."""
    target, excess = min(value, SIDES), max(value - SIDES, 0)
    rolled = (min(face + excess, SIDES) for face in range(1, SIDES + 1))
    return [_CRITICAL if die == target else die if die < target else _FAILURE for die in rolled]
