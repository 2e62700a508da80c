"""Entering, submitting, amending and voiding results."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from tracker.leagues.selectors.doubts import matches_in_question
from tracker.leagues.selectors.results import (
    ResultVersion,
    Roster,
    Status,
    counted_results_of,
    live_results_of,
    versions,
    waiting_count,
)
from tracker.leagues.services import history
from tracker.leagues.services.editing import editing
from tracker.leagues.services.edits import far_date_warnings
from tracker.leagues.services.history import Kind
from tracker.leagues.services.roster import admit, propose, refuse_repeated
from tracker.leagues.wording import no_result_at_closing, out_of_date
from tracker.models import (
    Game,
    League,
    Match,
    MatchLine,
    MatchResult,
    MatchSeat,
    Organiser,
    Result,
)
from tracker.nights.selectors import warnings
from tracker.nights.selectors.tables import Table, tables_of
from tracker.rules.league.missions import USUAL_MAXIMUM
from tracker.rules.league.season import (
    Line,
    Outcome,
    check_objective_points,
    check_surviving_points,
    check_table_size,
)
from tracker.rules.names import person_key
from tracker.rules.text import Refusal, Text, _
from tracker.web.confirmations import Accepted, ask
from tracker.web.stale_pages import Seen, fingerprint, refuse_if_stale

MAX_WAITING = 100


@dataclass(frozen=True, slots=True)
class EnteredResult:
    """A result as a form gives it. An Entrant with no id is found by name, or else becomes a guest."""

    lines: Sequence[Line]
    mission: str = ""
    date: datetime.date | None = None
    game_uid: UUID | None = None
    maximum: int = USUAL_MAXIMUM
    form_key: str = ""


def same_result(outcome: Outcome, lines: Iterable[Line], mission: str) -> bool:
    """Return whether `outcome` has this mission and these players, figures and armies."""

    def content(lines: Iterable[Line]) -> set[tuple[object, ...]]:
        return {(line.entrant.id, line.finish.strength, line.army) for line in lines}

    return outcome.mission == mission and content(outcome.lines) == content(lines)


def result_fingerprint(table: Table) -> str:
    """Return a fingerprint of which result counts at the table, if any does."""
    return fingerprint(table.counted and table.counted.id)


def enter(
    league: League,
    typed: EnteredResult,
    by: Organiser | None,
    tracked: Result | None = None,
    *,
    accepted: Accepted = "",
) -> Match:
    """Store a game played outside any night. An organiser's counts at once; any other waits for approval.

    `tracked` is the game's own Result, with its lines in the order of `typed`'s, if later corrections to
    that game should come to the league.
    """
    with editing(league):
        roster = Roster(league)
        outcome = Outcome(_identified(roster, typed.lines), date=typed.date, mission=typed.mission)
        if earlier := _sent_before(roster, outcome, typed):
            if by and not earlier.results.filter(status=Status.COUNTED).exists():
                raise Refusal("already-there", _("That game is waiting for approval, under Organise."))
            return earlier
        if not by and waiting_count(league) >= MAX_WAITING:
            raise Refusal("too-many", _("Too many results are waiting. Ask an organiser to go through them."))
        ask(
            [
                *warnings.strangers(roster, (line.entrant for line in outcome.lines)),
                *warnings.too_many_survivors(
                    outcome.lines, (tracked.game if tracked else league).points_limit
                ),
                *warnings.repeats(league, outcome, live_results_of(roster, outcome.lines)),
                *warnings.awaited(roster, outcome),
                *far_date_warnings(league, typed.date),
            ],
            accepted,
        )
        lines = _with_guests(roster, outcome.lines)
        match = league.matches.create(date=typed.date, form_key=typed.form_key, game_uid=typed.game_uid)
        if tracked and Game.objects.filter(pk=tracked.game_id, in_league=False).update(in_league=True):
            Match.objects.filter(released_game=tracked.game_id).update(released_game=None)
            MatchSeat.objects.filter(player__game=tracked.game_id).delete()
            history.store(match, {"game_id": tracked.game_id})
            MatchSeat.objects.bulk_create(
                MatchSeat(
                    match=match, player_id=played.player_id, member_id=line.entrant.id, name=played.name
                )
                for played, line in zip(tracked.lines.all(), lines, strict=True)
            )
        if by:
            add_version(match, lines, typed.mission, Status.COUNTED, Kind.ENTERED, by, maximum=typed.maximum)
        else:
            add_version(match, lines, typed.mission, Status.WAITING, Kind.SUBMITTED, maximum=typed.maximum)
        return match


def _sent_before(roster: Roster, outcome: Outcome, typed: EnteredResult) -> Match | None:
    """Return the match that this same form or game already made with the same figures, if any."""

    def content(outcome: Outcome) -> object:
        lines = {(person_key(line.entrant.name), line.finish.strength, line.army) for line in outcome.lines}
        return (lines, outcome.mission, outcome.date)

    live = {"status__in": (Status.COUNTED, Status.WAITING), "match__void": False}
    same = {"match__game_uid": typed.game_uid} if typed.game_uid else {"match__form_key": typed.form_key}
    for version in versions(roster, **same, **live) if typed.game_uid or typed.form_key else ():
        if content(version.outcome) == content(outcome):
            return roster.league.matches.get(pk=version.outcome.id)
    return None


def record(
    league: League,
    match_id: int,
    typed: EnteredResult,
    by: Organiser,
    *,
    seen: Seen = None,
    reason: str = "",
    accepted: Accepted = "",
) -> None:
    """Store a table's paper result, or amend a game's result. `seen` is the page's `result_fingerprint`.

    When this returns, the result counts: a voided game is restored, after asking.
    """
    with editing(league):
        roster = Roster(league)
        table = table_of(roster, match_id)
        match, counted = table.match, table.counted
        lines = _identified(roster, typed.lines)
        date = match.date if match.night_id else typed.date or match.date
        if (
            counted
            and counted.counts
            and same_result(counted.outcome, lines, typed.mission)
            and date == match.date
            # The same figures are still a ruling if they settle a doubt or replace a correction.
            and not table.waiting
            and match not in matches_in_question(league)
        ):
            return
        if match.bye:
            raise out_of_date()
        message = _("This game's result has just changed. Open the game again before you amend it.")
        refuse_if_stale(seen, result_fingerprint(table), message)
        kind, why = (Kind.AMENDED, history.required(reason)) if counted else (Kind.ENTERED, "")
        found = [
            *warnings.strangers(roster, (line.entrant for line in lines)),
            *(
                []
                if table.result or table.rejected
                else warnings.left_out(table, {line.entrant.id for line in lines})
            ),
            *warnings.too_many_survivors(lines, (match.game or league).points_limit),
            *counting_warnings(table, lines, counted_results_of(roster, lines)),
            *(far_date_warnings(league, date) if date != match.date else []),
        ]
        if table.waiting and match.night_id:
            found.append(_("The players have sent figures that wait for approval. Yours would replace them."))
        ask(found, accepted)
        moved = {"date": date, "void": False}
        known = _with_guests(roster, lines)
        add_version(
            match, known, typed.mission, Status.COUNTED, kind, by, why, moved=moved, maximum=typed.maximum
        )


def counting_warnings(
    table: Table, lines: Sequence[Line], others: Sequence[ResultVersion], *, restoring: bool = False
) -> list[Text]:
    """Return the warnings to show before `lines` count at `table`. `others` are the league's results."""
    match, counting = table.match, table.counted and table.counted.counts
    night = str(match.night.number) if match.night else ""
    joining = {line.entrant.id for line in lines} - {person.id for person in table.people if counting}
    elsewhere = (each for each in others if each.counts and each.outcome.id != match.pk)
    found = warnings.scored_in(
        match.league, (each for each in elsewhere if night and each.outcome.round == night), joining
    )
    if not (counting or match.bye):
        found += warnings.repeats(
            match.league, Outcome(tuple(lines), round=night, date=match.date, id=match.pk), others
        )
    if match.void and not restoring:
        found.append(_("This game was voided. It would count again."))
    return found


