"""The dates and the order of a league's nights."""

import datetime
from collections.abc import Mapping

from django.db.models import Max, OuterRef, Q, Subquery

from tracker.leagues.services import history
from tracker.leagues.services.editing import editing
from tracker.leagues.services.edits import far_date_warnings, overwrite_warnings
from tracker.leagues.services.history import Kind
from tracker.leagues.wording import out_of_date
from tracker.models import FormerDate, League, Night, Organiser, SheetImport
from tracker.web.confirmations import Accepted, ask


def next_night_number(league: League) -> int:
    return int(league.nights.aggregate(last=Max("number"))["last"] or 0) + 1


def change_date(
    night: Night,
    date: datetime.date,
    by: Organiser,
    reason: str = "",
    *,
    shown: history.Values | None = None,
    accepted: Accepted = "",
) -> None:
    """Give a night a new date, which may change its number. `shown` is what the form started with."""
    league = night.league
    with editing(league):
        if (stored := league.nights.filter(pk=night.pk).first()) is None:
            raise out_of_date()
        if date != stored.date:
            ask(
                [*overwrite_warnings(stored, shown, {"date": date}), *far_date_warnings(league, date)],
                accepted,
            )
            _redate_by_hand(league, {stored: date}, by, reason)
            stored.date = date
            move_rounds_with(stored, by, reason)
            put_in_order(league)
        night.refresh_from_db(fields=["number", "date"])


def _redate_by_hand(
    league: League, dates: Mapping[Night, datetime.date | None], by: Organiser | None, reason: str
) -> None:
    """Give nights new dates, and remember the old ones so that no import brings them back."""
    FormerDate.objects.bulk_create(FormerDate(night=night, date=night.date) for night in dates if night.date)
    redate(league, dates, by, reason)


def redate(
    league: League,
    dates: Mapping[Night, datetime.date | None],
    by: Organiser | None,
    reason: str = "",
    *,
    sheet_import: SheetImport | None = None,
) -> None:
    """Give nights and their games new dates, with lines of history. Call it inside `editing`."""
    moving = {night: date for night, date in dates.items() if night.date != date}
    lines = [
        {"night_id": night.pk, "before": {"date": night.date}, "after": {"date": date}}
        for night, date in moving.items()
    ]
    history.note_many(
        league, by, lines, reason, kind=Kind.REDATED, sheet_import_id=sheet_import and sheet_import.pk
    )
    Night.objects.bulk_update([Night(pk=night.pk, date=date) for night, date in moving.items()], ["date"])
    of_night = Night.objects.filter(pk=OuterRef("night")).values("date")
    league.matches.filter(night__in=list(dates)).update(date=Subquery(of_night))


def move_rounds_with(night: Night, by: Organiser | None, reason: str = "") -> None:
    """Keep an event's rounds in order, by giving `night`'s date to any round that it has passed."""
    if night.league.is_event:
        passed = Q(number__lt=night.number, date__gt=night.date) | Q(
            number__gt=night.number, date__lt=night.date
        )
        _redate_by_hand(
            night.league, dict.fromkeys(night.league.nights.filter(passed), night.date), by, reason
        )


def put_in_order(league: League) -> None:
    """Swap the dated nights' numbers so that they run in order of date. An undated night keeps its own."""
    dated = league.nights.exclude(date=None).order_by("date", "number")
    numbers = dict(dated.values_list("pk", "number"))
    renumber(league, dict(zip(numbers, sorted(numbers.values()), strict=True)))


def delete_night(night: Night) -> None:
    """Delete a dated night, and give back the numbers that `put_in_order` moved to make room for it."""
    league = night.league
    # It brought the highest of these numbers with it. A night that was imported since brought its own.
    numbers = dict(league.nights.filter(pk__lte=night.pk).exclude(date=None).values_list("pk", "number"))
    others = [pk for pk in numbers if pk != night.pk]
    night.delete()
    renumber(league, dict(zip(others, sorted(numbers.values()), strict=False)))
    put_in_order(league)


def renumber(league: League, numbers: Mapping[int, int]) -> None:
    """Give nights new numbers. `numbers` is by night id, and must leave no two nights with the same one."""
    league.nights.bulk_update([Night(pk=pk, number=number) for pk, number in numbers.items()], ["number"])
