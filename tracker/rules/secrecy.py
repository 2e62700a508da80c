"""The one filter between a sheet and anyone who looks at it."""

from tracker.rules.initiative import values_revealed
from tracker.rules.sheet import Secret, Sheet

SECRET_FIELDS = ("noted_value", "slowpokes", "army_code")


def as_seen_by(sheet: Sheet, phone: int | None, *, finished: bool) -> Sheet:
    """The sheet with the secrets that `phone` may not read yet blanked.

    That a secret has been given still shows. A noted value is hidden even from the phone that entered
    it, because one phone is often passed round the table.
    """
    revealed = values_revealed(sheet)
    for seat in sheet.seats:
        hidden: dict[str, object] = {}
        if not revealed and seat.noted_value is not None:
            hidden["noted_value"] = 0
        for field, secret in (("slowpokes", seat.slowpokes), ("army_code", seat.army_code)):
            if secret and not finished and (phone is None or secret.phone != phone):
                hidden[field] = Secret("")
        if hidden:
            sheet = sheet.with_seat(seat.number, **hidden)
    return sheet
