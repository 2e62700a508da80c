"""Where a league or an event stands: still to come, under way, or over and with its podium."""

import datetime
from dataclasses import dataclass
from itertools import groupby, takewhile

from tracker.events.services import rounds
from tracker.events.services.prizes import Given, prizes_of
from tracker.formats.standings_files import Entry, entries
from tracker.leagues.selectors.cached_standings import in_question, latest
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import local_date
from tracker.leagues.wording import match_title
from tracker.missions.services.pools import announced_primary
from tracker.models import League, Night
from tracker.nights.services import sign_ups
from tracker.rules.league.standings import Standings
from tracker.rules.text import _, all_of
from tracker.web.reader import dated

PODIUM = 3


@dataclass(frozen=True, slots=True)
class Step:
    """One step of the podium, with all the players who share its rank."""

    rank: int
    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Overview:
    """Where a league stands, for every reader. `awaited` is whether a night or the event is still to come."""

    date: datetime.date | None
    # The name of the Primary that has been announced for a night that is still to come.
    primary: str
    tonight: Night | None
    awaited: bool
    taking_sign_ups: bool
    coming: int
    waiting: int
    full: bool
    over: bool
    podium: list[Step]
    prizes: list[Given]


def overview(roster: Roster) -> Overview:
    """Return the league's next or open night, its sign-up counts and, once it is over, its podium."""
    league = roster.league
    tonight, over = league.nights.filter(closed=False).first(), rounds.is_over(league)
    begun = league.nights.first() if league.is_event else tonight
    awaited = not (begun or over)
    listed = sign_ups.coming(roster) if awaited else []
    waiting = sum(bool(each.waiting) for each in listed)
    is_decided = rounds.is_decided(league)
    date, primary = league.next_night, announced_primary(league) if awaited else None
    if date and date < local_date(league) and not league.is_event:
        date = None
    return Overview(
        date=begun.date if begun else date,
        primary=str(primary.title) if primary else "",
        tonight=tonight,
        awaited=awaited,
        taking_sign_ups=sign_ups.taking_sign_ups(league),
        coming=len(listed) - waiting,
        waiting=waiting,
        full=league.cap is not None and len(listed) >= league.cap,
        over=over,
        podium=_podium(latest(league).standings) if is_decided else [],
        prizes=prizes_of(roster) if is_decided else [],
    )


def _podium(standings: Standings) -> list[Step]:
    leaders = takewhile(lambda entry: entry.rank <= PODIUM, entries(standings))
    return [Step(rank, list(sharing)) for rank, sharing in groupby(leaders, lambda entry: entry.rank)]


def caption_of(standings: Standings, league: League) -> str:
    """Return the standings' heading, such as "Standings, night 3". A closed league's never changes."""
    nights = [int(outcome.round) for outcome in standings.awards if outcome.round]
    if league.is_event and rounds.is_over(league):
        text = _("Final standings")
    elif league.closed_at:
        text = _("Final standings, %(date)s", date=dated(local_date(league, league.closed_at), "long"))
    elif nights and league.is_event:
        text = _("Standings, round %(number)d", number=max(nights))
    elif nights:
        text = _("Standings, night %(number)d", number=max(nights))
    else:
        text = _("Standings")
    if doubtful := [match_title(match, league) for match in in_question(league)]:
        text = _("%(caption)s. In question: %(games)s", caption=text, games=all_of(doubtful))
    return str(_("Sample data. %(caption)s", caption=text) if league.sample else text)
