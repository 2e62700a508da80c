"""Where a game meets its league. Called only if `game.in_league`, and for a write, inside its transaction."""

from itertools import count

from tracker.games.services.hooks import LeagueNote
from tracker.leagues.services.editing import editing, refuse_if_closed
from tracker.leagues.services.reading import Roster, Status, versions
from tracker.leagues.services.results import add_version, same_result
from tracker.leagues.services.roster import enrol
from tracker.leagues.services.tables import identify
from tracker.models import Game, LeagueChange, Match, MatchSeat, Result, ResultLine
from tracker.rules.league.season import Entrant, Line
from tracker.rules.names import MAX_NAME_LENGTH
from tracker.rules.ranking import Finish
from tracker.rules.text import _


def guard_change(game: Game) -> None:
    """Raise Refusal if the league no longer lets this game change."""
    if (match := _match_of(game)) and not match.void:
        refuse_if_closed(match.league)


def result_confirmed(game: Game, result: Result) -> None:
    """A table's first result counts at once. Any later one waits for an organiser."""
    match = _match_of(game)
    if match is None or (match.void and match.league.closed_at):
        return
    with editing(match.league):
        roster = Roster(match.league)
        lines = _lines(match, result, roster)
        counted = next(iter(versions(roster, match=match, status=Status.COUNTED)), None)
        if counted and same_result(counted.outcome, lines, result.primary):
            match.results.filter(status=Status.WAITING).update(status=Status.REPLACED)
        elif counted or not match.night_id:
            add_version(match, lines, result.primary, Status.WAITING, LeagueChange.Kind.CORRECTED)
        else:
            add_version(match, lines, result.primary, Status.COUNTED, LeagueChange.Kind.TRACKED)


def league_note(game: Game) -> LeagueNote | None:
    """Where the game counts, and the path of those standings."""
    if (match := _match_of(game)) is None:
        return None
    parts: list[object] = [match.league.name]
    if match.night:
        parts.append(_("Night %(night)d, table %(table)d", night=match.night.number, table=match.table))
    statuses = set(match.results.values_list("status", flat=True))
    if match.void:
        parts.append(_("Voided"))
    elif Status.WAITING in statuses:
        waiting = Status.COUNTED in statuses
        parts.append(
            _("A correction is waiting for the organiser") if waiting else _("Waiting for the organiser")
        )
    elif Status.COUNTED in statuses and (latest := match.changes.filter(result__isnull=False).first()):
        overruled = latest.kind in (LeagueChange.Kind.AMENDED, LeagueChange.Kind.REJECTED)
        on_paper = latest.kind == LeagueChange.Kind.ENTERED and match.night
        parts.append(
            _("The league counts the organiser's figures") if overruled or on_paper else _("Counted")
        )
    return LeagueNote(" · ".join(map(str, parts)), match.league.get_absolute_url())


def line_of(played: ResultLine, person: Entrant) -> Line:
    finish = Finish(played.primary_points + played.secondary_points, played.surviving_points, played.conceded)
    return Line(person, finish, played.army)


def _match_of(game: Game) -> Match | None:
    return Match.objects.select_related("league", "night").filter(game=game).first()


def _lines(match: Match, result: Result, roster: Roster) -> list[Line]:
    """The result's lines by person. A stranger becomes a guest, and the seats are stored as they ended."""
    played = list(result.lines.select_related("player"))
    seats = match.seats.all()
    if match.night_id:
        seats = MatchSeat.objects.filter(match__night=match.night_id, match__void=False) | seats
    placed = {player: roster.person(member) for player, member in seats.values_list("player", "member")}
    before = ResultLine.objects.filter(result__game=result.game_id, result__version=result.version - 1)
    unchanged = set(before.values_list("player", "name")) & {(line.player_id, line.name) for line in played}
    people = identify([line.player for line in played], placed, roster, placed.values(), dict(unchanged))
    lines = [line_of(line, people[line.player] or _new_guest(roster, line.name)) for line in played]
    match.seats.all().delete()
    MatchSeat.objects.bulk_create(
        MatchSeat(match=match, player=each.player, member_id=line.entrant.id)
        for each, line in zip(played, lines, strict=True)
    )
    return lines


def _new_guest(roster: Roster, name: str) -> Entrant:
    # The name can be taken, as when a merged duplicate's name sits beside the person it was merged into.
    numbered = (f"{name[: MAX_NAME_LENGTH - 5]} {number}" for number in count(2))
    free = next(each for each in numbered if not roster.find(each)) if roster.find(name) else name
    return enrol(roster, [Entrant(free, guest=True)])[0]
