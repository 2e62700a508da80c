"""The night that each of a sheet's rounds goes to, and the tables and byes that its games meet there."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tracker.formats.sheets.sections import round_number
from tracker.leagues.services.importing.answers import Answers, answered, digest
from tracker.leagues.services.importing.games import SheetGame, Step, players, time_agrees
from tracker.leagues.services.importing.stored import StoredGame
from tracker.leagues.services.reading import Roster, Status
from tracker.leagues.services.tables import Table, tables_of
from tracker.models import MatchResult, Night
from tracker.rules.league.season import Entrant

NEW_NIGHT, NO_NIGHT, LEAVE_OUT = "new", "none", "out"
# How far a sheet's date may be from an open night's, for the same tables to be taken as that night's.
_DATE_SLACK = datetime.timedelta(31)


@dataclass(slots=True, eq=False)
class SheetRound:
    """The games of one round and date. `answer` is a night's id or one of the three other answers."""

    label: str
    date: datetime.date | None
    games: list[SheetGame] = field(default_factory=list)
    offered: dict[str, Night] = field(default_factory=dict)
    question: str = ""
    answer: str = NO_NIGHT
    # Whether the night takes the sheet's date, because all its games do.
    redates: bool = False

    @property
    def number(self) -> int | None:
        return round_number(self.label)

    @property
    def night(self) -> Night | None:
        return self.offered.get(self.answer)

    def moves(self, game: SheetGame) -> bool:
        """Whether a correction takes its game out of the night that it is in."""
        if game.step is not Step.CORRECT or not game.stored or not game.stored.night_id:
            return False
        return _contradicts(game) and str(game.stored.night_id) != self.answer


def place_rounds(
    roster: Roster,
    games: Sequence[SheetGame],
    stored: Sequence[StoredGame],
    waiting: Sequence[Table],
    answers: Answers,
) -> list[SheetRound]:
    rounds: dict[object, SheetRound] = {}
    for game in games:
        label, date = game.outcome.round, game.outcome.date
        rounds.setdefault((label, date), SheetRound(label, date)).games.append(game)
    calendar = _Calendar(list(roster.league.nights.all()), stored, waiting, games)
    has_labels = any(each.label for each in rounds.values())
    last_number = max((each.number or 0 for each in rounds.values()), default=0)
    anchored = {each: calendar.night_of_games(each) for each in rounds.values()}
    taken = set(anchored.values())
    for each, night in anchored.items():
        is_night = bool(each.label if has_labels else each.date)
        night = night or calendar.night_awaiting(each, is_last=each.number in (None, last_number))
        if night is None and is_night:
            night = next((found for found in calendar.nights_for(each) if found not in taken), None)
        taken.add(night)
        each.offered = {str(found.pk): found for found in (night, *calendar.near(each)) if found}
        default = str(night.pk) if night else NEW_NIGHT if is_night else NO_NIGHT
        # A form sends back every default too, which must not outlive its reason.
        each.question = f"night-{digest((each.label, each.date, default))}"
        each.answer = answered(
            answers, each.question, (*each.offered, NEW_NIGHT, NO_NIGHT, LEAVE_OUT), default
        )
        calendar.meet(each)
    return list(rounds.values())


def tables_without_result(roster: Roster) -> list[Table]:
    """Those that wait, and those that were voided for want of one."""
    live = MatchResult.objects.filter(
        match__league=roster.league, status__in=(Status.COUNTED, Status.WAITING)
    )
    empty = roster.league.matches.filter(night__isnull=False, bye=False).exclude(pk__in=live.values("match"))
    return tables_of(roster, pk__in=empty)


def _contradicts(game: SheetGame) -> bool:
    """Whether the sheet gives a stored game another time. An imported round can have any night's number."""
    if game.stored is None:
        return False
    same_date, same_round = time_agrees(game.outcome, game.stored.outcome)
    unchanged = {(line.entrant, line.finish) for line in game.outcome.lines} == {
        (line.entrant, line.finish) for line in game.stored.outcome.lines
    }
    return same_date is False or (same_date is None and same_round is False and unchanged)


