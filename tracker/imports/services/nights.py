"""Deciding which of the league's nights each of a sheet's rounds goes to."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence

from tracker.imports.services.answers import Answers, answer_to, digest
from tracker.imports.services.games import (
    LEAVE_OUT,
    NEW_NIGHT,
    NO_NIGHT,
    SheetGame,
    SheetRound,
    Step,
    players,
)
from tracker.imports.services.places import WaitingTables
from tracker.imports.services.stored import StoredGame
from tracker.models import Night
from tracker.nights.selectors.tables import Table
from tracker.rules.league.season import Entrant

# How far a sheet's date may be from an open night's, for the same tables to be taken as that night's.
# Tables can be made long before they play, but an earlier date is more likely last week's game.
_LATER, _EARLIER = datetime.timedelta(31), datetime.timedelta(3)
_MOST_OFFERED = 10


def place_rounds(
    games: Sequence[SheetGame],
    nights: Sequence[Night],
    stored: Sequence[StoredGame],
    waiting: Sequence[Table],
    answers: Answers,
) -> list[SheetRound]:
    """Group the games into rounds, give each round its night, and fill that night's waiting tables.

    A round goes to the night whose waiting tables it fills, or else the night that has its games, or the
    night of its date, or a new one. If it only may fill a waiting table, the organiser is asked.
    """
    rounds = _rounds(games)
    calendar, tables = _Calendar(nights, stored, waiting), WaitingTables(waiting)
    has_labels = any(each.label for each in rounds)
    matched_nights = [calendar.night_of_games(each) for each in rounds]
    taken = set(matched_nights)
    tonight = {night: _latest_round(night, rounds, matched_nights) for night in calendar.recent}
    for each, night in zip(rounds, matched_nights, strict=True):
        is_night = bool(each.label if has_labels else each.date)
        may_be = [found for found, latest in tonight.items() if latest is each]
        numbered = calendar.numbered(each) if night is None and not each.date else None
        late = [numbered] if numbered and numbered.closed else []
        night = next((found for found in (*may_be, *late) if _fills_night(found, each, tables)), night)
        if night is None and is_night:
            night = next((found for found in calendar.nights_for(each) if found not in taken), None)
        taken.add(night)
        seated = {found: _seated(found, each, tables) for found in may_be}
        offered = (night, *calendar.near(each), *(found for found in may_be if seated[found]))
        each.offered = {str(found.pk): found for found in offered if found}
        elsewhere = (table for found in may_be if found != night for table, _people in seated[found])
        if not (night and _seated(night, each, tables)):
            each.possible_table = next((table for table in elsewhere if table.pending), None)
        default = str(night.pk) if night else NEW_NIGHT if is_night else NO_NIGHT
        _choose(each, "" if each.possible_table else default, answers)
        if each.night:
            tables.fill_tables(each, each.night)
            each.redates = calendar.is_redated(each, each.night)
    return rounds


def _rounds(games: Sequence[SheetGame]) -> list[SheetRound]:
    """Group the games by their round's label and date, in the sheet's order."""
    rounds: dict[object, SheetRound] = {}
    for game in games:
        label, date = game.outcome.round, game.outcome.date
        rounds.setdefault((label, date), SheetRound(label, date)).games.append(game)
    return list(rounds.values())


def _choose(sheet_round: SheetRound, default: str, answers: Answers) -> None:
    """Set a round's night from the organiser's answer, or else to the default."""
    # A form sends back every default too, which must not outlive its reason.
    sheet_round.question = f"night-{digest((sheet_round.label, sheet_round.date, default))}"
    options = (*sheet_round.offered, NEW_NIGHT, NO_NIGHT, LEAVE_OUT)
    sheet_round.answer = answer_to(answers, sheet_round.question, options) or default
    for game in sheet_round.games:
        if sheet_round.answer == LEAVE_OUT and (game.acts or game.step is Step.ASK):
            game.step = Step.LEFT_OUT


def _latest_round(
    night: Night, rounds: Sequence[SheetRound], matched_nights: Sequence[Night | None]
) -> SheetRound | None:
    """Return the one round that may be this recent night's: the nearest in date, or else the last."""

    def distance(each: SheetRound) -> datetime.timedelta:
        return abs(each.date - night.date) if each.date and night.date else _LATER

    last_number = max((each.number or 0 for each in rounds), default=0)
    free = [
        each
        for each, matched in zip(rounds, matched_nights, strict=True)
        if matched in (None, night) or not (each.label or each.date)
        if each.number in (None, last_number) and distance(each) <= _LATER
    ]
    return min(reversed(free), key=distance, default=None)


