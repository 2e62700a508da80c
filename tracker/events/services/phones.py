"""Whose a phone is, and where that player sits. A phone learns no other table's link."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import OuterRef, Subquery

from tracker.games.selectors.snapshots import snapshot_of
from tracker.games.services.commands import Command, execute
from tracker.leagues.selectors.results import Roster
from tracker.models import Entry, Game, League, Phone
from tracker.nights.selectors.tables import Table, tables_of
from tracker.nights.services.sign_ups import coming, person_of
from tracker.rules.league.season import Entrant
from tracker.rules.text import Refusal, _


@dataclass(frozen=True, slots=True)
class Place:
    """A player's unfinished table or their bye, and whether the asking phone may join it."""

    person: Entrant
    table: Table
    may_join: bool

    @property
    def others(self) -> list[Entrant]:
        return [person for person in self.table.people if person is not self.person]


def players_of(roster: Roster, device: str) -> list[Entrant]:
    """Return the players whom a phone follows: the one whose seat it held last, and those it signed up."""
    signed_up = [person_of(roster, row) for row in roster.league.sign_ups.filter(device=device)]
    return [person for person in dict.fromkeys([*_last_seated(roster, device), *signed_up]) if person.id]


def _last_seated(roster: Roster, device: str) -> Sequence[Entrant]:
    """Return the player whose seat the phone took most recently in this league, as a list of one or none."""
    sittings = Entry.objects.filter(game=OuterRef("game"), phone=OuterRef("number"), kind="take-seat")
    phones = Phone.objects.filter(device=device, game__match__night__league=roster.league)
    latest_first = Subquery(sittings.order_by("-seq").values("at")[:1]).desc(nulls_last=True)
    for phone in phones.select_related("game").order_by(latest_first, "-game"):
        moved = snapshot_of(phone.game).moved_member(device) if phone.seat is None else None
        if phone.seat is None and moved not in roster.members:
            continue
        if _is_shut_out(phone.game, device):
            break
        if moved:
            return [roster.person(moved)]
        seats = (seat for table in tables_of(roster, game=phone.game) for seat in table.seats.items())
        return [person for player, person in seats if person and player.number == phone.seat]
    return ()


def _is_shut_out(game: Game, device: str) -> bool:
    """Return whether the game's play link has been replaced since this phone last acted in it."""
    snapshot = snapshot_of(game)
    phone = snapshot.phones.get(device)
    for entry in reversed(snapshot.entries):
        if phone and entry.by and entry.by.number == phone.number:
            return False
        if entry.changed("play_token"):
            return True
    return False


def places_of(roster: Roster, device: str) -> list[Place]:
    """Return the open night's table or bye for each player whom the phone follows."""
    players = players_of(roster, device)
    tables = tables_of(roster, night__closed=False, void=False) if players else []
    trusted = _players_it_may_join_for(roster, device) if tables else set()
    return [
        Place(
            person,
            table,
            person in trusted and table.match.game is not None and not _is_shut_out(table.match.game, device),
        )
        for person in players
        for table in tables
        if person in table.people and (table.pending or table.match.bye)
    ]


def _players_it_may_join_for(roster: Roster, device: str) -> set[Entrant]:
    """Return the players whose play link this phone may have. A sign-up alone proves nothing."""
    # Only the current list, on which an organiser can see their word and take it back.
    rows = (row for each in coming(roster) for row in each.rows)
    vouched = (person_of(roster, row) for row in rows if row.device == device and row.vouched_for)
    return {*_last_seated(roster, device), *vouched}


def unseated(roster: Roster, device: str) -> list[Entrant]:
    """Return the players whom the phone signed up but who have no place in the open night."""
    # A missed night that is entered late uses no sign-ups.
    used = (each for each in coming(roster) if any(row.night_id for row in each.rows))
    signed_up = [each.person for each in used if each.is_from(device)]
    tables = tables_of(roster, night__closed=False) if signed_up else []
    seated = {person for table in tables for person in table.people}
    return [person for person in signed_up if not (person in seated or person.dropped)]


@transaction.atomic
def join(league: League, member_id: int, device: str) -> Game:
    """Give the phone its player's seat at their current table and return the game. Refuse if it may not."""
    # Locked first, so that no swap can give the seat to someone else in between.
    tonight = Game.objects.filter(match__league=league, match__night__closed=False)
    list(tonight.select_for_update(of=["self"]).order_by("pk").values_list("pk"))
    roster = Roster(league)
    for place in places_of(roster, device):
        if place.person is roster.person(member_id) and place.may_join and (game := place.table.match.game):
            [seat] = (player.number for player, person in place.table.seats.items() if person is place.person)
            execute(game.pk, Command({"type": "take-seat", "player": seat}, device))
            return game
    raise Refusal("no-table", _("This phone has no table to join just now. Ask the organiser for its code."))
