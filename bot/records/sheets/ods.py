"""The cells of an OpenDocument spreadsheet."""

import re
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import Any

import msgspec

from bot.records.grid import MAX_COLUMNS
from bot.records.sheets.cells import UNCALCULATED, Cells, Merge, Sheet, cell_text, known_unit

MAX_XML_BYTES = 50 * 2**20
_NUMBER = re.compile(r"[-−+]?\d[\d\s.,'’]*|^[-−]")


def sheets(file: BytesIO) -> Iterator[Sheet]:
    """Yield each sheet. A formula gives the value that was stored when the spreadsheet was saved."""
    from odfdo import Document

    body = Document(file).body
    styles = body.get_elements('../../office:automatic-styles/*[style:table-properties/@table:display="false"]')
    hidden = {style.get_attribute_string("style:name") for style in styles}
    for table in body.get_elements("table:table[not(table:table-source)]"):
        is_hidden = table.get_attribute_string("table:style-name") in hidden
        yield Sheet(table.get_attribute_string("table:name") or "", _rows(table), _merges(table), is_hidden)


def _merges(table: Any) -> Iterator[Merge]:
    if not table.get_elements("(.//table:covered-table-cell)[1]"):
        return
    number = 1
    for row in table.get_elements(".//table:table-row"):
        column = 0
        for cell in row.get_elements("self::*[*/@table:number-rows-spanned or */@table:number-columns-spanned]/*"):
            spans = [int(cell.get_attribute_string(f"table:number-{way}-spanned") or 1) for way in ("rows", "columns")]
            if max(spans) > 1:
                yield Merge(number, column, *spans)
            column += max(cell.repeated or 1, 1)
        number += max(row.repeated or 1, 1)


def _rows(table: Any) -> Iterator[tuple[int, Cells]]:
    """Yield the rows that hold anything. Equal rows are stored once with a count, even a million empty ones."""
    number = 1
    for row in table.get_elements(".//table:table-row"):
        count = max(row.repeated or 1, 1)
        if cells := _cells(row):
            for repeat in range(count):
                yield number + repeat, cells
        number += count


def _cells(row: Any) -> Cells:
    cells: Cells = {}
    column = 0
    for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
        count = max(cell.repeated or 1, 1)
        is_shown = cell.tag == "table:table-cell"  # A merged cell hides those that it covers.
        if is_shown and (text := _text(cell)):
            cells |= dict.fromkeys(range(column, column + min(count, MAX_COLUMNS + 1)), text)
        if len(cells) > MAX_COLUMNS:
            break
        column += count
    return cells


def _text(cell: Any) -> str:
    paragraphs = [paragraph.inner_text for paragraph in cell.get_elements("text:p")]
    shown = "\n".join(paragraphs).strip()
    if shown.startswith(("#", "Err:")) and shown.strip("#"):  # An error may be stored beside a value of 0.
        return re.sub(r"^Err:\d+$", "#ERROR!", shown)
    if cell.type == "time":
        return cell_text(_duration(cell.get_attribute_string("office:time-value")))
    value = cell.value
    if value is None and not paragraphs and cell.get_attribute_string("table:formula"):
        return UNCALCULATED
    if value is None:
        return shown
    unit = cell.currency or ""
    if cell.type == "float":
        unit = _shown_unit(shown, value)
    return cell_text(value, unit, is_share=cell.type == "percentage")


def _duration(stored: str) -> timedelta:
    """Read a length such as `PT26H30M12.5S`. odfdo drops the point, and takes 12.5 seconds for 125."""
    return msgspec.convert(stored, timedelta)


def _shown_unit(shown: str, value: object) -> str:
    """Return the unit in a number's format, unless that shows thousands or millions, where an "m" is no metre."""
    whole_digits = str(value).lstrip("-").partition(".")[0]
    if sum(map(str.isdigit, shown)) < len(whole_digits):
        return ""
    return known_unit(_NUMBER.sub("", shown))