def _seated(
    night: Night, sheet_round: SheetRound, tables: WaitingTables
) -> list[tuple[Table, frozenset[Entrant]]]:
    """Return the night's waiting tables that seat most of a new game's players, each with those players."""
    new = (players(game.outcome) for game in sheet_round.games if game.is_new_game)
    return [(table, people) for people in new if (table := tables.table_for(night, people))]


def _fills_night(night: Night, sheet_round: SheetRound, tables: WaitingTables) -> bool:
    """Return whether all the round's new games have tables waiting in this night, half of them exactly."""
    date, seated = sheet_round.date, _seated(night, sheet_round, tables)
    exact = sum(set(table.people) == people for table, people in seated)
    return (
        0 < sum(game.is_new_game for game in sheet_round.games) == len(seated) <= exact * 2
        and (not date or not night.date or date >= night.date - _EARLIER)
        and sheet_round.number in (None, night.number)
    )


class _Calendar:
    """A league's nights, indexed by number and date, with who has a result in each."""

    def __init__(
        self, nights: Sequence[Night], stored: Sequence[StoredGame], waiting: Sequence[Table]
    ) -> None:
        self.open = [night for night in nights if not night.closed]
        # A score card can come after its night has closed.
        self.recent = self.open or list(nights[-1:])
        self._nights: dict[int | None, Night] = {night.pk: night for night in nights}
        self._numbered: dict[int | None, Night] = {night.number: night for night in nights}
        self._dated: dict[datetime.date | None, list[Night]] = defaultdict(list)
        for night in nights:
            self._dated[night.date].append(night)
        self._scorers: dict[int | None, set[Entrant]] = defaultdict(set)
        self._tables = Counter(table.match.night_id for table in waiting if table.pending)
        for game in (game for game in stored if not game.is_void):
            self._scorers[game.night_id] |= players(game.outcome)
            self._tables[game.night_id] += not game.outcome.is_bye

    def night_of_games(self, sheet_round: SheetRound) -> Night | None:
        """Return the night that has most of the round's matched games, apart from any that leave it."""
        whole = self._matched_whole(sheet_round) if sheet_round.date else ()
        staying = Counter(
            stored.night_id
            for game, stored in sheet_round.matched
            if stored.night_id and not (game.changes_date and stored.dates and stored.night_id not in whole)
        )
        return self._nights[staying.most_common(1)[0][0]] if staying else None

    def nights_for(self, sheet_round: SheetRound) -> list[Night]:
        """Return the nights of the round's date, or the undated night of its number.

        A round with a label gets no night in which one of its players already has a result.
        """
        numbered, date = self.numbered(sheet_round), sheet_round.date
        if numbered and date and numbered.date == date:
            return [numbered]
        new = {person for game in sheet_round.games if game.is_new_game for person in players(game.outcome)}
        if date:
            found = self._dated[date][:_MOST_OFFERED]
        else:
            found = [numbered] if numbered and not numbered.date else []
        return [night for night in found if not (sheet_round.label and new & self._scorers[night.pk])]

    def numbered(self, sheet_round: SheetRound) -> Night | None:
        """Return the night that has the round's number."""
        return self._numbered.get(sheet_round.number)

    def near(self, sheet_round: SheetRound) -> list[Night | None]:
        """Return the other nights to offer for a round: those of its date or number, and the open one."""
        same_day = self._dated[sheet_round.date][:_MOST_OFFERED] if sheet_round.date else []
        return [*same_day, self.numbered(sheet_round), *self.open]

    def is_redated(self, sheet_round: SheetRound, night: Night) -> bool:
        """Return whether the night takes the round's date, as it has none or all its games are given it."""
        corrected = any(
            game.changes_date and stored.night_id == night.pk for game, stored in sheet_round.matched
        )
        return corrected and (not night.date or night.pk in self._matched_whole(sheet_round))

    def _matched_whole(self, sheet_round: SheetRound) -> set[int | None]:
        """Return the ids of the nights whose every table is matched by one of this round's games."""
        counts = Counter(stored.night_id for game, stored in sheet_round.matched if not game.outcome.is_bye)
        return {night_id for night_id, count in counts.items() if count >= self._tables[night_id]}