def void(
    league: League,
    match_id: int,
    by: Organiser | None,
    reason: str,
    *,
    cause: str = Match.VoidCause.ORGANISER,
    seen: Seen = None,
) -> None:
    """Stop a game or a bye from counting. `seen` is the page's `result_fingerprint`."""
    with editing(league):
        table = table_of(Roster(league), match_id)
        message = _("This game has a newer result. Check it before you void it.")
        refuse_if_stale(seen, result_fingerprint(table), message)
        _set_void(league, table.match, cause, by, history.required(reason))


def void_unplayed(league: League, tables: Sequence[Table], by: Organiser | None, reason: str) -> None:
    """Void tables that have no result. The caller must lock the league before reading the tables."""
    for table in tables:
        _set_void(league, table.match, Match.VoidCause.NO_RESULT, by, reason)


def _set_void(league: League, match: Match, cause: str, by: Organiser | None, reason: str) -> None:
    """Void the match for `cause`, or restore it if `cause` is empty, with a line of history."""
    # A bye that followed its round stops doing so, which is worth a line even if `void` stays the same.
    followed = match.void_cause == Match.VoidCause.ROUND_UNPLAYED
    change = history.store(match, {"void": bool(cause)})
    if change["after"] or followed:
        history.store(match, {"void_cause": cause})
        history.note(league, Kind.VOIDED if cause else Kind.RESTORED, by, reason, match=match, **change)


