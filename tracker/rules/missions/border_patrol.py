from collections.abc import Iterable

from tracker.rules.missions.base import Activation, Objective, Primary, Progress, Question
from tracker.rules.table import Designation, Marker, Zone, designation
from tracker.rules.text import Text, _

CONTROLS = {
    round: Objective(f"control-{round}", _("Perimeter Control in round %(round)d", round=round), points)
    for round, points in ((1, 3), (2, 2), (3, 2))
}
SPECIAL = Objective("one-trooper", _("Special: all three steps by one trooper"), 3, special=True)


class BorderPatrol(Primary):
    slug = "border-patrol"
    name = _("Border Patrol")
    summary = _("Walk the perimeter each round: Close, Central, then the other Close marker.")
    objectives = (*CONTROLS.values(), SPECIAL)
    limits = (
        _("A Perimeter Control takes three steps in order: Close, Central, your second Close marker."),
        _("You can finish one control in a round, which clears your activations."),
        _("An unfinished control carries over to the next round."),
    )

    def activate(self, progress: Progress, activation: Activation) -> Progress:
        control = CONTROLS[activation.round]
        if progress.has(control) or not _completes(progress.activations, activation):
            return progress.after(activation)
        own_steps = (step for step in progress.activations if step.trooper == activation.trooper)
        alone = bool(activation.trooper) and _completes(own_steps, activation)
        special = [SPECIAL] if alone and not progress.has(SPECIAL) else []
        return progress.after(activation, control, *special, clear=True)

    def question(self, progress: Progress, activation: Activation) -> Question | None:
        matters = activation.designation is not Designation.FAR and not progress.has(SPECIAL)
        return Question.TROOPER if matters else None

    def step(self, progress: Progress, activation: Activation) -> int | None:
        begun, through_centre = _chains(progress.activations)
        if activation.designation is Designation.CENTRAL:
            return 2 if begun - through_centre else None
        if _completes(progress.activations, activation) and not progress.has(CONTROLS[activation.round]):
            return 3
        return 1 if activation.designation is Designation.CLOSE and not begun else None

    def hint(self, progress: Progress, zone: Zone, round: int) -> Text:
        begun, through_centre = _chains(progress.activations)
        first, second = (marker for marker in Marker if designation(zone, marker) is Designation.CLOSE)
        if progress.has(CONTROLS[round]):
            return _("This round's Perimeter Control is finished")
        if not begun:
            return _("Step 1 of 3: %(first)s or %(second)s", first=first.label, second=second.label)
        if not through_centre:
            return _("Step 2 of 3: %(marker)s", marker=Marker.C.label)
        if len(through_centre) > 1:
            return _("Step 3 of 3: %(first)s or %(second)s", first=first.label, second=second.label)
        return _("Step 3 of 3: %(marker)s", marker=(second if first in through_centre else first).label)


def _chains(steps: Iterable[Activation]) -> tuple[set[Marker], set[Marker]]:
    """The Close markers activated, and those of them that the Central marker has followed."""
    begun: set[Marker] = set()
    through_centre: set[Marker] = set()
    for step in steps:
        if step.designation is Designation.CLOSE:
            begun.add(step.marker)
        elif step.designation is Designation.CENTRAL:
            through_centre |= begun
    return begun, through_centre


def _completes(steps: Iterable[Activation], last: Activation) -> bool:
    return last.designation is Designation.CLOSE and bool(_chains(steps)[1] - {last.marker})
