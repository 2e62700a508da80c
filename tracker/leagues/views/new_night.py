"""Ticking who came, and planning nights ahead."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from tracker.leagues import access
from tracker.leagues.access import LeagueVisit
from tracker.leagues.forms import DateField, NameField
from tracker.leagues.services import nights, plans
from tracker.leagues.services.editing import local_date
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.roster import add_members
from tracker.leagues.services.tables import history_of
from tracker.leagues.views.answering import act, add_refusal, ids, numbers, page, posted
from tracker.leagues.views.roster import suggestions, warn_of_lookalikes
from tracker.rules.league.season import Entrant
from tracker.rules.missions import PRIMARIES
from tracker.rules.seating.history import FULL_TABLE, SMALL_TABLE
from tracker.rules.seating.plan import MAX_ROUNDS
from tracker.rules.text import Refusal


class ArrivalForm(forms.Form):
    name = NameField(required=False)
    guest = forms.BooleanField(required=False)

    def typed(self) -> list[Entrant]:
        name = self.cleaned_data["name"]
        return [Entrant(name, self.cleaned_data["guest"])] if name else []


class NightForm(ArrivalForm):
    date = DateField()
    primary = forms.ChoiceField(choices=[(slug, slug) for slug in PRIMARIES], required=False)
    short = forms.BooleanField(required=False)
    by_standing = forms.BooleanField(required=False)


class PlanForm(forms.Form):
    rounds = forms.IntegerField(min_value=1, max_value=MAX_ROUNDS, initial=5)
    short = forms.BooleanField(required=False)


def _table_size(form: forms.Form) -> int:
    return SMALL_TABLE if form.cleaned_data["short"] else FULL_TABLE


@access.editing_view
def new_night(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league = visit.league
    if running := league.nights.filter(closed=False).first():
        return redirect(running)
    form = NightForm(posted(request), initial={"date": local_date(league)})
    ticked, number = ids(request, "member"), plans.next_night_number(league)
    planned = plans.upcoming(Roster(league)).get(number)
    if "came" in request.GET and not form.is_bound:
        ticked = numbers(request.GET.getlist("came"))
    elif planned and not form.is_bound:
        ticked = [person.id for person in plans.field_of(planned)]
    try:
        if form.is_valid() and request.POST.get("do") == "add":
            added = add_members(league, form.typed())
            ticked += [person.id for person in (*added.new, *added.known)]
            warn_of_lookalikes(request, added)
            form = NightForm(initial=form.cleaned_data | {"name": "", "guest": False})
        elif form.is_valid():
            night = nights.start_night(
                league,
                nights.Arrivals(ticked, form.typed()),
                form.cleaned_data["date"],
                form.cleaned_data["primary"],
                prefer=_table_size(form),
                by_standing=form.cleaned_data["by_standing"],
            )
            if planned and not league.plan:
                messages.warning(
                    request, gettext("Tonight differs from the plan, so the plan has been dropped.")
                )
            return redirect(night)
    except Refusal as refusal:
        add_refusal(form, refusal)
    roster = Roster(league)
    return page(
        request,
        visit,
        "new_night",
        form=form,
        number=number,
        people=roster.people,
        ticked=set(ticked),
        planned=planned,
        primaries=PRIMARIES.values(),
        suggestions=suggestions(roster, visit.by),
    )


@access.public_view
def plan(request: HttpRequest, visit: LeagueVisit) -> HttpResponse:
    league, planning = visit.league, request.POST.get("do") == "plan"
    form = PlanForm(request.POST if planning else None)

    def make() -> HttpResponse:
        plans.make_plan(league, ids(request, "member"), form.cleaned_data["rounds"], _table_size(form))
        return redirect(request.path)

    def drop() -> HttpResponse:
        plans.drop_plan(league)
        return redirect(request.path)

    outcome = None if planning and not form.is_valid() else act(request, {"plan": make, "drop": drop})
    if isinstance(outcome, HttpResponse):
        return outcome
    roster = Roster(league)
    upcoming = plans.upcoming(roster)
    regulars = [person.id for person in roster.people if not (person.guest or person.dropped)]
    return page(
        request,
        visit,
        "plan",
        form=form,
        upcoming=upcoming,
        repeats=history_of(roster).repeats_in(table for each in upcoming.values() for table in each.tables),
        people=roster.people,
        ticked=set(ids(request, "member") if planning else regulars),
        refusal=outcome,
    )
