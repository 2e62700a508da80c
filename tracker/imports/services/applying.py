"""Reading a sheet for a league, and importing it: all or nothing, and so that it can be undone."""

from tracker.formats.sheets.reading import Reading
from tracker.formats.sheets.results import read_results
from tracker.formats.sheets.roster import read_roster
from tracker.imports.services.answers import Answers
from tracker.imports.services.plan import Plan, Sheet, make_plan
from tracker.imports.services.undo import recording_import
from tracker.imports.services.writing import Writer
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import editing_prepared, local_date
from tracker.leagues.services.roster import MAX_MEMBERS
from tracker.missions.services import pools
from tracker.models import League, Organiser, SheetImport
from tracker.rules.league.season import Season
from tracker.rules.text import Refusal, _
from tracker.web.stale_pages import Seen, refuse_if_stale


def read_sheet(
    league: League, content: bytes, reading: Reading, *, is_roster: bool = False, name: str = ""
) -> Sheet:
    """Read a file of results, or a roster, with the league's missions and today's date."""
    if is_roster:
        season = Season(tuple(read_roster(content, reading)), ())
    else:
        season = read_results(content, reading, local_date(league), pools.maxima(league, with_retired=True))
    if len(season.entrants) > MAX_MEMBERS:
        raise Refusal("roster-full", _("A league can have at most 1,000 players."))
    return Sheet(season, is_roster, name, reading.full_names)


def apply_plan(
    league: League,
    sheet: Sheet,
    answers: Answers,
    by: Organiser | None,
    *,
    seen: Seen,
    twice_accepted: bool,
) -> tuple[Plan, SheetImport | None]:
    """Plan the import again as the league now stands, and store it. Return the plan and any import made.

    It is refused if a question is open, or if the plan is not the one whose key is `seen`.
    """

    def prepare() -> Plan:
        plan = make_plan(Roster(league), sheet, answers)
        plan.check()
        if plan.open_questions:
            raise Refusal("unanswered", _("Nothing was imported yet. Answer the questions first."))
        message = _("Nothing was imported yet, as the league or your choices changed. Check and try again.")
        refuse_if_stale(seen, plan.key, message)
        if plan.twice and not twice_accepted:
            message = (
                _("Nothing was imported yet. Say whether to count two results in one round.")
                if league.is_event
                else _("Nothing was imported yet. Say whether to count two results in one night.")
            )
            raise Refusal("twice", message)
        return plan

    with editing_prepared(league, prepare) as plan:
        if not plan.does_anything:
            return plan, None
        with recording_import(league, by, name=sheet.name) as sheet_import:
            Writer(plan, sheet_import, by).write()
        return plan, sheet_import
