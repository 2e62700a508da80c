"""A club night, from who came to closing it."""

import datetime
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from random import SystemRandom
from typing import Any

from django.utils import timezone

from tracker.leagues.selectors.results import Roster, standings_of
from tracker.leagues.services import history
from tracker.leagues.services.editing import editing, editing_prepared, local_date
from tracker.leagues.services.edits import edited_values, overwrite_warnings
from tracker.leagues.services.history import Kind
from tracker.leagues.services.roster import check_room, distinct, enrol
from tracker.leagues.wording import night_name, no_result_at_closing, out_of_date
from tracker.missions.services import pools
from tracker.models import League, MatchLine, Night, Organiser
from tracker.nights.selectors.tables import Table, history_of, tables_of
from tracker.nights.services import calendar, results, sign_ups, table_games
from tracker.nights.services.byes import void_unearned_byes
from tracker.nights.services.plans import field_of, planned_round, use_next_step
from tracker.rules.league.season import Entrant
from tracker.rules.seating.history import FULL_TABLE, SMALL_TABLE, Round
from tracker.rules.seating.latecomers import fit_in
from tracker.rules.seating.plan import seat, seat_by_standing
from tracker.rules.seating.swiss import seat_swiss
from tracker.rules.text import Refusal, _
from tracker.web.confirmations import Accepted, ask
from tracker.web.stale_pages import Seen, fingerprint, refuse_if_stale

_RANDOM = SystemRandom()
_WEEK = datetime.timedelta(7)


@dataclass(frozen=True, slots=True)
class Arrivals:
    """People ticked on the roster, and names typed in, which may be new."""

    member_ids: Sequence[int] = ()
    typed: Sequence[Entrant] = ()

    def expected(self, roster: Roster) -> list[Entrant]:
        """Return the people as entrants in roster order, storing nothing. New names come last, with no id."""
        known = {*roster.persons(self.member_ids), *(roster.find(each.name) for each in self.typed)}
        new = [each for each in distinct(self.typed) if not roster.find(each.name)]
        check_room(roster, new)
        return [*(person for person in roster.people if person in known), *new]

    def people(self, roster: Roster) -> list[Entrant]:
        """Add the new names to the roster and return everyone as entrants. Call it inside `editing`."""
        enrol(roster, self.typed)
        return self.expected(roster)


class Order(StrEnum):
    """What decides who sits with whom."""

    FRESH = "fresh"
    SWISS = "swiss"
    FINAL = "final"


@dataclass(frozen=True, slots=True)
class Draw:
    """A seating that is not stored yet. New names in it have no id."""

    seating: Round[Entrant]
    prefer: int
    as_planned: bool = False


def start_night(
    league: League,
    arrivals: Arrivals,
    date: datetime.date,
    primary: str = "",
    *,
    prefer: int = FULL_TABLE,
    order: Order = Order.FRESH,
    seed: int | None = None,
    by: Organiser | None = None,
) -> Night:
    """Seat who came and make each table's game. With no `primary`, one of the least played is drawn."""

    def prepare() -> Draw:
        if running := league.nights.filter(closed=False).first():
            name = night_name(league, running.number)
            raise Refusal("night-open", _("%(night)s is still open. Close it first.", night=name))
        refuse_if_played_out(league)
        return draw_tables(Roster(league), arrivals, order, prefer, seed)

    with editing_prepared(league, prepare) as draw:
        return open_night(league, draw, date, primary, by)


def refuse_if_played_out(league: League) -> None:
    """Refuse if the event's last round has already been seated."""
    if league.rounds and league.nights.filter(number__gte=league.rounds).exists():
        message = _("The last round is over. Results can be amended until you close the event.")
        raise Refusal("last-round", message)


