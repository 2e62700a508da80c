"""The roster, and one person on it."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, ngettext

from tracker.formats.roster import read_roster
from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.forms import MemberForm
from tracker.leagues.services import roster as rosters
from tracker.leagues.services.reading import Roster
from tracker.leagues.views.answering import act, add_refusal, one_id, page, uploaded
from tracker.models import Member, Organiser
from tracker.rules.league.season import Entrant
from tracker.rules.names import clean_name, name_key
from tracker.rules.setup import MIN_PLAYERS
from tracker.rules.text import Refusal

_MOST_NAMES_IN_A_MESSAGE = 8


def suggestions(roster: Roster, organiser: Organiser) -> list[str]:
    """This league's people, and those of the organiser's other leagues."""
    elsewhere = Member.objects.filter(league__organisers=organiser, merged_into=None).values_list(
        "name", flat=True
    )
    names = {name_key(name): name for name in [*elsewhere, *(person.name for person in roster.people)]}
    return [names[key] for key in sorted(names)]


def warn_of_lookalikes(request: HttpRequest, added: rosters.Added) -> None:
    for new, old in added.alike[:_MOST_NAMES_IN_A_MESSAGE]:
        warning = gettext("%(new)s looks like %(old)s. If they are one person, merge them in the roster.")
        messages.warning(request, warning % {"new": new.name, "old": old.name})


@access.editing_view
def roster(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league, guest = visit.league, "guest" in request.POST

    def show(**more: object) -> HttpResponse:
        people = Roster(league)
        known, can_seat = suggestions(people, visit.by), len(people.people) >= MIN_PLAYERS
        return page(request, visit, "roster", roster=people, suggestions=known, can_seat=can_seat, **more)

    def add(entrants: list[Entrant]) -> HttpResponse:
        added = rosters.add_members(league, [replace(each, guest=each.guest or guest) for each in entrants])
        if len(entrants) == 1 and added.known:
            return show(existing=added.known[0])
        count = len(added.new)
        text = ngettext("Added %(name)s.", "Added %(count)d players.", count)
        messages.success(request, text % {"name": added.new[0].name if count else "", "count": count})
        if added.known:
            names = [person.name for person in added.known]
            listed = ", ".join(names[:_MOST_NAMES_IN_A_MESSAGE]) + "…" * (
                len(names) > _MOST_NAMES_IN_A_MESSAGE
            )
            messages.info(request, gettext("Already on the roster: %(names)s") % {"names": listed})
        warn_of_lookalikes(request, added)
        return redirect(f"{request.path}?added" if len(entrants) == 1 else request.path)

    def add_list() -> HttpResponse:
        sources = [uploaded(request, "file"), request.POST.get("names", "").strip().encode()]
        return add(
            [entrant for content in list(filter(None, sources)) or [b""] for entrant in read_roster(content)]
        )

    outcome = act(
        request, {"add": lambda: add([Entrant(clean_name(request.POST.get("name", "")))]), "list": add_list}
    )
    return outcome if isinstance(outcome, HttpResponse) else show(refusal=outcome)


@access.editing_view
def member(request: HttpRequest, visit: LeagueVisit, member_id: int) -> HttpResponse:
    league = visit.league
    shown = get_object_or_404(league.members, pk=member_id)
    if shown.merged_into_id:
        return redirect("league-member", league.slug, shown.merged_into_id)
    saving = request.POST.get("do") == "save"
    form = MemberForm(request.POST if saving else None, initial=vars(shown))
    if form.is_valid():
        try:
            rosters.update_member(league, member_id, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return redirect("league-roster", league.slug)
        except Refusal as refusal:
            add_refusal(form, refusal)

    def merge() -> HttpResponse:
        rosters.merge(league, member_id, one_id(request, "into"), visit.by)
        messages.success(request, gettext("Merged. You can undo it here."))
        return redirect("league-member", league.slug, one_id(request, "into"))

    def unmerge() -> HttpResponse:
        rosters.unmerge(league, one_id(request, "duplicate"), visit.by)
        messages.success(request, gettext("They are two players again."))
        return redirect("league-roster", league.slug)

    def remove() -> HttpResponse:
        rosters.remove_member(league, member_id)
        messages.success(request, gettext("Removed %(name)s.") % {"name": shown.name})
        return redirect("league-roster", league.slug)

    outcome = None if saving else act(request, {"merge": merge, "unmerge": unmerge, "remove": remove})
    if isinstance(outcome, HttpResponse):
        return outcome
    people = Roster(league)
    duplicates = [each for each in people.members.values() if each.merged_into_id == member_id]
    return page(
        request,
        visit,
        "member",
        member=shown,
        form=form,
        others=[person for person in people.people if person.id != member_id],
        duplicates=duplicates,
        removable=not (shown.lines.exists() or shown.seats.exists() or duplicates),
        refusal=outcome,
    )
