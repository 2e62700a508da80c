"""Players, and the way from an empty table to the first turn."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.rules import initiative
from tracker.rules.command_tokens import without_illegal_uses
from tracker.rules.initiative import Pick, Restart
from tracker.rules.names import clean_name, name_key
from tracker.rules.play import start
from tracker.rules.sheet import MAX_PLAYERS, MIN_PLAYERS, Seat, Sheet, Stage, list_names
from tracker.rules.table import Zone
from tracker.rules.text import Refusal, _

GUIDED_STAGES = (Stage.TABLE, Stage.MISSIONS, Stage.INITIATIVE, Stage.DEPLOYMENT)


def new_sheet(names: Sequence[str]) -> Sheet:
    _check_count(len(names))
    sheet = Sheet(())
    for number, name in enumerate(names):
        sheet = Sheet((*sheet.seats, Seat(number, _free_name(sheet, name))))
    return sheet


def rename(sheet: Sheet, seat: int, name: str) -> Sheet:
    return sheet.with_seat(seat, name=_free_name(sheet, name, renaming=seat))


def add_player(sheet: Sheet, name: str) -> Sheet:
    _check_count(len(sheet.seats) + 1)
    number = min(set(range(MAX_PLAYERS)) - {seat.number for seat in sheet.seats})
    # A newcomer must not note a value knowing the others'.
    since = Restart.VALUES if initiative.values_revealed(sheet) else Restart.DICE
    seats = sorted((*sheet.seats, Seat(number, _free_name(sheet, name))), key=lambda seat: seat.number)
    return _with_seats(sheet, seats, since)


def remove_player(sheet: Sheet, seat: int) -> Sheet:
    leaving = sheet.seat(seat)
    _check_count(len(sheet.seats) - 1)
    return _with_seats(sheet, [other for other in sheet.seats if other is not leaving], Restart.DICE)


def player_change_clears(sheet: Sheet) -> bool:
    """Whether adding or removing a player would clear anything."""
    return initiative.values_revealed(sheet)


def assign(sheet: Sheet, seat: int, pick: Pick, value: int | Zone) -> Sheet:
    """Give a player a zone or slot directly. Whoever had it gets theirs in exchange."""
    previous = getattr(sheet.seat(seat), pick)
    for holder in sheet.seats:
        if getattr(holder, pick) == value:
            sheet = sheet.with_seat(holder.number, **{pick.value: previous})
    return without_illegal_uses(sheet.with_seat(seat, **{pick.value: value}))


def go_to(sheet: Sheet, stage: Stage) -> Sheet:
    """Move the group to `stage`, if what that needs is in place."""
    if stage is Stage.QUICK:
        sheet = _with_default_places(sheet)
    if stage in (Stage.INITIATIVE, Stage.DEPLOYMENT, Stage.PLAY):
        _check_missions(sheet)
    if stage is Stage.DEPLOYMENT and not initiative.is_complete(sheet):
        raise Refusal("not-ready", _("Finish the Initiative Roll first."))
    if stage is Stage.PLAY:
        start(sheet)
    return replace(sheet, stage=stage)


def reached_stages(sheet: Sheet) -> tuple[Stage, ...]:
    """The steps of set-up that can be looked at and changed now."""
    if sheet.stage in GUIDED_STAGES:
        return GUIDED_STAGES[: GUIDED_STAGES.index(sheet.stage) + 1]
    return (Stage.TABLE, Stage.MISSIONS, Stage.QUICK) if sheet.stage is Stage.QUICK else ()


def stage_before_play(sheet: Sheet) -> Stage:
    return Stage.DEPLOYMENT if initiative.is_complete(sheet) else Stage.QUICK


def _check_missions(sheet: Sheet) -> None:
    if not sheet.primary:
        raise Refusal("not-ready", _("Choose the Primary first."))
    if undecided := [seat for seat in sheet.seats if not seat.secondary]:
        raise Refusal("not-ready", _("Choose a Secondary for %(names)s first.", names=list_names(undecided)))


def _check_count(count: int) -> None:
    if not MIN_PLAYERS <= count <= MAX_PLAYERS:
        raise Refusal(
            "player-count", _("A game needs %(min)d or %(max)d players.", min=MIN_PLAYERS, max=MAX_PLAYERS)
        )


def _free_name(sheet: Sheet, text: str, renaming: int | None = None) -> str:
    name = clean_name(text)
    if any(name_key(seat.name) == name_key(name) for seat in sheet.seats if seat.number != renaming):
        raise Refusal(
            "name-taken", _("Two players are called %(name)s. Add an initial.", name=name), field="name"
        )
    return name


def _with_seats(sheet: Sheet, seats: Sequence[Seat], since: Restart) -> Sheet:
    changed = replace(sheet, seats=tuple(seats))
    if player_change_clears(sheet):
        changed = initiative.restart(changed, since)
    return without_illegal_uses(_with_default_places(changed) if sheet.stage is Stage.QUICK else changed)


def _with_default_places(sheet: Sheet) -> Sheet:
    for pick in (Pick.ZONE, Pick.INITIATIVE_SLOT):
        for seat in sheet.seats:
            if getattr(seat, pick) is None:
                sheet = sheet.with_seat(seat.number, **{pick.value: initiative.free_values(sheet, pick)[0]})
    return sheet
