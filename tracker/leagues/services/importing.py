"""Bringing a results sheet into a league: all or nothing, and never twice."""

import datetime
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tracker.leagues.services.editing import editing
from tracker.leagues.services.reading import ResultVersion, Roster, Status, adjustments_of, versions
from tracker.leagues.services.results import stored_line
from tracker.leagues.services.roster import check_room, enrol
from tracker.models import League, LeagueChange, Match, MatchLine, MatchResult, Night, Organiser
from tracker.rules.league.points import parse_scale
from tracker.rules.league.season import Entrant, Outcome, Season, check_table
from tracker.rules.league.standings import Standings, compute_standings
from tracker.rules.names import name_key

_PLACE_LENGTH = 32


@dataclass(slots=True)
class Preview:
    """`new` has each game's origin. `different` pairs a sheet's game with the league's, which is kept."""

    new: dict[Outcome, str] = field(default_factory=dict)
    known: int = 0
    different: list[tuple[Outcome, Outcome]] = field(default_factory=list)
    new_people: list[Entrant] = field(default_factory=list)


def preview(roster: Roster, sheet: Season) -> Preview:
    people = {entrant: roster.find(entrant.name) or entrant for entrant in sheet.entrants}
    origins = {}
    for read, origin in _with_origins(sheet.outcomes):
        lines = tuple(replace(line, entrant=people[line.entrant]) for line in read.lines)
        if not read.is_bye:
            # Two names in the sheet can be one person here, after a merge.
            check_table([line.entrant.name for line in lines])
        origins[replace(read, lines=lines)] = origin

    # From the surest likeness to the weakest, so that a weak one never takes another game's match.
    stored = _Stored(roster)
    left = [outcome for outcome, origin in origins.items() if not stored.imported_from(origin)]
    left = [outcome for outcome in left if not stored.equal_to(outcome)]
    found = Preview(known=len(origins) - len(left))
    for outcome in left:
        if other := stored.in_place_of(outcome, origins[outcome]):
            found.different.append((outcome, other))
        else:
            found.new[outcome] = origins[outcome]
    playing = dict.fromkeys(line.entrant for outcome in found.new for line in outcome.lines)
    found.new_people = [entrant for entrant in playing if not entrant.id]
    check_room(roster, found.new_people)
    return found


class _Stored:
    """The league's games. Each answers for one game of the sheet, in any version that it has had."""

    def __init__(self, roster: Roster) -> None:
        self._claimed: set[int] = set()
        self._by_players: dict[frozenset[Entrant], list[ResultVersion]] = defaultdict(list)
        self._by_origin: dict[str, list[Outcome]] = defaultdict(list)
        origins = dict(roster.league.matches.values_list("pk", "origin"))
        for version in reversed(
            versions(roster, status__in=(Status.COUNTED, Status.REPLACED, Status.WAITING))
        ):
            self._by_players[_players(version.outcome)].append(version)
            origin = origins.get(version.outcome.id, "")
            for key in (origin, origin[:_PLACE_LENGTH]):
                self._by_origin[key].append(version.outcome)

    def imported_from(self, origin: str) -> Outcome | None:
        return self._claim(self._by_origin[origin])

    def equal_to(self, outcome: Outcome) -> Outcome | None:
        """Dates outrank rounds here, because a sheet can number its rounds anew."""
        return self._claim(
            other
            for other in (version.outcome for version in self._by_players[_players(outcome)])
            if _figures(other) == _figures(outcome) and all(_same_time(outcome, other)[:1])
        )

    def in_place_of(self, outcome: Outcome, origin: str) -> Outcome | None:
        """The game that the sheet has corrected, or tells otherwise."""
        others = (version.outcome for version in self._by_players[_players(outcome)] if not version.void)
        return self.imported_from(origin[:_PLACE_LENGTH]) or self._claim(
            other for other in others if set(_same_time(outcome, other)) == {True}
        )

    def _claim(self, candidates: Iterable[Outcome]) -> Outcome | None:
        found = next((outcome for outcome in candidates if outcome.id not in self._claimed), None)
        if found:
            self._claimed.add(found.id)
        return found


def standings_after(roster: Roster, found: Preview) -> Standings:
    counted = [version.outcome for version in versions(roster, status=Status.COUNTED, match__void=False)]
    season = Season((*roster.people, *found.new_people), (*counted, *found.new), adjustments_of(roster))
    return compute_standings(season, parse_scale(roster.league.scale), roster.league.best)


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
        league.changes.create(kind=LeagueChange.Kind.IMPORTED, by=by, after={"games": len(matches)})
        return found


def _players(outcome: Outcome) -> frozenset[Entrant]:
    return frozenset(line.entrant for line in outcome.lines)


def _figures(outcome: Outcome) -> dict[Entrant, tuple[bool, int, int]]:
    return {line.entrant: line.finish.strength for line in outcome.lines}


def _same_time(one: Outcome, other: Outcome) -> list[bool]:
    """Whether the dates agree, then the rounds, where both games have them."""
    pairs = ((one.date, other.date), (one.round, other.round))
    return [mine == theirs for mine, theirs in pairs if mine and theirs]


def _with_origins(outcomes: Iterable[Outcome]) -> Iterable[tuple[Outcome, str]]:
    """Digests of each game's place in the sheet and of its figures. They outlast renamings in the league."""
    seen: Counter[str] = Counter()
    for outcome in outcomes:
        lines = sorted((name_key(line.entrant.name), line.finish.strength) for line in outcome.lines)
        place = repr((outcome.round, str(outcome.date), outcome.table, [name for name, _figures in lines]))
        seen[place] += 1
        digests = (
            hashlib.sha256(text.encode()).hexdigest() for text in (f"{place}{seen[place]}", repr(lines))
        )
        yield outcome, "".join(digest[:_PLACE_LENGTH] for digest in digests)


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
