"""Reads a series of rematches as a season, so that a league's code adds it up."""

from collections import Counter

from tracker.games.selectors.questions import is_settled, open_questions
from tracker.games.selectors.snapshots import Snapshot, snapshots_of
from tracker.models import Game
from tracker.rules.league.missions import filed_as, maximum_of
from tracker.rules.league.season import Entrant, Line, Outcome, Season
from tracker.rules.names import name_key, person_key
from tracker.rules.scores import recorded_finish, scores


def games_in_series(game: Game) -> list[Game]:
    """Return the first game of this one's series and all the rematches that came of it, oldest first."""
    while game.rematch_of:
        game = game.rematch_of
    found, latest = [game], [game]
    while latest := list(Game.objects.filter(rematch_of__in=latest)):
        found += latest
    return sorted(found, key=lambda each: each.pk)


def season_of(games: list[Game]) -> Season:
    """Return the games whose results are settled as a season, in which equal names are one player."""
    snapshots = snapshots_of(games)
    found = [(game, snapshots[game.pk]) for game in games if game.pk in snapshots]
    counted = [(game, snapshot) for game, snapshot in found if is_settled(snapshot)]
    entrants = _entrants([[seat.name for seat in snapshot.setup.seats] for _game, snapshot in counted])
    outcomes = (
        _outcome(number, game, snapshot, entrants) for number, (game, snapshot) in enumerate(counted, 1)
    )
    return Season(tuple(dict.fromkeys(entrants.values())), tuple(outcomes))


def _entrants(tables: list[list[str]]) -> dict[str, Entrant]:
    """Return the player whom each name means, under their latest spelling.

    Names are compared as in a league, except those that a game has told apart at one table.
    """
    shared = {key for names in tables for key, count in Counter(map(person_key, names)).items() if count > 1}
    keys = {
        name: name_key(name) if person_key(name) in shared else person_key(name)
        for names in tables
        for name in names
    }
    players = {keys[name]: Entrant(name) for names in tables for name in names}
    return {name: players[key] for name, key in keys.items()}


def count_in_question(games: list[Game]) -> int:
    """Return how many of the games have an open question."""
    return sum(bool(open_questions(snapshot)) for snapshot in snapshots_of(games).values())


def _outcome(number: int, game: Game, snapshot: Snapshot, entrants: dict[str, Entrant]) -> Outcome:
    """Return a confirmed game as round `number` of a season."""
    setup, state = snapshot.setup, snapshot.playing()
    table = scores(setup, state)
    return Outcome(
        tuple(
            Line(entrants[score.seat.name], recorded_finish(score, table), score.seat.army) for score in table
        ),
        table="1",
        round=str(number),
        date=setup.date_played(game.created_at),
        mission=filed_as(state.primary),
        maximum=maximum_of(state.primary, [player.secondary for player in state.players]),
    )
