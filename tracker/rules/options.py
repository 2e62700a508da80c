"""What each button would score for the active player, or why it cannot be used."""

from dataclasses import dataclass

from tracker.rules.events import Activate, Event, Interact, Status, Success
from tracker.rules.missions.base import Question
from tracker.rules.names import name_key
from tracker.rules.play import PlayerState, State, apply, as_activation
from tracker.rules.table import Civilian, Designation, Marker, designation
from tracker.rules.text import Refusal


@dataclass(frozen=True, slots=True)
class MarkerOption:
    marker: Marker
    designation: Designation
    holders: tuple[PlayerState, ...]
    points: int = 0
    step: int | None = None
    question: Question | None = None
    refusal: Refusal | None = None


@dataclass(frozen=True, slots=True)
class CivilianOption:
    civilian: Civilian
    met: bool
    points: int = 0
    question: Question | None = None
    refusal: Refusal | None = None


def gain(state: State, event: Success) -> int:
    """The points that `event` would score. Raises Refusal if it is not allowed."""
    before = len(state.player(event.seat).awards)
    return sum(award.objective.points for award in apply(state, event).player(event.seat).awards[before:])


def holders(state: State, marker: Marker) -> tuple[PlayerState, ...]:
    return tuple(
        player for player in state.players if marker in state.primary.held(player.progress, state.round)
    )


def marker_option(state: State, marker: Marker) -> MarkerOption:
    player = state.active
    event = Activate(player.seat, marker)
    known = (marker, designation(player.zone, marker), holders(state, marker))
    try:
        points = gain(state, event)
    except Refusal as refusal:
        return MarkerOption(*known, refusal=refusal)
    activation = as_activation(state, event)
    mission = state.primary
    return MarkerOption(
        *known,
        points,
        mission.step(player.progress, activation),
        mission.question(player.progress, activation),
    )


def civilian_option(state: State, civilian: Civilian) -> CivilianOption:
    contacts = state.active.contacts
    met = civilian in contacts.met
    try:
        points = gain(state, Interact(state.active.seat, civilian))
    except Refusal as refusal:
        return CivilianOption(civilian, met, refusal=refusal)
    return CivilianOption(civilian, met, points, None if contacts.special else Question.SPECIAL)


def status_options(state: State, seat: int) -> list[Status]:
    current = state.player(seat).status
    return [] if state.finished or current.is_out else [status for status in Status if status is not current]


def same_success(one: Event | None, other: Event) -> bool:
    """Whether `other` reports the same success as `one` and adds nothing to it."""
    if isinstance(one, Activate) and isinstance(other, Activate):
        troopers = {name_key(event.trooper) for event in (one, other)} - {""}
        return one.seat == other.seat and one.marker is other.marker and len(troopers) < 2
    if isinstance(one, Interact) and isinstance(other, Interact):
        return one.seat == other.seat and one.civilian is other.civilian and one.special >= other.special
    return False
