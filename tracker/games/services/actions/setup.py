"""From the names to the first turn."""

import re
from dataclasses import replace

from tracker.formats.army_code import read_army_code
from tracker.games.services.actions.base import Ask
from tracker.rules import command_tokens, initiative, preparing
from tracker.rules.armies import identify_army
from tracker.rules.deployment import deployment_steps
from tracker.rules.initiative import DIE_FACES, MAX_NOTED_VALUE, Pick, Restart
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.secrecy import may_read
from tracker.rules.setup import (
    DEFAULT_CIVILIAN,
    MAX_ARMY_POINTS,
    MAX_ATTRIBUTE,
    SLOTS,
    Secret,
    Setup,
    Stage,
    StrategicUse,
    TokenUse,
)
from tracker.rules.table import SCATTER_DIRECTIONS, Civilian, Zone, scatter_direction
from tracker.rules.text import Refusal, _

MAX_NOTE_LENGTH = 200
MAX_SLOWPOKES_LENGTH = 500

# A run longer than any word in an army's name.
_LOOKS_LIKE_A_CODE = re.compile(r"[A-Za-z0-9+/%=]{22}")


def go_to_stage(ask: Ask) -> Setup:
    stage = ask.params.choice("to", Stage)
    if ask.params.raw("from") not in ("", ask.setup.stage):
        # Another phone has moved the group on already, and a late tap must not move it back.
        return ask.setup
    setup = preparing.go_to(ask.setup, stage)
    return replace(setup, started_at=ask.now) if stage is Stage.PLAY else setup


def rename(ask: Ask) -> Setup:
    return preparing.rename(ask.setup, ask.seat.number, ask.params.raw("name"))


def add_player(ask: Ask) -> Setup:
    _check_warned(ask)
    return preparing.add_player(ask.setup, ask.params.raw("name"))


def remove_player(ask: Ask) -> Setup:
    _check_warned(ask)
    return preparing.remove_player(ask.setup, ask.seat.number)


def scatter(ask: Ask) -> Setup:
    """One Civilian in a given direction or by a fresh roll, or both by a roll each."""
    named = "civilian" in ask.params
    setup = ask.setup
    for civilian in [ask.params.choice("civilian", Civilian)] if named else Civilian:
        direction = setup.scatter(civilian)
        if "direction" in ask.params:
            direction = ask.params.number("direction", 1, SCATTER_DIRECTIONS, _("The direction"))
        elif named or direction is None:
            # A re-roll is asked for because the spot cannot be used, so the same one will not do.
            while direction == setup.scatter(civilian):
                direction = scatter_direction(ask.dice.randint(1, DIE_FACES))
        setup = (
            replace(setup, scatter_a=direction)
            if civilian is Civilian.A
            else replace(setup, scatter_b=direction)
        )
    return setup


def choose_primary(ask: Ask) -> Setup:
    at_random = ask.params.raw("value") == "random"
    slug = ask.dice.choice(list(PRIMARIES)) if at_random else ask.params.choice("value", PRIMARIES)
    return replace(ask.setup, primary=slug)


def choose_secondary(ask: Ask) -> Setup:
    return ask.setup.with_seat(ask.seat.number, secondary=ask.params.choice("value", SECONDARIES))


def name_army(ask: Ask) -> Setup:
    # A code pasted into the name's field, even a damaged one, must not be published as the army's name.
    if _LOOKS_LIKE_A_CODE.search(ask.params.raw("army")):
        try:
            return _with_army_code(ask, ask.params.raw("army"))
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.message, field="army") from None
    name, army_id = identify_army(ask.params.text("army"))
    if name == ask.seat.army:
        return ask.setup
    return ask.setup.with_seat(ask.seat.number, army=name, army_id=army_id, list_name="", army_code=None)


def paste_army_code(ask: Ask) -> Setup:
    return _with_army_code(ask, ask.params.raw("army_code"))


def set_points_limit(ask: Ask) -> Setup:
    return replace(
        ask.setup, points_limit=ask.params.number("points", 1, MAX_ARMY_POINTS, _("The points limit"))
    )


def set_civilians(ask: Ask) -> Setup:
    ph, wip, bs = (
        ask.params.number(attribute, 0, MAX_ATTRIBUTE, _("The Civilians' %(attribute)s", attribute=attribute))
        for attribute in DEFAULT_CIVILIAN
    )
    return replace(ask.setup, civilian_ph=ph, civilian_wip=wip, civilian_bs=bs)


