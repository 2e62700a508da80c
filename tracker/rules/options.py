"""What each button would score for the active player, or why it cannot be used."""

from dataclasses import dataclass

from tracker.rules.events import Event, Status, Success, success
from tracker.rules.missions import guidance
from tracker.rules.names import name_key
from tracker.rules.play import PlayerState, State, apply, as_deed
from tracker.rules.table import Target
from tracker.rules.text import Refusal


@dataclass(frozen=True, slots=True)
class Outcome:
    """`step` and `builds_up` say that a success brings points nearer."""

    points: int = 0
    step: int | None = None
    builds_up: bool = False
    refusal: Refusal | None = None

    @property
    def worthwhile(self) -> bool:
        return bool(self.points or self.step or self.builds_up)


@dataclass(frozen=True, slots=True)
class Option:
    """`flagged` is the outcome if the mission's question is answered yes, and None if that is the same."""

    target: Target
    plain: Outcome
    flagged: Outcome | None
    asks_trooper: bool

    @property
    def worthwhile(self) -> bool:
        return self.plain.worthwhile or bool(self.flagged and self.flagged.worthwhile)

    @property
    def refusal(self) -> Refusal | None:
        return None if self.flagged and not self.flagged.refusal else self.plain.refusal


def outcome(state: State, event: Success) -> Outcome:
    try:
        played = apply(state, event)
    except Refusal as refusal:
        return Outcome(refusal=refusal)
    mission, before = state.part_in(event)
    after = played.part_in(event)[1]
    points = mission.capped(after.points) - mission.capped(before.points)
    return Outcome(points, guidance.step(before, after), guidance.builds_up(mission, before, after))


def option(state: State, target: Target) -> Option:
    event = success(state.active.seat, target)
    plain, deed, part = outcome(state, event), as_deed(state, event), state.part_in(event)
    flagged = None
    if not state.active.status.is_out and guidance.flag_matters(*part, deed):
        flagged = outcome(state, success(event.seat, target, flag=True))
    return Option(target, plain, flagged, not plain.refusal and guidance.trooper_matters(*part, deed))


def holds(state: State, seat: int, target: Target) -> bool:
    return target in guidance.held(*state.part_in(success(seat, target)), state.round)


def holders(state: State, target: Target) -> tuple[PlayerState, ...]:
    return tuple(player for player in state.players if holds(state, player.seat, target))


def status_options(state: State, seat: int) -> list[Status]:
    current = state.player(seat).status
    return [] if state.finished or current.is_out else [status for status in Status if status is not current]


def as_one(known: Event, other: Event) -> Event | None:
    """If the two can be reports of the same thing, that thing with all that either says of it."""
    if not isinstance(known, Success) or not isinstance(other, Success):
        return known if known == other else None
    troopers = {name_key(event.trooper) for event in (known, other)} - {""}
    if (known.seat, known.target) != (other.seat, other.target) or len(troopers) > 1:
        return None
    return success(known.seat, known.target, known.trooper or other.trooper, flag=known.flag or other.flag)
