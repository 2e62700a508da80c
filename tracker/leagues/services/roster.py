"""Changing who is in a league."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import RestrictedError

from tracker.leagues.services.editing import editing, out_of_date
from tracker.leagues.services.reading import Roster, Status, versions
from tracker.leagues.services.tables import tables_of
from tracker.models import League, LeagueChange, Member, Organiser
from tracker.rules.league.season import Entrant
from tracker.rules.names import clean_name, name_key
from tracker.rules.text import Refusal, _

MAX_MEMBERS = 1000


@dataclass(frozen=True, slots=True)
class Added:
    """`known` were on the roster already. `alike` pairs a new name with an old one that it resembles."""

    new: list[Entrant]
    known: list[Entrant]
    alike: list[tuple[Entrant, Entrant]]


def add_members(league: League, entrants: Sequence[Entrant]) -> Added:
    with editing(league):
        roster = Roster(league)
        entrants = list({name_key(each.name): each for each in reversed(entrants)}.values())[::-1]
        check_room(roster, entrants)
        known = list(dict.fromkeys(filter(None, (roster.find(entrant.name) for entrant in entrants))))
        alike = [
            (new, old) for new in entrants if not roster.find(new.name) and (old := roster.similar(new.name))
        ]
        known_ids = {person.id for person in known}
        new = [person for person in enrol(roster, entrants) if person.id not in known_ids]
        return Added(new, known, alike)


def check_room(roster: Roster, entrants: Iterable[Entrant]) -> None:
    if len(roster.members) + sum(not roster.find(entrant.name) for entrant in entrants) > MAX_MEMBERS:
        raise Refusal("roster-full", _("A league can have at most 1,000 players."))


def enrol(roster: Roster, entrants: Sequence[Entrant]) -> list[Entrant]:
    """The roster's person for each name, added if new. For use while editing; it reloads `roster`."""
    new = {name_key(entrant.name): entrant for entrant in reversed(entrants) if not roster.find(entrant.name)}
    if new:
        check_room(roster, new.values())
        Member.objects.bulk_create(
            Member(league=roster.league, name=clean_name(each.name), guest=each.guest, dropped=each.dropped)
            for each in reversed(new.values())
        )
        roster.load()
    return [person for entrant in entrants if (person := roster.find(entrant.name))]


def update_member(league: League, member_id: int, *, name: str, guest: bool, dropped: bool) -> None:
    with editing(league):
        roster, name = Roster(league), clean_name(name)
        member = roster.members[roster.person(member_id).id]
        if (holder := roster.member_named(name)) and holder != member:
            if roster.person(holder.pk).id != member.pk:
                message = _(
                    "%(name)s is already on the roster. If they are one person, merge them.", name=holder.name
                )
                raise Refusal("name-taken", message, field="name")
            # A merged duplicate has the name. They trade, so that undoing the merge still gives two names.
            holder.name = member.name
            holder.save()
        member.name, member.guest, member.dropped = name, guest, dropped
        member.save()


def remove_member(league: League, member_id: int) -> None:
    with editing(league):
        member = league.members.filter(pk=member_id)
        try:
            member.delete()
        except RestrictedError:
            message = _("This player has games, so they stay. Mark them as dropped out instead.")
            raise Refusal("has-games", message) from None


def merge(league: League, duplicate_id: int, kept_id: int, by: Organiser) -> None:
    with editing(league):
        roster = Roster(league)
        duplicate, kept = roster.person(duplicate_id), roster.person(kept_id)
        if duplicate is kept:
            raise out_of_date()
        results = versions(roster, status__in=(Status.COUNTED, Status.WAITING))
        groups = [[line.entrant for line in version.outcome.lines] for version in results]
        groups += [table.people for table in tables_of(roster, results=None)]
        if any(duplicate in group and kept in group for group in groups):
            message = _(
                "%(one)s and %(other)s sat in the same game, so they cannot be one person.",
                one=duplicate.name,
                other=kept.name,
            )
            raise Refusal("sat-together", message)
        Member.objects.filter(pk=duplicate.id).update(merged_into=kept.id)
        league.changes.create(
            kind=LeagueChange.Kind.MERGED, by=by, member_id=duplicate.id, other_member_id=kept.id
        )


def unmerge(league: League, duplicate_id: int, by: Organiser) -> None:
    """The duplicate gets back the games that were theirs before the merge."""
    with editing(league):
        member = league.members.filter(pk=duplicate_id, merged_into__isnull=False).first()
        if member is None:
            raise out_of_date()
        league.changes.create(
            kind=LeagueChange.Kind.UNMERGED, by=by, member=member, other_member=member.merged_into
        )
        member.merged_into = None
        member.save()
