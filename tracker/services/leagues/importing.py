"""Bringing a results sheet into a league: all or nothing, and never twice."""

import datetime
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tracker.models import League, LeagueChange, Match, MatchLine, MatchResult, Night, Organiser
from tracker.rules.league.points import parse_scale
from tracker.rules.league.season import Entrant, Line, Outcome, Season, check_table
from tracker.rules.league.standings import Standings, work_out
from tracker.rules.names import name_key
from tracker.services.leagues.editing import editing
from tracker.services.leagues.reading import Roster, Status, Version, versions
from tracker.services.leagues.results import stored_line
from tracker.services.leagues.roster import check_room, enrol


@dataclass(slots=True)
class Preview:
    """`new` has each game's origin. `different` pairs a sheet's game with the league's, which is kept."""

    new: dict[Outcome, str] = field(default_factory=dict)
    known: int = 0
    different: list[tuple[Outcome, Outcome]] = field(default_factory=list)
    new_people: list[Entrant] = field(default_factory=list)


def preview(roster: Roster, sheet: Season) -> Preview:
    people = {entrant: roster.find(entrant.name) or entrant for entrant in sheet.entrants}
    origins = dict(roster.league.matches.exclude(origin="").values_list("origin", "pk"))
    # Each of the league's games answers for one game of the sheet, in any version that it has had.
    claimed: set[int] = set()
    stored: dict[frozenset[Entrant], list[Version]] = defaultdict(list)
    for version in versions(roster, status__in=(Status.COUNTED, Status.REPLACED, Status.WAITING)):
        stored[_players(version.outcome)].append(version)

    found, unknown = Preview(), {}
    for read, origin in _with_origins(sheet.outcomes):
        lines = tuple(Line(people[line.entrant], line.finish, line.army) for line in read.lines)
        if not read.is_bye:
            # Two names in the sheet can be one person here, after a merge.
            check_table([line.entrant.name for line in lines])
        if origin in origins:
            claimed.add(origins[origin])
            found.known += 1
        else:
            unknown[Outcome(lines, read.table, read.round, read.date, read.mission)] = origin

    def claim(outcome: Outcome, same_figures: bool) -> Outcome | None:
        for version in stored[_players(outcome)]:
            other = version.outcome
            when = _same_time(outcome, other)
            fits = when is not False and _figures(outcome) == _figures(other) if same_figures else when
            if fits and other.id not in claimed and (same_figures or not version.void):
                claimed.add(other.id)
                return other
        return None

    unmatched = [outcome for outcome in unknown if not claim(outcome, same_figures=True)]
    found.known += len(unknown) - len(unmatched)
    for outcome in unmatched:
        if other := claim(outcome, same_figures=False):
            found.different.append((outcome, other))
        else:
            found.new[outcome] = unknown[outcome]
    playing = dict.fromkeys(line.entrant for outcome in found.new for line in outcome.lines)
    found.new_people = [entrant for entrant in playing if not entrant.id]
    check_room(roster, found.new_people)
    return found


def standings_after(roster: Roster, found: Preview) -> Standings:
    counted = [version.outcome for version in versions(roster, status=Status.COUNTED, match__void=False)]
    season = Season((*roster.people, *found.new_people), (*counted, *found.new))
    return work_out(season, parse_scale(roster.league.scale), roster.league.best)


def import_sheet(league: League, sheet: Season, by: Organiser | None) -> Preview:
    with editing(league):
        roster = Roster(league)
        found = preview(roster, sheet)
        if not found.new:
            return found
        added = dict(zip(found.new_people, enrol(roster, found.new_people), strict=True))
        nights = _nights(league, found.new)
        tables = Counter(league.matches.filter(bye=False).values_list("night", flat=True))
        matches = []
        for outcome, origin in found.new.items():
            night = nights.get((outcome.round, outcome.date))
            date = outcome.date or (night.date if night else None)
            match = Match(league=league, night=night, date=date, bye=outcome.is_bye, origin=origin)
            if night and not outcome.is_bye:
                tables[night.pk] += 1
                match.table = tables[night.pk]
            matches.append(match)
        results = MatchResult.objects.bulk_create(
            MatchResult(match=match, status=Status.COUNTED, mission=outcome.mission)
            for match, outcome in zip(Match.objects.bulk_create(matches), found.new, strict=True)
        )
        MatchLine.objects.bulk_create(
            stored_line(result, line, added.get(line.entrant, line.entrant).id)
            for result, outcome in zip(results, found.new, strict=True)
            for line in outcome.lines
        )
        league.changes.create(kind=LeagueChange.Kind.IMPORTED, by=by, figures={"games": len(matches)})
        return found


def _players(outcome: Outcome) -> frozenset[Entrant]:
    return frozenset(line.entrant for line in outcome.lines)


def _figures(outcome: Outcome) -> dict[Entrant, tuple[bool, int, int]]:
    return {line.entrant: line.finish.strength for line in outcome.lines}


def _same_time(one: Outcome, other: Outcome) -> bool | None:
    """None if they have no date or round to compare. Dates come first: a sheet can number its rounds anew."""
    if one.date and other.date:
        return one.date == other.date
    return one.round == other.round if one.round and other.round else None


def _with_origins(outcomes: Iterable[Outcome]) -> Iterable[tuple[Outcome, str]]:
    """A digest of each game's rows, which finds it again even after its players have been renamed."""
    seen: Counter[str] = Counter()
    for outcome in outcomes:
        lines = sorted((name_key(line.entrant.name), line.finish.strength) for line in outcome.lines)
        content = repr((outcome.round, str(outcome.date), lines))
        seen[content] += 1
        yield outcome, hashlib.sha256(f"{content}{seen[content]}".encode()).hexdigest()


def _nights(league: League, outcomes: Iterable[Outcome]) -> dict[tuple[str, datetime.date | None], Night]:
    """A night for each round, or each date if the sheet has no rounds. A round keeps its number if free."""
    times = dict.fromkeys((outcome.round, outcome.date) for outcome in outcomes)
    has_rounds = any(round for round, _date in times)
    existing = {night.number: night for night in league.nights.all()}
    dated = {night.date: night for night in existing.values()}
    last = max(existing, default=0)
    nights, new = {}, []
    for round, date in times:
        if not (round if has_rounds else date):
            continue
        number = int(round) if re.fullmatch(r"[1-9][0-9]{0,2}", round) else 0
        night = existing.get(number) if has_rounds else dated.get(date)
        if night is None or (date and night.date != date):
            number = number if number and number not in existing else last + 1
            night = existing[number] = Night(league=league, number=number, date=date, closed=True)
            last = max(last, number)
            new.append(night)
        nights[round, date] = night
    Night.objects.bulk_create(new)
    return nights
