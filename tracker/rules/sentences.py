"""Events in words."""

from tracker.rules.events import Activate, Count, EndGame, EndTurn, Event, Interact, Status
from tracker.rules.setup import Setup
from tracker.rules.text import Text, _


def describe_event(setup: Setup, event: Event, active: str = "") -> Text:
    """`active` names the player whose turn it was, if known."""
    if isinstance(event, EndTurn):
        return _("%(name)s's turn ended", name=active) if active else _("A turn ended")
    if isinstance(event, EndGame):
        if event.count is Count.EVERYTHING:
            return _("The game was ended early, counting everything")
        return _("The game was ended early, counting complete rounds")
    name = setup.seat(event.seat).name
    if isinstance(event, Activate):
        deed = _("%(name)s activated %(marker)s", name=name, marker=event.marker.label)
        deed = _("%(deed)s with a Slowpoke", deed=deed) if event.slowpoke else deed
    elif isinstance(event, Interact):
        deed = _("%(name)s beat Civilian %(civilian)s", name=name, civilian=event.civilian)
        deed = _("%(deed)s with the Special", deed=deed) if event.special else deed
    else:
        return {
            Status.FIGHTING: _("%(name)s is fighting again", name=name),
            Status.RETREAT: _("%(name)s is in Retreat!", name=name),
            Status.WIPED_OUT: _("%(name)s was wiped out", name=name),
            Status.CONCEDED: _("%(name)s conceded", name=name),
        }[event.status]
    return _("%(deed)s (%(trooper)s)", deed=deed, trooper=event.trooper) if event.trooper else deed
