"""Command Tokens: their use before the first turn, and how many are left."""

from dataclasses import replace

from tracker.rules.sheet import COMMAND_TOKENS, Seat, Sheet, StrategicUse, TokenUse
from tracker.rules.text import Refusal, Text, _

STRATEGIC_SLOTS = (3, 4)
EVO_SLOTS = (2, 3, 4)
TARGETED_USES = (TokenUse.ORDERS, TokenUse.TOKENS)
MAX_TOKENS = 9


def strategists(sheet: Sheet) -> list[Seat]:
    """Who may make a Strategic Use, in the order they declare."""
    return [seat for seat in sheet.in_turn_order() if seat.initiative_slot in STRATEGIC_SLOTS]


def next_to_declare(sheet: Sheet) -> Seat | None:
    return next((seat for seat in strategists(sheet) if seat.strategic_use is None), None)


def legal_targets(sheet: Sheet, user: Seat) -> list[Seat]:
    earlier = [
        seat for seat in sheet.in_turn_order() if (seat.initiative_slot or 0) < (user.initiative_slot or 0)
    ]
    taken = {seat.strategic_use.target for seat in earlier if seat.strategic_use}
    return [seat for seat in earlier if seat.number not in taken]


def declare(sheet: Sheet, seat: int, use: StrategicUse) -> Sheet:
    user = sheet.seat(seat)
    if user != next_to_declare(sheet):
        raise Refusal("not-now", _("It is not %(name)s's moment to declare a Strategic Use.", name=user.name))
    if use.use not in TARGETED_USES:
        use = replace(use, target=None)
    elif use.target not in [target.number for target in legal_targets(sheet, user)]:
        raise Refusal("illegal-target", _("The target must be in a lower slot and not a target already."))
    if use.use is TokenUse.OTHER and not use.note:
        raise Refusal("invalid-value", _("Say what the token was used for."), field="note")
    return sheet.with_seat(seat, strategic_use=use)


def withdraw(sheet: Sheet, seat: int) -> Sheet:
    """Take a declaration back, with any that was made in answer to it."""
    slot = sheet.seat(seat).initiative_slot or 0
    for later in strategists(sheet):
        if (later.initiative_slot or 0) >= slot:
            sheet = sheet.with_seat(later.number, strategic_use=None)
    return sheet


def may_use_evo(seat: Seat) -> bool:
    return seat.initiative_slot in EVO_SLOTS


def set_evo(sheet: Sheet, seat: int, used: bool) -> Sheet:
    if used and not may_use_evo(sheet.seat(seat)):
        raise Refusal("not-allowed", _("The player in Initiative Slot 1 cannot do that."))
    return sheet.with_seat(seat, evo=used)


def without_illegal_uses(sheet: Sheet) -> Sheet:
    """Drop the uses that the Initiative Slots no longer allow."""
    for seat in sheet.in_turn_order():
        use = seat.strategic_use
        targets = [None, *(target.number for target in legal_targets(sheet, seat))]
        if use and (seat.initiative_slot not in STRATEGIC_SLOTS or use.target not in targets):
            sheet = sheet.with_seat(seat.number, strategic_use=None)
        if seat.evo and not may_use_evo(seat):
            sheet = sheet.with_seat(seat.number, evo=False)
    return sheet


def tokens_left(seat: Seat) -> int:
    strategic = seat.strategic_use is not None and seat.strategic_use.use is not TokenUse.PASS
    return max(0, COMMAND_TOKENS - strategic - seat.evo + seat.token_change)


def change_tokens(sheet: Sheet, number: int, change: int) -> Sheet:
    seat = sheet.seat(number)
    if not 0 <= tokens_left(seat) + change <= MAX_TOKENS:
        message = _("%(name)s has %(left)d Command Tokens.", name=seat.name, left=tokens_left(seat))
        raise Refusal("token-limit", message)
    return sheet.with_seat(number, token_change=seat.token_change + change)


def describe_use(sheet: Sheet, user: Seat) -> Text | None:
    use = user.strategic_use
    if use is None:
        return None
    if use.use is TokenUse.PASS:
        return _("%(name)s makes no Strategic Use.", name=user.name)
    if use.target is None:
        return _("%(name)s's Strategic Use: %(note)s", name=user.name, note=use.note)
    names = {"name": user.name, "target": sheet.seat(use.target).name}
    if use.use is TokenUse.TOKENS:
        return _("%(name)s holds %(target)s to one Command Token in the first turn.", **names)
    return _(
        "%(name)s takes two Regular Orders from %(target)s's first turn "
        "(one from a single Combat Group, and none if that has Counterintelligence).",
        **names,
    )


def use_to_recall(sheet: Sheet, active: int, round: int) -> Text | None:
    """A Strategic Use bites in its target's first turn."""
    users = (seat for seat in sheet.seats if seat.strategic_use and seat.strategic_use.target == active)
    return next((describe_use(sheet, user) for user in users), None) if round == 1 else None
