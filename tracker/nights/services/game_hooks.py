"""Where a game meets its league. Called only if `game.in_league`, and for a write, inside its transaction."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from tracker.games.hooks import CurrentLeague, LeagueNote, NextTable
from tracker.games.storage.setup import read_setup
from tracker.leagues.selectors.doubts import overruled
from tracker.leagues.selectors.results import Roster, Status, counted_results_of
from tracker.leagues.services.editing import editing, local_date, refuse_if_closed
from tracker.leagues.services.history import Kind
from tracker.leagues.services.roster import propose
from tracker.leagues.wording import match_title
from tracker.models import Game, League, LeagueChange, Match, Player, Result, ResultLine
from tracker.nights.selectors.tables import Table, pin_seats
from tracker.nights.services.results import add_version, counting_warnings, same_result, table_of
from tracker.rules.league.missions import missions_played
from tracker.rules.league.season import Entrant, Line
from tracker.rules.names import numbered, person_key
from tracker.rules.ranking import Finish
from tracker.rules.text import _, counted
from tracker.web.reader import dated


def guard_change(game: Game) -> None:
    """Raise Refusal if the league no longer lets this game change."""
    if (match := _match_of(game)) and not match.void:
        refuse_if_closed(match.league)


def result_confirmed(game: Game, result: Result) -> None:
    """Store a game's result in its league. Only a table's first result with no warnings counts at once."""
    match = _match_of(game)
    if match is None or (match.void and match.league.closed_at):
        return
    with editing(match.league):
        roster = Roster(match.league)
        table = table_of(roster, match.pk)
        lines, counted = _lines(table, result, roster), table.counted
        mission, maximum = missions_played(read_setup(game, game.players.all()))
        if counted and same_result(counted.outcome, lines, mission):
            if match.changes.filter(result=counted.id, sheet_import__isnull=False).exists():
                # The players' own version outlasts an undo of the import.
                add_version(match, lines, mission, Status.COUNTED, Kind.TRACKED, maximum=maximum)
            else:
                match.results.filter(status=Status.WAITING).update(status=Status.REPLACED)
        elif counted or not match.night_id:
            add_version(match, lines, mission, Status.WAITING, Kind.CORRECTED, maximum=maximum)
        else:
            rejected = match.results.filter(status=Status.REJECTED).exists()
            needs_approval = rejected or counting_warnings(table, lines, counted_results_of(roster, lines))
            status = Status.WAITING if needs_approval else Status.COUNTED
            add_version(match, lines, mission, status, Kind.TRACKED, maximum=maximum)


def doubt_changed(game: Game) -> None:
    """Raise the league's revision, so that its pages say afresh which results are in question."""
    if match := _match_of(game):
        with editing(match.league, even_if_closed=True):
            pass


def league_note(game: Game) -> LeagueNote | None:
    """Return a line that says where the game counts and whether it does yet, with a link to the standings."""
    if (match := _match_of(game)) is None or match.league.hidden:
        return None
    parts: list[object] = [match.league.name]
    if match.night:
        parts.append(match_title(match, match.league))
    statuses = set(match.results.values_list("status", flat=True))
    if match.void and Status.WAITING not in statuses:
        parts.append(_("Voided"))
    elif Status.WAITING in statuses:
        waiting = Status.COUNTED in statuses
        parts.append(
            _("A correction is waiting for the organiser") if waiting else _("Waiting for the organiser")
        )
    elif Status.COUNTED in statuses:
        is_overruled = overruled(Match.objects.filter(pk=match.pk)).exists()
        parts.append(_("The league counts the organiser's figures") if is_overruled else _("Counted"))
    elif Status.REJECTED in statuses:
        parts.append(_("Rejected by the organiser"))
    return LeagueNote(" · ".join(map(str, parts)), match.league.get_absolute_url())


def current_league() -> CurrentLeague | None:
    """Return the home page's summary of the open league whose history changed last."""
    last_change = LeagueChange.objects.filter(league=OuterRef("pk")).values("at")[:1]
    league = (
        League.objects.filter(hidden=False, closed_at=None)
        .defer("frozen")
        .order_by("sample", Coalesce(Subquery(last_change), "created_at").desc())
        .first()
    )
    if league is None:
        return None
    players = league.members.filter(listed=True, guest=False, dropped=False, merged_into=None).count()
    facts = [str(counted("%(count)d player", "%(count)d players", players))]
    today, seated = local_date(league), league.nights.filter(closed=False).first()
    next_date = seated.date if seated else league.next_night
    if seated and (seated.date or today) <= today:
        facts.append(str(_("playing now")))
    elif next_date and next_date >= today:
        facts.append(str(_("next on %(date)s", date=dated(next_date, "weekday"))))
    if league.sample:
        facts.append(str(_("sample data")))
    kind = str(_("Event")) if league.is_event else str(_("League"))
    return CurrentLeague(kind, league.name, league.get_absolute_url(), facts)


def next_table(game: Game) -> NextTable | None:
    """Return where a finished league game's phones ask for their next table, or None."""
    match = _match_of(game)
    if match is None or match.night is None or match.league.hidden:
        return None
    league = match.league
    more_today = league.is_event or match.night.date == local_date(league)
    return NextTable(reverse("league-own-table", args=[league.slug]), more_today and not league.closed_at)


def member_in_seat(game: Game, seat: int) -> Entrant | None:
    """Return the member who has this seat, unless they are a guest or their league is hidden."""
    if (match := _match_of(game)) is None or match.league.hidden:
        return None
    seats = table_of(roster := Roster(match.league), match.pk).seats
    person = next((person for player, person in seats.items() if player.number == seat), None)
    return person if person and person in roster.people and not person.guest else None


def seat_of_member(game: Game, member_id: int) -> int | None:
    """Return the seat of the person who has this membership, in the game's league or in another."""
    if (match := _match_of(game)) is None:
        return None
    own = (roster := Roster(match.league)).same_person(member_id)
    seats = table_of(roster, match.pk).seats
    return next((player.number for player, person in seats.items() if own and person is own), None)


def line_of(played: ResultLine, person: Entrant) -> Line:
    """Return the league's Line for one line of a game's confirmed result."""
    finish = Finish(played.primary_points + played.secondary_points, played.surviving_points, played.conceded)
    return Line(person, finish, played.army)


def _match_of(game: Game) -> Match | None:
    return Match.objects.select_related("league", "night").filter(game=game).first()


def _lines(table: Table, result: Result, roster: Roster) -> list[Line]:
    """Return a confirmed result's lines by entrant, making guests of strangers and storing the seats."""
    people: dict[Player, Entrant] = {}
    for player, person in table.seats.items():
        people[player] = person or propose(roster, _free_name(roster, player.name, people.values()))
    pin_seats(roster, table.match, people)
    return [line_of(played, people[played.player]) for played in result.lines.select_related("player")]


def _free_name(roster: Roster, name: str, beside: Iterable[Entrant]) -> str:
    """Return `name`, numbered if the roster or anyone in `beside` has it."""
    # The name can be taken, as when a merged duplicate's name sits beside the person it was merged into.
    taken = {person_key(person.name) for person in beside}
    return next(each for each in numbered(name) if not (roster.find(each) or person_key(each) in taken))