class _Calendar:
    def __init__(
        self,
        nights: list[Night],
        stored: Sequence[StoredGame],
        waiting: Sequence[Table],
        games: Sequence[SheetGame],
    ) -> None:
        self._nights = {night.pk: night for night in nights}
        self._numbered = {night.number: night for night in nights}
        self._open = [night for night in nights if not night.closed]
        self._dated: dict[datetime.date | None, list[Night]] = defaultdict(list)
        for night in nights:
            self._dated[night.date].append(night)
        self._scorers: dict[int | None, set[Entrant]] = defaultdict(set)
        self._sizes: Counter[int | None] = Counter()
        self._byes: dict[object, list[StoredGame]] = defaultdict(list)
        taken = {game.stored for game in games}
        for game in stored:
            if not game.current.void:
                self._scorers[game.night_id] |= players(game.outcome)
                self._sizes[game.night_id] += not game.outcome.is_bye
            if game.outcome.is_bye and game not in taken:
                self._byes[game.night_id or game.outcome.date, players(game.outcome)].append(game)
        self._seats = {
            (table.match.night_id, person): table
            for table in sorted(waiting, key=lambda table: not table.match.void)
            for person in table.people
        }
        self._sizes.update(table.match.night_id for table in waiting if table.pending)
        self._filled: set[int] = set()

    def night_of_games(self, sheet_round: SheetRound) -> Night | None:
        """Where the league has its games, unless the sheet moves them out and leaves others."""
        held = [game for game in sheet_round.games if game.is_stored and game.stored and game.stored.night_id]
        counts = Counter(game.stored.night_id for game in held if game.stored and not game.outcome.is_bye)
        for game in held:
            night_id = game.stored.night_id if game.stored else None
            whole = bool(sheet_round.date) and counts[night_id] >= self._sizes[night_id]
            if game.step is not Step.CORRECT or not _contradicts(game) or whole:
                return self._nights.get(night_id or 0)
        return None

    def night_awaiting(self, sheet_round: SheetRound, *, is_last: bool) -> Night | None:
        """The open night, if these are its very tables. An old sheet's early rounds never are."""
        for night in self._open:
            date, games = sheet_round.date, [game for game in sheet_round.games if not game.outcome.is_bye]
            recent = not date or not night.date or abs(date - night.date) <= _DATE_SLACK
            if is_last and recent and sheet_round.number in (None, night.number):
                new = [players(game.outcome) for game in games if game.step is Step.ADD]
                tables = [self._table_for(night, people) for people in new]
                if new and all(
                    table and set(table.people) == people for table, people in zip(tables, new, strict=True)
                ):
                    return night
        return None

    def nights_for(self, sheet_round: SheetRound) -> list[Night]:
        """Those of its date or, where neither has a date, its number. Another round needs another night."""
        numbered = self._numbered.get(sheet_round.number or 0)
        if numbered and sheet_round.date and numbered.date == sheet_round.date:
            return [numbered]
        new = {
            person
            for game in sheet_round.games
            if game.step is Step.ADD and not game.outcome.is_bye
            for person in players(game.outcome)
        }
        if not sheet_round.date:
            return (
                [numbered] if numbered and not numbered.date and not new & self._scorers[numbered.pk] else []
            )
        same_day = self._dated[sheet_round.date]
        return [night for night in same_day if not (sheet_round.label and new & self._scorers[night.pk])]

    def near(self, sheet_round: SheetRound) -> list[Night | None]:
        same_day = self._dated[sheet_round.date] if sheet_round.date else []
        return [*same_day[:10], self._numbered.get(sheet_round.number or 0), *self._open]

    def meet(self, sheet_round: SheetRound) -> None:
        """Once its night is settled: fill the tables that wait there, and know its byes."""
        night = sheet_round.night
        for game in sheet_round.games:
            people = players(game.outcome)
            is_new_bye = game.step is Step.ADD and game.outcome.is_bye and sheet_round.answer != NEW_NIGHT
            if is_new_bye and (byes := self._byes[night.pk if night else sheet_round.date, people]):
                game.step, game.stored = Step.KNOWN, byes.pop()
            if game.acts and sheet_round.answer == LEAVE_OUT:
                game.step = Step.LEFT_OUT
            elif game.step is Step.ADD and night and (table := self._table_for(night, people)):
                game.step, game.table = Step.FILL, table
                self._filled.add(table.match.pk)
        if night and sheet_round.date and sheet_round.date != night.date:
            here = [
                game
                for game in sheet_round.games
                if game.is_stored and game.stored and game.stored.night_id == night.pk
            ]
            whole = sum(not game.outcome.is_bye for game in here) >= self._sizes[night.pk]
            sheet_round.redates = whole and any(game.step is Step.CORRECT for game in here)

    def _table_for(self, night: Night, people: frozenset[Entrant]) -> Table | None:
        """The one that seats most of these players, and mostly them."""
        tables = [table for person in people if (table := self._seats.get((night.pk, person)))]
        for table in tables:
            shared = len(people.intersection(table.people))
            if shared * 2 > max(len(people), len(table.people)) and table.match.pk not in self._filled:
                return table
        return None
