"""The tabs of an XLSX workbook."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from io import BytesIO
from typing import Any

from tracker.formats.sheets.grid import MAX_COLUMNS, Tab, refuse
from tracker.rules.names import tidy
from tracker.rules.text import Refusal, _

# Room for a full sheet of MAX_ROWS, and far below what a file made to explode unpacks to.
MAX_UNPACKED_BYTES = 40 * 1024 * 1024

_MAX_VISIBLE_TABS = 40
_MAX_TABS = 200
_LAST_EXCEL_ROW = 1_048_576
_DAMAGED = _("This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.")


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def workbook_tabs(content: bytes) -> list[Tab]:
    # Imported here because it takes a fifth of a second, which every other command would pay.
    from openpyxl import load_workbook

    @cache
    def book(*, values: bool) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(BytesIO(content), read_only=True, data_only=values, keep_links=False)

    def rows(index: int, uncalculated: dict[int, set[int]]) -> Iterator[list[str]]:
        """openpyxl gives a formula or its value, never both, so a tab with formulas is read twice over."""
        results = None
        with _unless_damaged():
            for number, written in enumerate(_rows(book(values=False).worksheets[index], 1, bare=True), 1):
                cells = _texts(written)
                if results is None and any(cell.startswith("=") for cell in cells):
                    results = _rows(book(values=True).worksheets[index], number, bare=False)
                if results is not None:
                    calculated = next(results)[: len(cells)]
                    for position, cell in enumerate(calculated):
                        # A formula that gives an empty text has another type.
                        if cells[position] and cell.value is None and cell.data_type == "n":
                            uncalculated.setdefault(number, set()).add(position)
                    cells = [_text(cell.value) for cell in calculated]
                yield cells

    with _unless_damaged():
        _check_archive(content)
        sheets, active = book(values=False).worksheets, book(values=False).active
        tabs = []
        for index, sheet in enumerate(sheets):
            blanks: dict[int, set[int]] = {}
            title, hidden = tidy(str(sheet.title)), sheet.sheet_state != "visible"
            tabs.append(Tab(partial(rows, index, blanks), title, index, hidden, sheet is active, blanks))
    if len(tabs) > _MAX_TABS or sum(not tab.hidden for tab in tabs) > _MAX_VISIBLE_TABS:
        raise refuse(_("The workbook has too many tabs. Save the one that you need alone, as CSV."))
    return tabs


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """A damaged workbook can make zipfile, zlib, the XML parser or openpyxl raise nearly anything."""
    try:
        yield
    except Refusal:
        raise
    except Exception:
        raise refuse(_DAMAGED) from None


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
    # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise refuse(_("The workbook unpacks to more than 40 MB. Save the results sheet alone, as CSV."))
    if any(part.filename in ("mimetype", "Index/Document.iwa") for part in parts):
        raise refuse(_("This is an OpenDocument or Numbers file. Save it as XLSX or CSV."))
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise refuse(_DAMAGED)


def _rows(sheet: Any, first: int, *, bare: bool) -> Iterator[tuple[Any, ...]]:
    yield from sheet.iter_rows(first, _LAST_EXCEL_ROW, 1, MAX_COLUMNS, values_only=bare)


def _texts(values: tuple[object, ...]) -> list[str]:
    left, cells = len(values) - values.count(None), []
    for value in values:
        if not left:
            break
        left -= value is not None
        cells.append(_text(value))
    return cells


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # An array formula or a data table is an object.
    return "" if value is None else "=" if hasattr(value, "ref") else str(value)
