"""A league's standings for those who only read them: worked out once for each change."""

from typing import NamedTuple

from tracker.leagues.selectors.doubts import matches_in_question
from tracker.leagues.selectors.results import Roster, standings_of
from tracker.models import League, Match
from tracker.rules.league.standings import Standings
from tracker.web.revision_cache import RevisionCache


class Latest(NamedTuple):
    """A league's roster and standings. It is shared between requests, so do not use it while editing."""

    roster: Roster
    standings: Standings


_kept: RevisionCache[Latest] = RevisionCache(room=4)
_doubts: RevisionCache[list[Match]] = RevisionCache(room=4)


def identity(league: League) -> tuple[object, ...]:
    """Return a cache key for the league. It has the creation time, as a restore can reuse an id."""
    return league.pk, league.created_at


def latest(league: League) -> Latest:
    """Return the league's roster and standings, computed once for each revision."""

    def work_out() -> Latest:
        roster = Roster(league)
        return Latest(roster, standings_of(roster))

    return _kept.get(identity(league), league.revision, work_out)


def in_question(league: League) -> list[Match]:
    """Return the league's counted matches that are in question, found once for each revision."""
    return _doubts.get(identity(league), league.revision, lambda: matches_in_question(league))


def ids_in_question(league: League) -> set[int]:
    """Return the ids of the league's counted matches that are in question."""
    return {match.pk for match in in_question(league)}
