"""Finds the counted results that their own games no longer bear out."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from tracker.games.selectors.questions import unsettled_since_confirming
from tracker.models import Game, League, LeagueChange, Match, MatchResult


def overruled(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Return the matches for which the league counts the organiser's figures, whatever their games say."""
    kind = LeagueChange.Kind
    changes = LeagueChange.objects.filter(match=OuterRef("pk"), result__isnull=False).values("kind")
    # Outside a night, an entered result that has a game was read from that game's link.
    on_paper = Q(latest=kind.ENTERED, night__isnull=False)
    return matches.alias(latest=Subquery(changes[:1])).filter(
        Q(latest__in=(kind.AMENDED, kind.REJECTED)) | on_paper
    )


def matches_in_question(league: League) -> list[Match]:
    """Return the counted matches whose games have been reopened or are in question, in an open league."""
    if league.closed_at:
        return []
    counted = league.matches.filter(void=False, results__status=MatchResult.Status.COUNTED)
    tracked = counted.exclude(pk__in=overruled(counted))
    games = unsettled_since_confirming(Game.objects.filter(match__in=tracked))
    return list(league.matches.filter(game__in=games).select_related("night"))
