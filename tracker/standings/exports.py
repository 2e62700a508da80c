"""A league's standings as files. Those for people are in the league's language, and the rest in none."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils import translation

from tracker.events.presenters.overview import caption_of
from tracker.events.services.prizes import prizes_of
from tracker.events.services.rounds import is_decided
from tracker.formats import standings_files as files
from tracker.formats.spreadsheet import CSV_TYPE, XLSX_TYPE
from tracker.formats.standings_picture import standings_png
from tracker.leagues.selectors.cached_standings import ids_in_question
from tracker.leagues.selectors.movement import latest_movement
from tracker.leagues.selectors.results import Roster
from tracker.models import League
from tracker.rules.league.standings import Standings
from tracker.standings.league_file import league_html


@dataclass(frozen=True, slots=True)
class Export:
    """One download: its content type, and the function that writes it."""

    content_type: str
    write: Callable[[Standings, League], bytes]


def markdown(standings: Standings, league: League) -> bytes:
    """Return the standings as Markdown in the league's language."""
    with translation.override(league.language):
        return files.standings_markdown(standings, *_about(standings, league))


def for_chat(standings: Standings, league: League) -> list[str]:
    """Return the standings as chat messages in the league's language."""
    with translation.override(league.language):
        return files.standings_for_chat(standings, *_about(standings, league))


def picture(standings: Standings, league: League) -> bytes:
    """Return the standings as a PNG in the league's language."""
    with translation.override(league.language):
        return standings_png(standings, *_about(standings, league), latest_movement(league).moves)


def _about(standings: Standings, league: League) -> tuple[str, str, files.Prizes]:
    """Return the title, the subtitle and the awards that go with shared standings."""
    given = prizes_of(Roster(league)) if is_decided(league) else []
    return league.name, caption_of(standings, league), [(each.title, each.person.name) for each in given]


EXPORTS = {
    "standings.csv": Export(
        CSV_TYPE, lambda standings, league: files.standings_csv(standings, ids_in_question(league))
    ),
    "results.csv": Export(CSV_TYPE, lambda standings, _league: files.results_csv(standings)),
    "standings.xlsx": Export(
        XLSX_TYPE, lambda standings, league: files.standings_xlsx(standings, ids_in_question(league))
    ),
    "standings.json": Export(
        "application/json",
        lambda standings, league: files.standings_json(
            standings,
            league=league.name,
            final=bool(league.closed_at),
            games_in_question=len(ids_in_question(league)),
        ),
    ),
    "standings.md": Export("text/markdown; charset=utf-8", markdown),
    "standings.png": Export("image/png", picture),
    "league.html": Export("text/html; charset=utf-8", league_html),
}
