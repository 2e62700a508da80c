from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

STARE_CONTEST = Secondary(
    slug="stare-contest",
    name=_("Stare Contest"),
    attribute="WIP",
    roll=_("Face to Face on WIP. A Specialist may roll two dice."),
    special=_("WIP no higher than the Civilian's, and only one die"),
    specialist_dice=2,
    special_needs_underdog=True,
)
