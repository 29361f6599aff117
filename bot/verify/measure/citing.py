"""Cites the rows that a measure used, as a few line ranges."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.result import Citation
from bot.records.table import File, Notes, Table
from bot.verify.measure.rows import Rows

MAX_CITATIONS = 60
MAX_RANGES_PER_TABLE = 31
"""A table that would need more ranges gets one range that spans them all."""


class _LineRange(NamedTuple):
    file: File
    first: int
    last: int


def cite(rows: Rows, positions: Sequence[int]) -> tuple[tuple[Citation, ...], frozenset[str]]:
    """Return citations of the rows at these positions, and the path of every file that holds one of them."""
    ranges: list[_LineRange] = []
    inputs: set[str] = set()
    for table, start, numbers in rows.timeline.by_table(positions):
        if isinstance(table, Notes):
            note_rows = [number - start for number in numbers]
            inputs.update(table.records[row].file.path for row in note_rows)
            _add_newest_notes(ranges, rows, table, note_rows)
        else:
            inputs.add(table.file.path)
            for first, last in _consecutive_runs(numbers):
                first_line = _line_of(rows, table, first - start)
                last_line = _line_of(rows, table, last - start)
                ranges.append(_LineRange(table.file, first_line, last_line))
    distinct = list(dict.fromkeys(ranges))[:MAX_CITATIONS]
    citations = tuple(lines.file.cite(lines.first, lines.last) for lines in distinct)
    return citations, frozenset(inputs)


def _add_newest_notes(ranges: list[_LineRange], rows: Rows, table: Notes, note_rows: list[int]) -> None:
    """Add the lines of the newest notes to `ranges`, newest first. Adjacent lines of a file share a range."""
    stamps = rows.timeline.datings[table].stamps
    newest = sorted(note_rows, key=stamps.__getitem__)[-MAX_CITATIONS:]
    for row in sorted(newest, key=stamps.__getitem__, reverse=True):
        file, line = table.place(row, rows.column(table, row))
        if ranges and ranges[-1].file is file and ranges[-1].last == line - 1:
            ranges[-1] = ranges[-1]._replace(last=line)
        else:
            ranges.append(_LineRange(file, line, line))


def _line_of(rows: Rows, table: Table, row: int) -> int:
    _, line = table.place(row, rows.column(table, row))
    return line


def _consecutive_runs(numbers: list[int]) -> list[tuple[int, int]]:
    """Return the first and last number of each run in sorted numbers: [1, 2, 3, 7] gives [(1, 3), (7, 7)]."""
    whole_span = [(numbers[0], numbers[-1])]
    if numbers[-1] - numbers[0] + 1 == len(numbers):
        return whole_span
    runs: list[tuple[int, int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1] = (runs[-1][0], number)
        else:
            runs.append((number, number))
        if len(runs) > MAX_RANGES_PER_TABLE:
            return whole_span
    return runs
