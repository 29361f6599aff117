"""Read the tables that have a row for each field: a habit grid with a column for each day, or a list of metrics."""

import re
from collections.abc import Sequence
from itertools import compress

from bot.records.dates import read_date
from bot.records.header import is_value
from bot.records.names import key
from bot.records.table import File, Table
from bot.records.years import read_yearless

MAX_FIELDS = 200
NAMES_HEADER = re.compile(r"|(?:metric|measure|measurement|field|habit|key|property|stat|tracker|vital|kpi)s?")
"""The header of a column that names fields."""


class _Turned(Table):
    """A table whose fields are the rows of another."""

    def __init__(self, written: Table, labels: Sequence[str], columns: list[int], dated: bool) -> None:
        names = list(filter(None, labels))
        fields = [list(cells) for cells in compress(zip(*map(written.cells, columns), strict=True), labels)]
        self._field_lines = list(compress(written.lines, labels))
        if dated:
            names.append("date")
            fields.append([written.names[column] for column in columns])
            self._field_lines.append(written.lines[0])
        super().__init__(written.file, names, fields, [written.lines[0]] * len(columns))
        self.counted = False

    def place(self, row: int, column: int | None = None) -> tuple[File, int]:
        return self.file, self._field_lines[column or 0]


def turned(table: Table) -> list[Table]:
    """Return the table turned on its side, if days head at least half of its columns in use, and one names fields."""
    if not 0 < len(table) <= MAX_FIELDS:
        return []
    numbered = [(column, name) for column, name in enumerate(table.names) if column and any(map(str.isdigit, name))]
    days = [column for column, name in numbered if read_date(name) or _is_day_without_year(name)]
    if len(days) < 2:
        return []
    others = [column for column in range(len(table.names)) if column not in days and table.sample(column)]
    before = [column for column in others if column < days[0]]
    if not before or len(days) < len(others) or any(map(is_value, table.cells(before[0]))):
        return []
    named = (column for column in before if NAMES_HEADER.fullmatch(key(table.names[column])))
    return [_Turned(table, table.cells(next(named, before[0])), days, dated=True)]


def as_one_record(table: Table) -> list[Table]:
    """Return a table such as `Metric,Value` as one row, if it names each metric once."""
    if len(table.names) != 2 or not NAMES_HEADER.fullmatch(key(table.names[0])) or key(table.names[1]) != "value":
        return []
    if 0 < len(table) <= MAX_FIELDS and len(set(filter(None, table.cells(0)))) == len(table):
        return [_Turned(table, table.cells(0), [1], dated=False)]
    return []


def _is_day_without_year(name: str) -> bool:
    """Names such as `Set 1` and `1-5` are no days."""
    return bool(re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d/\d", name) and read_yearless(name))
