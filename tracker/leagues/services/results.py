"""Entering, submitting, approving, amending and voiding results."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tracker.leagues.services.editing import editing, out_of_date
from tracker.leagues.services.reading import ResultVersion, Roster, Status, versions
from tracker.leagues.services.roster import enrol
from tracker.models import (
    Game,
    League,
    LeagueChange,
    Match,
    MatchLine,
    MatchResult,
    MatchSeat,
    Member,
    Organiser,
    Result,
)
from tracker.models.matches import MAX_REASON_LENGTH
from tracker.rules.league.season import (
    Line,
    Outcome,
    check_objective_points,
    check_surviving_points,
    check_table,
)
from tracker.rules.names import tidy
from tracker.rules.text import Refusal, _

Kind = LeagueChange.Kind

MAX_WAITING = 100


@dataclass(frozen=True, slots=True)
class EnteredResult:
    """A result as a form gives it. A name that the roster lacks becomes its Entrant: usually a guest."""

    lines: Sequence[Line]
    mission: str = ""
    date: datetime.date | None = None
    origin: str = ""


def same_result(outcome: Outcome, lines: Iterable[Line], mission: str) -> bool:
    def content(lines: Iterable[Line]) -> set[tuple[object, ...]]:
        return {(line.entrant.id, line.finish.strength, line.army) for line in lines}

    return outcome.mission == mission and content(outcome.lines) == content(lines)


def sent_before(roster: Roster, typed: EnteredResult) -> int | None:
    """The match that this very form made. One filled in again after going back is another game."""
    if not typed.origin:
        return None
    lines = [replace(line, entrant=roster.find(line.entrant.name) or line.entrant) for line in typed.lines]
    for version in versions(roster, match__origin=typed.origin, status__in=(Status.COUNTED, Status.WAITING)):
        if same_result(version.outcome, lines, typed.mission) and version.outcome.date == typed.date:
            return version.outcome.id
    return None


def lookalike(outcome: Outcome, others: Iterable[ResultVersion]) -> ResultVersion | None:
    """Another game of the same players, on the same day or with the same Objective Points."""
    points = {line.entrant.id: line.finish.objective_points for line in outcome.lines}
    for version in others:
        other = version.outcome
        theirs = {line.entrant.id: line.finish.objective_points for line in other.lines}
        alike = theirs == points or (theirs.keys() == points.keys() and other.date == outcome.date)
        if alike and other.id != outcome.id:
            return version
    return None


def waiting_count(league: League) -> int:
    return MatchResult.objects.filter(match__league=league, status=Status.WAITING).count()


def standing_results(roster: Roster) -> list[ResultVersion]:
    """Those that count, or may once approved."""
    return versions(roster, status__in=(Status.COUNTED, Status.WAITING), match__void=False)


def enter(league: League, typed: EnteredResult, by: Organiser | None, tracked: Result | None = None) -> Match:
    """A game outside any night. An organiser's counts at once, and anyone else's waits for approval.

    `tracked` is the game's own Result, with its lines in the order of `typed`'s, if later corrections to
    that game should come to the league.
    """
    with editing(league):
        if earlier := sent_before(Roster(league), typed):
            return _match(league, earlier)
        if not by and waiting_count(league) >= MAX_WAITING:
            raise Refusal("too-many", _("Too many results are waiting. Ask an organiser to go through them."))
        lines = _enrolled(league, typed.lines)
        match = league.matches.create(date=typed.date, origin=typed.origin)
        if tracked and Game.objects.filter(pk=tracked.game_id, in_league=False).update(in_league=True):
            match.game_id = tracked.game_id
            match.save()
            MatchSeat.objects.bulk_create(
                MatchSeat(match=match, player_id=played.player_id, member_id=line.entrant.id)
                for played, line in zip(tracked.lines.all(), lines, strict=True)
            )
        if by:
            add_version(match, lines, typed.mission, Status.COUNTED, Kind.ENTERED, by)
        else:
            add_version(match, lines, typed.mission, Status.WAITING, Kind.SUBMITTED)
        return match


def record(
    league: League,
    match_id: int,
    typed: EnteredResult,
    by: Organiser,
    *,
    replacing: int | None,
    reason: str = "",
) -> None:
    """A table's paper result, or an amendment. `replacing` is the result on the organiser's screen."""
    with editing(league):
        match = _match(league, match_id)
        lines = _enrolled(league, typed.lines)
        counted = next(iter(versions(Roster(league), match=match, status=Status.COUNTED)), None)
        date = match.date if match.night_id else typed.date or match.date
        if counted and same_result(counted.outcome, lines, typed.mission) and date == match.date:
            return
        if match.bye or (counted and counted.id) != replacing:
            message = _("This game's result has just changed. Open the game again before you amend it.")
            raise Refusal("out-of-date", message)
        kind, why = (Kind.AMENDED, _reason(reason)) if counted else (Kind.ENTERED, "")
        add_version(match, lines, typed.mission, Status.COUNTED, kind, by, why)
        match.date = date
        match.save()


def approve(league: League, result_id: int, by: Organiser) -> None:
    with editing(league):
        result = _waiting(league, result_id)
        previous = _retire(result.match, Status.COUNTED)
        result.status = Status.COUNTED
        result.save()
        league.changes.create(kind=Kind.APPROVED, by=by, match=result.match, result=result, previous=previous)


def reject(league: League, result_id: int, by: Organiser, reason: str = "") -> None:
    with editing(league, games=True):
        result = _waiting(league, result_id)
        match = result.match
        result.status = Status.REJECTED
        result.save()
        league.changes.create(
            kind=Kind.REJECTED, by=by, match=match, result=result, reason=_tidy_reason(reason)
        )
        if not match.results.filter(status=Status.COUNTED).exists():
            _release(match)


def void(league: League, match_id: int, by: Organiser | None, reason: str) -> None:
    with editing(league):
        match = _match(league, match_id)
        if not match.void:
            match.void = True
            match.save()
            league.changes.create(kind=Kind.VOIDED, by=by, match=match, reason=_reason(reason))


def restore(league: League, match_id: int, by: Organiser) -> None:
    with editing(league):
        match = _match(league, match_id)
        if match.void:
            match.void = False
            match.save()
            league.changes.create(kind=Kind.RESTORED, by=by, match=match)


def add_version(
    match: Match,
    lines: Sequence[Line],
    mission: str,
    status: str,
    kind: str | None,
    by: Organiser | None = None,
    reason: str = "",
) -> None:
    """For use while editing. It replaces any waiting result, and if it counts, the counted one."""
    _retire(match, Status.WAITING)
    previous = match.results.filter(status=Status.COUNTED).first()
    if status == Status.COUNTED:
        _retire(match, Status.COUNTED)
    result = match.results.create(status=status, mission=mission)
    MatchLine.objects.bulk_create(stored_line(result, line, line.entrant.id) for line in lines)
    if kind:
        match.changes.create(
            league_id=match.league_id, kind=kind, by=by, reason=reason, result=result, previous=previous
        )


def stored_line(result: MatchResult, line: Line, member_id: int) -> MatchLine:
    _standing, objective_points, surviving_points = line.finish.strength
    return MatchLine(
        result=result,
        member_id=member_id,
        army=line.army,
        objective_points=check_objective_points(objective_points),
        surviving_points=check_surviving_points(surviving_points),
        conceded=line.finish.conceded,
    )


def _enrolled(league: League, lines: Sequence[Line]) -> list[Line]:
    people = enrol(Roster(league), [line.entrant for line in lines])
    check_table([person.name for person in people])
    return [Line(person, line.finish, line.army) for person, line in zip(people, lines, strict=True)]


def _retire(match: Match, status: str) -> MatchResult | None:
    if result := match.results.filter(status=status).first():
        result.status = Status.REPLACED
        result.save()
    return result


def _release(match: Match) -> None:
    """A rejected submission gives its game back, and the guests who came only with it leave the tick list."""
    Game.objects.filter(pk=match.game_id or 0).update(in_league=False)
    match.seats.all().delete()
    match.game = None
    match.save()
    others = MatchLine.objects.filter(result__match__league=match.league_id).exclude(result__match=match)
    guests = Member.objects.filter(guest=True, lines__result__match=match, seats=None)
    guests.exclude(pk__in=others.values("member")).update(dropped=True)


def _match(league: League, match_id: int) -> Match:
    if match := league.matches.filter(pk=match_id).first():
        return match
    raise out_of_date()


def _waiting(league: League, result_id: int) -> MatchResult:
    if result := MatchResult.objects.filter(
        pk=result_id, match__league=league, status=Status.WAITING
    ).first():
        return result
    raise out_of_date()


def _tidy_reason(text: str) -> str:
    if len(reason := tidy(text)) > MAX_REASON_LENGTH:
        message = _("A reason can have at most %(limit)d characters.", limit=MAX_REASON_LENGTH)
        raise Refusal("invalid-reason", message, field="reason")
    return reason


def _reason(text: str) -> str:
    if reason := _tidy_reason(text):
        return reason
    raise Refusal("invalid-reason", _("Give a reason. Everyone can read it."), field="reason")
