"""Turn a note's tables into records, or into fields where they list one metric a row."""

import re
from collections.abc import Iterator

from bot.records.dates import read_date
from bot.records.grid import Row, read_grid
from bot.records.header import is_value
from bot.records.journal import JournalDay
from bot.records.names import date_rank, key
from bot.records.note_fields import leave_out
from bot.records.outline import Place
from bot.records.plans import Standing
from bot.records.sideways import NAMES_HEADER
from bot.records.table import Aside, FileContent, NoteRecord, Table, code

_VALUES_HEADER = re.compile(r"value|today|actual|result|reading|done|wert|valeur|valor|[✓✔✅]\ufe0f?")
_PLANNED_HEADER = re.compile("goal|target|plan|yesterday|last|previous")


def write_as_fields(tables: list[list[Row]], lines: list[str], is_dated: bool) -> None:
    """Rewrite each row such as `| Weight | 82 |` as `Weight: 82` in `lines`, in the tables that list metrics.

    In a note with no date, a table such as `Company | Amount` is a list of records and no more.
    """
    for rows in tables:
        header = [key(cell) for cell in rows[0][1]]
        column = _values_column(rows)
        if column is None or not (is_dated or NAMES_HEADER.fullmatch(header[0])):
            continue
        if not is_value(rows[0][1][column]):
            rows = rows[1:]
        for line, cells in rows:
            if len(cells) <= column or not cells[column] or ":" in cells[0].rstrip(":"):
                continue
            value = cells[column]
            if "unit" in header[: len(cells)] and value[-1].isdigit():
                value += " " + cells[header.index("unit")]
            lines[line - 1] = f"{cells[0].rstrip(':')}: {value}"


def _values_column(rows: list[Row]) -> int | None:
    """Return the column of values, if the first column names them. The header may be the first such pair."""
    _, header = rows[0]
    names = [cells[0] for _, cells in rows if cells]
    if len(header) < 2 or any(map(is_value, names)) or any(date_rank(name) == 0 for name in header):
        return None
    for column, name in enumerate(header[1:], 1):
        if _VALUES_HEADER.fullmatch(key(name)):
            return column
    is_pair = len(header) == 2 and is_value(header[1]) and not read_date(header[1])
    others = [name for name in header[2:] if not _PLANNED_HEADER.match(key(name)) and key(name) != "unit"]
    lists_metrics = NAMES_HEADER.fullmatch(key(header[0])) and not _PLANNED_HEADER.match(key(header[1]))
    asks_amount = len(header) == 2 and key(header[1]) in ("amount", "howmuch", "number", "score", "status")
    if is_pair or asks_amount or (lists_metrics and not others):
        return 1
    return None


def add_tables(
    note: NoteRecord, tables: list[list[Row]], places: list[Place], days: list[JournalDay], content: FileContent
) -> None:
    """Add a note's tables. The rows of one with no dates of its own take the day under which it stands.

    A table under goals or plans is left out, unless it is the note's only account of its fields: people also keep
    a whole log under `Training plan`.
    """
    found = [(rows[0][0], table) for rows in tables for table in read_grid(note.file, rows)]
    happened = {key(name) for line, table in found if not places[line - 1].standing for name in table.names}
    for line, table in found:
        when = next((day.when for day in days if line - 1 in day.lines), note.when)
        place = places[line - 1]
        stands_alone = not when or _stands_alone(table)
        is_repeated = any(key(name) in happened for name in table.names[1:])
        is_for_later = bool(when) and place.standing == Standing.LATER
        if place.standing and (is_repeated or is_for_later or (not stands_alone and not _has_results(table))):
            for record in _rows_as_records(table, when):
                for name, (value, row_line) in record.fields.items():
                    leave_out(note, name, value, row_line, f"it is {place.why}")
        elif stands_alone:
            table.when = when
            content.tables.append(table)
        else:
            content.records += _rows_as_records(table, when)


def _has_results(table: Table) -> bool:
    return any(key(name) in ("actual", "result", "done") for name in table.names)


def _stands_alone(table: Table) -> bool:
    """Return whether a table has dates of its own, or a repeated name, which only a table can hold."""
    repeats_a_name = len(set(map(key, table.names))) < len(table.names)
    has_date_column = any(date_rank(name) == 0 for name in table.names)
    first_cells = (cell for column in range(len(table.names)) for cell in table.sample(column)[:2])
    return repeats_a_name or has_date_column or any(map(read_date, first_cells))


def _rows_as_records(table: Table, when: str) -> Iterator[NoteRecord]:
    for row, line in enumerate(table.lines):
        fields = {name: (table.cells(column)[row], line) for column, name in enumerate(table.names)}
        record = NoteRecord(table.file, line, when, fields, counted=False)
        if (label := table.cells(0)[row]) and not is_value(label):
            why = f"beside {code(label)}"
            record.under_others = tuple(Aside(name, value, line, why) for name, (value, _) in fields.items())
        yield record
