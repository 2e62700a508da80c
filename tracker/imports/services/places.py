"""The seats in a league's nights: the tables that wait for a result, and who would score twice."""

from collections import Counter
from collections.abc import Sequence

from tracker.imports.services.games import NEW_NIGHT, SheetRound, Step, players
from tracker.imports.services.stored import StoredGame
from tracker.models import Night
from tracker.nights.selectors.tables import Table
from tracker.rules.league.season import Entrant


class WaitingTables:
    """The tables that have no result. Each can be filled by one game of the sheet."""

    def __init__(self, waiting: Sequence[Table]) -> None:
        self._seats = {
            (table.match.night_id, person): table
            for table in sorted(waiting, key=lambda table: not table.match.void)
            for person in table.people
        }
        self._filled: set[int] = set()

    def table_for(self, night: Night, people: frozenset[Entrant]) -> Table | None:
        """Return the night's unfilled table that seats most of these players, and mostly them."""
        for table in filter(None, (self._seats.get((night.pk, person)) for person in people)):
            shared = len(people.intersection(table.people))
            if shared * 2 > max(len(people), len(table.people)) and table.match.pk not in self._filled:
                return table
        return None

    def fill_tables(self, sheet_round: SheetRound, night: Night) -> None:
        """Make each of the round's new games the result of its table in this night, if it has one."""
        for game in sheet_round.games:
            if game.is_new_game and (table := self.table_for(night, players(game.outcome))):
                game.step, game.table = Step.FILL, table
                self._filled.add(table.match.pk)


def scoring_twice(
    rounds: Sequence[SheetRound], stored: Sequence[StoredGame], waiting: Sequence[Table]
) -> list[tuple[Entrant, SheetRound]]:
    """Return who the import would give a second result in one night, each with the sheet's round.

    A seat at a waiting table counts as a result. What the league has already is not asked about.
    """
    places: Counter[tuple[object, Entrant]] = Counter()
    for other in stored:
        places.update((other.night_id, person) for person in players(other.outcome) if not other.is_void)
    for table in waiting:
        places.update((table.match.night_id, person) for person in table.people if table.pending)
    before, where = places.copy(), {}
    for each in rounds:
        night: object = each.night.pk if each.night else each if each.answer == NEW_NIGHT else None
        for game in (game for game in each.games if game.acts):
            goes_to = night
            if game.table and game.table.pending:
                places.subtract((night, person) for person in game.table.people)
            elif game.step is Step.CORRECT and game.stored:
                places.subtract((game.stored.night_id, person) for person in players(game.stored.outcome))
                goes_to = night if each.moves(game) else game.stored.night_id
            for line in game.outcome.lines if goes_to else ():
                places[goes_to, line.entrant] += 1
                where[goes_to, line.entrant] = each
    return [(place[1], each) for place, each in where.items() if places[place] > max(1, before[place])]
