from tracker.rules.missions.secondary import Secondary
from tracker.rules.text import _

PISTOL_MOD = -6

SHOOTING_EXERCISE = Secondary(
    slug="shooting-exercise",
    name=_("Shooting Exercise"),
    attribute="BS",
    roll=_("Face to Face on BS. You may use a weapon's MOD at 20″; the Civilian gets none."),
    special=_("Rolled with a Pistol's −%(mod)d", mod=-PISTOL_MOD),
    mod_from=_("Weapon at 20″"),
    special_mod=PISTOL_MOD,
)
