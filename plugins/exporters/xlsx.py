from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import xlsxwriter

from crawl_and_count import Export

# Excel's limits. It counts a character such as an emoji as two.
ROWS_PER_SHEET = 1_048_575
_UNITS_PER_CELL = 32_767
_WIDTHS = {"text": 90, "title": 40, "key": 40, "author": 22, "time": 22}


def write(export: Export, path: Path) -> None:
    """Rows past Excel's limit go on in another sheet, and text past it in further cells at the end of its row."""
    rows = export.rows()
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        for number in count(1):
            first = list(islice(rows, 1))
            if number > 1 and not first:
                break
            sheet = book.add_worksheet(export.name[:25] + f" {number}" * (number > 1))
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(export.columns):
                sheet.set_column(column, column, _WIDTHS.get(name, 14))
                sheet.write_string(0, column, name, bold)
            for place, row in enumerate(chain(first, islice(rows, ROWS_PER_SHEET - 1)), 1):
                _write_row(sheet, place, row)


def _write_row(sheet: Any, place: int, row: tuple[Any, ...]) -> None:
    spare = count(len(row))
    for column, cell in enumerate(row):
        if not isinstance(cell, str):
            sheet.write(place, column, cell)
            continue
        size = _UNITS_PER_CELL if len(cell) * 2 <= _UNITS_PER_CELL or max(cell) <= "\uffff" else _UNITS_PER_CELL // 2
        for start in range(0, len(cell), size):
            _write_text(sheet, place, next(spare) if start else column, cell[start : start + size])


def _write_text(sheet: Any, place: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(place, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(place, column, text)
