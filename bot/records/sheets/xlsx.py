"""The cells of an Excel workbook."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

from bot.records.sheets.cells import UNCALCULATED, Cells, Merge, Sheet, cell_text, known_unit

MAX_XML_BYTES = 100 * 2**20
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_FORMAT_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|(?P<sign>[$€£¥₹])'
    r"|[_*].|\[[^\]]*\]"  # padding, a colour or a condition
)
"""The pieces of a number format that don't stand for digits. The named ones are shown as they are written."""


def sheets(data: bytes) -> Iterator[Sheet]:
    """Yield each sheet. A formula gives the value that was stored when the workbook was saved."""
    from openpyxl import load_workbook

    def load(stored_values: bool) -> list[Any]:
        worksheets = load_workbook(BytesIO(data), read_only=True, data_only=stored_values, keep_links=False).worksheets
        for sheet in worksheets:
            sheet.reset_dimensions()  # Some programs state a size that leaves out rows.
        return list(worksheets)

    with_values = cache(lambda: load(stored_values=True))

    def rows(index: int, sheet: Any) -> Iterator[tuple[int, Cells]]:
        """Yield a sheet's rows. openpyxl gives formulas or their values, so a second reader follows where needed."""
        value_rows = cache(lambda: enumerate(with_values()[index].rows, 1))
        for number, row in enumerate(sheet.rows, 1):
            filled = {column: cell for column, cell in enumerate(row) if cell.value is not None}
            cells = {column: _text(cell) for column, cell in filled.items() if cell.data_type != "f"}
            if formulas := filled.keys() - cells.keys():
                values = next(values for reached, values in value_rows() if reached == number)
                cells |= {column: _formula_text(values[column]) for column in formulas}
            yield number, {column: text for column, text in cells.items() if text}

    for index, sheet in enumerate(load(stored_values=False)):
        yield Sheet(sheet.title, rows(index, sheet), _merges(sheet), sheet.sheet_state != "visible")


def _merges(sheet: Any) -> Iterator[Merge]:
    """Yield the merged ranges, which openpyxl leaves out when it streams a sheet."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        xml = source.read()
    for found in _MERGED.finditer(xml):
        left, top, right, bottom = range_boundaries(found[1].decode())
        yield Merge(top, left - 1, bottom - top + 1, right - left + 1)


def _formula_text(cell: Any) -> str:
    gave_empty_text = cell.data_type == "str"
    if cell.value is None and not gave_empty_text:
        return UNCALCULATED
    return _text(cell)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.year <= 1904:  # A day or more, in the format of a time of day.
        from openpyxl.utils.datetime import to_excel

        if not re.search("(?i)[dy]", _FORMAT_PIECE.sub("", cell.number_format)):
            return cell_text(timedelta(to_excel(value, cell.parent.parent.epoch)))
    if type(value) in (int, float):
        return cell_text(value, *_read_format(cell.number_format))
    return cell_text(value)


@lru_cache(256)
def _read_format(number_format: str) -> tuple[str, bool]:
    """Return the unit that a format such as `0.0 "kg"` shows, and whether it shows a share in per cent."""
    for_positives = number_format.partition(";")[0]
    digits = _FORMAT_PIECE.sub("", for_positives).strip()
    if digits.endswith(","):  # It shows thousands or millions, so an "m" is no metre.
        return "", False
    shown = "".join(piece[piece.lastgroup] for piece in _FORMAT_PIECE.finditer(for_positives) if piece.lastgroup)
    return known_unit(shown), "%" in digits
