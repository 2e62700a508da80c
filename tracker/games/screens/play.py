"""The page for a turn."""

from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import get_language

from tracker.games.access import Visit
from tracker.games.pages import Screen
from tracker.games.screens.board import Holder, zone_areas
from tracker.games.screens.controls import civilian_buttons, marker_buttons
from tracker.games.screens.scoreboard import score_cards, whereabouts
from tracker.games.screens.setup import civilian_attributes
from tracker.games.services.log import describe_item
from tracker.games.services.snapshots import Snapshot
from tracker.rules import clock, command_tokens, effects
from tracker.rules.events import Count, Status
from tracker.rules.missions import secondary
from tracker.rules.options import status_options
from tracker.rules.play import State, civilian_roller, suggested_count
from tracker.rules.reach import ending_turn_ends_game, given_up_by_ending_turn
from tracker.rules.secrecy import as_seen_by
from tracker.rules.setup import MAX_EFFECT_TURNS, Setup
from tracker.rules.survivors import retreat_threshold
from tracker.rules.text import Text, _
from tracker.rules.timeline import Item


@dataclass(frozen=True, slots=True)
class StatusRow:
    seat: int
    name: str
    status: Status
    options: tuple[Status, ...]


def play_screen(visit: Visit) -> Screen:
    snapshot, setup = visit.snapshot, visit.setup
    state, now, key = snapshot.playing(), timezone.now(), ("play", get_language())
    if key not in snapshot.memo:
        snapshot.memo[key] = _on_every_phone(snapshot)
    times = clock.read_clock(setup, snapshot.timeline, state, now)
    note = setup.seat(state.active.seat).slowpokes
    forecast = clock.forecast(setup, state, times, now)
    between_rounds = state.active in (state.players[0], state.players[-1])
    here_and_now = {
        "own_turn": visit.phone is not None and visit.phone.seat == state.active.seat,
        "slowpoke_note": note.text if note else "",
        "clock": times,
        "times": [(player, times.used_by(player.seat)) for player in state.players],
        "forecast": forecast,
        "announce_forecast": forecast and (between_rounds or not forecast.fits),
    }
    return Screen("play", snapshot.memo[key] | here_and_now)


def undo_context(snapshot: Snapshot) -> dict[str, tuple[int, Text] | None]:
    def named(item: Item | None) -> tuple[int, Text] | None:
        return (item.id, describe_item(snapshot, item.id, item.event)) if item else None

    return {"undo": named(snapshot.timeline.to_undo), "redo": named(snapshot.timeline.to_redo)}


def _on_every_phone(snapshot: Snapshot) -> dict[str, Any]:
    """The values hold no more than their templates need, so that `{% part %}` sees what has not changed."""
    setup, state = as_seen_by(snapshot.setup, None, finished=False), snapshot.playing()
    active, mission = state.active, state.primary
    return {
        "title": whereabouts(snapshot),
        "turn": state.turn,
        "mission": mission,
        "secondary": active.secondary,
        "active": Holder(active.seat, active.name),
        "hint": active.status.label
        if active.status.is_out
        else mission.hint(active.progress, active.zone, state.round),
        "notices": _notices(setup, state),
        "cards": score_cards(setup, state),
        "zones": zone_areas(setup, state, active.zone),
        "markers": marker_buttons(snapshot),
        "civilians": civilian_buttons(state),
        "civilian_value": setup.civilian_value(active.secondary.attribute),
        "roller": civilian_roller(state).name,
        "given_up": given_up_by_ending_turn(setup, state),
        "last_turn": ending_turn_ends_game(state),
        **undo_context(snapshot),
        "statuses": tuple(
            StatusRow(p.seat, p.name, p.status, tuple(status_options(state, p.seat))) for p in state.players
        ),
        "tokens": tuple(
            (seat.number, seat.name, command_tokens.tokens_left(seat)) for seat in setup.in_turn_order()
        ),
        "retreat_at": retreat_threshold(setup.points_limit),
        "suggest_rounds": suggested_count(state) is Count.COMPLETE_ROUNDS,
        "effects": tuple((each.effect, each.label) for each in effects.running(setup, state)),
        "effect_lengths": range(1, MAX_EFFECT_TURNS + 1),
        "secondary_objectives": secondary.OBJECTIVES,
        "attributes": civilian_attributes(setup),
        "untouched": not snapshot.timeline.items,
    }


def _notices(setup: Setup, state: State) -> tuple[Text, ...]:
    recalled = command_tokens.use_to_recall(setup, state.active.seat, state.round)
    return (
        *([recalled] if recalled else []),
        *(_("%(name)s has ended.", name=each.effect.name) for each in effects.just_ended(setup, state)),
        *(
            _("%(name)s ends with this turn.", name=each.effect.name)
            for each in effects.ending_this_turn(setup, state)
        ),
    )
