"""The columns of a results sheet or a roster, and what their cells can say."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from tracker.formats.grid import Row, heading_key, refuse
from tracker.rules.text import Refusal, _

Value = TypeVar("Value")


class Column(StrEnum):
    GAME = "game"
    TABLE = "table"
    ROUND = "round"
    DATE = "date"
    MISSION = "mission"
    PLAYER = "player"
    ARMY = "army"
    OBJECTIVE_POINTS = "objective points"
    PRIMARY = "primary"
    SECONDARY = "secondary"
    SURVIVING_POINTS = "surviving points"
    CONCEDED = "conceded"
    GUEST = "guest"
    DROPPED = "dropped out"


_OTHER_HEADINGS = {
    Column.GAME: ("game no", "game number", "game id", "match"),
    Column.TABLE: ("table no", "table number"),
    Column.ROUND: ("round no", "round number", "night", "week"),
    Column.MISSION: ("scenario",),
    Column.PLAYER: ("player name", "name", "players", "names"),
    Column.ARMY: ("faction", "sectorial"),
    Column.OBJECTIVE_POINTS: ("objective pts", "op", "ops", "objectives", "objective"),
    Column.PRIMARY: ("primary points",),
    Column.SECONDARY: ("secondary points",),
    Column.SURVIVING_POINTS: (
        *("surviving army points", "surviving pts", "survivors", "surviving"),
        *("vp", "vps", "victory points"),
    ),
    Column.CONCEDED: ("concede", "concession"),
    Column.GUEST: ("guests",),
    Column.DROPPED: ("dropped",),
}
# Each heading's column, and its rank: a sheet with both `player` and `name` means the first.
_HEADINGS = {
    heading_key(heading): (column, rank)
    for column in Column
    for rank, heading in enumerate((column.value, *_OTHER_HEADINGS.get(column, ())))
}
_YES = {"yes", "y", "true", "1", "x", "sí", "si", "ja", "oui", "verdadero", "wahr", "vrai", "✓", "✔"}
_NO = {"", "no", "n", "false", "0", "-", "–", "—", "nein", "non", "falso", "falsch", "faux"}
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:[.,]0*)?")
_THOUSANDS = re.compile(r"[12][.,][0-9]{3}")
_QUOTED_LENGTH = 60


def columns_in(cells: list[str]) -> set[Column]:
    return {_HEADINGS[key][0] for key in map(heading_key, cells) if key in _HEADINGS}


@dataclass(frozen=True, slots=True)
class Header:
    cells: list[str]
    positions: dict[Column, int]

    def text(self, row: Row, column: Column) -> str:
        cells, position = row[1], self.positions.get(column)
        return cells[position] if position is not None and position < len(cells) else ""

    def read(self, row: Row, column: Column, reader: Callable[[str], Value]) -> Value:
        try:
            return reader(self.text(row, column))
        except Refusal as refusal:
            raise self.fault(row, column, refusal) from None

    @contextmanager
    def blaming(self, row: Row, column: Column) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self.fault(row, column, refusal) from None

    def fault(self, row: Row, column: Column, cause: Refusal) -> Refusal:
        message = _(
            "Row %(row)d, column “%(column)s”: %(cause)s",
            row=row[0],
            column=self.cells[self.positions[column]][:_QUOTED_LENGTH],
            cause=cause.message,
        )
        return Refusal(cause.code, message, field="file")


def read_header(row: Row) -> Header:
    number, cells = row
    known = [(*_HEADINGS[key], at) for at, key in enumerate(map(heading_key, cells)) if key in _HEADINGS]
    chosen: dict[Column, tuple[int, int]] = {}
    for column, rank, position in sorted(known):
        if column in chosen and chosen[column][0] == rank:
            heading = cells[position][:_QUOTED_LENGTH]
            raise refuse(_("Row %(row)d has two columns called “%(column)s”.", row=number, column=heading))
        chosen.setdefault(column, (rank, position))
    return Header(cells, {column: position for column, (_rank, position) in chosen.items()})


def label(text: str) -> str:
    """A game's or round's name, with a spreadsheet's `1.0` read as `1`."""
    found = _WHOLE_NUMBER.fullmatch(text)
    return str(int(found[1])) if found else text


def flag(text: str) -> bool:
    word = label(text).casefold()
    if word not in _YES and word not in _NO:
        raise refuse(_("“%(text)s” is neither yes nor no.", text=text[:_QUOTED_LENGTH]))
    return word in _YES


def whole_number(text: str) -> int:
    if not text:
        raise refuse(_("The number is missing."))
    if _THOUSANDS.fullmatch(text):
        raise refuse(_("“%(text)s” is ambiguous. Write the number with no separator.", text=text))
    found = _WHOLE_NUMBER.fullmatch(text.replace("−", "-"))
    if not found:
        raise refuse(_("“%(text)s” is not a whole number.", text=text[:_QUOTED_LENGTH]))
    return int(found[1])
