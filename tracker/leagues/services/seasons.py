"""Starting a league, changing its settings, and closing it."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from tracker.leagues.services import results
from tracker.leagues.services.editing import editing
from tracker.leagues.services.reading import Roster, Status, freeze, standings_of
from tracker.leagues.services.tables import Table, tables_of
from tracker.models import League, LeagueChange, Member, Organiser
from tracker.models.tokens import new_token
from tracker.rules.text import Refusal, _

# Taken by the page that makes a league.
_RESERVED_SLUGS = {"new"}


@dataclass(frozen=True, slots=True)
class Pending:
    """Tables with no result, and those with one that waits for approval."""

    unplayed: list[Table]
    waiting: list[Table]

    @property
    def keys(self) -> list[str]:
        """Enough to tell whether the organiser has seen all of it."""
        tables = [f"table-{table.match.pk}" for table in self.unplayed]
        return tables + [f"result-{table.waiting.id}" for table in self.waiting if table.waiting]


@transaction.atomic
def create_league(by: Organiser | None, *, after: League | None = None, **settings: Any) -> League:
    """With `after`, the new season has that one's organisers and remaining members."""
    stem = slugify(settings["name"])[:60].strip("-") or "league"
    taken = _RESERVED_SLUGS | set(League.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slug = next(slug for slug in chain([stem], (f"{stem}-{n}" for n in count(2))) if slug not in taken)
    league = League.objects.create(slug=slug, **settings)
    league.organisers.add(*filter(None, [by]), *(after.organisers.all() if after else ()))
    if after:
        staying = after.members.filter(guest=False, dropped=False, merged_into=None)
        Member.objects.bulk_create(Member(league=league, name=member.name) for member in staying)
    return league


def update_settings(league: League, by: Organiser, **settings: Any) -> None:
    with editing(league):
        scoring = (league.scale, league.best)
        for name, value in settings.items():
            setattr(league, name, value)
        league.save(update_fields=list(settings))
        if scoring != (league.scale, league.best):
            figures = {"scale": league.scale, "best": league.best}
            league.changes.create(kind=LeagueChange.Kind.RESCORED, by=by, figures=figures)


def replace_members_link(league: League) -> None:
    with editing(league):
        league.members_token = new_token()
        league.save(update_fields=["members_token"])


def pending_in(roster: Roster) -> Pending:
    return Pending(
        tables_of(roster, results=None, void=False), tables_of(roster, results__status=Status.WAITING)
    )


def close_league(league: League, by: Organiser, seen: Collection[str] = ()) -> None:
    """What is pending is voided or rejected, provided that its key is in `seen`."""
    with editing(league, games=True):
        pending = pending_in(Roster(league))
        if not set(pending.keys) <= set(seen):
            raise Refusal("pending", _("Something new is pending. Check the list, then close the league."))
        reason = str(_("The league closed"))
        for table in pending.unplayed:
            results.void(league, table.match.pk, by, reason)
        for waiting in filter(None, (table.waiting for table in pending.waiting)):
            results.reject(league, waiting.id, by, reason)
        league.nights.update(closed=True)
        league.frozen = freeze(standings_of(Roster(league)))
        league.closed_at, league.next_night, league.plan = timezone.now(), None, None
        league.save()
        league.changes.create(kind=LeagueChange.Kind.CLOSED, by=by)


@transaction.atomic
def delete_league(league: League) -> None:
    """Only one that was made by mistake: a league with a game in it stays."""
    if League.objects.select_for_update().get(pk=league.pk).matches.exists():
        raise Refusal("has-games", _("This league has games, so it can only be closed."))
    league.delete()
