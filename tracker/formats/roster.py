"""Reading a roster, from a plain list of names or from a sheet."""

import re
from itertools import islice

from tracker.formats.columns import Column, Header, columns_in, flag, read_header
from tracker.formats.grid import (
    HEADER_SEARCH_ROWS,
    MAX_ROWS,
    Row,
    clean_cell,
    decode,
    is_workbook,
    read_grids,
    refuse,
    too_many_rows,
)
from tracker.rules.league.season import Entrant
from tracker.rules.names import clean_name, name_key
from tracker.rules.text import Refusal, _

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_roster(content: bytes) -> list[Entrant]:
    """Each person once, in the file's order and first spelling."""
    found = _under_header(content)
    listed = _from_column(*found) if found else _from_list(content)
    if not listed:
        raise refuse(_("The roster has no names."))
    if len(listed) > MAX_ROWS:
        raise too_many_rows()
    entrants: dict[str, Entrant] = {}
    for entrant in listed:
        entrants.setdefault(name_key(entrant.name), entrant)
    return list(entrants.values())


def _under_header(content: bytes) -> tuple[Header, list[Row]] | None:
    candidates = []
    for grid in read_grids(content):
        top: list[Row] = []
        # Text split at the wrong delimiter can look broken.
        try:
            top.extend(islice(grid.rows, HEADER_SEARCH_ROWS))
            fault = None
        except Refusal as refusal:
            fault = refusal
        candidates += [(row, top, grid, fault) for row in top if Column.PLAYER in columns_in(row[1])]
    if not candidates:
        return None
    # A title such as "Players" can stand above the real header, which has more columns.
    header, top, grid, fault = max(candidates, key=lambda candidate: len(candidate[0][1]) > 1)
    if len(header[1]) == 1 and not is_workbook(content):
        rows = _lines(content)
    elif fault:
        raise fault
    else:
        rows = [*top, *grid.rows]
    return read_header(header), [row for row in rows if row[0] > header[0]]


def _from_column(header: Header, rows: list[Row]) -> list[Entrant]:
    return [
        Entrant(
            header.read(row, Column.PLAYER, clean_name),
            header.read(row, Column.GUEST, flag),
            header.read(row, Column.DROPPED, flag),
        )
        for row in rows
        if header.text(row, Column.PLAYER) and row[1] != header.cells
    ]


def _from_list(content: bytes) -> list[Entrant]:
    workbook = is_workbook(content)
    rows = (
        next(filter(None, (list(grid.rows) for grid in read_grids(content))), [])
        if workbook
        else _lines(content)
    )
    if _has_columns(content, rows):
        raise refuse(
            _("The roster has several columns. Put “player” or “name” above the one with the names.")
        )
    entrants = []
    for number, cells in rows:
        try:
            entrants.append(Entrant(clean_name(cells[-1])))
        except Refusal as refusal:
            raise refuse(_("Row %(row)d: %(cause)s", row=number, cause=refusal.message)) from None
    return entrants


def _has_columns(content: bytes, rows: list[Row]) -> bool:
    if is_workbook(content):
        return any(sum(map(bool, cells)) > 1 for _number, cells in rows)
    # "Smith, Jr" is a name, so commas mark columns only if every line has one with no space after it.
    lines = [_QUOTED.sub("x", line).strip(" ,;\t") for line in decode(content).splitlines()]
    filled = [line for line in lines if line]
    return bool(filled) and all(re.search(r"[;\t]|,\S", line) for line in filled)


def _lines(content: bytes) -> list[Row]:
    """Each line as one cell, without the quotes and empty columns that a spreadsheet adds."""
    rows = []
    for number, line in enumerate(decode(content).splitlines(), 1):
        bare = line.strip(" ,;\t")
        quoted = _QUOTED.fullmatch(bare)
        if name := clean_cell(quoted[1].replace('""', '"') if quoted else bare):
            rows.append((number, [name]))
            if len(rows) > MAX_ROWS + HEADER_SEARCH_ROWS:
                raise too_many_rows()
    return rows