def note_value(ask: Ask) -> Setup:
    value = ask.params.number("value", 0, MAX_NOTED_VALUE, _("The noted value"))
    return initiative.note_value(ask.setup, ask.seat.number, value)


def roll(ask: Ask) -> Setup:
    """The app's dice, for everyone in this throw who has not had one typed in."""
    setup, throw = _with_typed_dice(ask), ask.params.id("throw")
    current = initiative.roll_off(setup)
    if current.number != throw and setup is ask.setup:
        raise Refusal("too-late", _("Those dice have already been rolled."))
    for seat in current.waiting if current.number == throw else ():
        setup = initiative.record_roll(setup, seat.number, ask.dice.randint(1, DIE_FACES), throw)
    return setup


def enter_dice(ask: Ask) -> Setup:
    """Dice from the table. Blanks are left for other phones."""
    if not any(ask.params.raw(f"die-{seat.number}").strip() for seat in ask.setup.seats):
        raise Refusal("invalid-value", _("Type in a die first, or let the app roll."))
    return _with_typed_dice(ask)


def answer_choice(ask: Ask) -> Setup:
    return initiative.choose(
        ask.setup, ask.params.choice("pick", Pick), ask.seat.number, ask.params.raw("value")
    )


def restart_initiative(ask: Ask) -> Setup:
    return initiative.restart(ask.setup, ask.params.choice("since", Restart))


def assign_zone(ask: Ask) -> Setup:
    return preparing.assign(ask.setup, ask.seat.number, Pick.ZONE, ask.params.choice("value", Zone))


def assign_slot(ask: Ask) -> Setup:
    slot = ask.params.number("value", SLOTS[0], SLOTS[-1], _("An Initiative Slot"))
    return preparing.assign(ask.setup, ask.seat.number, Pick.INITIATIVE_SLOT, slot)


def mark_deployed(ask: Ask) -> Setup:
    steps = len(deployment_steps(ask.setup))
    return replace(ask.setup, deployed=ask.params.number("count", 0, steps, _("The step")))


def note_slowpokes(ask: Ask) -> Setup:
    if ask.snapshot.finished:
        raise Refusal("game-over", _("The game has already ended."))
    text, earlier = ask.params.text("slowpokes", MAX_SLOWPOKES_LENGTH), ask.seat.slowpokes
    if not text and earlier and not may_read(earlier, ask.seat.number, ask.phone):
        # This phone was shown an empty field, so a blank from it is no wish to erase the note.
        return ask.setup
    return ask.setup.with_seat(ask.seat.number, slowpokes=Secret(text, ask.phone.number) if text else None)


def declare_strategic_use(ask: Ask) -> Setup:
    params = ask.params
    use = StrategicUse(
        params.choice("use", TokenUse), params.optional_number("target"), params.text("note", MAX_NOTE_LENGTH)
    )
    return command_tokens.declare(ask.setup, ask.seat.number, use)


def withdraw_strategic_use(ask: Ask) -> Setup:
    return command_tokens.withdraw(ask.setup, ask.seat.number)


def set_evo(ask: Ask) -> Setup:
    return command_tokens.set_evo(ask.setup, ask.seat.number, ask.params.flag("used"))


def _with_typed_dice(ask: Ask) -> Setup:
    setup = ask.setup
    for seat in setup.seats:
        if ask.params.raw(field := f"die-{seat.number}").strip():
            die = ask.params.number(field, 1, DIE_FACES, _("%(name)s's die", name=seat.name))
            setup = initiative.record_roll(setup, seat.number, die, ask.params.id("throw"))
    return setup


def _with_army_code(ask: Ask, text: str) -> Setup:
    decoded = read_army_code(text)
    return replace(ask.setup, points_limit=decoded.points_limit).with_seat(
        ask.seat.number,
        army=decoded.army,
        army_id=decoded.army_id,
        list_name=decoded.list_name,
        army_code=Secret(decoded.code, ask.phone.number),
    )


def _check_warned(ask: Ask) -> None:
    if preparing.player_change_clears(ask.setup) and not ask.params.flag("warned"):
        raise Refusal(
            "needs-warning", _("Changing the players now clears the Initiative Roll. Tap again to go ahead.")
        )
