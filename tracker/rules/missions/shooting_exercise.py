from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

PISTOL_MOD = -6

SHOOTING_EXERCISE = Secondary(
    slug="shooting-exercise",
    name=_("Shooting Exercise"),
    attribute="BS",
    roll=_("BS against BS. Only you can add a MOD: that of one of your weapons for 20″."),
    special=_("Won despite a Pistol's −%(mod)d", mod=-PISTOL_MOD),
    mod_from=_("Weapon"),
    usual_mods=(3, -3),
    special_mod=PISTOL_MOD,
)
