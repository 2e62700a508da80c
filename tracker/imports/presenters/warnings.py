"""The preview's warnings: what an import leaves as it is, and what looks like a slip."""

from collections.abc import Iterator
from itertools import islice

from tracker.formats.sheets.reading import first_few
from tracker.imports.services.games import Step
from tracker.imports.services.matching import missing_from
from tracker.imports.services.plan import Plan
from tracker.leagues.services.editing import local_date
from tracker.leagues.services.edits import far_date_warnings
from tracker.leagues.wording import title_of
from tracker.models import League
from tracker.rules.league.season import Outcome
from tracker.rules.text import Text, _


def plan_warnings(plan: Plan) -> list[Text]:
    """Return the first warnings of each kind about an import."""
    league = plan.roster.league
    kinds = (_awaiting_approval, _missing, _voided, _statuses)
    found = [line for kind in kinds for line in first_few(list(kind(plan)))]
    # The reader itself notes a date in the future.
    dates = {game.outcome.date for game in plan.games if game.acts and game.outcome.date}
    if dates and min(dates) < local_date(league):
        found += islice(far_date_warnings(league, min(dates)), 1)
    results = [game.result for game in plan.games if game.acts and not game.outcome.is_bye]
    # The reader itself notes a sheet with no Victory Points at all.
    if len({line.finish.surviving_points is None for result in results for line in result.lines}) > 1:
        found += filter(None, [plan.standings().missing_note])
    return found


def title_with_players(outcome: Outcome, league: League) -> str:
    """Return a game's title, with its players' names in brackets."""
    return f"{title_of(outcome, league)} ({', '.join(line.entrant.name for line in outcome.lines)})"


def _awaiting_approval(plan: Plan) -> Iterator[Text]:
    """Yield a warning for each result that waits for approval and that the import would replace."""
    for game in plan.games:
        if game.stored and game.replaced_waiting_id:
            title = title_with_players(game.stored.outcome, plan.roster.league)
            yield _("%(game)s has a result that awaits approval. This import would replace it.", game=title)


def _missing(plan: Plan) -> Iterator[Text]:
    """Yield a warning for each imported game that the sheet no longer has."""
    for game in missing_from(plan.games, plan.stored):
        title = title_with_players(game.outcome, plan.roster.league)
        yield _("%(game)s is not in this sheet. It still counts.", game=title)


def _voided(plan: Plan) -> Iterator[Text]:
    """Yield a warning for each voided bye that would count again, and each voided game that stays void."""
    due = {bye.id for bye in plan.byes_due}
    in_sheet = {game.stored for game in plan.games if game.step is Step.KNOWN}
    for game in (game for game in plan.stored if game.is_void):
        title = title_with_players(game.outcome, plan.roster.league)
        if game.outcome.id in due:
            yield _("%(game)s would count again, as its round would have a result.", game=title)
        elif game in in_sheet:
            yield _("%(game)s was voided, and stays so unless you restore it on its page.", game=title)


def _statuses(plan: Plan) -> Iterator[Text]:
    """Yield a warning for each member whose guest or dropped-out mark differs in the sheet."""
    for read, person in ((name.read, name.person) for name in plan.names if name.person.id):
        if read.guest and not person.guest:
            yield _("%(name)s stays a member. Make them a guest in the roster.", name=person.name)
        elif person.guest and not read.guest and plan.sheet.is_roster:
            yield _("%(name)s stays a guest. Make them a member in the roster.", name=person.name)
        if read.dropped and not person.dropped:
            yield _("%(name)s stays in. Mark them as dropped out in the roster.", name=person.name)