def draw_tables(roster: Roster, arrivals: Arrivals, order: Order, prefer: int, seed: int | None) -> Draw:
    """Work out who sits where, storing nothing. This is the slow part of starting a night."""
    people = arrivals.expected(roster)
    seed = _RANDOM.getrandbits(32) if seed is None else seed
    standing = [] if order is Order.FRESH else [row.entrant for row in standings_of(roster).rows]
    if order is Order.FINAL:
        return Draw(seat_by_standing(people, standing, history_of(roster), prefer), prefer)
    if standing:
        return Draw(seat_swiss(people, standing, history_of(roster), prefer, seed), prefer)
    if planned := planned_round(roster, people, prefer):
        return Draw(planned, prefer, as_planned=True)
    return Draw(seat(people, history_of(roster), prefer=prefer, seed=seed)[0], prefer)


def open_night(league: League, draw: Draw, date: datetime.date, primary: str, by: Organiser | None) -> Night:
    """Store a new night with the drawn tables, their games and any byes. Call it inside `editing`."""
    seating = _enrolled(Roster(league), draw.seating)
    night = league.nights.create(
        number=calendar.next_night_number(league),
        date=date,
        **pools.night_columns(league, primary or pools.draw_primary(league)),
        table_size=draw.prefer,
        closes_at=_clock_from_now(league, date),
    )
    # A missed night that is entered late is not the one that was announced and signed up for.
    # Yesterday's may still be tonight's, after midnight or in another time zone.
    if league.is_event or (league.next_night or local_date(league) - datetime.timedelta(1)) <= date:
        history.store(league, {"next_night": None, "next_primary": ""})
        sign_ups.use_for(night)
    if draw.as_planned:
        use_next_step(night)
    else:
        league.planned_seats.all().delete()
    calendar.move_rounds_with(night, by)
    calendar.put_in_order(league)
    night.refresh_from_db(fields=["number"])
    set_dropped(league, [person.id for person in field_of(seating)], False, by)
    with _noting_byes(night, by):
        table_games.seat_at(night, [], seating)
    return night


def _clock_from_now(league: League, date: datetime.date) -> datetime.datetime | None:
    """Return when a round that starts now closes, or None if it has no clock or is dated after today."""
    if not league.round_minutes or date > local_date(league):
        return None
    return timezone.now() + datetime.timedelta(minutes=league.round_minutes)


def set_dropped(league: League, member_ids: Collection[int], dropped: bool, by: Organiser | None) -> None:
    """Mark members as dropped out (only in an event) or as back. Call it inside `editing`."""
    if league.is_event or not dropped:
        ids = [person.id for person in Roster(league).persons(member_ids)]
        for member in league.members.filter(pk__in=ids, dropped=not dropped):
            history.amend(member, {"dropped": dropped}, league, Kind.MEMBER_CHANGED, by, member=member)


def _enrolled(roster: Roster, seating: Round[Entrant]) -> Round[Entrant]:
    """Add a seating's new names to the roster, and return the seating with their stored entrants."""
    new = [person for group in (*seating.tables, seating.byes) for person in group if not person.id]
    joined = dict(zip(new, enrol(roster, new), strict=True))
    *tables, byes = (
        [joined.get(person, person) for person in group] for group in (*seating.tables, seating.byes)
    )
    return Round(tables, byes)


def seating_fingerprint(tables: Sequence[Table]) -> str:
    """Return a fingerprint that changes whenever anyone changes table."""
    seats = sorted((person.id, table.match.table or 0) for table in tables for person in table.people)
    return fingerprint(seats)


def swap(night: Night, one_id: int, other_id: int, *, by: Organiser | None = None, seen: Seen = None) -> None:
    """Make two members change tables. `seen` is the page's `seating_fingerprint`."""
    with editing(night.league, games=True), _noting_byes(night, by):
        roster, tables = _tonight(night)
        message = _("The seating has just changed. Check it, and swap again if need be.")
        refuse_if_stale(seen, seating_fingerprint(tables), message)
        one, other = roster.person(one_id), roster.person(other_id)
        first, second = _table_with(one, tables), _table_with(other, tables)
        if first is second:
            raise Refusal("same-table", _("Pick two players at different tables."))
        table_games.reseat(first, [other if person is one else person for person in first.people])
        table_games.reseat(second, [one if person is other else person for person in second.people])


