"""Workbooks written as XML, for shapes that openpyxl would not write."""

import zipfile
from io import BytesIO

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def row(*texts):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts) + "</row>"


GAME = row("game", "player", "op", "vp") + row(1, "Red", 9, 0) + row(1, "Blue", 7, 0) + row(1, "Gold", 4, 0)


def bare_workbook(rows=GAME, strings="", styles="", tabs=1, prolog="", book=""):
    """Every tab shows the same rows."""
    sheets = "".join(f'<sheet name="T{n}" sheetId="{n + 1}" r:id="r1"/>' for n in range(tabs))
    parts = {
        "[Content_Types].xml": (
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            f'<Override PartName="/xl/workbook.xml" ContentType="{TYPE}.sheet.main+xml"/>'
            f'<Override PartName="/xl/sharedStrings.xml" ContentType="{TYPE}.sharedStrings+xml"/></Types>'
        ),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{LINKS}">{book}<sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{LINKS}/worksheet" Target="sheet.xml"/></Relationships>'
        ),
        "xl/sheet.xml": f"{prolog}<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet {MAIN}><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    output = BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return output.getvalue()


def _entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return bare_workbook(row("&e9;"), prolog=f'<!DOCTYPE worksheet [<!ENTITY e0 "ha">{levels}]>')


# Each is a few kilobytes, and inside the limits on size and rows.
COSTLY = {
    "one long string in many cells": lambda: bare_workbook(
        GAME + ("<row>" + '<c t="s"><v>0</v></c>' * 4 + "</row>") * 20_000, f"<si><t>{'x ' * 16_000}</t></si>"
    ),
    "millions of styles": lambda: bare_workbook(styles="<xf/>" * 7_000_000),
    "millions of cells in a row": lambda: bare_workbook(GAME + "<row>" + "<c/>" * 9_000_000 + "</row>"),
    "millions of empty cells": lambda: bare_workbook(GAME + ("<row>" + "<c/>" * 200 + "</row>") * 45_000),
    "millions of strings": lambda: bare_workbook(strings="<si/>" * 7_000_000),
    "empty rows in every tab": lambda: bare_workbook("<row/>" * 1_000_000, tabs=40),
    "deep nesting": lambda: bare_workbook(GAME + "<a>" * 5_000_000 + "</a>" * 5_000_000),
    "one huge cell": lambda: bare_workbook(GAME + row("x" * 39_000_000)),
    "many views": lambda: bare_workbook(book=f"<bookViews>{'<workbookView/>' * 2_000_000}</bookViews>"),
    "entities": _entities,
}
