"""A merge follows the two people into the organiser's other open leagues. A closed league keeps both rows."""

from tracker.leagues.access import leagues_run_by
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import editing
from tracker.models import League, Member, Organiser
from tracker.models.site_lock import one_at_a_time
from tracker.people.selectors.persons import persons
from tracker.people.services import members
from tracker.people.services.linking import make_one_person, refuse_if_they_met
from tracker.rules.text import _
from tracker.web.confirmations import Accepted, ask


def merge(
    league: League,
    duplicate_id: int,
    kept_id: int,
    by: Organiser,
    reason: str = "",
    *,
    accepted: Accepted = "",
) -> None:
    """Merge two members here and in the organiser's other open leagues, and make them one person."""
    with one_at_a_time(), editing(league):
        warnings = members.merge_warnings(Roster(league), duplicate_id, kept_id)
        everyone, pairs = persons(), [(league, duplicate_id, kept_id)]
        duplicate, kept = everyone[duplicate_id], everyone[kept_id]
        if duplicate is not kept:
            refuse_if_they_met(everyone, duplicate_id, kept_id)
            duplicates, keeping = (
                {each.league_id: each.id for each in one.rostered} for one in (duplicate, kept)
            )
            for other in _other_open_leagues(league, by, set(duplicates) & set(keeping)):
                pairs.append((other, duplicates[other.pk], keeping[other.pk]))
                warnings.append(_("They will be merged in %(league)s too.", league=other.name))
                warnings += members.merge_warnings(Roster(other), *pairs[-1][1:])
        ask(warnings, accepted)
        for each in pairs:
            members.merge(*each, by, reason, accepted=None)
        for member in Member.objects.filter(pk__in=[pk for _league, pk, _kept in pairs]):
            member.linked_before_merge.set([] if duplicate is kept else duplicate.member_ids)
        make_one_person([*duplicate.member_ids, *kept.member_ids])


def unmerge(league: League, duplicate_id: int, by: Organiser, reason: str = "") -> None:
    """Undo a merge here and in the organiser's other open leagues, and make the two separate people again.

    They stay one person if the same merge still stands in a league that the organiser cannot change.
    """
    with one_at_a_time():
        members.unmerge(league, duplicate_id, by, reason)
        duplicate = league.members.get(pk=duplicate_id)
        own = duplicate.linked_before_merge.filter(person=duplicate.person_id)
        own_ids = list(own.values_list("pk", flat=True))
        same_merge = own.filter(merged_into__isnull=False).exclude(merged_into__in=own_ids)
        elsewhere = dict(same_merge.values_list("league", "pk"))
        for other in _other_open_leagues(league, by, set(elsewhere)):
            members.unmerge(other, elsewhere[other.pk], by, reason)
        if own_ids and not same_merge.exists():
            make_one_person(own_ids)


def _other_open_leagues(league: League, by: Organiser, among: set[int]) -> list[League]:
    """Return the open leagues with ids in `among` that the organiser runs, except `league`."""
    return list(leagues_run_by(by).filter(pk__in=among - {league.pk}, closed_at=None).order_by("pk"))
