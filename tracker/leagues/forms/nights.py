"""Starting, running and planning nights."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from tracker.leagues.forms.base import AskingForm, DateField, EditForm, ReasonField
from tracker.leagues.forms.people import name_box
from tracker.leagues.services.nights import Arrivals
from tracker.rules.league.season import Entrant
from tracker.rules.missions import PRIMARIES
from tracker.rules.seating.history import FULL_TABLE, SMALL_TABLE
from tracker.rules.seating.plan import MAX_ROUNDS
from tracker.web.forms import FlagField, Form, IdsField, NameField, OneOfField


class PeopleForm(Form):
    """People ticked on the roster."""

    member = IdsField(required=False)

    def ticked(self) -> set[int]:
        return set((self.cleaned_data if self.is_bound else self.initial).get("member", ()))


class ArrivalsForm(PeopleForm):
    name = NameField(label=gettext_lazy("Someone new"), required=False, widget=name_box("known"))
    guest = FlagField(label=gettext_lazy("Guest"))

    def arrivals(self) -> Arrivals:
        values = self.cleaned_data
        return Arrivals(
            values["member"], [Entrant(values["name"], values["guest"])] if values["name"] else []
        )


class NightForm(AskingForm, ArrivalsForm):
    date = DateField(label=gettext_lazy("Date"))
    primary = OneOfField(PRIMARIES, required=False)
    short = FlagField(label=gettext_lazy("Short evening: tables of three"))
    by_standing = FlagField(label=gettext_lazy("Final night: leaders together"))
    # Set by the button that adds the typed name and comes back to the form.
    add = FlagField(widget=forms.HiddenInput)


class LatecomersForm(ArrivalsForm):
    """`offered` are the tables that could have been left ticked as `movable`."""

    offered = IdsField(required=False)
    movable = IdsField(required=False)
    bye = FlagField(widget=forms.HiddenInput)

    def held(self) -> set[int]:
        values = self.cleaned_data if self.is_bound else {}
        return set(values.get("offered", ())) - set(values.get("movable", ()))


class CloseNightForm(Form):
    next_night = DateField(label=gettext_lazy("Next night"), required=False)
    voiding = IdsField(required=False)


class NightDateForm(EditForm):
    date = DateField(label=gettext_lazy("Date"))
    reason = ReasonField(required=False)


class PlanForm(PeopleForm):
    rounds = forms.IntegerField(label=gettext_lazy("Nights"), min_value=1, max_value=MAX_ROUNDS, initial=5)
    short = FlagField(label=gettext_lazy("Short evenings: tables of three"))


def table_size(values: dict[str, Any]) -> int:
    return SMALL_TABLE if values["short"] else FULL_TABLE
