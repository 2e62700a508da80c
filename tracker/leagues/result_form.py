"""The form for a typed result: a paper table, an amendment, or a game played elsewhere."""

import hashlib
from typing import Any

from django import forms
from django.utils.translation import gettext

from tracker.formats.columns import whole_number
from tracker.formats.standings_files import mission_name
from tracker.games.services.snapshots import snapshot_of
from tracker.leagues.forms import DateField, NameField
from tracker.leagues.screens.cards import title_of
from tracker.leagues.services.editing import local_date
from tracker.leagues.services.reading import Roster
from tracker.leagues.services.results import EnteredResult, lookalike, sent_before, standing_results
from tracker.leagues.services.tables import Table
from tracker.models.matches import MAX_REASON_LENGTH
from tracker.models.tokens import TOKEN_PATTERN, new_token
from tracker.rules.armies import ARMIES, identify_army
from tracker.rules.league.season import Entrant, Line, Outcome, check_objective_points, check_table
from tracker.rules.missions import PRIMARIES
from tracker.rules.names import MAX_NAME_LENGTH, tidy
from tracker.rules.ranking import Finish
from tracker.rules.scores import scores
from tracker.rules.setup import MAX_PLAYERS
from tracker.rules.survivors import add_up
from tracker.rules.text import Refusal

_ROW_FIELDS = ("name", "points", "survivors", "army", "conceded")


def initial_from(typed: EnteredResult, roster: Roster) -> dict[str, Any]:
    initial: dict[str, Any] = {
        "mission": typed.mission,
        "date": typed.date,
        "origin": typed.origin or new_token(),
    }
    for row, line in enumerate(typed.lines):
        _standing, points, survivors = line.finish.strength
        name = (roster.find(line.entrant.name) or line.entrant).name
        values = (name, points, survivors, line.army, line.finish.conceded)
        initial |= {f"{field}{row}": value for field, value in zip(_ROW_FIELDS, values, strict=True)}
    return initial


def initial_at(table: Table) -> dict[str, Any]:
    """The table's players, with the score so far if they began in the app and finished on paper."""
    if (game := table.match.game) is None:
        return {}
    snapshot = snapshot_of(game)
    so_far = (
        {score.seat.number: score for score in scores(snapshot.setup, snapshot.state)}
        if snapshot.state
        else {}
    )
    initial: dict[str, Any] = {"mission": game.primary}
    for row, (player, person) in enumerate(table.seats.items()):
        initial |= {f"name{row}": (person or player).name, f"army{row}": player.army}
        if score := so_far.get(player.number):
            initial |= {
                f"points{row}": score.total,
                f"survivors{row}": score.seat.surviving_points,
                f"conceded{row}": score.finish.conceded,
            }
    return initial


