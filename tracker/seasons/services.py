"""Starting a league, changing its settings, and closing it."""

from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.text import slugify

from tracker.leagues.selectors.doubts import matches_in_question
from tracker.leagues.selectors.results import Roster, Status, freeze, standings_of
from tracker.leagues.services import history
from tracker.leagues.services.editing import editing, editing_prepared
from tracker.leagues.services.edits import far_date_warnings
from tracker.leagues.services.history import Kind
from tracker.leagues.wording import LEAGUE_CLOSED, match_title
from tracker.missions.services.pools import store_pool
from tracker.models import Game, League, Organiser
from tracker.models.site_lock import one_at_a_time
from tracker.models.tokens import new_token
from tracker.nights.selectors.tables import Table, pending_tables, tables_of
from tracker.nights.services import approvals, results, sign_ups, table_games
from tracker.nights.services.byes import unearned_byes, void_unearned_byes
from tracker.people.services.linking import carry_over
from tracker.rules.league.standings import Standings
from tracker.rules.setup import Stage
from tracker.rules.text import Refusal, _, all_of
from tracker.web.changes import announce
from tracker.web.confirmations import Accepted, ask
from tracker.web.stale_pages import Seen, fingerprint, refuse_if_stale

# Taken by the page that makes a league.
_RESERVED_SLUGS = {"new"}


@dataclass(frozen=True, slots=True)
class Pending:
    """Tables with no result, and those with one that waits for approval."""

    unplayed: list[Table]
    waiting: list[Table]

    @property
    def fingerprint(self) -> str:
        """Changes when a table or a result starts or stops being pending."""
        waiting = [table.waiting.id for table in self.waiting if table.waiting]
        return fingerprint([table.match.pk for table in self.unplayed], waiting)


@one_at_a_time()
def create_league(
    by: Organiser | None, *, after: League | None = None, accepted: Accepted = None, **settings: Any
) -> League:
    """Create a league. With `after`, it gets that one's organisers, missions and remaining members.

    The sequel to a hidden league starts hidden, as its roster would otherwise be public at once.
    """
    draft = League(**settings)
    ask(far_date_warnings(draft, draft.next_night), accepted)
    settings.setdefault("hidden", bool(after and after.hidden))
    league = League.objects.create(slug=free_slug(settings["name"]), follows=after, **settings)
    league.organisers.add(*filter(None, [by]), *(after.organisers.all() if after else ()))
    if after:
        carry_over(after, league)
        store_pool(league, after.pool)
    return league


def free_slug(name: str) -> str:
    """Return a slug for this name that no league has."""
    stem = slugify(name)[:60].strip("-") or "league"
    taken = _RESERVED_SLUGS | set(League.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for slug in chain([stem], (f"{stem}-{n}" for n in count(2))) if slug not in taken)


def set_hidden(league: League, hidden: bool) -> None:
    """Hide the league from all but its organisers, or show it again. It works on a closed one too."""
    League.objects.filter(pk=league.pk).update(hidden=hidden, revision=F("revision") + 1)
    announce()


def replace_every_link(league: League) -> None:
    """Replace the members' link and every table's play link, so that old copies stop working."""
    with transaction.atomic():
        # Games before their league, the order in which a tap locks them.
        for game in Game.objects.filter(match__night__league=league).order_by("pk"):
            table_games.command(game.pk, "new-link", link="play")
        replace_members_link(league)


def replace_links_not_in_play(league: League) -> None:
    """Replace the members' link and the play link of each table that has confirmed its result.

    Any other table's phones may hold play that they have yet to send, which a new link would lose.
    """
    replace_members_link(league)
    confirmed = Game.objects.filter(match__night__league=league, confirmed=True)
    # One transaction each, so that no tap waits for a whole season.
    for game_id in list(confirmed.values_list("pk", flat=True)):
        table_games.command(game_id, "new-link", link="play")


def replace_members_link(league: League) -> None:
    """Give the league a new members' link. A closed league gets one too, as it can be reopened."""
    with editing(league, even_if_closed=True):
        league.members_token = new_token()
        league.save(update_fields=["members_token"])


def pending_in(roster: Roster) -> Pending:
    """Return the league's tables that have no result, and those with one waiting for approval."""
    return Pending(pending_tables(roster), tables_of(roster, results__status=Status.WAITING))


def standings_on_closing(roster: Roster) -> Standings:
    """Return the standings that closing the league now would freeze."""
    return standings_of(roster, without={bye.pk for bye in unearned_byes(roster)})


def why_not_close(league: League) -> Refusal | None:
    """Return a refusal if the standings count a game that has been reopened or has an open question."""
    if not (titles := [match_title(match, league) for match in matches_in_question(league)]):
        return None
    message = _(
        "These results are in question: %(games)s. Settle each in its game, or amend or void it, "
        "before you close the league.",
        games=all_of(titles),
    )
    return Refusal("in-question", message)


def close_league(league: League, by: Organiser | None, seen: Seen = None) -> None:
    """Void or reject what is pending, and freeze the standings. `seen` is `Pending.fingerprint`."""
    with editing_prepared(league, lambda: freeze(standings_on_closing(Roster(league))), games=True) as frozen:
        roster = Roster(league)
        pending = pending_in(roster)
        message = _("What is pending has changed. Check the list, then close the league.")
        refuse_if_stale(seen, pending.fingerprint, message)
        if refusal := why_not_close(league):
            raise refusal
        void_unearned_byes(roster, by)
        reason = LEAGUE_CLOSED.template
        results.void_unplayed(league, pending.unplayed, by, reason)
        for night in league.nights.filter(closed=False) if league.is_event else ():
            table_games.call_time(night)
        league.nights.update(closed=True)
        for waiting in filter(None, (table.waiting for table in pending.waiting)):
            approvals.reject(league, waiting.id, by, reason)
        sign_ups.forget_strangers(league)
        league.frozen = frozen
        league.planned_seats.all().delete()
        league.closed_at, league.next_night, league.next_primary = timezone.now(), None, ""
        league.save()
        history.note(league, Kind.CLOSED, by)


def reopen_league(league: League, by: Organiser, reason: str) -> None:
    """Let a closed league change again. What closing voided or rejected stays so until it is taken back."""
    if not by.is_superuser:
        raise Refusal("not-owner", _("Only the site's owner can reopen it."))
    with editing(league, even_if_closed=True):
        if league.closed_at:
            history.note(league, Kind.REOPENED, by, history.required(reason))
            history.store(league, {"closed_at": None, "frozen": None})


@transaction.atomic
def delete_league(league: League) -> None:
    """Delete a league and its unstarted games. Played games stay with their players. Back up first."""
    games = Game.objects.select_for_update(of=["self"]).filter(match__league=league).order_by("pk")
    # Games before their league, as a tap locks them. Whoever was writing to it may have added some.
    list(games.values_list("pk"))
    list(League.objects.select_for_update().filter(pk=league.pk).values_list("pk"))
    released = Game.objects.filter(pk__in=list(games.values_list("pk", flat=True)))
    League.objects.filter(pk=league.pk).delete()
    released.exclude(stage=Stage.PLAY).delete()
    released.update(in_league=False)
    announce()