def add_latecomers(
    night: Night,
    arrivals: Arrivals,
    movable: Collection[int],
    *,
    byes: bool = False,
    by: Organiser | None = None,
) -> Round[Entrant]:
    """Seat late arrivals, changing only unstarted tables in `movable`. Return the changed tables and byes."""
    with editing(night.league, games=True), _noting_byes(night, by):
        late_ids = [person.id for person in arrivals.people(Roster(night.league))]
        roster, tables = _tonight(night)
        late = roster.persons(late_ids)
        if not late:
            raise Refusal("nobody", _("Tick or type who has arrived."))
        if there := [person for table in tables for person in table.people if person in late]:
            raise Refusal("already-seated", _("%(name)s is already here.", name=there[0].name))
        changed = _fit(night, roster, tables, late, movable)
        if len(changed.byes) > sum(table.match.bye for table in tables) and not byes:
            raise Refusal("no-seat", _("No seat is free, and too few tables can be split to make one."))
        set_dropped(night.league, late_ids, False, by)
        for voided in tables_of(roster, night=night, void=True):
            table_games.tell_of_move(voided, late)
        return changed


def remove_player(
    night: Night, member_id: int, movable: Collection[int], *, by: Organiser | None = None
) -> Round[Entrant]:
    """Take out someone who left before play, reseating a remaining pair.

    Return the changed tables and byes.
    """
    with editing(night.league, games=True), _noting_byes(night, by):
        roster, tables = _tonight(night)
        leaver = roster.person(member_id)
        table = _table_with(leaver, tables)
        set_dropped(night.league, [leaver.id], True, by)
        staying = [person for person in table.people if person is not leaver]
        others = [other for other in tables if other is not table]
        if table.match.bye:
            table.match.delete()
            return Round([], [])
        if len(table.seats) > SMALL_TABLE:
            table_games.reseat(table, staying)
            if table.can_be_moved and any(other.match.bye for other in others):
                return _fit(night, roster, tables_of(roster, night=night, void=False), [], {table.match.pk})
            return Round([], [])
        if None in table.seats.values():
            raise Refusal("stranger-seated", _("This table has changed its own players. Void it instead."))
        return _fit(night, roster, others, staying, movable, spare=table)


def set_primary(night: Night, primary: str) -> None:
    """Change the Primary of the night, and of each of its games that is not yet in play."""
    with editing(night.league, games=True):
        _roster, tables = _tonight(night)
        history.store(night, pools.night_columns(night.league, primary))
        for table in tables:
            if table.can_change and table.match.game_id:
                table_games.command(table.match.game_id, "primary", value=primary)


def set_clock(night: Night, closes_at: datetime.datetime | None) -> None:
    """Start, move or take away the closing time of every table that is still to finish."""
    with editing(night.league, games=True):
        _roster, tables = _tonight(night)
        night.closes_at = closes_at
        night.save(update_fields=["closes_at"])
        for table in tables:
            if table.pending and table.match.game_id:
                table_games.pass_clock_on(night, table.match.game_id)


def proposed_announcement(night: Night) -> dict[str, Any]:
    """Return what closing the night would announce: what already stands, or else the date a week on.

    For a missed night that is entered late, further weeks are added until the date is no longer past.
    """
    league, next_night = night.league, night.league.next_night
    if night.date and not next_night:
        next_night = night.date + _WEEK * max(1, math.ceil((local_date(league) - night.date) / _WEEK))
    return {"next_night": next_night, "next_primary": league.next_primary}


