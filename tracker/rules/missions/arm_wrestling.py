from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

ARM_WRESTLING = Secondary(
    slug="arm-wrestling",
    name=_("Arm Wrestling"),
    attribute="PH",
    roll=_("Face to Face on PH. CC skills may give a MOD."),
    special=_("PH no higher than the Civilian's, and no CC skill used"),
    mod_from=_("CC skill"),
    special_needs_underdog=True,
)
