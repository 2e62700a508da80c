"""The page for a turn."""

from dataclasses import dataclass

from django.utils import timezone

from tracker.rules import clock, command_tokens, effects
from tracker.rules.events import Activate, Count
from tracker.rules.missions import secondary
from tracker.rules.missions.base import Question
from tracker.rules.names import name_key
from tracker.rules.options import MarkerOption, civilian_option, gain, marker_option, status_options
from tracker.rules.play import State, civilian_roller, suggested_count
from tracker.rules.reach import ending_turn_ends_game, given_up_by_ending_turn
from tracker.rules.sheet import MAX_EFFECT_TURNS, Sheet
from tracker.rules.survivors import retreat_threshold
from tracker.rules.table import Civilian, Marker
from tracker.rules.text import Text, _
from tracker.rules.timeline import Item
from tracker.services.log import describe_item
from tracker.services.snapshots import Snapshot
from tracker.web.access import Visit
from tracker.web.board import board
from tracker.web.pages import Screen
from tracker.web.screens.scoreboard import score_cards, whereabouts
from tracker.web.screens.setup import civilian_attributes

_UNNAMED_TROOPERS = 4
_NAMED_TROOPERS = 6
_SHORT_REASONS = {"not-powered": _("Off"), "round-limit": _("Limit"), "player-out": _("Out")}


@dataclass(frozen=True, slots=True)
class Answer:
    """One way to finish a tap that needs a question. `name` and `value` are added to the tap."""

    label: Text | str
    name: str
    value: str
    points: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class MarkerButton:
    option: MarkerOption
    face: Text | str
    worthwhile: bool
    answers: tuple[Answer, ...]


def play_screen(visit: Visit) -> Screen:
    snapshot, sheet = visit.snapshot, visit.sheet
    state, now = snapshot.playing(), timezone.now()
    active, mission = state.active, state.primary
    times = clock.read_clock(sheet, snapshot.timeline, state, now)
    return Screen(
        "play",
        {
            "title": whereabouts(snapshot),
            "state": state,
            "turn": state.turn,
            "active": active,
            "slowpoke_note": (note := sheet.seat(active.seat).slowpokes) and note.text,
            "own_turn": visit.phone is not None and visit.phone.seat == active.seat,
            "hint": active.status.label
            if active.status.is_out
            else mission.hint(active.progress, active.zone, state.round),
            "cards": score_cards(sheet, state),
            "board": board(sheet, state),
            "markers": [_marker_button(snapshot, marker_option(state, marker)) for marker in Marker],
            "civilians": [civilian_option(state, civilian) for civilian in Civilian],
            "civilian_value": sheet.civilian_value(active.secondary.attribute),
            "special": secondary.SPECIAL,
            "secondary_objectives": secondary.OBJECTIVES,
            "roller": civilian_roller(state),
            "notices": _notices(sheet, state),
            "given_up": given_up_by_ending_turn(sheet, state),
            "last_turn": ending_turn_ends_game(state),
            **undo_context(snapshot),
            "players": [
                (
                    player,
                    status_options(state, player.seat),
                    command_tokens.tokens_left(sheet.seat(player.seat)),
                )
                for player in state.players
            ],
            "retreat_at": retreat_threshold(sheet.points_limit),
            "suggest_rounds": suggested_count(state) is Count.COMPLETE_ROUNDS,
            "effects": effects.running(sheet, state),
            "effect_lengths": range(1, MAX_EFFECT_TURNS + 1),
            "attributes": civilian_attributes(sheet),
            "clock": times,
            "times": [(player, times.used_by(player.seat)) for player in state.players],
            "forecast": clock.forecast(sheet, state, times, now),
            "untouched": not snapshot.timeline.items,
        },
    )


def undo_context(snapshot: Snapshot) -> dict[str, tuple[int, Text] | None]:
    def named(item: Item | None) -> tuple[int, Text] | None:
        return (item.id, describe_item(snapshot, item.id, item.event)) if item else None

    return {"undo": named(snapshot.timeline.to_undo), "redo": named(snapshot.timeline.to_redo)}


def _notices(sheet: Sheet, state: State) -> tuple[Text, ...]:
    recalled = command_tokens.use_to_recall(sheet, state.active.seat, state.round)
    return (
        *([recalled] if recalled else []),
        *(_("%(name)s has ended.", name=each.effect.name) for each in effects.just_ended(sheet, state)),
        *(
            _("%(name)s ends with this turn.", name=each.effect.name)
            for each in effects.ending_this_turn(sheet, state)
        ),
    )


def _marker_button(snapshot: Snapshot, option: MarkerOption) -> MarkerButton:
    state = snapshot.playing()
    face: Text | str
    if option.points:
        face = f"+{option.points}"
    elif option.step:
        face = _("Step %(step)d", step=option.step)
    elif state.active in option.holders:
        face = "✓"
    else:
        face = _SHORT_REASONS.get(option.refusal.code, "–") if option.refusal else "0"
    return MarkerButton(option, face, bool(option.points or option.step), _answers(snapshot, option))


def _answers(snapshot: Snapshot, option: MarkerOption) -> tuple[Answer, ...]:
    state = snapshot.playing()
    seat, marker = state.active.seat, option.marker
    if option.question is Question.SLOWPOKE:
        by_slowpoke = gain(state, Activate(seat, marker, slowpoke=True))
        return (
            Answer(_("Slowpoke"), "slowpoke", "1", by_slowpoke),
            Answer(_("Another trooper"), "slowpoke", "0", option.points),
        )
    if option.question is Question.TROOPER:
        steps = [step for step in state.active.progress.activations if step.trooper]
        made = {
            step.trooper: [each.marker for each in steps if each.trooper == step.trooper] for step in steps
        }
        chips = (
            Answer(
                label,
                "trooper",
                label,
                gain(state, Activate(seat, marker, label)),
                " ".join(dict.fromkeys(made.get(name_key(label), ()))),
            )
            for label in _trooper_labels(snapshot, seat)
        )
        return (*chips, Answer(_("Don't track"), "trooper", "", option.points))
    return ()


def _trooper_labels(snapshot: Snapshot, seat: int) -> list[str]:
    """The player's recent labels and a few ready-made ones, in an order that stays put."""
    used = [
        e.trooper
        for e in snapshot.timeline.events
        if isinstance(e, Activate) and e.seat == seat and e.trooper
    ]
    ready = [str(_("Trooper %(number)d", number=number)) for number in range(1, _UNNAMED_TROOPERS + 1)]
    ready_keys = {name_key(label) for label in ready}
    named = {key: label for label in used if (key := name_key(label)) not in ready_keys}
    return [*list(named.values())[-_NAMED_TROOPERS:], *ready]
