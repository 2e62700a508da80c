"""Forms for a league's settings, nights and accounts."""

import datetime
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext, gettext_lazy

from tracker.leagues.services.accounts import find_organiser
from tracker.models import Organiser
from tracker.rules.league.points import parse_scale
from tracker.rules.names import clean_name, name_key
from tracker.rules.setup import MAX_ARMY_POINTS, MAX_ATTRIBUTE
from tracker.rules.text import Refusal

Value = TypeVar("Value")

MAX_BEST = 999


def checked(rule: Callable[[Any], Value], value: Any) -> Value:
    """A rule's answer, with its refusal as the field's error."""
    try:
        return rule(value)
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None


class NameField(forms.CharField):
    def clean(self, value: Any) -> str:
        return checked(clean_name, value or "") if self.required or (value or "").strip() else ""


class DateField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]

    def validate(self, value: datetime.date | None) -> None:
        super().validate(value)
        if value and not 2000 <= value.year < 2200:
            raise forms.ValidationError(gettext("Check the year."))


@cache
def _time_zones() -> dict[str, str]:
    """By name key, with spaces for underscores, so that `america/new york` is understood."""
    return {name_key(zone.replace("_", " ")): zone for zone in sorted(available_timezones() - {"localtime"})}


class LeagueForm(forms.Form):
    name = NameField(label=gettext_lazy("Name and season"))
    next_night = DateField(label=gettext_lazy("Next night"), required=False)
    time_zone = forms.CharField(label=gettext_lazy("Time zone"), widget=forms.TextInput({"list": "zones"}))
    scale = forms.CharField(
        label=gettext_lazy("League points"),
        help_text=gettext_lazy("First place to last, at tables of four / of three."),
    )
    best = forms.IntegerField(
        label=gettext_lazy("Best games that count"),
        help_text=gettext_lazy("Leave it empty to count every game."),
        required=False,
        min_value=1,
        max_value=MAX_BEST,
    )
    points_limit = forms.IntegerField(
        label=gettext_lazy("Points limit"), min_value=1, max_value=MAX_ARMY_POINTS
    )
    civilian_ph = forms.IntegerField(label="PH", min_value=0, max_value=MAX_ATTRIBUTE)
    civilian_wip = forms.IntegerField(label="WIP", min_value=0, max_value=MAX_ATTRIBUTE)
    civilian_bs = forms.IntegerField(label="BS", min_value=0, max_value=MAX_ATTRIBUTE)

    def zones(self) -> list[str]:
        return [zone for zone in _time_zones().values() if "/" in zone]

    def clean_time_zone(self) -> str:
        if zone := _time_zones().get(name_key(self.cleaned_data["time_zone"].replace("_", " "))):
            return zone
        raise forms.ValidationError(gettext("Pick a time zone from the list, such as Europe/Madrid."))

    def clean_scale(self) -> str:
        return str(checked(parse_scale, self.cleaned_data["scale"]))


class MemberForm(forms.Form):
    name = NameField(label=gettext_lazy("Name"))
    guest = forms.BooleanField(label=gettext_lazy("Guest: plays, but is not ranked"), required=False)
    dropped = forms.BooleanField(label=gettext_lazy("Dropped out"), required=False)


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy("That name and password do not match an account.")
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = gettext("Name")

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        account = find_organiser(typed)
        return account.username if account else typed


def _new_password() -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("New password"),
        help_text=gettext_lazy("At least 8 characters."),
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NewAccountForm(forms.Form):
    username = NameField(
        label=gettext_lazy("Your name"),
        help_text=gettext_lazy("You sign in with it, and players see it beside your changes."),
        widget=forms.TextInput({"autocomplete": "username"}),
    )
    password = _new_password()

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(
            password, Organiser(username=self.cleaned_data.get("username", ""))
        )
        return password


class PasswordForm(forms.Form):
    current = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    password = _new_password()

    def __init__(self, account: Organiser, data: Any) -> None:
        super().__init__(data)
        self.account = account

    def clean_current(self) -> None:
        if not self.account.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError(gettext("That is not your password."))

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, self.account)
        return password
