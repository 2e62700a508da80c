"""The steps before play."""

from collections.abc import Sequence
from typing import Any

from tracker.rules import command_tokens, initiative, setup
from tracker.rules.armies import ARMIES, army_by_id
from tracker.rules.deployment import deployment_steps
from tracker.rules.initiative import Choice, Pick
from tracker.rules.missions import PRIMARIES, SECONDARIES
from tracker.rules.missions.secondary import OBJECTIVES
from tracker.rules.sheet import DEFAULT_CIVILIAN, MAX_PLAYERS, MIN_PLAYERS, SLOTS, Keep, Seat, Sheet, Stage
from tracker.rules.table import SCATTER_DIRECTIONS, SCATTER_DISTANCE, Civilian, Zone
from tracker.rules.text import Text, _
from tracker.services.log import STAGE_LABELS
from tracker.web.access import Visit
from tracker.web.board import board, civilian_spot
from tracker.web.pages import Screen

_QUICK_STEPS = (Stage.TABLE, Stage.MISSIONS, Stage.QUICK)


def setup_screen(visit: Visit, step: Stage) -> Screen:
    sheet = visit.sheet
    reached = setup.reached_stages(sheet)
    steps = _QUICK_STEPS if sheet.stage is Stage.QUICK else setup.GUIDED_STAGES
    context: dict[str, Any] = {
        "step": step,
        "title": STAGE_LABELS[step],
        "steps": [(each, STAGE_LABELS[each], each in reached) for each in steps],
        "group_step": STAGE_LABELS[sheet.stage],
        "board": board(sheet),
        "seats": _own_first(visit, sheet.seats),
        "primaries": PRIMARIES.values(),
        "secondaries": SECONDARIES.values(),
        "primary": PRIMARIES.get(sheet.primary),
    }
    if step is Stage.TABLE:
        context |= _table(sheet)
    elif step is Stage.MISSIONS:
        context |= _missions(sheet)
    elif step is Stage.INITIATIVE:
        context |= _initiative(sheet)
    else:
        context |= _deployment(sheet) | {"zones": list(Zone), "slots": SLOTS}
    return Screen(step.value, context)


def notes_screen(visit: Visit) -> Screen:
    """The secrets of set-up, for a phone that has taken a seat over during play."""
    seats = _own_first(visit, visit.sheet.seats)
    return Screen(
        "notes", {"title": _("Private notes"), "seats": seats, "primary": PRIMARIES.get(visit.sheet.primary)}
    )


def civilian_attributes(sheet: Sheet) -> tuple[tuple[str, int], ...]:
    return tuple((attribute, sheet.civilian_value(attribute)) for attribute in DEFAULT_CIVILIAN)


def _own_first(visit: Visit, seats: Sequence[Seat]) -> list[Seat]:
    return sorted(seats, key=lambda seat: seat != visit.own_seat)


def _table(sheet: Sheet) -> dict[str, Any]:
    civilians = []
    for civilian in Civilian:
        direction = sheet.scatter(civilian)
        spot = civilian_spot(civilian, direction) if direction else None
        civilians.append((civilian, SCATTER_DISTANCE[civilian], direction, spot))
    return {
        "civilians": civilians,
        "unscattered": any(spot is None for *_known, spot in civilians),
        "directions": range(1, SCATTER_DIRECTIONS + 1),
        "can_add": len(sheet.seats) < MAX_PLAYERS,
        "can_remove": len(sheet.seats) > MIN_PLAYERS,
        "clears": setup.player_change_clears(sheet),
    }


def _missions(sheet: Sheet) -> dict[str, Any]:
    return {
        "armies": [(army, army_by_id(army.parent)) for army in ARMIES],
        "secondary_objectives": OBJECTIVES,
        "attributes": civilian_attributes(sheet),
    }


def _initiative(sheet: Sheet) -> dict[str, Any]:
    if not initiative.values_revealed(sheet):
        return {"to_note": initiative.still_to_note(sheet), "max_value": initiative.MAX_NOTED_VALUE}
    throw, values = initiative.roll_off(sheet), initiative.lieutenant_values(sheet)
    ranked = sheet.seats if throw.waiting else sorted(sheet.seats, key=lambda seat: -values[seat.number])
    choice = initiative.next_choice(sheet)
    return {
        "throw": throw,
        "rolls": [(seat, throw.dice.get(seat.number), values.get(seat.number)) for seat in ranked],
        "choice": choice,
        "question": choice and _question(choice),
        "answers": choice and _answers(sheet, choice),
        "complete": initiative.is_complete(sheet),
        "places": [
            (seat, None if seat.opponent is None else sheet.seat(seat.opponent))
            for seat in sheet.in_turn_order()
        ],
        "chosen": any(seat.opponent is not None for seat in sheet.seats),
    }


def _question(choice: Choice) -> Text:
    chooser = choice.chooser.name
    if choice.pick is Pick.OPPONENT:
        return _("%(chooser)s, pick your Initiative Opponent", chooser=chooser)
    if choice.pick is Pick.KEEPS:
        return _("%(chooser)s, which do you keep?", chooser=chooser)
    what = {Pick.INITIATIVE_SLOT: _("Initiative Slot"), Pick.DEPLOYMENT_SLOT: _("Deployment Slot")}.get(
        choice.pick, _("zone")
    )
    if choice.subject.number == choice.chooser.number:
        return _("%(chooser)s, pick your %(what)s", chooser=chooser, what=what)
    return _("%(chooser)s, pick %(name)s's %(what)s", chooser=chooser, name=choice.subject.name, what=what)


def _answers(sheet: Sheet, choice: Choice) -> list[tuple[object, object, Seat | None]]:
    """Each answer's value and label, and the player that it names or who has taken it."""
    if choice.pick is Pick.OPPONENT:
        return [(seat.number, seat.name, seat) for seat in sheet.seats if seat.number in choice.options]
    if choice.pick is Pick.KEEPS:
        return [(Keep.INITIATIVE, _("Initiative"), None), (Keep.DEPLOYMENT, _("Deployment"), None)]
    taken = {getattr(seat, choice.pick): seat for seat in sheet.seats}
    return [(slot, slot, taken.get(slot)) for slot in SLOTS]


def _deployment(sheet: Sheet) -> dict[str, Any]:
    order, declaring = deployment_steps(sheet), command_tokens.next_to_declare(sheet)
    uses = [(seat, command_tokens.describe_use(sheet, seat)) for seat in command_tokens.strategists(sheet)]
    return {
        "order": order,
        "deploying": order[sheet.deployed] if sheet.deployed < len(order) else None,
        "uses": [(seat, use) for seat, use in uses if use],
        "declaring": declaring,
        "targets": declaring and command_tokens.legal_targets(sheet, declaring),
        "evo_seats": [seat for seat in sheet.in_turn_order() if command_tokens.may_use_evo(seat)],
    }
