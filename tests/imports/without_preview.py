"""Imports a sheet in one step, for tests and benchmarks that are not about the preview."""

from tracker.formats.sheets.reading import Reading
from tracker.imports.services.answers import ALL_NAMES
from tracker.imports.services.applying import apply_plan, read_sheet
from tracker.imports.services.names import AS_WRITTEN


def bring_in(league, content, by, answers=None):
    """Takes names as they are written. Returns the import, or None if nothing was new."""
    sheet, answers = read_sheet(league, content, Reading()), {ALL_NAMES: AS_WRITTEN, **(answers or {})}
    return apply_plan(league, sheet, answers, by, seen=None, twice_accepted=True)[1]
