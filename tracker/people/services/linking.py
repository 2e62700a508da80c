"""Saying that members of different leagues are one person. No league's figures change by it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tracker.leagues.access import leagues_run_by
from tracker.leagues.services.editing import editing
from tracker.leagues.wording import out_of_date
from tracker.models import League, MatchResult, Member, Organiser, Person
from tracker.models.site_lock import one_at_a_time
from tracker.people.selectors.persons import ClubPlayer, Membership, persons
from tracker.rules.names import is_stand_in, person_key, sort_key
from tracker.rules.text import Refusal, _


class Elsewhere(NamedTuple):
    """A person, with their leagues other than the one in hand."""

    id: int
    name: str
    leagues: list[str]


class Links(NamedTuple):
    """What the linking page lists. `strangers` could be linked, and `offers` share a member's name."""

    linked: list[tuple[Membership, Elsewhere]]
    offers: list[tuple[Membership, Elsewhere]]
    members: list[Membership]
    strangers: list[Elsewhere]


def links_of(league: League, by: Organiser) -> Links:
    """Return which of the league's members are linked to other leagues, and who could be."""
    names = _in_sight(league, by)
    everyone = list(dict.fromkeys(persons({league.pk, *names}).values()))

    def elsewhere(person: ClubPlayer) -> Elsewhere:
        there = [each for each in person.rostered if each.league_id in names]
        return Elsewhere(there[-1].id, there[-1].name, [names[pk] for pk in person.league_ids if pk in names])

    here = [(each, person) for person in everyone for each in person.rostered if each.league_id == league.pk]
    here.sort(key=lambda pair: sort_key(pair[0].name))
    strangers = [person for person in everyone if person.rostered and league.pk not in person.league_ids]
    called: dict[str, list[ClubPlayer]] = {}
    for person in strangers:
        for key in {person_key(each.name) for each in person.rostered if not is_stand_in(each.name)}:
            called.setdefault(key, []).append(person)
    return Links(
        [(member, elsewhere(person)) for member, person in here if len(person.league_ids) > 1],
        [
            (member, elsewhere(other))
            for member, _person in here
            for other in called.get(person_key(member.name), ())
        ],
        [member for member, _person in here],
        sorted(map(elsewhere, strangers), key=lambda each: sort_key(each.name)),
    )


def _in_sight(league: League, by: Organiser) -> dict[int, str]:
    """Return the names, by id, of the other leagues whose people this organiser may link to."""
    others = leagues_run_by(by).filter(sample=league.sample).exclude(pk=league.pk)
    return dict(others.values_list("pk", "name"))


def link(league: League, pairs: Iterable[tuple[int, int]], by: Organiser) -> None:
    """Make each pair one person: a member of `league`, and a member of another. All are linked, or none."""
    with _relinking(league):
        in_sight, everyone = _in_sight(league, by), persons()
        members = {each.id: each for person in set(everyone.values()) for each in person.rostered}
        for own_id, other_id in pairs:
            own, other = members.get(own_id), members.get(other_id)
            if not (own and other and own.league_id == league.pk and other.league_id in in_sight):
                raise out_of_date()
            one, another = everyone[own_id], everyone[other_id]
            if one is another:
                continue
            _refuse_second_member(league, own, another)
            refuse_if_they_met(everyone, own_id, other_id)
            joined = ClubPlayer((*one.members, *another.members))
            make_one_person(joined.member_ids)
            everyone |= dict.fromkeys(joined.member_ids, joined)


def _refuse_second_member(league: League, own: Membership, other: ClubPlayer) -> None:
    """Refuse a link that would make two members of this league one person."""
    for twin in (each for each in other.rostered if each.league_id == league.pk):
        message = _(
            "That person is %(twin)s in this league. If %(name)s is them too, merge the two in the roster.",
            twin=twin.name,
            name=own.name,
        )
        raise Refusal("already-linked", message)


def refuse_if_they_met(everyone: Mapping[int, ClubPlayer], one_id: int, other_id: int) -> None:
    """Refuse to treat two members as one person if those people have played in the same game.

    The refusal uses these members' own names, as a person's latest name may come from a hidden league.
    """
    one, other = everyone[one_id], everyone[other_id]
    live = MatchResult.objects.filter(status__in=("counted", "waiting"), match__void=False)
    if live.filter(lines__member__in=one.member_ids).filter(lines__member__in=other.member_ids).exists():
        names = {each.id: each.name for each in (*one.members, *other.members)}
        message = _(
            "%(one)s and %(other)s have played each other, so they cannot be one person.",
            one=names[one_id],
            other=names[other_id],
        )
        raise Refusal("sat-together", message)


def unlink(league: League, member_id: int) -> None:
    """Make a member a separate person. Those whom they were linked to stay linked to each other."""
    with _relinking(league):
        person = persons({league.pk}).get(member_id)
        if person is None:
            raise out_of_date()
        by_id = {each.id: each for each in person.members}

        def kept_as(member: Membership) -> int:
            return kept_as(by_id[member.merged_into_id]) if member.merged_into_id else member.id

        own = [each.id for each in person.members if kept_as(each) == member_id]
        make_one_person(own)


def make_one_person(member_ids: Sequence[int]) -> None:
    """Give exactly these members a Person of their own, and delete any Person left with no members."""
    Member.objects.filter(pk__in=member_ids).update(person=Person.objects.create())
    Person.objects.filter(members=None).delete()


def carry_over(earlier: League, league: League) -> None:
    """Add the earlier league's remaining members to `league`, as the same people, unless anonymised."""
    remaining = earlier.members.filter(guest=False, dropped=False, merged_into=None, listed=True)
    staying = [member for member in remaining.order_by("pk") if not is_stand_in(member.name)]
    for member in staying:
        member.person_id = member.person_id or Person.objects.create().pk
    Member.objects.bulk_update(staying, ["person"])
    Member.objects.bulk_create(
        Member(league=league, name=each.name, person_id=each.person_id) for each in staying
    )


@contextmanager
def _relinking(league: League) -> Iterator[None]:
    """Lock the site and the league, even a closed one, for a change to who is linked."""
    with one_at_a_time(), editing(league, even_if_closed=True):
        yield