class ResultForm(forms.Form):
    """Something doubtful is shown once as a warning. Sending the form again unchanged accepts it."""

    origin = forms.RegexField(
        f"^{TOKEN_PATTERN}$", widget=forms.HiddenInput, required=False, initial=new_token
    )
    link = forms.CharField(widget=forms.HiddenInput, required=False)
    replacing = forms.IntegerField(widget=forms.HiddenInput, required=False)

    armies = ARMIES

    def __init__(
        self, roster: Roster, data: Any, initial: dict[str, Any], *, dated: bool, amending: bool = False
    ) -> None:
        super().__init__(data, initial=initial)
        self.roster = roster
        self.warnings: list[str] = []
        self.lines: list[Line] = []
        for row in range(MAX_PLAYERS):
            self._add_row(row)
        missions = dict.fromkeys([*PRIMARIES, initial.get("mission", "")])
        choices = [("", "–"), *((slug, mission_name(slug)) for slug in missions if slug)]
        self.fields["mission"] = forms.ChoiceField(label=gettext("Primary"), choices=choices, required=False)
        if dated:
            self.fields["date"] = DateField(label=gettext("Played on"), initial=local_date(roster.league))
        if amending:
            self.fields["reason"] = forms.CharField(
                label=gettext("Reason"),
                help_text=gettext("Everyone can read it."),
                max_length=MAX_REASON_LENGTH,
            )

    def _add_row(self, row: int) -> None:
        def box(label: str, **attributes: str) -> forms.TextInput:
            return forms.TextInput(
                {"aria-label": label % {"number": row + 1}, "autocomplete": "off", **attributes}
            )

        self.fields[f"name{row}"] = NameField(
            required=False, widget=box(gettext("Player %(number)d"), list="people")
        )
        self.fields[f"points{row}"] = forms.CharField(
            required=False, widget=box(gettext("Objective Points of player %(number)d"), inputmode="numeric")
        )
        # A telephone keypad has the plus sign, for 23+31+14.
        self.fields[f"survivors{row}"] = forms.CharField(
            required=False, widget=box(gettext("Survivors of player %(number)d"), inputmode="tel")
        )
        self.fields[f"army{row}"] = forms.CharField(
            required=False,
            max_length=MAX_NAME_LENGTH,
            widget=box(gettext("Army of player %(number)d"), list="armies", placeholder=gettext("Army")),
        )
        self.fields[f"conceded{row}"] = forms.BooleanField(required=False)

    def rows(self) -> list[dict[str, forms.BoundField]]:
        return [{field: self[f"{field}{row}"] for field in _ROW_FIELDS} for row in range(MAX_PLAYERS)]

    def shows_more(self) -> bool:
        return any(row["army"].value() or row["conceded"].value() for row in self.rows())

    def clean(self) -> None:
        lines = {row: line for row in range(MAX_PLAYERS) if (line := self._line(row))}
        if (date := self.cleaned_data.get("date")) and date > local_date(self.roster.league):
            self.add_error("date", gettext("That day has not come yet."))
        if self.errors:
            return
        try:
            check_table([line.entrant.name for line in lines.values()])
        except Refusal as refusal:
            self.add_error(f"name{list(lines)[int(refusal.field)]}" if refusal.field else None, str(refusal))
        self.lines = list(lines.values())

    def _line(self, row: int) -> Line | None:
        name, points, survivors, army, conceded = (
            self.cleaned_data.get(f"{field}{row}") for field in _ROW_FIELDS
        )
        if not name:
            if name == "" and (points or survivors):
                self.add_error(f"name{row}", gettext("Whose points are these?"))
            return None
        figures = {}
        for field, text, read in (("points", points, _objective_points), ("survivors", survivors, add_up)):
            try:
                figures[field] = read(text or "") or 0
            except Refusal as refusal:
                self.add_error(f"{field}{row}", str(refusal))
        army_name, _army_id = identify_army(tidy(army or ""))
        return Line(
            self.roster.find(name) or Entrant(name, guest=True),
            Finish(figures.get("points", 0), figures.get("survivors", 0), bool(conceded)),
            army_name,
        )

    def typed(self) -> EnteredResult:
        data = self.cleaned_data
        return EnteredResult(self.lines, data["mission"], data.get("date"), data["origin"])

    def is_accepted(self, *, new_game: bool) -> bool:
        """Valid, with no warning that the sender has not seen."""
        if not self.is_valid():
            return False
        for name in (line.entrant.name for line in self.lines if not line.entrant.id):
            warning = gettext("%(name)s is not on the roster, and will be a guest.") % {"name": name}
            if similar := self.roster.similar(name):
                warning += " " + gettext("Did you mean %(name)s?") % {"name": similar.name}
            self.warnings.append(warning)
        outcome = Outcome(tuple(self.lines), date=self.cleaned_data.get("date"))
        new_game = new_game and not sent_before(self.roster, self.typed())
        if new_game and (other := lookalike(outcome, standing_results(self.roster))):
            warning = gettext("This looks like a game that the league already has: %(game)s.")
            self.warnings.append(warning % {"game": title_of(other.outcome)})
        return not self.warnings or self.data.get("warned") == self.warned()

    def warned(self) -> str:
        return hashlib.sha256("\n".join(self.warnings).encode()).hexdigest()[:16]


def _objective_points(text: str) -> int:
    return check_objective_points(whole_number(text))
