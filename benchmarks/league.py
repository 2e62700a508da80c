"""Seating, imports, ratings, locks and extremes. Run it alone with `python -m benchmarks.league`."""

import datetime
import os
import tempfile
from collections import Counter
from functools import partial
from random import Random

from django import db

from benchmarks import extremes, locks
from benchmarks.timing import timed
from mib.site import open_site
from tracker.rules.league.season import Entrant, Line, Outcome, Season
from tracker.rules.league.standings import compute_standings
from tracker.rules.ranking import Finish
from tracker.rules.seating.designs import design
from tracker.rules.seating.history import History
from tracker.rules.seating.plan import seat
from tracker.rules.seating.swiss import seat_swiss

TARGETS = ((16, 5), (20, 5), (32, 6))
RECORDS = ((24, 7), (28, 9), (32, 10))
SEEDS = range(5)
# Players, and the nights that they have played before.
SINGLE_NIGHTS = ((12, 2), (100, 12))
SWISS_FIELDS = (20, 64)
SEASON_GAMES = (200, 2000)
RATED_SEASONS = (1, 10)
SEASON_PLAYERS = 40
TABLES_A_NIGHT = 5
REPEATS = 7


def seating_row(label, players, rounds, history):
    seconds, repeats = [], []
    for seed in SEEDS:
        # Each run pays for finding its design, as a fresh command would.
        design.cache_clear()
        took, planned = timed(partial(seat, range(players), history, rounds=rounds, seed=seed))
        seconds.append(took)
        repeats.append(history.repeats_in(table for each in planned for table in each.tables))
    print(f"| {label} | {max(repeats)} | {max(seconds):.3f} s |", flush=True)


def seating():
    print(f"| Seating, worst of {len(SEEDS)} seeds | Repeat meetings | Time |\n|---|---|---|")
    for players, rounds in TARGETS:
        seating_row(f"{players} players × {rounds} rounds", players, rounds, History())
    for players, rounds in RECORDS:
        seating_row(f"{players} × {rounds} (published record: none)", players, rounds, History())
    for players, nights in SINGLE_NIGHTS:
        history = History()
        for night in range(nights):
            for table in seat(range(players), history, seed=night)[0].tables:
                history.add(table)
        seating_row(f"One night for {players}, after {nights} nights", players, 1, history)
    for players in SWISS_FIELDS:
        rounds = [each for seed in SEEDS for each in swiss_rounds(players, seed)]
        repeats, seconds = map(max, zip(*rounds, strict=True))
        print(f"| Swiss, each of 3 rounds for {players} | {repeats} | {seconds:.3f} s |", flush=True)


def swiss_rounds(players, seed):
    random, history, points = Random(seed), History(), Counter()
    for _ in range(3):
        standing = [player for player, _points in points.most_common()]
        took, seated = timed(partial(seat_swiss, range(players), standing, history, seed=seed))
        yield history.repeats_in(seated.tables), took
        for table in seated.tables:
            history.add(table)
            points.update(dict(zip(random.sample(table, len(table)), (7, 5, 3, 1), strict=False)))


def season_of(games):
    random = Random(games)
    people = [Entrant(f"Player {number}") for number in range(SEASON_PLAYERS)]
    outcomes = []
    for number in range(games):
        night, table = divmod(number, TABLES_A_NIGHT)
        players = random.sample(people, random.choice((3, 4, 4)))
        lines = tuple(Line(each, Finish(random.randint(0, 15), random.randint(0, 300))) for each in players)
        date = datetime.date(2020, 1, 1) + datetime.timedelta(7 * night)
        outcomes.append(Outcome(lines, str(table + 1), str(night + 1), date, "border-patrol"))
    return Season(tuple(people), tuple(outcomes))


def club_ratings():
    from tracker.imports.services.applying import apply_plan
    from tracker.imports.services.plan import Sheet
    from tracker.models import League
    from tracker.people.selectors.persons import club
    from tracker.people.selectors.ratings import ratings
    from tracker.seasons.services import create_league, set_hidden

    def after_a_change():
        set_hidden(league, False)
        return timed(lambda: ratings(club()))[0]

    League.objects.update(hidden=True)
    games, league = SEASON_GAMES[0], None
    print(f"| Ratings, seasons of {games} games | After a change | Asked again |\n|---|---|---|")
    for season in range(1, max(RATED_SEASONS) + 1):
        league = create_league(None, after=league, name=f"Season {season}")
        apply_plan(league, Sheet(season_of(games)), {}, None, seen=None, twice_accepted=True)
        if season in RATED_SEASONS:
            first = min(after_a_change() for _run in range(REPEATS))
            again = timed(lambda: ratings(club()))[0]
            print(f"| {season} | {1000 * first:.0f} ms | {1000 * again:.1f} ms |", flush=True)


def imports():
    from tests.imports.without_preview import bring_in
    from tracker.formats.sheets.reading import Reading
    from tracker.formats.standings_files import results_csv
    from tracker.imports.services.applying import read_sheet
    from tracker.imports.services.plan import make_plan
    from tracker.leagues.selectors.results import Roster
    from tracker.seasons.services import create_league

    def preview(league, content):
        return make_plan(Roster(league), read_sheet(league, content, Reading()), {})

    def sheets(games):
        same = results_csv(compute_standings(season_of(games)))
        # Nothing is then recognised, so every kind of likeness is looked for.
        return same, same.replace(b"Player", b"Member")

    small, large = SEASON_GAMES
    leagues, seconds = [create_league(None, name=f"Importing {games}") for games in SEASON_GAMES], []
    for league, (same, other) in zip(leagues, map(sheets, SEASON_GAMES), strict=True):
        first = timed(partial(bring_in, league, same, None))[0]
        again = (
            min(timed(partial(preview, league, sheet))[0] for _run in range(3)) for sheet in (same, other)
        )
        seconds.append((first, *again))
    print(f"| Importing | {small} games | {large:,} games | Growth |\n" + "|---" * 4 + "|")
    labels = ("Read and store a season", "Preview it again", "Preview as many other games")
    for label, few, many in zip(labels, *seconds, strict=True):
        print(f"| {label} | {1000 * few:.0f} ms | {1000 * many:.0f} ms | {many / few:.1f}× |", flush=True)


def main():
    seating()
    print()
    # Never a site that the environment points at.
    for name in ("DATABASE_URL", "MIB_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="mib-bench-") as folder:
        open_site(folder)
        imports()
        print()
        club_ratings()
        print()
        locks.measure()
        print()
        extremes.measure()
        db.connection.close()


if __name__ == "__main__":
    main()
