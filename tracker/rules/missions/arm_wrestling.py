from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

ARM_WRESTLING = Secondary(
    slug="arm-wrestling",
    name=_("Arm Wrestling"),
    attribute="PH",
    roll=_("PH against PH. A CC skill can add its MOD."),
    special=_("Won with no CC skill, by a trooper whose PH is at most the Civilian's"),
    mod_from=_("CC skill"),
    usual_mods=(3,),
    special_needs_underdog=True,
)
