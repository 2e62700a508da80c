"""Starting, running and planning nights."""

from typing import Any, cast

from django import forms
from django.http import QueryDict

from tracker.missions.services import pools
from tracker.models import League
from tracker.nights.services.nights import Arrivals, Order
from tracker.rules.league.season import Entrant
from tracker.rules.missions.language import Kind
from tracker.rules.names import clean_name
from tracker.rules.seating.history import FULL_TABLE, SMALL_TABLE
from tracker.rules.seating.plan import MAX_ROUNDS
from tracker.rules.text import _
from tracker.web.action_forms import AskingForm, DateField, EditForm, ReasonField, name_box
from tracker.web.forms import FlagField, Form, IdField, IdsField, LineField, NameField, TextsField, checked
from tracker.web.reader import lazy_str

# The choice that draws a Primary. No mission has this slug.
DRAW = "*"


class PeopleForm(Form):
    """People ticked on the roster."""

    member = IdsField(required=False)

    def ticked(self) -> set[int]:
        """Return the ids of the ticked members, as sent or as the form starts."""
        return set((self.cleaned_data if self.is_bound else self.initial).get("member", ()))


class ArrivalsForm(PeopleForm):
    """People ticked on the roster, ticked sign-ups, and one typed name."""

    name = NameField(
        label=lazy_str(_("Add a player who is not listed")), required=False, widget=name_box("known")
    )
    guest = FlagField(label=lazy_str(_("Guest")))

    # Names that signed up and are not on the roster. Ticking one admits it.
    newcomer = TextsField(required=False)

    def clean_newcomer(self) -> list[str]:
        return [checked(clean_name, name) for name in self.cleaned_data["newcomer"]]

    def newcomers(self) -> list[str]:
        """Return the ticked names that signed up and are not on the roster."""
        return list((self.cleaned_data if self.is_bound else self.initial).get("newcomer", ()))

    def typed(self) -> list[Entrant]:
        """Return the typed name as a list of one entrant, or an empty list."""
        values = self.cleaned_data
        return [Entrant(values["name"], values["guest"])] if values["name"] else []

    def arrivals(self) -> Arrivals:
        """Return everyone who was ticked or typed."""
        return Arrivals(self.cleaned_data["member"], [*map(Entrant, self.newcomers()), *self.typed()])


class NightForm(AskingForm, ArrivalsForm):
    """Who came, and the night's date, Primary and way of seating."""

    date = DateField(label=lazy_str(_("Date")))
    primary = LineField(widget=forms.HiddenInput)
    short = FlagField(label=lazy_str(_("Short evening: tables of three")))
    order = forms.TypedChoiceField(
        choices=[
            (Order.FRESH.value, lazy_str(_("Fewest repeat meetings"))),
            (Order.SWISS.value, lazy_str(_("Swiss: fewest repeats, then close in standing"))),
            (Order.FINAL.value, lazy_str(_("Final: leaders together"))),
        ],
        coerce=Order,
        required=False,
        empty_value=Order.FRESH,
        widget=forms.RadioSelect,
    )
    # Set by the button that adds the typed name and comes back to the form.
    add = FlagField(widget=forms.HiddenInput)
    # Set by a "Same person" button, to the id of a sign-up whose name resembles a member's.
    same = IdField(required=False)
    # Who was ticked for the organiser, as the page last knew it: member ids and new names.
    expected = forms.JSONField(required=False, widget=forms.HiddenInput)

    def clean_expected(self) -> set[int | str] | None:
        # The field cleans an empty list to None, as it does a missing one.
        listed = self.cleaned_data["expected"] or ([] if "expected" in self.data else None)
        return {each for each in listed if isinstance(each, int | str)} if isinstance(listed, list) else None


class LatecomersForm(ArrivalsForm):
    """Who has arrived late. Of the `offered` tables, only those ticked as `movable` may change."""

    offered = IdsField(required=False)
    movable = IdsField(required=False)
    bye = FlagField(widget=forms.HiddenInput)

    def held(self) -> set[int]:
        """Return the ids of the tables that the organiser unticked, which must not change."""
        values = self.cleaned_data if self.is_bound else {}
        return set(values.get("offered", ())) - set(values.get("movable", ()))


class NextNightFields(Form):
    """The date and the Primary to announce. A draw is cleaned to the slug that was drawn."""

    next_night = DateField(label=lazy_str(_("Next night")), required=False)
    next_primary = forms.ChoiceField(
        label=lazy_str(_("Its Primary")),
        help_text=lazy_str(_("Players see it with the date, so they can choose their lists for it.")),
        required=False,
    )

    def __init__(self, *args: Any, league: League, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._league = league
        cast(forms.ChoiceField, self.fields["next_primary"]).choices = self._primaries

    @staticmethod
    def announced(league: League) -> dict[str, Any]:
        """Return the league's values for these fields."""
        return {"next_night": league.next_night, "next_primary": league.next_primary}

    def _primaries(self) -> list[tuple[str, str]]:
        pool = pools.pool_of(self._league, Kind.PRIMARY)
        return [
            ("", str(_("Decide on the day"))),
            (DRAW, str(_("Draw one now"))),
            *((slug, str(mission.title)) for slug, mission in pool.items()),
        ]

    def clean_next_primary(self) -> str:
        chosen: str = self.cleaned_data["next_primary"]
        if chosen == DRAW:
            # A form that comes back with a question shows what was drawn, so that it is drawn only once.
            chosen = pools.draw_primary(self._league)
            self.data = cast(QueryDict, self.data).copy()
            self.data["next_primary"] = chosen
        return chosen


class NextNightForm(EditForm, NextNightFields):
    """Changes what has been announced for a league's next night."""


class CloseNightForm(EditForm, NextNightFields):
    voiding = IdsField(required=False)


class NightDateForm(EditForm):
    date = DateField(label=lazy_str(_("Date")))
    reason = ReasonField(required=False)


class PlanForm(PeopleForm):
    rounds = forms.IntegerField(label=lazy_str(_("Nights")), min_value=1, max_value=MAX_ROUNDS, initial=5)
    short = FlagField(label=lazy_str(_("Short evenings: tables of three")))


def table_size(values: dict[str, Any]) -> int:
    """Return the table size that a cleaned form prefers: three for a short evening, or else four."""
    return SMALL_TABLE if values["short"] else FULL_TABLE
