"""The scoring that all Secondaries share. They differ only in the roll and in what earns the Special."""

from dataclasses import dataclass

from tracker.rules.missions.base import Objective
from tracker.rules.table import Civilian
from tracker.rules.text import Text, _

FIRST_CIVILIAN = Objective("one-civilian", _("First Civilian"), 1)
SECOND_CIVILIAN = Objective("both-civilians", _("Second Civilian"), 2)
SPECIAL = Objective("special", _("Special"), 2, special=True)
OBJECTIVES = (FIRST_CIVILIAN, SECOND_CIVILIAN, SPECIAL)


@dataclass(frozen=True, slots=True)
class Secondary:
    slug: str
    name: Text
    attribute: str
    roll: Text
    special: Text
    # What may help an ordinary attempt: a MOD's source and usual sizes, and the dice that a Specialist rolls.
    mod_from: Text | None = None
    usual_mods: tuple[int, ...] = ()
    specialist_dice: int = 1
    # The Special is always one die with no help. It takes this MOD, or a trooper no better than the Civilian.
    special_mod: int = 0
    special_needs_underdog: bool = False


@dataclass(frozen=True, slots=True)
class Contacts:
    """One player's part in their Secondary."""

    met: frozenset[Civilian] = frozenset()
    special: bool = False


def interact(contacts: Contacts, civilian: Civilian, special: bool) -> tuple[Contacts, list[Objective]]:
    scored = []
    if civilian not in contacts.met:
        scored.append(SECOND_CIVILIAN if contacts.met else FIRST_CIVILIAN)
    if special and not contacts.special:
        scored.append(SPECIAL)
    return Contacts(contacts.met | {civilian}, contacts.special or special), scored
