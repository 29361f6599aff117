"""Read CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter

from bot.core.errors import IdyllError
from bot.records.grid import HEAD_ROWS, Row, read_grid
from bot.records.table import File, FileContent

SEPARATORS = "\t;|,"
"""The separators in order of preference: a comma may be a decimal mark, and the others never are."""
_END_MARK = "\x1f"
_DECLARATION = re.compile(r'"?sep=(?P<separator>.)"?\n')  # Excel's first line, "sep=;"
_DATE = re.compile(r"\s*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T][\d:.+Z-]*)?")  # 9.1.2027, 2027-01-09T07:30Z


def read_delimited(file: File) -> FileContent:
    declaration = _DECLARATION.match(file.text)
    if declaration and declaration["separator"] in SEPARATORS:
        separator = declaration["separator"]
    else:
        separator, _ = best_separator(file.text)
    rows = _read_rows(file, separator)
    if declaration:
        rows = islice(rows, 1, None)
    tables = read_grid(file, rows, separator)
    if separator == ";":
        for table in tables:
            table.mark = ","
    return FileContent(tables)


def best_separator(text: str) -> tuple[str, float]:
    """Return the likeliest separator, and the share of the first rows that it splits into as many cells.

    One that puts dates in cells of their own is preferred, and then the one with the greatest share.
    """
    lines = [line for line in text[:50_000].split("\n")[:HEAD_ROWS] if line.strip()]
    shares = {}
    isolating_dates = []
    for separator in SEPARATORS:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        shares[separator] = _share_of_usual_width(rows)
        dated_rows = sum(len(row) > 1 and any(map(_DATE.fullmatch, row)) for row in rows)
        if dated_rows * 2 >= len(lines):
            isolating_dates.append(separator)

    def score(separator: str) -> float:
        if separator == ",":
            return shares[separator]
        return shares[separator] * 1.5

    candidates = isolating_dates or list(SEPARATORS)
    best = max(candidates, key=score)
    if "," in candidates and shares[","] == 1 and best not in lines[0]:
        best = ","  # The other one only stands inside cells, as in a column of tags.
    if not shares[best]:
        return ",", 0
    return best, shares[best]


def _share_of_usual_width(rows: list[list[str]]) -> float:
    """Return the share of the rows that have the commonest number of cells, of two or more."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _read_rows(file: File, separator: str) -> Iterator[Row]:
    """Yield each row with its line number.

    A quote that is left open would swallow the rows below it. A mark after the last line shows whether one was.
    """
    lines = map(itemgetter(0), re.finditer(r".*\n", file.text + "\n"))
    reader = csv.reader(chain(lines, [_END_MARK]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END_MARK):
                if cells == [_END_MARK]:
                    return
                break
            if reader.line_num > line and not _is_well_quoted(file.lines[line - 1 : reader.line_num], separator):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        limit = f"This row has a cell over the limit of {csv.field_size_limit():,} characters, or an unclosed quote."
        raise IdyllError(f"{limit} Shorten or close it.", file.path, line) from None
    raise IdyllError("A quote in this row is never closed. Close or remove it.", file.path, line)


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    """Return whether several lines are really one row, and not two stray quotes with other rows between them."""
    reader = csv.reader(map(str.rstrip, lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return bool(list(reader))
    except csv.Error:
        return False
