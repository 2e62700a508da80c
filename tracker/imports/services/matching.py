"""Deciding which of a sheet's games the league already has. docs/league-files.md states the same rules.

1. Rows that were imported before are the game that they made.
2. The same players with the same points at the same time are the same game.
3. A game that is only like one of the league's is a question, and has no default.
4. Any other game is new.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product

from tracker.formats.sheets.sections import round_number
from tracker.imports.services.answers import Answers
from tracker.imports.services.games import SheetGame, SheetRound, Step, corrected, players
from tracker.imports.services.stored import StoredGame, by_sheet_key
from tracker.leagues.selectors.results import ResultVersion
from tracker.nights.selectors.tables import Table
from tracker.rules.league.season import Entrant, Outcome

# Of the league's games under one key, the latest that are compared. It keeps the cost linear.
_MOST_COMPARED = 10
_MOST_QUESTIONS_A_GAME = 3


def match_games(
    games: Sequence[SheetGame], stored: Sequence[StoredGame], waiting: Sequence[Table], answers: Answers
) -> None:
    """Set each game's step, and the league's game that it matches. Most byes are left to `match_byes`."""
    _match_imported_rows(games, stored, answers)
    tables = [game for game in games if not game.outcome.is_bye]
    awaited = {frozenset(table.people) for table in waiting if table.pending}
    for game, other in _free_pairs(tables, stored, _same_game_keys_of_sheet, _same_game_keys_of_league):
        equal = [version for version in other.versions if _same_points(game.outcome, version.outcome)]
        if equal and _same_time(game.outcome, other, is_awaited=players(game.outcome) in awaited):
            _settle(game, other, other.current if other.current in equal else equal[-1], answers)

    missing = set(missing_from(games, stored))

    def keys_of_sheet(game: SheetGame) -> Iterable[Hashable]:
        times = (game.outcome.date, round_number(game.outcome.round), "missing")
        return _likeness_keys(game.outcome, game.likely_players, times)

    def keys_of_league(game: StoredGame) -> Iterable[Hashable]:
        times = (*game.dates, *game.round_numbers, "missing" if game in missing else None)
        return _likeness_keys(game.outcome, players(game.outcome), times)

    for game, other in _free_pairs(tables, stored, keys_of_sheet, keys_of_league, matched=games):
        if _is_alike(game, other, is_missing=other in missing):
            game.ask(other, answers)


def match_byes(rounds: Sequence[SheetRound], stored: Sequence[StoredGame], answers: Answers) -> None:
    """Match the sheet's byes once its rounds have their nights, as one bye looks like any other.

    A player's bye in the same night is the same bye. Someone else's in that night is a question, and so is
    the player's own in another, unless the dates differ.
    """
    games = [game for each in rounds for game in each.games]
    places: dict[SheetGame, set[object]] = {}
    for each in rounds:
        where = {_place(other) for _game, other in each.matched}
        where |= set(filter(None, (each.night and each.night.pk, each.date)))
        places |= {game: where for game in each.games if game.step is Step.ADD and game.outcome.is_bye}
    missing = set(missing_from(games, stored))

    def pairs() -> Iterator[tuple[SheetGame, StoredGame]]:
        return _free_pairs(
            places,
            stored,
            lambda bye: _bye_keys(bye.likely_players, places[bye]),
            lambda bye: _bye_keys(players(bye.outcome), [_place(bye)]) if bye.outcome.is_bye else (),
            matched=games,
        )

    for bye, other in pairs():
        if _place(other) in places[bye] and players(bye.outcome) == players(other.outcome):
            bye.step, bye.stored = Step.KNOWN, other
    for bye, other in pairs():
        may_be_same_time = other.same_date(bye.outcome) is not False or other in missing
        if other.current.counts and (_place(other) in places[bye] or may_be_same_time):
            bye.ask(other, answers)


def missing_from(games: Sequence[SheetGame], stored: Sequence[StoredGame]) -> list[StoredGame]:
    """Return the imported games that a sheet lacks, though it repeats their import or an earlier one."""
    matched = {game.stored for game in games if game.stored}
    first_import = min((game.import_id for game in matched if game.import_id), default=None)
    nights = {game.night_id for game in matched if game.imported and game.night_id}
    return [
        game
        for game in stored
        if game.imported and game.current.counts and game not in matched
        if game.night_id in nights or (first_import and (game.import_id or 0) >= first_import)
    ]


def _match_imported_rows(games: Sequence[SheetGame], stored: Sequence[StoredGame], answers: Answers) -> None:
    """Match the rows that were imported before. Of two versions of a game, the current one wins."""
    imported = by_sheet_key(stored)
    repeated = {game: imported[game.key] for game in games if game.key in imported}
    current = {other for game, other in repeated.items() if other.imported[game.key] is other.current}
    tables = [game for game in games if not game.outcome.is_bye]
    repeats_tables = not tables or any(game in repeated for game in tables)
    for game, other in repeated.items():
        is_current = other.imported[game.key] is other.current
        # Without a date, a bye's row is the same in any week's sheet, so it proves little by itself.
        is_sure = game.outcome.date or not game.outcome.is_bye or (repeats_tables and is_current)
        if is_sure and (is_current or other not in current):
            _settle(game, other, other.imported[game.key], answers)


def _settle(game: SheetGame, stored: StoredGame, version: ResultVersion, answers: Answers) -> None:
    """Take a sheet's game to be the league's game `stored`, one of whose versions it repeats.

    A date or Victory Points that the league lacks are offered as a correction. A later change stands.
    """
    is_same = _figures(corrected(stored.outcome, game.outcome)) == _figures(stored.outcome)
    adds_date = stored.gets_new_date(game.outcome) and game.key not in stored.imported
    if stored.is_void or (is_same and not adds_date):
        game.step, game.stored = Step.KNOWN, stored
    elif version is stored.current and _same_points(game.outcome, stored.outcome):
        game.ask(stored, answers, default=Step.CORRECT)
    else:
        game.ask(stored, answers, default=Step.LEAVE)


def _same_points(one: Outcome, other: Outcome) -> bool:
    """Return whether two outcomes have the same players and figures, apart from any that one leaves blank."""
    return _figures(corrected(one, other)) == _figures(corrected(other, one))


def _same_time(outcome: Outcome, stored: StoredGame, *, is_awaited: bool) -> bool:
    """Return whether two games with equal points share a date or, failing dates, a round or Victory Points.

    If a table of these players `is_awaited`, the sheet may have that game instead, so the round must agree.
    """
    same_date, same_round = stored.same_date(outcome), stored.same_round(outcome)
    if same_date is False or (is_awaited and not same_round and not (same_date and same_round is None)):
        return False
    has_victory_points = bool(_victory_points(outcome) and _victory_points(stored.outcome))
    return bool(same_date or same_round) or (same_round is None and has_victory_points)


def _is_alike(game: SheetGame, stored: StoredGame, *, is_missing: bool) -> bool:
    """Return whether a sheet's game is enough like one of the league's to ask about it."""
    new, old = game.outcome, stored.outcome
    same_date, same_round = stored.same_date(new), stored.same_round(new)
    size, shared = max(len(new.lines), len(old.lines)), len(game.likely_players & players(old))
    same_time = same_date or (same_date is None and same_round) or is_missing
    if _objective_points(new) == _objective_points(old):
        same_victory_points = _victory_points(new) and _victory_points(new) == _victory_points(old)
        if same_time or same_victory_points or shared * 2 > size:
            return True
    # A game that was voided is often played again.
    if stored.is_void or shared * 2 <= size:
        return False
    equal_lines = len(_figures(corrected(old, new)) & _figures(corrected(new, old)))
    if shared == size and (equal_lines >= size - 2 or (same_date is None and same_round is None)):
        return True
    return bool(same_time) or (equal_lines * 2 > size and same_date is not False)


def _free_pairs(
    games: Collection[SheetGame],
    stored: Sequence[StoredGame],
    keys_of_sheet: Callable[[SheetGame], Iterable[Hashable]],
    keys_of_league: Callable[[StoredGame], Iterable[Hashable]],
    *,
    matched: Collection[SheetGame] = (),
) -> Iterator[tuple[SheetGame, StoredGame]]:
    """Yield the pairs of games that share a key, closest first, while neither has been matched.

    The caller matches a pair by setting the sheet's game's `stored`. So each game is matched at most once.
    """
    taken = {game.stored for game in (*games, *matched)}
    unmatched = [game for game in games if game.stored is None]
    # Keeping only the keys' hashes saves memory. A collision merely adds a pair to compare.
    index: dict[int, list[StoredGame]] = defaultdict(list)
    for other in (other for other in stored if unmatched and other not in taken):
        for key in keys_of_league(other):
            index[hash(key)].append(other)
    pairs = dict.fromkeys(
        (game, other)
        for game in (unmatched if index else ())
        for key in keys_of_sheet(game)
        for other in reversed(index.get(hash(key), [])[-_MOST_COMPARED:])
    )
    for game, other in sorted(pairs, key=lambda pair: (-_closeness(*pair), -pair[1].outcome.id)):
        asked = [question.stored for question in game.questions]
        is_free = game.stored is None and other not in taken
        if is_free and other not in asked and len(asked) < _MOST_QUESTIONS_A_GAME:
            yield game, other
            taken.add(game.stored)


def _closeness(game: SheetGame, stored: StoredGame) -> int:
    """Return a score that is higher the more two games have in common."""
    new, old = game.outcome, stored.outcome
    in_common = (
        len(game.likely_players & players(old)),
        len(_scores(new) & _scores(old)),
        len(_victory_points(new) & _victory_points(old)) * 2,
        (_objective_points(new) == _objective_points(old)) * 3,
        bool(stored.same_date(new)) * 3,
        bool(stored.same_round(new)),
    )
    return sum(in_common)


def _same_game_keys_of_sheet(game: SheetGame) -> Iterable[Hashable]:
    """Return the index keys under which the league's copy of this game would be."""
    return product([_scores(game.outcome)], (game.outcome.date, round_number(game.outcome.round), None))


