"""A CSV or XLSX file, however it was saved, as numbered rows of tidy text."""

import csv
import datetime
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO, StringIO

import charset_normalizer

from tracker.formats.spreadsheet import unguard_formula
from tracker.rules.names import tidy
from tracker.rules.text import Refusal, Text, _

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 50_000
# Room for a full sheet of MAX_ROWS, and far below what a file made to explode unpacks to.
MAX_UNPACKED_BYTES = 40 * 1024 * 1024
# How far down a header may be, below titles and notes.
HEADER_SEARCH_ROWS = 30

_MAX_COLUMNS = 64
_MAX_SHEETS = 40
_LAST_EXCEL_ROW = 1_048_576
_DELIMITERS = ",;\t|"
# Short files in other encodings cannot be told apart, so those are for the user to name.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_END = "\0"

# A row's number, as a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Grid:
    """One way to read a file: a workbook's sheet, or text split at one delimiter. `rows` can be read once."""

    title: str
    rows: Iterator[Row]


def refuse(message: Text) -> Refusal:
    return Refusal("invalid-sheet", message, field="file")


def too_many_rows() -> Refusal:
    return refuse(_("The sheet has more than 50,000 rows."))


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_grids(content: bytes) -> list[Grid]:
    if len(content) > MAX_BYTES:
        raise refuse(_("The file is larger than 5 MB."))
    if is_workbook(content):
        return _workbook_grids(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise refuse(_("This is an old Excel file or has a password. Save it as a plain XLSX or CSV file."))
    text = decode(content)
    return [Grid("", _filled(_split(text, delimiter))) for delimiter in _DELIMITERS]


def decode(content: bytes) -> str:
    # A list of names looks messier than prose, hence the threshold.
    found = charset_normalizer.from_bytes(content, threshold=0.5, cp_isolation=_USUAL_ENCODINGS).best()
    text = str(found).rstrip("\0\x1a")
    if found is None or "\0" in text:
        raise refuse(_("This is not a CSV or XLSX file in UTF-8, UTF-16 or Windows-1252."))
    # Text copied from a chat can come in a code fence.
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text)


def clean_cell(text: str) -> str:
    plain = text.isascii() and text.isprintable()
    return unguard_formula(" ".join(text.split()) if plain else tidy(text))


def heading_key(cell: str) -> str:
    """`Objective_Points:` and `objective points` are one heading."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def _filled(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    count = 0
    for number, raw in enumerate(rows, 1):
        cells = [clean_cell(cell) if cell else "" for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            count += 1
            if count > MAX_ROWS + HEADER_SEARCH_ROWS:
                raise too_many_rows()
            yield number, cells


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    # A quotation mark that never closes swallows the rest of the file, and this last line with it.
    reader = csv.reader(StringIO(f"{text}\n{_END}", newline=""), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield cells
            number += 1
    except csv.Error:
        pass
    raise refuse(_("Row %(row)d has a quotation mark that never closes, or is too long.", row=number))


def _damaged() -> Refusal:
    return refuse(_("This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV."))


def _workbook_grids(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    # A damaged workbook can make zipfile, zlib, the XML parser or openpyxl raise nearly anything.
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            parts = archive.infolist()
        # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
        unpacked = sum(part.file_size for part in parts)
        if unpacked > MAX_UNPACKED_BYTES:
            raise refuse(_("The workbook unpacks to more than 40 MB. Save the results sheet alone, as CSV."))
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise _damaged()
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception:
        raise _damaged() from None
    if len(sheets) > _MAX_SHEETS:
        raise refuse(_("The workbook has too many sheets. Save the results sheet alone, as CSV."))

    def rows(index: int) -> Iterator[list[str]]:
        try:
            for values in sheets[index].iter_rows(1, _LAST_EXCEL_ROW, 1, _MAX_COLUMNS, values_only=True):
                yield [] if values.count(None) == len(values) else list(map(_cell_text, values))
        except Exception:
            raise _damaged() from None

    return [Grid(tidy(str(sheet.title)), _filled(rows(index))) for index, sheet in enumerate(sheets)]


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
