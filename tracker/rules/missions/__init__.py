"""The missions, by slug. A new one is a file in this package and a line here."""

from tracker.rules.missions.arm_wrestling import ARM_WRESTLING
from tracker.rules.missions.base import Primary
from tracker.rules.missions.border_patrol import BorderPatrol
from tracker.rules.missions.charlie_foxtrot import CharlieFoxtrot
from tracker.rules.missions.secondary import Secondary
from tracker.rules.missions.shooting_exercise import SHOOTING_EXERCISE
from tracker.rules.missions.slow_advance import SlowAdvance
from tracker.rules.missions.stare_contest import STARE_CONTEST

PRIMARIES: dict[str, Primary] = {
    mission.slug: mission for mission in (CharlieFoxtrot(), BorderPatrol(), SlowAdvance())
}
SECONDARIES: dict[str, Secondary] = {
    mission.slug: mission for mission in (ARM_WRESTLING, STARE_CONTEST, SHOOTING_EXERCISE)
}
