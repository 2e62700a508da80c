"""The reader is built from openpyxl's parts, so it must see what openpyxl's own loader sees."""

import datetime
from io import BytesIO

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.formats.sheets.bare_workbooks import bare_workbook
from tests.formats.sheets.samples import SHEETS
from tracker.formats.sheets.grid import clean_cell
from tracker.formats.sheets.workbook import open_workbook
from tracker.formats.sheets.workbook_cells import _text


def of_every_kind():
    book = Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.sheet_state = "hidden"
    book.create_chartsheet("Chart").add_chart(BarChart())
    sheet = book.active = book.create_sheet("Kinds")
    sheet.append([datetime.date(2026, 3, 25), datetime.time(19, 30), datetime.timedelta(hours=30), True])
    sheet.append([None, 1.5, 2.0, "#N/A", " two  words ", "=1+1", 45000])
    sheet["G2"].number_format = "d mmm yy"
    sheet["DX900"] = "far"
    output = BytesIO()
    book.save(output)
    return output.getvalue()


def as_others_write():
    return bare_workbook(
        '<row r="2.0"><c/><c t="s"><v>0</v></c><c r="E2" s="1"/><c s="1"><v>46106</v></c></row>'
        '<row><c t="d"><v>2026-03-25T19:30:00</v></c><c t="str"><f>A1</f><v>said</v></c></row>'
        '<row r="1"><c><v>1</v></c></row>',
        strings="<si><r><t>Zo</t></r><r><t>ë</t></r><rPh sb='0' eb='1'><t>guide</t></rPh></si>",
        styles='<xf/><xf numFmtId="14"/>',
    )


BOOKS = {path.name: path.read_bytes for path in SHEETS.parent.rglob("*.xlsx")}


@pytest.mark.filterwarnings("ignore:Workbook contains no")
@pytest.mark.parametrize("name", [*BOOKS, "of every kind", "as others write"])
def test_tabs_and_cells_are_those_that_openpyxl_loads(name):
    content = {**BOOKS, "of every kind": of_every_kind, "as others write": as_others_write}[name]()
    book = load_workbook(BytesIO(content), read_only=True, data_only=True)
    with open_workbook(content) as tabs:
        for tab, sheet in zip(tabs, book.worksheets, strict=True):
            assert (tab.title, tab.hidden) == (sheet.title, sheet.sheet_state != "visible")
            assert tab.active == (sheet is book.active)
            loaded = {
                (number, at): text
                for number, values in enumerate(sheet.iter_rows(1, 2000, 1, 128, values_only=True), 1)
                for at, value in enumerate(values)
                if (text := clean_cell(_text(value)))
            }
            read = {(row.number, at): text for row in tab.rows for at, text in enumerate(row.cells) if text}
            assert read == loaded
