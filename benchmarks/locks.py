"""How long an organiser's largest jobs hold SQLite's write lock, for which every tap on the site waits."""

import datetime
from contextlib import contextmanager
from itertools import cycle
from random import Random
from time import perf_counter

from django import db

from benchmarks import games
from benchmarks.seasons import sheet_of

PLAYERS = 200
GAMES = 1000
SHEET_ROWS = 10_000
SEATED = 100


@contextmanager
def timing(label):
    """Prints how long the block took, and its longest transaction."""
    connection, held, began = db.connections["default"], [0], perf_counter()
    commit = connection.commit

    def watch(execute, sql, *rest):
        if sql.startswith("BEGIN"):
            held.append(-perf_counter())
        return execute(sql, *rest)

    def timed_commit():
        commit()
        held[-1] += perf_counter()

    connection.commit = timed_commit
    with connection.execute_wrapper(watch):
        yield
    del connection.commit
    print(f"| {label} | {1000 * (perf_counter() - began):,.0f} ms | {1000 * max(held):,.0f} ms |", flush=True)


def tracked_league():
    """Each of its results has a whole game behind it."""
    from tests.imports.without_preview import bring_in
    from tracker.models import Game, MatchLine, MatchSeat, Player
    from tracker.seasons.services import create_league

    league = create_league(None, name="Tracked")
    bring_in(league, sheet_of(4 * GAMES, PLAYERS), None)
    games.store_finished(GAMES)
    with db.transaction.atomic():
        for match, game in zip(league.matches.all(), Game.objects.order_by("-pk"), strict=False):
            league.matches.filter(pk=match.pk).update(game=game)
            lines = MatchLine.objects.filter(result__match=match).select_related("member")
            for player, line in zip(game.players.all(), cycle(lines)):
                Player.objects.filter(pk=player.pk).update(name=line.member.name)
                MatchSeat.objects.create(
                    match=match, player=player, member=line.member, name=line.member.name
                )
    return league


def measure():
    from tests.hosting.anonymising import anonymise_member
    from tests.imports.without_preview import bring_in
    from tracker.imports.services.undo import undo_import
    from tracker.leagues.selectors.results import Roster
    from tracker.leagues.services.roster import add_members
    from tracker.nights.services import nights, results
    from tracker.people.services import members
    from tracker.rules.league.season import Entrant, Line
    from tracker.rules.ranking import Finish
    from tracker.seasons import services as seasons

    league = tracked_league()
    everyone, today = Roster(league).people, datetime.date.today()
    print(f"| With {PLAYERS} players and {GAMES:,} tracked games | Takes | Holds the lock |\n|---|---|---|")
    with timing("Enter a result"):
        lines = [Line(person, Finish(points)) for points, person in enumerate(everyone[:4])]
        results.enter(league, results.EnteredResult(lines), None, accepted=None)
    [duplicate] = add_members(league, [Entrant("Duplicate")]).new
    with timing("Merge two players"):
        members.merge(league, duplicate.id, everyone[0].id, None, accepted=None)
    with timing(f"Seat {SEATED} players"):
        came = [person.id for person in Random(1).sample(everyone, SEATED)]
        nights.start_night(league, nights.Arrivals(came), today, seed=1)
    with timing("Anonymise a player"):
        anonymise_member(league.members.get(pk=everyone[9].id))
    sheet = sheet_of(SHEET_ROWS, PLAYERS, after=GAMES)
    with timing(f"Import {SHEET_ROWS:,} rows"):
        first = bring_in(league, sheet, None, {"game-all": "add"})
    with timing("Correct every game of those"):
        corrected = sheet_of(SHEET_ROWS, PLAYERS, after=GAMES, corrected=True)
        second = bring_in(league, corrected, None, {"game-all": "correct"})
    with timing("Undo the corrections"):
        undo_import(league, second.pk, None)
    with timing("Undo the import"):
        undo_import(league, first.pk, None)
    pending = seasons.pending_in(Roster(league)).fingerprint
    with timing("Close the league, with their tables unplayed"):
        seasons.close_league(league, None, pending)
    with timing("Delete the league"):
        seasons.delete_league(league)
