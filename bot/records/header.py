"""Find a table's header among its first rows, which may start with titles and comments."""

import re
from collections import Counter

from bot.records.dates import read_date
from bot.records.names import suggests_date

_VALUE = re.compile(
    r"[-+−(]?[$€£]?\s?\d[\d\s.,:/'TZ+-]*(?:\s?[^\W\d]{1,4}|\s?[%$€£)])?"  # "80.5 kg", "($12)", "2027-01-09T07:30Z"
    r"|.*\b\d{1,2}\b.*\b(?:19|20)\d\d\b.*"  # "Sat 9 January 2027"
)


def is_value(cell: str) -> bool:
    """Return whether a cell looks like a number or a date, and so not like a column's name."""
    return bool(_VALUE.fullmatch(cell.strip()[:80]))


def find_header(rows: list[list[str]]) -> int | None:
    """Return the index of the row most like a header, above the first full row that starts with a value.

    Return None if such a row comes first, since the table then has no header. No row may be blank.
    """
    filled_rows = [_filled_cells(row) for row in rows]
    widths = Counter(map(len, filled_rows))
    usual_width = max(widths, key=lambda width: (widths[width], width))
    first_wide = next(index for index, cells in enumerate(filled_rows) if len(cells) >= usual_width)
    if _heads_a_grid_of_days(rows[first_wide], rows[first_wide + 1 :]):
        return first_wide
    candidates = []
    for index, cells in enumerate(filled_rows):
        if len(cells) >= usual_width and is_value(cells[0]):
            break
        candidates.append(index)
    return max(candidates, key=lambda index: _header_signs(rows, index, usual_width), default=None)


def _heads_a_grid_of_days(row: list[str], below: list[list[str]]) -> bool:
    """Return whether a row is mostly dates, above rows that start with a name and hold none: a habit grid's header."""
    if not below or any(is_value(cells[0]) for cells in (row, *below)):
        return False
    days = [column for column, cell in enumerate(row) if read_date(cell.strip())]
    if len(days) < max(2, len(_filled_cells(row)) / 2):
        return False
    return not any(read_date(cells[column].strip()) for cells in below for column in days if column < len(cells))


def _header_signs(rows: list[list[str]], index: int, usual_width: int) -> tuple[bool, ...]:
    """Return which signs of being a header a row shows, the weightiest first."""
    row = rows[index]
    cells = _filled_cells(row)
    only_names = not any(map(is_value, cells))
    names_a_date = only_names and any(suggests_date(cell) and len(cell) < 40 and cell[-1] != ":" for cell in cells)
    has_values_below = index + 1 < len(rows) and any(map(is_value, rows[index + 1]))
    heads_dated_values = names_a_date and len(cells) > 1 and has_values_below
    is_comment = cells[0].startswith("# ") and not heads_dated_values
    is_full_width = len(row) >= usual_width
    is_wide = len(cells) > usual_width / 2 or (is_full_width and not row[0])
    return not is_comment, heads_dated_values, is_wide, only_names, is_full_width


def _filled_cells(row: list[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]
