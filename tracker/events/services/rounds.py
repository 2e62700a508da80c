"""An event is a league whose nights are rounds, played one after another by one field."""

from collections.abc import Collection
from dataclasses import replace

from tracker.leagues.selectors.cached_standings import in_question
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import editing, editing_prepared, local_date
from tracker.models import League, Match, Night, Organiser
from tracker.nights.selectors.tables import field_after
from tracker.nights.services import nights, sign_ups
from tracker.nights.services.nights import Arrivals, Draw, Order
from tracker.rules.text import Refusal, _


def is_over(league: League) -> bool:
    """Return whether the standings are final: the league is closed, or the event's last round is."""
    if league.closed_at or not league.rounds:
        return bool(league.closed_at)
    last = league.nights.last()
    return last is not None and last.closed and last.number >= league.rounds


def is_decided(league: League) -> bool:
    """Return whether the winners and awards may be shown: the league is over, with no game in question."""
    return bool(league.closed_at) or (is_over(league) and not in_question(league))


def left_unfinished(league: League) -> list[Match]:
    """Return the tables of closed rounds that were voided with no result, which may only be late."""
    voided = league.matches.filter(night__closed=True, void=True, results=None)
    return list(voided.select_related("night"))


def next_round(
    night: Night,
    by: Organiser | None,
    *,
    voiding: Collection[int] = (),
    leaving: Collection[int] = (),
    joining: Arrivals | None = None,
    final: bool = False,
    seed: int | None = None,
) -> Night:
    """Close `night` and seat the round after it, or do neither. `voiding` is as for `close_night`."""
    league, joining = night.league, joining or Arrivals()

    def prepare() -> Draw:
        nights.refuse_unless_open(night)
        if night.number >= (league.rounds or 0):
            raise Refusal(
                "last-round",
                _("This is the last round. To play another, add it under “Date, venue and rounds”."),
            )
        roster = Roster(league)
        gone = roster.persons(leaving)
        staying = [person.id for person in field_after(roster, night) if person not in gone]
        field = replace(joining, member_ids=[*staying, *joining.member_ids])
        return nights.draw_tables(
            roster, field, Order.FINAL if final else Order.SWISS, night.table_size, seed
        )

    with editing_prepared(league, prepare, games=True) as draw:
        nights.close_night(night, by, None, voiding)
        nights.set_dropped(league, leaving, True, by)
        return nights.open_night(league, draw, night.date or local_date(league), "", by)


def finish(night: Night, by: Organiser | None, voiding: Collection[int] = (), *, early: bool = False) -> None:
    """Close `night` as the last round. Results can still be amended until the league is closed."""
    league = night.league
    with editing(league, games=True):
        nights.close_night(night, by, None, voiding)
        if night.number < (league.rounds or 0) and not early:
            raise Refusal("out-of-date", _("A round has been added since the page was loaded."))
        league.rounds_cut += max(0, (league.rounds or 0) - night.number)
        league.rounds = night.number
        league.save(update_fields=["rounds", "rounds_cut"])
        sign_ups.forget_strangers(league)
