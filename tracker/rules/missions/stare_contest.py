from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

STARE_CONTEST = Secondary(
    slug="stare-contest",
    name=_("Stare Contest"),
    attribute="WIP",
    roll=_("WIP against WIP. Specialists can throw two dice."),
    special=_("Won on a single die, by a trooper whose WIP is at most the Civilian's"),
    specialist_dice=2,
    special_needs_underdog=True,
)
