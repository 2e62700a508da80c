from tracker.rules.missions.base import Activation, Objective, Primary, Progress, Question
from tracker.rules.table import Designation, Zone
from tracker.rules.text import Refusal, Text, _

PER_ROUND = 2
OUTSIDE_ZONE_MOD = -6

MARKERS = {
    Designation.CLOSE: Objective("close", _("Close marker"), 1, times=2),
    Designation.CENTRAL: Objective("central", _("Central marker"), 2),
    Designation.FAR: Objective("far", _("Far marker"), 2, times=2),
}
SPECIAL = Objective("slowpoke", _("Special: a Far marker by a Slowpoke"), 2, special=True)


class CharlieFoxtrot(Primary):
    slug = "charlie-foxtrot"
    name = _("Charlie Foxtrot")
    summary = _("Activate all five markers, no more than %(limit)d a round.", limit=PER_ROUND)
    objectives = (*MARKERS.values(), SPECIAL)
    limits = (
        _("You can activate each marker once in the game."),
        _("You can make at most %(limit)d activations in a round.", limit=PER_ROUND),
        _("A trooper who was deployed outside your zone rolls at −%(mod)d WIP.", mod=-OUTSIDE_ZONE_MOD),
    )
    notes_slowpokes = True
    outside_zone_mod = OUTSIDE_ZONE_MOD

    def activate(self, progress: Progress, activation: Activation) -> Progress:
        if activation.marker in self.held(progress, activation.round):
            message = _(
                "%(marker)s is already activated, and each marker counts once in the game.",
                marker=activation.marker.label,
            )
            raise Refusal("already-activated", message)
        if not _activations_left(progress, activation.round):
            raise Refusal(
                "round-limit", _("Only %(limit)d activations are allowed in a round.", limit=PER_ROUND)
            )
        special = [SPECIAL] if activation.slowpoke and self.question(progress, activation) else []
        return progress.after(activation, MARKERS[activation.designation], *special)

    def question(self, progress: Progress, activation: Activation) -> Question | None:
        open_to_special = activation.designation is Designation.FAR and not progress.has(SPECIAL)
        return Question.SLOWPOKE if open_to_special else None

    def hint(self, progress: Progress, zone: Zone, round: int) -> Text:
        left = _activations_left(progress, round)
        return _("Activations left this round: %(left)d of %(limit)d", left=left, limit=PER_ROUND)


def _activations_left(progress: Progress, round: int) -> int:
    return PER_ROUND - sum(activation.round == round for activation in progress.activations)
