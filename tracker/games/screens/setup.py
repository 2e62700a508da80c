"""The steps before play."""

from collections.abc import Sequence
from typing import Any

from tracker.games.access import Visit
from tracker.games.responding import Screen
from tracker.games.screens.board import board, civilian_spot
from tracker.games.screens.private_notes import secrets_context
from tracker.games.services.setup_wording import STAGE_LABELS
from tracker.rules import command_tokens, initiative, preparing
from tracker.rules.armies import ARMIES, army_by_id
from tracker.rules.deployment import deployment_steps
from tracker.rules.initiative import Choice, Pick
from tracker.rules.missions.language import Kind
from tracker.rules.missions.wording import scoring_alike
from tracker.rules.setup import MAX_PLAYERS, MIN_PLAYERS, SLOTS, Keep, Seat, Setup, Stage
from tracker.rules.table import SCATTER_DIRECTIONS, SCATTER_DISTANCE, Civilian, Zone
from tracker.rules.text import Text, _

_QUICK_STEPS = (Stage.TABLE, Stage.MISSIONS, Stage.QUICK)


def setup_screen(visit: Visit, step: Stage) -> Screen:
    setup = visit.setup
    reached = preparing.reached_stages(setup)
    steps = _QUICK_STEPS if setup.stage is Stage.QUICK else preparing.GUIDED_STAGES
    context: dict[str, Any] = {
        "step": step,
        "title": STAGE_LABELS[step],
        "steps": [(each, STAGE_LABELS[each], each in reached) for each in steps],
        "group_step": STAGE_LABELS[setup.stage],
        "board": board(setup),
        "seats": _own_first(visit, setup.seats),
        "primaries": preparing.missions_on_offer(setup, Kind.PRIMARY).values(),
        "secondaries": preparing.missions_on_offer(setup, Kind.SECONDARY).values(),
        "primary": setup.primary,
        **secrets_context(visit),
    }
    if step is Stage.TABLE:
        context |= _table(setup)
    elif step is Stage.MISSIONS:
        context |= _missions(setup)
    elif step is Stage.INITIATIVE:
        context |= _initiative(setup)
    else:
        context |= _deployment(setup) | {"zones": list(Zone), "slots": SLOTS}
    return Screen(step.value, context)


def notes_screen(visit: Visit) -> Screen:
    """The secrets of set-up, for a phone that has taken a seat over during play."""
    seats = _own_first(visit, visit.setup.seats)
    return Screen(
        "notes",
        {
            "title": _("Private notes"),
            "seats": seats,
            "primary": visit.setup.primary,
            **secrets_context(visit),
        },
    )


def _own_first(visit: Visit, seats: Sequence[Seat]) -> list[Seat]:
    return sorted(seats, key=lambda seat: seat != visit.own_seat)


def _table(setup: Setup) -> dict[str, Any]:
    civilians = []
    for civilian in Civilian:
        direction = setup.scatter(civilian)
        spot = civilian_spot(civilian, direction) if direction else None
        civilians.append((civilian, SCATTER_DISTANCE[civilian], direction, spot))
    return {
        "civilians": civilians,
        "unscattered": any(spot is None for *_known, spot in civilians),
        "directions": range(1, SCATTER_DIRECTIONS + 1),
        "can_add": len(setup.seats) < MAX_PLAYERS,
        "can_remove": len(setup.seats) > MIN_PLAYERS,
        "clears": preparing.player_change_clears(setup),
    }


def _missions(setup: Setup) -> dict[str, Any]:
    return {
        "secondary_groups": scoring_alike(preparing.missions_on_offer(setup, Kind.SECONDARY).values()),
        "armies": [(army, army_by_id(army.parent)) for army in ARMIES],
        "attributes": setup.civilian_values.items(),
    }


def _initiative(setup: Setup) -> dict[str, Any]:
    if not initiative.values_revealed(setup):
        return {"to_note": initiative.still_to_note(setup), "max_value": initiative.MAX_NOTED_VALUE}
    throw, values = initiative.roll_off(setup), initiative.lieutenant_values(setup)
    ranked = setup.seats if throw.waiting else sorted(setup.seats, key=lambda seat: -values[seat.number])
    choice = initiative.next_choice(setup)
    return {
        "throw": throw,
        "rolls": [(seat, throw.dice.get(seat.number), values.get(seat.number)) for seat in ranked],
        "choice": choice,
        "question": choice and _question(choice),
        "answers": choice and _answers(setup, choice),
        "complete": initiative.is_complete(setup),
        "places": [
            (seat, None if seat.opponent is None else setup.seat(seat.opponent))
            for seat in setup.in_turn_order()
        ],
        "chosen": any(seat.opponent is not None for seat in setup.seats),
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


def _answers(setup: Setup, choice: Choice) -> list[tuple[object, object, Seat | None]]:
    """Each answer's value and label, and the player that it names or who has taken it."""
    if choice.pick is Pick.OPPONENT:
        return [(seat.number, seat.name, seat) for seat in setup.seats if seat.number in choice.options]
    if choice.pick is Pick.KEEPS:
        return [(Keep.INITIATIVE, _("Initiative"), None), (Keep.DEPLOYMENT, _("Deployment"), None)]
    taken = {getattr(seat, choice.pick): seat for seat in setup.seats}
    return [(slot, slot, taken.get(slot)) for slot in SLOTS]


def _deployment(setup: Setup) -> dict[str, Any]:
    order, declaring = deployment_steps(setup), command_tokens.next_to_declare(setup)
    uses = [(seat, command_tokens.describe_use(setup, seat)) for seat in command_tokens.strategists(setup)]
    return {
        "order": order,
        "deploying": order[setup.deployed] if setup.deployed < len(order) else None,
        "uses": [(seat, use) for seat, use in uses if use],
        "declaring": declaring,
        "targets": declaring and command_tokens.legal_targets(setup, declaring),
        "evo_seats": [seat for seat in setup.in_turn_order() if command_tokens.may_use_evo(seat)],
    }
