"""All that an import would do, worked out without changing anything."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tracker.leagues.services.importing.answers import Answers, digest
from tracker.leagues.services.importing.games import SheetGame, Step, by_origin, players, recognise
from tracker.leagues.services.importing.names import Name, identify_names
from tracker.leagues.services.importing.nights import (
    NEW_NIGHT,
    SheetRound,
    place_rounds,
    tables_without_result,
)
from tracker.leagues.services.importing.stored import StoredGame, origins_of, stored_games
from tracker.leagues.services.reading import Roster, adjustments_of
from tracker.leagues.services.roster import check_room, refuse_repeated
from tracker.leagues.services.tables import Table
from tracker.rules.league.points import parse_scale
from tracker.rules.league.season import Entrant, Season
from tracker.rules.league.standings import Standings, compute_standings


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a file holds. A roster is a sheet whose people join though they have no games."""

    season: Season
    is_roster: bool = False
    name: str = ""
    full_names: Mapping[Entrant, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    roster: Roster
    sheet: Sheet
    names: list[Name]
    rounds: list[SheetRound]
    games: list[SheetGame]
    stored: list[StoredGame]
    # Who would have two results in one night, and in which of the sheet's rounds.
    twice: list[tuple[Entrant, SheetRound]]

    @cached_property
    def new_people(self) -> list[Entrant]:
        playing = {line.entrant for game in self.games if game.acts for line in game.outcome.lines}
        people = dict.fromkeys(name.person for name in self.names if not name.person.id)
        return [person for person in people if self.sheet.is_roster or person in playing]

    @cached_property
    def counts(self) -> Counter[Step]:
        return Counter(game.step for game in self.games)

    @property
    def does_anything(self) -> bool:
        return bool(self.new_people) or any(game.acts for game in self.games)

    @cached_property
    def key(self) -> str:
        """Equal for plans that do the same, so that what is applied is what was shown."""
        joining = [(person.name, person.guest, person.dropped) for person in self.new_people]
        twice = sorted((person.name, each.question) for person, each in self.twice)
        return digest(joining, twice, *self._steps())

    def check(self) -> None:
        for game in self.games:
            if game.acts:
                # Two names in the sheet can be one person here.
                refuse_repeated([line.entrant for line in game.outcome.lines])
        check_room(self.roster, self.new_people)

    def standings(self) -> Standings:
        league = self.roster.league
        replaced = {game.stored for game in self.games if game.step is Step.CORRECT}
        kept = (game.outcome for game in self.stored if game.current.counts and game not in replaced)
        outcomes = (*kept, *(game.outcome for game in self.games if game.acts))
        season = Season((*self.roster.people, *self.new_people), outcomes, adjustments_of(self.roster))
        return compute_standings(season, parse_scale(league.scale), league.best)

    def _steps(self) -> Iterator[object]:
        for each in self.rounds:
            for game in (game for game in each.games if game.acts):
                lines = [
                    (line.entrant.id or line.entrant.name, line.finish, line.army)
                    for line in game.outcome.lines
                ]
                target = game.table.match.pk if game.table else game.stored and game.stored.current.id
                yield game.step, game.origin, game.outcome.mission, lines, target, each.answer, each.redates


def make_plan(roster: Roster, sheet: Sheet, answers: Answers) -> Plan:
    read = sheet.season.outcomes
    stored, waiting = (stored_games(roster), tables_without_result(roster)) if read else ([], [])
    origins = list(origins_of(read))
    imported = by_origin(origins, stored)
    earlier = (
        (outcome, imported[origin][1].outcome)
        for outcome, origin in zip(read, origins, strict=True)
        if origin in imported
    )
    names = identify_names(roster, sheet.season, sheet.full_names, earlier, answers)
    games = [
        SheetGame(
            replace(
                outcome,
                lines=tuple(replace(line, entrant=names[line.entrant].person) for line in outcome.lines),
            ),
            origin,
        )
        for outcome, origin in zip(read, origins, strict=True)
    ]
    recognise(games, stored, answers)
    rounds = place_rounds(roster, games, stored, waiting, answers)
    return Plan(roster, sheet, list(names.values()), rounds, games, stored, _twice(rounds, stored, waiting))


def _twice(
    rounds: Sequence[SheetRound], stored: Sequence[StoredGame], waiting: Sequence[Table]
) -> list[tuple[Entrant, SheetRound]]:
    """A seat at a waiting table counts as a result. What the league has already is not asked about."""
    places: Counter[tuple[object, Entrant]] = Counter()
    for other in stored:
        places.update((other.night_id, person) for person in players(other.outcome) if not other.current.void)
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
