"""A league's standings as files."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.formats import date_format

from tracker.formats import standings_files as files
from tracker.formats.spreadsheet import CSV_TYPE, XLSX_TYPE
from tracker.formats.standings_picture import standings_png
from tracker.leagues.services.editing import local_date
from tracker.models import League
from tracker.rules.league.standings import Standings
from tracker.rules.text import _


@dataclass(frozen=True, slots=True)
class Export:
    content_type: str
    write: Callable[[Standings, League], bytes]


def caption(standings: Standings, league: League) -> str:
    """What the figures stand for. It depends only on the results, so a closed league's never changes."""
    if league.closed_at:
        text = _("Final standings, %(date)s", date=date_format(local_date(league, league.closed_at), "j F Y"))
    elif nights := [int(outcome.round) for outcome in standings.awards if outcome.round]:
        text = _("Standings, night %(number)d", number=max(nights))
    else:
        text = _("Standings")
    return str(_("Sample data. %(caption)s", caption=text) if league.sample else text)


def markdown(standings: Standings, league: League) -> bytes:
    return files.standings_markdown(standings, league.name, caption(standings, league))


def for_chat(standings: Standings, league: League) -> list[str]:
    return files.standings_for_chat(standings, league.name, caption(standings, league))


EXPORTS = {
    "standings.csv": Export(CSV_TYPE, lambda standings, _league: files.standings_csv(standings)),
    "results.csv": Export(CSV_TYPE, lambda standings, _league: files.results_csv(standings)),
    "standings.xlsx": Export(XLSX_TYPE, lambda standings, _league: files.standings_xlsx(standings)),
    "standings.json": Export(
        "application/json",
        lambda standings, league: files.standings_json(
            standings, league=league.name, final=bool(league.closed_at)
        ),
    ),
    "standings.md": Export("text/markdown; charset=utf-8", markdown),
    "standings.png": Export(
        "image/png",
        lambda standings, league: standings_png(standings, league.name, caption(standings, league)),
    ),
}
