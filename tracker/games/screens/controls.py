"""The buttons that score: what each shows, and the answers it offers."""

from dataclasses import dataclass

from tracker.games.screens.board import Holder, as_holders
from tracker.games.services.snapshots import Snapshot
from tracker.rules.events import Activate, Interact
from tracker.rules.missions.base import Question
from tracker.rules.names import name_key
from tracker.rules.options import MarkerOption, civilian_option, gain, marker_option
from tracker.rules.play import State
from tracker.rules.table import Civilian, Designation, Marker
from tracker.rules.text import Text, _

_UNNAMED_TROOPERS = 4
_NAMED_TROOPERS = 6
_SHORT_REASONS = {"not-powered": _("Off"), "round-limit": _("Limit"), "player-out": _("Out")}


@dataclass(frozen=True, slots=True)
class Answer:
    """One way to finish a tap that needs a question. `value` is the event's answer to it."""

    label: Text | str
    question: Question
    value: str | bool
    points: int
    note: str = ""

    @property
    def values(self) -> dict[str, str | bool]:
        return {self.question: self.value} if self.value else {}


@dataclass(frozen=True, slots=True)
class MarkerButton:
    marker: Marker
    designation: Designation
    holders: tuple[Holder, ...]
    face: Text | str
    worthwhile: bool
    why_not: Text | None
    question: Question | None
    answers: tuple[Answer, ...]

    @property
    def face_is_a_word(self) -> bool:
        return isinstance(self.face, Text)


@dataclass(frozen=True, slots=True)
class CivilianButton:
    """`with_special` is None when there is nothing to ask."""

    civilian: Civilian
    met: bool
    points: int
    with_special: int | None


def marker_buttons(snapshot: Snapshot) -> tuple[MarkerButton, ...]:
    state = snapshot.playing()
    options = [marker_option(state, marker) for marker in Marker]
    troopers = _troopers(snapshot) if any(option.question is Question.TROOPER for option in options) else {}
    return tuple(
        MarkerButton(
            option.marker,
            option.designation,
            as_holders(option.holders),
            _face(state, option),
            bool(option.points or option.step),
            option.refusal.message if option.refusal else None,
            option.question,
            _answers(state, option, troopers),
        )
        for option in options
    )


def civilian_buttons(state: State) -> tuple[CivilianButton, ...]:
    return tuple(
        CivilianButton(
            option.civilian,
            option.met,
            option.points,
            gain(state, Interact(state.active.seat, option.civilian, special=True))
            if option.question
            else None,
        )
        for option in (civilian_option(state, civilian) for civilian in Civilian)
    )


def _face(state: State, option: MarkerOption) -> Text | str:
    if option.points:
        return f"+{option.points}"
    if option.step:
        return _("Step %(step)d", step=option.step)
    if any(holder is state.active for holder in option.holders):
        return "✓"
    return _SHORT_REASONS.get(option.refusal.code, "–") if option.refusal else "0"


def _answers(state: State, option: MarkerOption, troopers: dict[str, str]) -> tuple[Answer, ...]:
    seat, marker = state.active.seat, option.marker
    if option.question is Question.SLOWPOKE:
        by_slowpoke = gain(state, Activate(seat, marker, slowpoke=True))
        return (
            Answer(_("Slowpoke"), option.question, True, by_slowpoke),
            Answer(_("No Slowpoke"), option.question, False, option.points),
        )
    if option.question is Question.TROOPER:
        chips = (
            Answer(
                label,
                option.question,
                label,
                gain(state, Activate(seat, marker, label)) if steps else option.points,
                steps,
            )
            for label, steps in troopers.items()
        )
        return (*chips, Answer(_("Don't track"), option.question, "", option.points))
    return ()


def _troopers(snapshot: Snapshot) -> dict[str, str]:
    """The active player's recent labels and a few ready-made ones, each with the markers it has activated."""
    player = snapshot.playing().active
    events = snapshot.timeline.events
    used = dict.fromkeys(
        e.trooper for e in events if isinstance(e, Activate) and e.seat == player.seat and e.trooper
    )
    labels = (str(_("Trooper %(number)d", number=number + 1)) for number in range(_UNNAMED_TROOPERS))
    ready = {name_key(label): label for label in labels}
    named = [(key, label) for label in used if (key := name_key(label)) not in ready]
    return {
        label: " ".join(
            dict.fromkeys(step.marker for step in player.progress.activations if step.trooper == key)
        )
        for key, label in (dict(named[-_NAMED_TROOPERS:]) | ready).items()
    }
