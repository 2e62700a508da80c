"""From the names to the first turn."""

import re
from dataclasses import replace

from tracker.formats.army_code import read_army_code
from tracker.rules import command_tokens, initiative, setup
from tracker.rules.armies import identify_army
from tracker.rules.deployment import deployment_steps
from tracker.rules.initiative import DIE_FACES, MAX_NOTED_VALUE, Pick, Restart
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.secrecy import may_read
from tracker.rules.sheet import (
    DEFAULT_CIVILIAN,
    MAX_ARMY_POINTS,
    MAX_ATTRIBUTE,
    SLOTS,
    Secret,
    Sheet,
    Stage,
    StrategicUse,
    TokenUse,
)
from tracker.rules.table import SCATTER_DIRECTIONS, Civilian, Zone, scatter_direction
from tracker.rules.text import Refusal, _
from tracker.services.actions.base import Ask

MAX_NOTE_LENGTH = 200
MAX_SLOWPOKES_LENGTH = 500

# A run longer than any word in an army's name.
_LOOKS_LIKE_A_CODE = re.compile(r"[A-Za-z0-9+/%=]{22}")


def go_to_stage(ask: Ask) -> Sheet:
    stage = ask.params.choice("to", Stage)
    if ask.params.raw("from") not in ("", ask.sheet.stage):
        # Another phone has moved the group on already, and a late tap must not move it back.
        return ask.sheet
    sheet = setup.go_to(ask.sheet, stage)
    return replace(sheet, started_at=ask.now) if stage is Stage.PLAY else sheet


def rename(ask: Ask) -> Sheet:
    return setup.rename(ask.sheet, ask.seat.number, ask.params.raw("name"))


def add_player(ask: Ask) -> Sheet:
    _check_warned(ask)
    return setup.add_player(ask.sheet, ask.params.raw("name"))


def remove_player(ask: Ask) -> Sheet:
    _check_warned(ask)
    return setup.remove_player(ask.sheet, ask.seat.number)


def scatter(ask: Ask) -> Sheet:
    """One Civilian in a given direction or by a fresh roll, or both by a roll each."""
    named = "civilian" in ask.params
    sheet = ask.sheet
    for civilian in [ask.params.choice("civilian", Civilian)] if named else Civilian:
        direction = sheet.scatter(civilian)
        if "direction" in ask.params:
            direction = ask.params.number("direction", 1, SCATTER_DIRECTIONS, _("The direction"))
        elif named or direction is None:
            # A re-roll is asked for because the spot cannot be used, so the same one will not do.
            while direction == sheet.scatter(civilian):
                direction = scatter_direction(ask.dice.randint(1, DIE_FACES))
        sheet = (
            replace(sheet, scatter_a=direction)
            if civilian is Civilian.A
            else replace(sheet, scatter_b=direction)
        )
    return sheet


def choose_primary(ask: Ask) -> Sheet:
    at_random = ask.params.raw("value") == "random"
    slug = ask.dice.choice(list(PRIMARIES)) if at_random else ask.params.choice("value", PRIMARIES)
    return replace(ask.sheet, primary=slug)


def choose_secondary(ask: Ask) -> Sheet:
    return ask.sheet.with_seat(ask.seat.number, secondary=ask.params.choice("value", SECONDARIES))


def name_army(ask: Ask) -> Sheet:
    # A code pasted into the name's field, even a damaged one, must not be published as the army's name.
    if _LOOKS_LIKE_A_CODE.search(ask.params.raw("army")):
        try:
            return _with_army_code(ask, ask.params.raw("army"))
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.message, field="army") from None
    name, army_id = identify_army(ask.params.text("army"))
    if name == ask.seat.army:
        return ask.sheet
    return ask.sheet.with_seat(ask.seat.number, army=name, army_id=army_id, list_name="", army_code=None)


def paste_army_code(ask: Ask) -> Sheet:
    return _with_army_code(ask, ask.params.raw("army_code"))


def set_points_limit(ask: Ask) -> Sheet:
    return replace(
        ask.sheet, points_limit=ask.params.number("points", 1, MAX_ARMY_POINTS, _("The points limit"))
    )


def set_civilians(ask: Ask) -> Sheet:
    ph, wip, bs = (
        ask.params.number(attribute, 0, MAX_ATTRIBUTE, _("The Civilians' %(attribute)s", attribute=attribute))
        for attribute in DEFAULT_CIVILIAN
    )
    return replace(ask.sheet, civilian_ph=ph, civilian_wip=wip, civilian_bs=bs)


