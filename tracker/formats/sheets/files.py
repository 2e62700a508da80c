"""Telling a workbook from text."""

from tracker.formats.sheets.grid import MAX_BYTES, Tab, refuse
from tracker.formats.sheets.reading import Reading
from tracker.formats.sheets.text import decode
from tracker.formats.sheets.workbook import is_workbook, workbook_tabs
from tracker.rules.text import _


def open_file(content: bytes, reading: Reading) -> str | list[Tab]:
    """Its text, or those of its tabs that hold anything."""
    if len(content) > MAX_BYTES:
        raise refuse(_("The file is larger than 5 MB."))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise refuse(_("This is an old Excel file or has a password. Save it as a plain XLSX or CSV file."))
    reading.is_text = not is_workbook(content)
    return decode(content, reading) if reading.is_text else [tab for tab in workbook_tabs(content) if tab.top]
