"""What helps at the table and scores nothing: effects, Command Tokens and the clock."""

from dataclasses import replace
from datetime import datetime, time, timedelta, timezone

from tracker.games.services.actions.base import Ask
from tracker.rules import command_tokens
from tracker.rules.clock import is_paused
from tracker.rules.setup import MAX_EFFECT_TURNS, MAX_EFFECTS, MAX_PAUSES, Effect, Lasts, Pause, Setup
from tracker.rules.text import Refusal, _

_DAY_MINUTES = 24 * 60


def add_effect(ask: Ask) -> Setup:
    """It runs from the turn in which it was typed, even if that has ended since."""
    turn, effects = max(0, min(ask.params.id("turn"), ask.snapshot.playing().turn)), ask.setup.effects
    if not (name := ask.params.text("effect")):
        raise Refusal("invalid-value", _("Give the effect a name."), field="effect")
    if len(effects) >= MAX_EFFECTS:
        raise Refusal("too-many", _("A game can have at most %(limit)d effects.", limit=MAX_EFFECTS))
    if ask.params.optional_number("lasts") is None:
        lasts, turns = ask.params.choice("lasts", (Lasts.TURN, Lasts.ROUND)), 1
    else:
        lasts, turns = Lasts.PLAYER_TURNS, ask.params.number("lasts", 1, MAX_EFFECT_TURNS, _("The length"))
    # Never a number that an earlier effect had, or a late "remove" would take the wrong one.
    number = max([ask.snapshot.revision, *(effect.number for effect in effects)]) + 1
    return replace(ask.setup, effects=(*effects, Effect(number, name, turn, lasts, turns)))


def remove_effect(ask: Ask) -> Setup:
    number = ask.params.id("number")
    return replace(
        ask.setup, effects=tuple(effect for effect in ask.setup.effects if effect.number != number)
    )


def change_tokens(ask: Ask) -> Setup:
    return command_tokens.change_tokens(ask.setup, ask.seat.number, ask.params.id("by"))


def pause_clock(ask: Ask) -> Setup:
    if is_paused(ask.setup):
        return ask.setup
    if len(ask.setup.pauses) >= MAX_PAUSES:
        raise Refusal("too-many", _("The clock can be paused at most %(limit)d times.", limit=MAX_PAUSES))
    return replace(ask.setup, pauses=(*ask.setup.pauses, Pause(ask.now)))


def resume_clock(ask: Ask) -> Setup:
    if not is_paused(ask.setup):
        return ask.setup
    return replace(
        ask.setup, pauses=tuple(replace(pause, end=pause.end or ask.now) for pause in ask.setup.pauses)
    )


def set_closing_time(ask: Ask) -> Setup:
    """A time of day with the phone's offset from UTC or, from a page with no script, minutes from now."""
    params = ask.params
    if params.raw("minutes").strip():
        minutes = params.number("minutes", 1, _DAY_MINUTES, _("The minutes until closing"))
        return replace(ask.setup, closes_at=ask.now + timedelta(minutes=minutes))
    if not params.raw("closes"):
        return replace(ask.setup, closes_at=None)
    try:
        closes = time.fromisoformat(params.raw("closes"))
    except ValueError:
        raise Refusal(
            "invalid-value", _("Give the closing time as hours and minutes, such as 22:30."), field="closes"
        ) from None
    zone = timezone(
        timedelta(minutes=params.number("offset", 1 - _DAY_MINUTES, _DAY_MINUTES - 1, _("The time zone")))
    )
    moment = datetime.combine(ask.now.astimezone(zone).date(), closes, zone)
    return replace(ask.setup, closes_at=moment if moment > ask.now else moment + timedelta(days=1))