def _same_game_keys_of_league(game: StoredGame) -> Iterable[Hashable]:
    """Return index keys for each version's players and Objective Points, with and without a time."""
    return product(
        {_scores(each.outcome) for each in game.versions}, (*game.dates, *game.round_numbers, None)
    )


def _likeness_keys(
    outcome: Outcome, people: frozenset[Entrant], times: Iterable[datetime.date | int | str | None]
) -> Iterator[Hashable]:
    """Yield index keys such that any two games that `_is_alike` accepts share at least one."""
    if outcome.is_bye:
        return
    points, groups = _objective_points(outcome), _majorities(people)
    yield from product([points, *groups], filter(None, times))
    yield from product([points], [*groups, _victory_points(outcome) or object()])
    yield from product([people], [*_scores(outcome), None])
    yield from _majorities(_scores(outcome))


def _bye_keys(player: frozenset[Entrant], places: Iterable[object]) -> list[Hashable]:
    """Return index keys for a bye's player, for its place, and for the two together."""
    return [player, *(key for place in places for key in ((player, place), ("anyone", place)))]


def _majorities(items: Collection[Hashable]) -> list[Hashable]:
    """Return every three of a table's players or lines, and at a table of three every two as well."""
    sizes = (2, 3) if len(items) == 3 else (3,)
    return [frozenset(group) for size in sizes for group in combinations(items, size)]


def _place(game: StoredGame) -> object:
    """Return the id of a game's night, or else its date, which may be None."""
    return game.night_id or game.outcome.date


def _figures(outcome: Outcome) -> frozenset[Hashable]:
    """Return each player with all that decides their place."""
    return frozenset((line.entrant, line.finish.strength) for line in outcome.lines)


def _scores(outcome: Outcome) -> frozenset[Hashable]:
    """Return each player with their Objective Points."""
    return frozenset((line.entrant, line.finish.objective_points) for line in outcome.lines)


def _objective_points(outcome: Outcome) -> tuple[int, ...]:
    """Return a game's Objective Points in order, whoever scored them."""
    return tuple(sorted(line.finish.objective_points for line in outcome.lines))


def _victory_points(outcome: Outcome) -> frozenset[int]:
    """Return a game's Victory Points that are known and above 0, whoever had them."""
    return frozenset(filter(None, (line.finish.victory_points for line in outcome.lines)))
