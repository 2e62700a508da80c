from tracker.rules.missions.base import ROUNDS, Activation, Objective, Primary, Progress
from tracker.rules.table import Designation, Marker, Zone, designation
from tracker.rules.text import Refusal, Text, _

POWERED = {1: Designation.CLOSE, 2: Designation.CENTRAL, 3: Designation.FAR}
MARKERS = {
    1: Objective("round-1", _("Close marker in round 1"), 1, times=2),
    2: Objective("round-2", _("Central marker in round 2"), 2),
    3: Objective("round-3", _("Far marker in round 3"), 2, times=2),
}
SPECIAL = Objective("every-round", _("Special: an activation in every round"), 2, special=True)


class SlowAdvance(Primary):
    slug = "slow-advance"
    name = _("Slow Advance")
    summary = _("Follow the power across the table: Close, then Central, then Far.")
    objectives = (*MARKERS.values(), SPECIAL)
    limits = (
        _("Your Close markers are powered in round 1, the Central one in round 2, your Far ones in round 3."),
        _("You can activate only a powered marker, and each one once in a round."),
    )

    def activate(self, progress: Progress, activation: Activation) -> Progress:
        round, marker = activation.round, activation.marker
        if activation.designation is not POWERED[round]:
            message = _(
                "%(marker)s is not powered: in round %(round)d only what is %(powered)s has power.",
                marker=marker.label,
                round=round,
                powered=POWERED[round].label,
            )
            raise Refusal("not-powered", message)
        if marker in self.held(progress, round):
            raise Refusal(
                "already-activated", _("%(marker)s is already activated this round.", marker=marker.label)
            )
        rounds = {round, *(earlier.round for earlier in progress.activations)}
        special = [SPECIAL] if len(rounds) == ROUNDS and not progress.has(SPECIAL) else []
        return progress.after(activation, MARKERS[round], *special)

    def held(self, progress: Progress, round: int) -> frozenset[Marker]:
        return frozenset(
            activation.marker for activation in progress.activations if activation.round == round
        )

    def hint(self, progress: Progress, zone: Zone, round: int) -> Text:
        powered = [marker.label for marker in Marker if designation(zone, marker) is POWERED[round]]
        if len(powered) == 1:
            return _("Powered: %(marker)s", marker=powered[0])
        return _("Powered: %(first)s and %(second)s", first=powered[0], second=powered[1])
