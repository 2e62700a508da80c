"""Read a results sheet: one row per player per game."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from tracker.formats.columns import Column, Header, columns_in, flag, label, read_header, whole_number
from tracker.formats.dates import DateOrder, date_order, read_date
from tracker.formats.grid import (
    HEADER_SEARCH_ROWS,
    MAX_ROWS,
    Row,
    is_workbook,
    read_grids,
    refuse,
    too_many_rows,
)
from tracker.rules.league.season import (
    Entrant,
    Line,
    Outcome,
    Season,
    check_objective_points,
    check_surviving_points,
    check_table,
)
from tracker.rules.missions import PRIMARIES
from tracker.rules.missions.base import MAX_PRIMARY, MAX_SECONDARY
from tracker.rules.names import MAX_NAME_LENGTH, clean_name, name_key
from tracker.rules.ranking import Finish
from tracker.rules.setup import MAX_PLAYERS
from tracker.rules.text import Refusal, _

BYE = "bye"


@dataclass(slots=True)
class _Game:
    table: str
    round: str
    date: datetime.date | None
    rows: list[Row] = field(default_factory=list)
    finishes: list[Finish] = field(default_factory=list)
    bye: bool = False


def read_results(content: bytes, dates: DateOrder | None = None) -> Season:
    """The whole season, or a Refusal that names the row and column. `dates` settles 03/04."""
    header, body = _find_results(content)
    rows = [row for row in body if row[1] != header.cells]
    if len(rows) > MAX_ROWS:
        raise too_many_rows()
    games = _group(header, rows, dates, ragged_is_wrong=not is_workbook(content))
    entrants = _entrants(header, rows)
    outcomes = [_outcome(header, game, entrants) for game in games]
    if all(outcome.date for outcome in outcomes):
        outcomes.sort(key=lambda outcome: (outcome.date, len(outcome.round), outcome.round))
    return Season(tuple(dict.fromkeys(entrants.values())), tuple(outcomes))


def _missing(columns: set[Column]) -> list[Column]:
    """The needed columns that are not among these."""
    if Column.TABLE in columns:
        columns = columns | {Column.GAME}
    if {Column.PRIMARY, Column.SECONDARY} <= columns:
        columns = columns | {Column.OBJECTIVE_POINTS}
    needed = (Column.GAME, Column.PLAYER, Column.OBJECTIVE_POINTS, Column.SURVIVING_POINTS)
    return [column for column in needed if column not in columns]


def _find_results(content: bytes) -> tuple[Header, Iterator[Row]]:
    found: list[tuple[str, Row, Iterator[Row]]] = []
    nearest: tuple[int, set[Column]] = (0, set())
    unreadable: Refusal | None = None
    for grid in read_grids(content):
        try:
            for row in islice(grid.rows, HEADER_SEARCH_ROWS):
                columns = columns_in(row[1])
                if not _missing(columns):
                    found.append((grid.title, row, grid.rows))
                    break
                nearest = max(nearest, (row[0], columns), key=lambda candidate: len(candidate[1]))
        except Refusal as refusal:
            # Text split at the wrong delimiter can look broken.
            unreadable = refusal
    if len(found) > 1 and is_workbook(content):
        message = _(
            "The sheets “%(one)s” and “%(other)s” both hold results. Put them on one sheet.",
            one=found[0][0],
            other=found[1][0],
        )
        raise refuse(message)
    if found:
        return read_header(found[0][1]), found[0][2]
    if len(nearest[1]) > 1:
        column = _missing(nearest[1])[0]
        raise refuse(_("Row %(row)d, the header, has no “%(column)s” column.", row=nearest[0], column=column))
    raise unreadable or refuse(
        _("The sheet has no header row. It needs: game, player, objective points, surviving points.")
    )


def _group(header: Header, rows: list[Row], dates: DateOrder | None, *, ragged_is_wrong: bool) -> list[_Game]:
    order = dates or date_order({header.text(row, Column.DATE) for row in rows})
    day = cache(lambda text: read_date(text, order) if text else None)
    folded = cache(name_key)
    naming = [column for column in (Column.GAME, Column.TABLE) if column in header.positions]
    games: dict[object, _Game] = {}
    for row in rows:
        if ragged_is_wrong and len(row[1]) > len(header.cells):
            message = _(
                "Row %(row)d has more cells than the header. Put quotation marks around a name with a comma.",
                row=row[0],
            )
            raise refuse(message)
        names = [label(header.text(row, column)) for column in naming]
        if not any(names):
            raise header.fault(row, naming[0], refuse(_("The game is missing.")))
        night, date = label(header.text(row, Column.ROUND)), header.read(row, Column.DATE, day)
        bye = BYE in map(folded, names)
        key = row[0] if bye else (*map(folded, names), folded(night), date)
        game = games.setdefault(key, _Game(BYE if bye else names[-1] or names[0], night, date, bye=bye))
        game.rows.append(row)
        game.finishes.append(Finish(0) if bye else _finish(header, row))
    return list(games.values())


def _finish(header: Header, row: Row) -> Finish:
    return Finish(
        _objective_points(header, row),
        header.read(
            row, Column.SURVIVING_POINTS, lambda text: check_surviving_points(whole_number(text or "0"))
        ),
        header.read(row, Column.CONCEDED, flag),
    )


def _objective_points(header: Header, row: Row) -> int:
    parts = [header.text(row, column) for column in (Column.PRIMARY, Column.SECONDARY)]
    has_parts = {Column.PRIMARY, Column.SECONDARY} <= header.positions.keys()
    has_total = Column.OBJECTIVE_POINTS in header.positions
    if has_parts and not header.text(row, Column.OBJECTIVE_POINTS) and (any(parts) or not has_total):
        primary = header.read(row, Column.PRIMARY, lambda text: _part(text, MAX_PRIMARY))
        return primary + header.read(row, Column.SECONDARY, lambda text: _part(text or "0", MAX_SECONDARY))
    with header.blaming(row, Column.OBJECTIVE_POINTS):
        total = check_objective_points(whole_number(header.text(row, Column.OBJECTIVE_POINTS)))
        # Beside a total, these two columns may instead hold the missions' names.
        numbers = [
            int(part) for part in map(label, parts) if part.isascii() and part.isdigit() and len(part) < 9
        ]
        if len(numbers) == len(parts) and sum(numbers) != total:
            raise refuse(
                _("Primary and secondary add up to %(sum)d, not %(total)d.", sum=sum(numbers), total=total)
            )
    return total


def _part(text: str, most: int) -> int:
    points = whole_number(text)
    if not 0 <= points <= most:
        raise refuse(_("These points run from 0 to %(most)d, not %(points)d.", most=most, points=points))
    return points


def _entrants(header: Header, rows: list[Row]) -> dict[str, Entrant]:
    """By each spelling; the first is kept. Someone who is a guest in only some rows has become a member."""
    key_of = cache(lambda text: name_key(clean_name(text)))
    own_rows: dict[str, list[Row]] = {}
    for row in rows:
        own_rows.setdefault(header.read(row, Column.PLAYER, key_of), []).append(row)
    entrants = {}
    for own in own_rows.values():
        spellings = [header.text(row, Column.PLAYER) for row in own]
        guest = {header.read(row, Column.GUEST, flag) for row in own} == {True}
        dropped = True in {header.read(row, Column.DROPPED, flag) for row in own}
        entrants.update(dict.fromkeys(spellings, Entrant(spellings[0], guest, dropped)))
    return entrants


def _outcome(header: Header, game: _Game, entrants: dict[str, Entrant]) -> Outcome:
    lines = tuple(
        Line(
            entrants[header.text(row, Column.PLAYER)], finish, header.text(row, Column.ARMY)[:MAX_NAME_LENGTH]
        )
        for row, finish in zip(game.rows, game.finishes, strict=True)
    )
    try:
        if not game.bye:
            check_table([line.entrant.name for line in lines])
    except Refusal as refusal:
        if refusal.field:
            raise header.fault(game.rows[int(refusal.field)], Column.PLAYER, refusal) from None
        # A slip in a round or date splits a game, so the message shows all that tells games apart.
        naming = (Column.GAME, Column.TABLE, Column.ROUND, Column.DATE)
        cells = [
            (column, header.text(game.rows[0], column)) for column in naming if column in header.positions
        ]
        which = ", ".join(f"{column} “{text[:MAX_NAME_LENGTH]}”" for column, text in cells)
        cause = refuse(_("%(cause)s Check the rows with %(which)s.", cause=refusal.message, which=which))
        if len(lines) > MAX_PLAYERS + 1 and not game.round and not game.date:
            cause = refuse(
                _("%(cause)s If table numbers repeat, add a round or date column.", cause=cause.message)
            )
        column = Column.GAME if Column.GAME in header.positions else Column.TABLE
        raise header.fault(game.rows[0], column, cause) from None
    mission = next(filter(None, (header.text(row, Column.MISSION) for row in game.rows)), "")
    return Outcome(lines, game.table, game.round, game.date, _mission(mission))


def _mission(text: str) -> str:
    """The slug of a known Primary, or else the text itself."""
    slug = "-".join(text.casefold().split())
    return slug if slug in PRIMARIES else text[:MAX_NAME_LENGTH]