def note_value(ask: Ask) -> Sheet:
    value = ask.params.number("value", 0, MAX_NOTED_VALUE, _("The noted value"))
    return initiative.note_value(ask.sheet, ask.seat.number, value)


def roll(ask: Ask) -> Sheet:
    """The app's dice, for everyone in this throw who has not had one typed in."""
    sheet, throw = _with_typed_dice(ask), ask.params.id("throw")
    current = initiative.roll_off(sheet)
    if current.number != throw and sheet is ask.sheet:
        raise Refusal("too-late", _("Those dice have already been rolled."))
    for seat in current.waiting if current.number == throw else ():
        sheet = initiative.record_roll(sheet, seat.number, ask.dice.randint(1, DIE_FACES), throw)
    return sheet


def enter_dice(ask: Ask) -> Sheet:
    """Dice from the table. Blanks are left for other phones."""
    if not any(ask.params.raw(f"die-{seat.number}").strip() for seat in ask.sheet.seats):
        raise Refusal("invalid-value", _("Type in a die first, or let the app roll."))
    return _with_typed_dice(ask)


def answer_choice(ask: Ask) -> Sheet:
    return initiative.choose(
        ask.sheet, ask.params.choice("pick", Pick), ask.seat.number, ask.params.raw("value")
    )


def restart_initiative(ask: Ask) -> Sheet:
    return initiative.restart(ask.sheet, ask.params.choice("since", Restart))


def assign_zone(ask: Ask) -> Sheet:
    return setup.assign(ask.sheet, ask.seat.number, Pick.ZONE, ask.params.choice("value", Zone))


def assign_slot(ask: Ask) -> Sheet:
    slot = ask.params.number("value", SLOTS[0], SLOTS[-1], _("An Initiative Slot"))
    return setup.assign(ask.sheet, ask.seat.number, Pick.INITIATIVE_SLOT, slot)


def mark_deployed(ask: Ask) -> Sheet:
    steps = len(deployment_steps(ask.sheet))
    return replace(ask.sheet, deployed=ask.params.number("count", 0, steps, _("The step")))


def note_slowpokes(ask: Ask) -> Sheet:
    if ask.snapshot.finished:
        raise Refusal("game-over", _("The game has already ended."))
    text, earlier = ask.params.text("slowpokes", MAX_SLOWPOKES_LENGTH), ask.seat.slowpokes
    if not text and earlier and not may_read(earlier, ask.seat.number, ask.phone):
        # This phone was shown an empty field, so a blank from it is no wish to erase the note.
        return ask.sheet
    return ask.sheet.with_seat(ask.seat.number, slowpokes=Secret(text, ask.phone.number) if text else None)


def declare_strategic_use(ask: Ask) -> Sheet:
    params = ask.params
    use = StrategicUse(
        params.choice("use", TokenUse), params.optional_number("target"), params.text("note", MAX_NOTE_LENGTH)
    )
    return command_tokens.declare(ask.sheet, ask.seat.number, use)


def withdraw_strategic_use(ask: Ask) -> Sheet:
    return command_tokens.withdraw(ask.sheet, ask.seat.number)


def set_evo(ask: Ask) -> Sheet:
    return command_tokens.set_evo(ask.sheet, ask.seat.number, ask.params.flag("used"))


def _with_typed_dice(ask: Ask) -> Sheet:
    sheet = ask.sheet
    for seat in sheet.seats:
        if ask.params.raw(field := f"die-{seat.number}").strip():
            die = ask.params.number(field, 1, DIE_FACES, _("%(name)s's die", name=seat.name))
            sheet = initiative.record_roll(sheet, seat.number, die, ask.params.id("throw"))
    return sheet


def _with_army_code(ask: Ask, text: str) -> Sheet:
    decoded = read_army_code(text)
    return replace(ask.sheet, points_limit=decoded.points_limit).with_seat(
        ask.seat.number,
        army=decoded.army,
        army_id=decoded.army_id,
        list_name=decoded.list_name,
        army_code=Secret(decoded.code, ask.phone.number),
    )


def _check_warned(ask: Ask) -> None:
    if setup.player_change_clears(ask.sheet) and not ask.params.flag("warned"):
        raise Refusal(
            "needs-warning", _("Changing the players now clears the Initiative Roll. Tap again to go ahead.")
        )
