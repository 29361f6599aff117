"""Read the tables that have a row for each field: a habit grid with a column for each day, or a list of metrics."""

import re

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

    def __init__(self, written: Table, columns: list[int], dated: bool) -> None:
        names = list(written.cells(0))
        fields = [list(cells) for cells in zip(*map(written.cells, columns), strict=True)]
        self._field_lines = list(written.lines)
        if dated:
            names.append("date")
            fields.append([written.names[column] for column in columns])
            self._field_lines.append(written.lines[0])
        super().__init__(written.file, names, fields, [written.lines[0]] * len(columns))
        self.counted = False

    def place(self, row: int, column: int | None = None) -> tuple[File, int]:
        return self.file, self._field_lines[column or 0]


def turned(table: Table) -> list[Table]:
    """Return the table turned on its side, if most of its columns are days and its first names the fields."""
    if not 0 < len(table) <= MAX_FIELDS or len(table.names) < 3:
        return []
    numbered = [(column, name) for column, name in enumerate(table.names) if column and any(map(str.isdigit, name))]
    if len(numbered) * 2 < len(table.names):
        return []
    day_columns = [column for column, name in numbered if read_date(name) or _is_day_without_year(name)]
    labels = table.cells(0)
    if len(day_columns) * 2 < len(table.names) or not all(labels) or any(map(is_value, labels)):
        return []
    return [_Turned(table, day_columns, dated=True)]


def as_one_record(table: Table) -> list[Table]:
    """Return a table such as `Metric,Value` as one row, if it names each metric once."""
    if len(table.names) != 2 or not NAMES_HEADER.fullmatch(key(table.names[0])) or key(table.names[1]) != "value":
        return []
    if 0 < len(table) <= MAX_FIELDS and len(set(filter(None, table.cells(0)))) == len(table):
        return [_Turned(table, [1], dated=False)]
    return []


def _is_day_without_year(name: str) -> bool:
    """Names such as `Set 1` and `1-5` are no days."""
    return bool(re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d/\d", name) and read_yearless(name))
