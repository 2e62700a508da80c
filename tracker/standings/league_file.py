"""A whole league as one page that needs nothing else: its standings, every night and every player."""

from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils import translation

from tracker.events.presenters.overview import caption_of
from tracker.events.services.prizes import prizes_of
from tracker.events.services.rounds import is_decided
from tracker.formats.standings_files import Entry, entries
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import local_date
from tracker.leagues.wording import night_name, title_of
from tracker.models import League
from tracker.nights.presenters.game_cards import GameLink, Placing, placing
from tracker.rules.league.missions import mission_title
from tracker.rules.league.season import Outcome
from tracker.rules.league.standings import Standings
from tracker.rules.names import sort_key
from tracker.rules.text import _


@dataclass(frozen=True, slots=True)
class ListedGame:
    """One counted game or bye. The template for a game's card draws its `placings`."""

    outcome: Outcome
    title: str
    mission: str
    placings: list[Placing]


def league_html(standings: Standings, league: League) -> bytes:
    """Return the page in the league's language. It holds only what every member can already read."""
    roster, rows = Roster(league), entries(standings)
    with translation.override(league.language):
        games = {
            outcome: ListedGame(
                outcome, title_of(outcome, league), mission_title(outcome.mission), list(map(placing, awards))
            )
            for outcome, awards in standings.awards.items()
        }
        ranked = {entry.row.entrant.id for entry in rows}
        by_name = sorted(rows, key=lambda entry: sort_key(entry.player))
        context = {
            "league": league,
            "caption": caption_of(standings, league),
            "today": local_date(league),
            "standings": standings,
            "entries": rows,
            "prizes": prizes_of(roster) if is_decided(league) else [],
            "nights": _by_night(league, list(games.values())),
            "players": [(entry, _placings(entry, games)) for entry in by_name],
            "yet_to_play": [each for each in roster.people if not (each.id in ranked or each.guest)],
        }
        page = render_to_string("standings/league_file.html", context)
    # The templates' indentation would be half of the file.
    return "\n".join(filter(None, (line.strip() for line in page.split("\n")))).encode()


def _by_night(league: League, games: list[ListedGame]) -> dict[str, list[ListedGame]]:
    """Group games under their night's name, in order, with those of no night last."""
    nights: dict[str, list[ListedGame]] = {}
    for game in sorted(games, key=lambda game: (not game.outcome.round, int(game.outcome.round or 0))):
        number = game.outcome.round
        nights.setdefault(str(night_name(league, int(number)) if number else _("Other games")), []).append(
            game
        )
    return nights


def _placings(entry: Entry, games: dict[Outcome, ListedGame]) -> list[Placing]:
    """Return a player's games, each linked to its place in the same page."""
    return [
        placing(
            award,
            GameLink(games[award.outcome].title, f"#game-{award.outcome.id}"),
            award in entry.row.counted,
        )
        for award in entry.row.awards
    ]
