"""What one person has done in each of their leagues."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from tracker.events.services.rounds import is_decided
from tracker.leagues.selectors.cached_standings import latest
from tracker.leagues.selectors.results import Roster, Status, frozen_awards, versions
from tracker.models import League, MatchLine, Prize
from tracker.people.selectors.persons import Club, ClubPlayer
from tracker.rules.league.points import parse_scale
from tracker.rules.league.season import Entrant, Outcome
from tracker.rules.league.standings import Award, award_points
from tracker.rules.names import name_key

Games = dict[Outcome, tuple[Award, ...]]


@dataclass(frozen=True, slots=True)
class SeasonRecord:
    """A person's record in one league. `rank` is None until they have a row in its standings."""

    league: League
    member_id: int
    rank: int | None
    is_decided: bool
    prizes: list[str]

    @property
    def is_title(self) -> bool:
        """Whether they won the league."""
        return self.is_decided and self.rank == 1


def season_records_of(club: Club, person: ClubPlayer) -> list[SeasonRecord]:
    """Return a person's rank and awards in each of their leagues, latest first."""
    prizes = list(Prize.objects.filter(member__in=person.member_ids).values_list("league", "title"))
    records = []
    for league in (club.leagues[pk] for pk in reversed(person.league_ids)):
        ranks = _ranks(league)
        own = [each.id for each in person.rostered if each.league_id == league.pk]
        best = min(own, key=lambda pk: ranks.get(pk, len(ranks) + 1))
        # Awards are secret until then.
        decided = is_decided(league)
        won = {name_key(title): title for league_id, title in prizes if league_id == league.pk and decided}
        records.append(SeasonRecord(league, best, ranks.get(best), decided, list(won.values())))
    return records


def _ranks(league: League) -> dict[int, int]:
    """Return each member's rank in the league, by member id."""
    if league.closed_at:
        rows = League.objects.filter(pk=league.pk).values_list("frozen__rows", flat=True).first()
        return {row["member"]: row["rank"] for row in rows or ()}
    return {row.entrant.id: row.rank for row in latest(league).standings.rows}


def games_of(club: Club, person: ClubPlayer) -> dict[int, Games]:
    """Return a person's games by league id, with each player as one entrant across all leagues."""

    @cache
    def entrant_of(who: ClubPlayer) -> Entrant:
        return Entrant(who.name, who.is_guest, id=who.id)

    def of_person(award: Award) -> Award:
        who = club.persons.get(award.line.entrant.id)
        return replace(award, line=replace(award.line, entrant=entrant_of(who))) if who else award

    return {
        league_id: {outcome: tuple(map(of_person, awards)) for outcome, awards in _played(league_id, person)}
        for league_id in person.league_ids
    }


def _played(league_id: int, person: ClubPlayer) -> Iterator[tuple[Outcome, tuple[Award, ...]]]:
    """Yield each counting game that a person played in one league, with its awards."""
    league = League.objects.get(pk=league_id)
    scale, theirs = parse_scale(league.scale), MatchLine.objects.filter(member__in=person.member_ids)
    counted = versions(
        Roster(league), status=Status.COUNTED, match__void=False, pk__in=theirs.values("result")
    )
    for outcome in (version.outcome for version in counted if not version.outcome.is_bye):
        yield outcome, frozen_awards(league, outcome) if league.frozen else award_points(outcome, scale)