def close_night(
    night: Night,
    by: Organiser | None,
    next_night: datetime.date | None,
    voiding: Collection[int] = (),
    next_primary: str = "",
    *,
    shown: history.Values | None = None,
    accepted: Accepted = "",
) -> None:
    """Close the night, voiding the tables in `voiding` that have no result. Refuse if any other has none.

    `shown` is the `proposed_announcement` that the form started with.
    """
    league = night.league
    with editing(league, games=league.is_event):
        roster, tables = _tonight(night)
        void_unearned_byes(roster, by)
        unplayed = [table for table in tables if table.pending]
        for table in unplayed:
            if table.match.pk not in voiding:
                message = _("Table %(number)d has no result. Enter it or void it.", number=table.match.table)
                raise Refusal("table-pending", message)
        proposed, typed = (
            proposed_announcement(night),
            {"next_night": next_night, "next_primary": next_primary},
        )
        ask(overwrite_warnings(League(**proposed), shown, typed), accepted)
        results.void_unplayed(league, unplayed, by, no_result_at_closing(league))
        night.closed = True
        night.save(update_fields=["closed"])
        history.store(league, {**proposed, **edited_values(shown, typed)})
        if league.is_event:
            table_games.call_time(night)
        else:
            sign_ups.forget_strangers(league, night)


def cancel_night(night: Night, by: Organiser | None = None) -> list[Entrant]:
    """Delete a night in which nothing has been played, and return who had come."""
    with editing(night.league, games=True):
        _tonight(night)
        tables = tables_of(Roster(night.league), night=night)
        if not all(table.unplayed for table in tables):
            message = (
                _("A game has started, so this round cannot be seated again.")
                if night.league.is_event
                else _("A game has started, so this night can only be closed.")
            )
            raise Refusal("night-started", message)
        with _noting_byes(night, by):
            for table in tables:
                table_games.delete_table(table.match)
        calendar.delete_night(night)
        if night.league.is_event and not night.league.nights.exists():
            history.store(night.league, {"next_night": night.date})
        return [person for table in tables if not table.match.void for person in table.people]


@contextmanager
def _noting_byes(night: Night, by: Organiser | None) -> Iterator[None]:
    """Add a line of history for each bye that is given or taken away inside the block."""
    byes = MatchLine.objects.filter(
        result__match__night=night, result__match__bye=True, result__match__void=False
    )
    before = set(byes.values_list("member", flat=True))
    yield
    after = set(byes.values_list("member", flat=True))
    for kind, member_ids in ((Kind.BYE_TAKEN, before - after), (Kind.BYE_GIVEN, after - before)):
        for member_id in sorted(member_ids):
            history.note(night.league, kind, by, member_id=member_id, after={"day": night.date})


def refuse_unless_open(night: Night) -> None:
    """Refuse if the night is closed or gone, and otherwise refresh `night` from the database."""
    if not Night.objects.filter(pk=night.pk, closed=False).exists():
        message = _("This round is over.") if night.league.is_event else _("This night is closed.")
        raise Refusal("night-closed", message)
    night.refresh_from_db(fields=["number", "date", "primary", "mission", "closes_at"])


def _tonight(night: Night) -> tuple[Roster, list[Table]]:
    """Return the roster and the open night's tables that are not void. Refuse if it is closed."""
    refuse_unless_open(night)
    roster = Roster(night.league)
    return roster, tables_of(roster, night=night, void=False)


def _table_with(person: Entrant, tables: Sequence[Table]) -> Table:
    """Return the person's table, or refuse if they have none or its game has started."""
    table = next((table for table in tables if person in table.people), None)
    if table is None:
        raise out_of_date()
    if not table.can_change:
        message = _(
            "%(name)s's game has started. They can concede in it, or you can void it.", name=person.name
        )
        raise Refusal("game-started", message)
    return table


def _fit(
    night: Night,
    roster: Roster,
    tables: Sequence[Table],
    waiting: Sequence[Entrant],
    movable: Collection[int],
    spare: Table | None = None,
) -> Round[Entrant]:
    """Seat `waiting` and the night's byes, and return the changed tables. `spare` is an emptied table."""
    byes = [table for table in tables if table.match.bye]
    for table in byes:
        table.match.delete()
    open_tables = [table for table in tables if table.can_be_moved and table.match.pk in movable]
    before = [table.people for table in open_tables]
    seating = fit_in([*(table.people[0] for table in byes), *waiting], before, history_of(roster))
    table_games.seat_at(night, [*open_tables, spare] if spare else open_tables, seating)
    return Round([people for people in seating.tables if people not in before], seating.byes)