def void_if_stranded(match: Match, by: Organiser | None) -> None:
    """Void a table of a closed night if it has no result left. Call it inside `editing`."""
    live = match.results.filter(status__in=(Status.COUNTED, Status.WAITING))
    if match.night and match.night.closed and not live.exists():
        void(match.league, match.pk, by, no_result_at_closing(match.league), cause=Match.VoidCause.NO_RESULT)


def restore(
    league: League, match_id: int, by: Organiser, reason: str = "", *, accepted: Accepted = ""
) -> None:
    """Make a voided game count again, after asking about any warnings."""
    with editing(league):
        roster = Roster(league)
        table = table_of(roster, match_id)
        if table.match.void:
            lines = table.counted.outcome.lines if table.counted else ()
            found = (
                counting_warnings(table, lines, counted_results_of(roster, lines), restoring=True)
                if lines
                else []
            )
            ask(found or warnings.seated_elsewhere(roster, table), accepted)
        _set_void(league, table.match, "", by, reason)


def table_of(roster: Roster, match_id: int) -> Table:
    """Return the table with this match id, or refuse if it has gone."""
    for table in tables_of(roster, pk=match_id):
        return table
    raise out_of_date()


def add_version(
    match: Match,
    lines: Sequence[Line],
    mission: str,
    status: str,
    kind: str | None,
    by: Organiser | None = None,
    reason: str = "",
    *,
    moved: history.Values | None = None,
    maximum: int = USUAL_MAXIMUM,
) -> MatchResult:
    """Store a new result for a match, replacing a waiting one, and the counted one if the new one counts.

    `moved` has new values for fields of the match, such as its date.
    """
    league = match.league
    own_ids = own_members(Roster(league), pk=match.pk)[match.pk]
    previous = match.results.filter(status=Status.COUNTED).first()
    match.results.filter(status__in=[status, Status.WAITING]).update(status=Status.REPLACED)
    result = match.results.create(status=status, mission=mission, maximum=maximum)
    MatchLine.objects.bulk_create(
        MatchLine(
            result=result,
            member_id=own_ids.get(line.entrant.id, line.entrant.id),
            **line_columns(line, maximum),
        )
        for line in lines
    )
    if status == Status.COUNTED:
        admit(league, result)
    change = history.store(match, moved or {})
    if kind:
        history.note(league, kind, by, reason, match=match, result=result, previous=previous, **change)
    return result


def own_members(roster: Roster, **where: Any) -> dict[int, dict[int, int]]:
    """Return the member row that each person has in each match, which may be a merged duplicate's."""
    matches = roster.league.matches.filter(**where)
    seats = MatchSeat.objects.filter(match__in=matches).values_list("match", "member")
    lines = MatchLine.objects.filter(result__match__in=matches, result__status=Status.COUNTED)
    own: dict[int, dict[int, int]] = defaultdict(dict)
    for match_id, member_id in (*seats, *lines.values_list("result__match", "member")):
        own[match_id][roster.person(member_id).id] = member_id
    return own


def line_columns(line: Line, maximum: int) -> dict[str, Any]:
    """Return the checked values of the MatchLine that stores `line`."""
    victory_points = line.finish.victory_points
    return {
        "army": line.army,
        "objective_points": check_objective_points(line.finish.objective_points, maximum),
        "surviving_points": None if victory_points is None else check_surviving_points(victory_points),
        "conceded": line.finish.conceded,
    }


def _identified(roster: Roster, lines: Sequence[Line]) -> tuple[Line, ...]:
    """Return the lines with names matched to the roster. Refuse a repeated player or a wrong table size."""
    people = [
        roster.person(entrant.id) if entrant.id else roster.find(entrant.name) or entrant
        for entrant in (line.entrant for line in lines)
    ]
    refuse_repeated(people)
    check_table_size(len(people))
    return tuple(replace(line, entrant=person) for line, person in zip(lines, people, strict=True))


def _with_guests(roster: Roster, lines: Sequence[Line]) -> list[Line]:
    """Return the lines with an unlisted guest created for each unknown name."""
    return [
        line if line.entrant.id else replace(line, entrant=propose(roster, line.entrant.name))
        for line in lines
    ]
