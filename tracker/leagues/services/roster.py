"""Adding people to a league."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from tracker.leagues.selectors.results import Roster, Status
from tracker.leagues.services.editing import editing
from tracker.leagues.services.history import Kind
from tracker.models import League, MatchLine, MatchResult, Member, SheetImport
from tracker.rules.league.season import Entrant
from tracker.rules.names import clean_name, person_key
from tracker.rules.text import Refusal, _

MAX_MEMBERS = 1000


@dataclass(frozen=True, slots=True)
class Added:
    """What adding names did. `known` were there already, and `alike` pairs a new name with a similar one."""

    new: list[Entrant]
    known: list[Entrant]
    alike: list[tuple[Entrant, Entrant]]


def add_members(league: League, entrants: Sequence[Entrant]) -> Added:
    """Add the entrants whose names are new to the league's roster, and report what was added."""
    with editing(league):
        roster = Roster(league)
        entrants = distinct(entrants)
        check_room(roster, entrants)
        known = list(dict.fromkeys(filter(None, (roster.find(entrant.name) for entrant in entrants))))
        alike = [
            (new, old) for new in entrants if not roster.find(new.name) and (old := roster.similar(new.name))
        ]
        known_ids = {person.id for person in known}
        new = [person for person in enrol(roster, entrants) if person.id not in known_ids]
        return Added(new, known, alike)


def check_room(roster: Roster, entrants: Iterable[Entrant]) -> None:
    """Refuse if adding the new names among `entrants` would make the roster too long."""
    listed = sum(member.listed for member in roster.members.values())
    if listed + sum(not roster.find(entrant.name) for entrant in entrants) > MAX_MEMBERS:
        raise Refusal("roster-full", _("A league can have at most 1,000 players."))


def enrol(
    roster: Roster, entrants: Sequence[Entrant], *, sheet_import: SheetImport | None = None
) -> list[Entrant]:
    """Return the roster's entrant for each name, adding new ones. Call it inside `editing`."""
    if new := distinct(entrant for entrant in entrants if not roster.find(entrant.name)):
        check_room(roster, new)
        Member.objects.bulk_create(
            Member(
                league=roster.league,
                name=clean_name(each.name),
                guest=each.guest,
                dropped=each.dropped,
                sheet_import=sheet_import,
            )
            for each in new
        )
        roster.load()
        link_sign_ups(roster)
    return [person for entrant in entrants if (person := roster.find(entrant.name))]


def link_sign_ups(roster: Roster) -> None:
    """Point each sign-up that has no member at the member who now has its name, if there is one."""
    for sign_up in roster.league.sign_ups.filter(member=None):
        if member := roster.member_named(sign_up.name):
            sign_up.member = member
            sign_up.save(update_fields=["member"])


def propose(roster: Roster, name: str) -> Entrant:
    """Create a guest who stays off the roster until a result of theirs counts."""
    return roster.person(roster.league.members.create(name=clean_name(name), guest=True, listed=False).pk)


def admit(league: League, result: MatchResult) -> None:
    """Put a counting result's unlisted guests on the roster, or replace each by a member of that name."""
    for member in league.members.filter(listed=False, lines__result=result):
        roster = Roster(league)
        if namesake := roster.find(member.name):
            if member.lines.filter(result__lines__member=namesake.id).exists():
                raise Refusal("repeated-player", _("%(name)s is in this game twice.", name=namesake.name))
            of_points = member.changes.filter(kind__in=(Kind.ADJUSTED, Kind.UNADJUSTED))
            for rows in (member.lines, member.seats, member.prizes, member.adjustments, of_points):
                rows.update(member=namesake.id)
            member.delete()
        else:
            check_room(roster, [Entrant(member.name)])
            member.listed = True
            member.save()
    roster = Roster(league)
    refuse_repeated([roster.person(member_id) for member_id in result.lines.values_list("member", flat=True)])


def unneeded_members(league: League) -> QuerySet[Member]:
    """Return the members who have no live result, seat, adjustment, award, sign-up or merged duplicate."""
    live = MatchLine.objects.filter(
        result__match__league=league, result__status__in=(Status.COUNTED, Status.WAITING)
    )
    needed = Q(pk__in=live.values("member")) | Q(seats__isnull=False) | Q(adjustments__withdrawn=False)
    needed |= Q(prizes__isnull=False) | Q(sign_ups__isnull=False)
    return league.members.filter(duplicates=None).exclude(pk__in=league.members.filter(needed))


def refuse_repeated(people: Sequence[Entrant]) -> None:
    """Refuse if anyone is in `people` twice. The refusal's field is the position of the repeat."""
    keys = [person.id or person_key(person.name) for person in people]
    for position, person in enumerate(people):
        if keys[position] in keys[:position]:
            message = _("%(name)s is in this game twice.", name=person.name)
            raise Refusal("repeated-player", message, field=str(position))


def distinct(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Return the first entrant with each name."""
    first: dict[str, Entrant] = {}
    for entrant in entrants:
        first.setdefault(person_key(entrant.name), entrant)
    return list(first.values())
