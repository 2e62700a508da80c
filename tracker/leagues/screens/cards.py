"""A league's games and changes, as its pages show them."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.formats import date_format
from django.utils.translation import gettext, ngettext

from tracker.formats.standings_files import mission_name
from tracker.leagues.services.reading import Roster, Status, frozen_awards, versions
from tracker.leagues.services.tables import Table
from tracker.models import LeagueChange, Match
from tracker.rules.league.points import figure, parse_scale
from tracker.rules.league.season import Entrant, Line, Outcome
from tracker.rules.league.standings import Award, award_points

Kind = LeagueChange.Kind

_NONE = "–"


@dataclass(frozen=True, slots=True)
class Placing:
    """One player in one game. `counts` is False outside their best N."""

    place: int | None
    person: Entrant
    army: str
    conceded: bool
    objective_points: int
    surviving_points: int
    points: int | Decimal
    match_id: int
    title: str = ""
    counts: bool = True


@dataclass(frozen=True, slots=True)
class Card:
    table: Table
    title: str
    mission: str
    placings: list[Placing]


@dataclass(frozen=True, slots=True)
class ChangeNote:
    """`match_id` is None when there is no game that the reader may open."""

    change: LeagueChange
    sentence: str
    details: list[str]
    match_id: int | None
    title: str


def placing(award: Award, title: str = "", counts: bool = True) -> Placing:
    points, objective_points, surviving_points = award.totals
    line = award.line
    figures = (objective_points, surviving_points, figure(points))
    return Placing(
        award.place, line.entrant, line.army, line.finish.conceded, *figures, award.outcome.id, title, counts
    )


def title_of(outcome: Outcome) -> str:
    return _title(outcome.round, outcome.table, outcome.date, outcome.is_bye)


def match_title(match: Match) -> str:
    return _title(match.night.number if match.night else "", match.table, match.date, match.bye)


def _title(night: object, table: object, date: datetime.date | None, bye: bool) -> str:
    if night:
        template = gettext("Night %(night)s, bye") if bye else gettext("Night %(night)s, table %(table)s")
        return template % {"night": night, "table": table}
    if date:
        return (gettext("Bye on %(date)s") if bye else gettext("Game on %(date)s")) % {
            "date": date_format(date, "j M")
        }
    return gettext("Bye") if bye else gettext("Imported game")


def cards_of(roster: Roster, tables: Sequence[Table]) -> list[Card]:
    league = roster.league
    scale = parse_scale(league.scale)
    cards = []
    for table in tables:
        awards: Sequence[Award] = ()
        if result := table.result:
            frozen = league.frozen and result.counts
            awards = frozen_awards(league, result.outcome) if frozen else award_points(result.outcome, scale)
        mission = mission_name(result.outcome.mission) if result else ""
        cards.append(Card(table, match_title(table.match), mission, [placing(award) for award in awards]))
    return cards


def is_public(table: Table) -> bool:
    """A submitted game stays out of sight until an organiser has approved it."""
    return table.counted is not None or table.match.night_id is not None


def differences(before: Outcome | None, after: Outcome) -> list[str]:
    """One line for each player who differs; with no `before`, everyone's figures."""
    old = {line.entrant: _facts(line) for line in before.lines} if before else {}
    new = {line.entrant: _facts(line) for line in after.lines}
    found = []
    for person in new | old:
        if person not in new:
            parts = [gettext("taken out")]
        elif person not in old:
            shown = [f"{label} {value}" for label, value in new[person].items() if value != _NONE]
            parts = [gettext("added"), *shown] if before else shown
        else:
            pairs = ((label, old[person][label], value) for label, value in new[person].items())
            parts = [f"{label} {was} → {value}" for label, was, value in pairs if was != value]
        if parts:
            found.append(f"{person.name}: {', '.join(parts)}")
    if before and before.mission != after.mission:
        found.append(" → ".join(mission_name(outcome.mission) or _NONE for outcome in (before, after)))
    return found


def _facts(line: Line) -> dict[str, object]:
    _standing, points, survivors = line.finish.strength
    conceded = gettext("yes") if line.finish.conceded else _NONE
    return {
        gettext("OP"): points,
        gettext("survivors"): survivors,
        gettext("conceded"): conceded,
        gettext("army"): line.army or _NONE,
    }


def notes_of(roster: Roster, changes: Collection[LeagueChange], *, everything: bool) -> list[ChangeNote]:
    """`changes` need their `by` and `match__night`. Unapproved games are named only with `everything`."""
    shown = versions(roster, match__in={change.match_id for change in changes if change.match_id} or {0})
    outcomes = {version.id: version.outcome for version in shown}
    approved = {version.outcome.id for version in shown if version.status == Status.COUNTED}
    notes = []
    for change in changes:
        match, details = change.match, []
        visible = match is not None and (everything or match.pk in approved or match.night_id is not None)
        if visible and change.result_id and change.kind != Kind.REJECTED:
            details = differences(outcomes.get(change.previous_id or 0), outcomes[change.result_id])
        match_id, title = change.match_id if visible else None, match_title(match) if match else ""
        notes.append(ChangeNote(change, _sentence(roster, change), details, match_id, title))
    return notes


def _sentence(roster: Roster, change: LeagueChange) -> str:
    games, best = change.figures.get("games", 0), change.figures.get("best")
    templates = {
        Kind.TRACKED: gettext("The players confirmed the result."),
        Kind.ENTERED: gettext("%(by)s entered the result."),
        Kind.SUBMITTED: gettext("A member submitted the result."),
        Kind.CORRECTED: gettext("The players sent a correction."),
        Kind.APPROVED: gettext("%(by)s accepted the correction.")
        if change.previous_id
        else gettext("%(by)s approved it."),
        Kind.REJECTED: gettext("%(by)s rejected what the players sent."),
        Kind.AMENDED: gettext("%(by)s amended the result."),
        Kind.VOIDED: gettext("%(by)s voided the game."),
        Kind.RESTORED: gettext("%(by)s restored the game."),
        Kind.IMPORTED: ngettext("%(by)s imported %(games)d game.", "%(by)s imported %(games)d games.", games),
        Kind.MERGED: gettext("%(by)s merged %(member)s into %(other)s."),
        Kind.UNMERGED: gettext("%(by)s separated %(member)s from %(other)s."),
        Kind.RESCORED: gettext("%(by)s set the points to %(scale)s, counting the best %(best)s.")
        if best
        else gettext("%(by)s set the points to %(scale)s, counting every game."),
        Kind.CLOSED: gettext("%(by)s closed the league."),
    }
    return templates[Kind(change.kind)] % {
        "by": change.by.username if change.by else gettext("The site"),
        "member": roster.members.get(change.member_id or 0),
        "other": roster.members.get(change.other_member_id or 0),
        **change.figures,
    }
