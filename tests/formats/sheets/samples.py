from io import BytesIO
from pathlib import Path

from openpyxl import Workbook

from tracker.formats.sheets.layout import Choices
from tracker.formats.sheets.reading import Reading

SHEETS = Path(__file__).parents[2] / "data" / "sheets"


def sample(name):
    return (SHEETS / name).read_bytes()


def workbook(**tabs):
    """A tab is rows of cells, or CSV text. An underscore in its title is a space."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in [line.split(",") for line in rows.splitlines()] if isinstance(rows, str) else rows:
            sheet.append(row)
    output = BytesIO()
    book.save(output)
    return output.getvalue()


def read(reader, content, **choices):
    """What the reader gives, and its notes as one text."""
    reading = Reading(Choices(**choices))
    found = reader(content.encode() if isinstance(content, str) else content, reading)
    return found, "\n".join(str(note.message) for note in reading.notes)
