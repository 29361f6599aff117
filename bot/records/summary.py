"""Describe what was understood of some records, so that a person can check it and write a criterion from it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import compress
from typing import Literal

from bot.core.quantity import interpretations, show
from bot.core.result import Citation
from bot.core.scope import Scope
from bot.core.text import one_line, plural
from bot.core.times import show_time
from bot.records.answers import is_missing, truth
from bot.records.calendar import Calendar, Dating
from bot.records.dates import DAY, UNDATED, UNREADABLE
from bot.records.dating import date_rows, holds_dates
from bot.records.library import Library, RecordSet, holds_data
from bot.records.names import READ_FROM
from bot.records.notation import Notation
from bot.records.numbers import REMARK, read_numbers
from bot.records.table import Doubt, Notes, Table, code
from bot.records.times_of_day import times_of_day

MAX_FIELDS = 200
MAX_EXAMPLES = 5
MAX_SKIPPED = 20
Kind = Literal["number", "yes/no", "date", "text"]


@dataclass
class FieldSummary:
    """What is known of one field, across all the tables that have it."""

    name: str
    """Its name as a criterion would write it."""
    kind: Kind
    unit: str = ""
    """Its unit. Several are joined by commas."""
    sources: list[str] = field(default_factory=list)
    first: date | None = None
    last: date | None = None
    dates_records: bool = False
    """Whether this is the field that says when its records happened."""
    values: int = 0
    examples: list[str] = field(default_factory=list)
    """The latest number as it was read, or the commonest texts."""
    skipped: int = 0
    """How many cells of a field of numbers hold words."""
    skipped_values: list[Citation] = field(default_factory=list)
    """The first of those cells. Each quote is the cell."""


@dataclass
class Summary:
    records: int = 0
    fields: list[FieldSummary] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def summarize(scope: Scope, paths: Iterable[str], library: Library) -> Summary:
    """Read and describe some files of a snapshot. `sources.record_files` picks those that are an idyll's records."""
    sources = [(path, "") for path in sorted(paths) if holds_data(path)]
    return describe(library.read(scope.snapshot, sources), scope)


def describe(record_set: RecordSet, scope: Scope) -> Summary:
    """Describe records that have already been read."""
    today = scope.today
    warnings = [str(unread.error) for unread in record_set.unread]
    warnings += [f"{path} isn't read: export it as CSV or JSON." for path in record_set.unsupported]
    for file_warnings in record_set.warnings.values():
        warnings += file_warnings

    records = 0
    fields: dict[tuple[str, Kind], FieldSummary] = {}
    for table in record_set.tables:
        records += sum(table.counted_rows())
        warnings += table.warnings
        dating = _date_rows_or_warn(table, scope, warnings)
        if len(table.names) > MAX_FIELDS:
            warnings.append(f"Only {MAX_FIELDS} of {len(table.names):,} fields are listed.")
        for column in _fullest_columns(table):
            name, identity = _name_and_identity(table, column)
            kind = _kind_or_warn(table, column, warnings)
            described = fields.setdefault((identity, kind), FieldSummary(name, kind))
            if column == dating.column:
                described.dates_records = True
            if kind == "number":
                _add_numbers(described, table, column, dating.stamps, today)
            else:
                _add_text(described, table, column, dating.stamps, today)
    listed = [replace(described, sources=sorted(set(described.sources))) for described in fields.values()]
    return Summary(records, listed, warnings)


def _fullest_columns(table: Table) -> list[int]:
    """Return the columns to list, in order. If there are too many, those with the most values are kept."""
    columns = [column for column, name in enumerate(table.names) if name != READ_FROM]
    by_fullness = sorted(columns, key=lambda column: -len(table.sample(column)))
    return sorted(by_fullness[:MAX_FIELDS])


def _name_and_identity(table: Table, column: int) -> tuple[str, str]:
    """Return a column's name as a criterion would write it, and what identifies its field across tables."""
    name = table.names[column]
    parsed = table.parsed_names[column]
    same_key = [index for index, other in enumerate(table.parsed_names) if other.key == parsed.key]
    if len(same_key) > 1:
        numbered = f"{name}[{same_key.index(column) + 1}]"
        return numbered, numbered
    same_base = [other for other in table.parsed_names if other.base == parsed.base]
    if isinstance(table, Notes) or len(same_base) == 1:
        return name, parsed.base
    return name, parsed.key


def _date_rows_or_warn(table: Table, scope: Scope, warnings: list[str]) -> Dating:
    """Date a table's rows, and warn of dates that are doubtful, unreadable or in the future."""
    try:
        dating = date_rows(table, Calendar.of(scope))
    except Doubt as doubt:
        warnings.append(str(doubt))
        return Dating([UNDATED] * len(table), ())
    warnings += dating.warnings
    tomorrow = _start_of_next_day(scope.today)
    if unreadable := [row for row, stamp in enumerate(dating.stamps) if stamp == UNREADABLE]:
        warnings.append(_date_warning(table, dating, unreadable, "with a date that can't be read"))
    if future := [row for row, stamp in enumerate(dating.stamps) if stamp >= tomorrow]:
        warnings.append(_date_warning(table, dating, future, "dated after today"))
    return dating


def _date_warning(table: Table, dating: Dating, rows: list[int], problem: str) -> str:
    subject = f"{plural(len(rows), 'record')} {problem}"
    example = f"{code(dating.cells[rows[0]])} at {table.cite(rows[0], dating.column).place}"
    if len(rows) > 1:
        return f"{subject}, such as {example}."
    return f"{subject}: {example}."


def _start_of_next_day(day: date) -> int:
    return (day.toordinal() + 1) * DAY


def _kind_or_warn(table: Table, column: int, warnings: list[str]) -> Kind:
    """Return a column's kind. Numbers that can't be read count as text, with a warning."""
    kind = _apparent_kind(table, column)
    if kind == "number":
        try:
            read_numbers(table, column, Notation())
        except Doubt as doubt:
            warnings.append(str(doubt))
            return "text"
    return kind


def _apparent_kind(table: Table, column: int) -> Kind:
    if holds_dates(table, column):
        return "date"
    sample = [cell for cell in table.sample(column) if not is_missing(cell)]
    if sample and all(truth(cell) is not None for cell in sample):
        return "yes/no"
    numbers = sum(bool(interpretations(cell.strip("()-"))) for cell in sample)
    named_as_time = table.parsed_names[column].key in ("time", "uhrzeit", "heure", "hora")
    is_time_of_day = named_as_time and all(cell.count(":") == 1 for cell in sample)
    if numbers and numbers * 3 >= len(sample) and not is_time_of_day:
        return "number"
    return "text"


def _add_text(described: FieldSummary, table: Table, column: int, stamps: Sequence[int], today: date) -> None:
    """Add a column that holds no numbers to a field's description."""
    cells = table.cells(column)
    missing = set(filter(is_missing, set(cells)))
    rows = _add_rows(described, table, [cell not in missing for cell in cells], stamps, today)
    counts = Counter(cells[row] for row in rows)
    commonest = [one_line(cell, 40) for cell, _ in counts.most_common(MAX_EXAMPLES)]
    described.examples = list(dict.fromkeys(described.examples + commonest))[:MAX_EXAMPLES]


def _add_numbers(described: FieldSummary, table: Table, column: int, stamps: Sequence[int], today: date) -> None:
    """Add a column of numbers to a field's description."""
    numbers = read_numbers(table, column, Notation())
    has_value = [value is not None for value in numbers.values]
    units = {*described.unit.split(", "), *compress(numbers.units, has_value)}
    described.unit = ", ".join(sorted(units - {""}))

    remark_rows = [row for row, unit in enumerate(numbers.units) if unit == REMARK]
    described.skipped += len(remark_rows)
    for row in remark_rows[: MAX_SKIPPED - len(described.skipped_values)]:
        described.skipped_values.append(replace(table.cite(row, column), quote=one_line(table.cells(column)[row], 80)))

    last_day_before = described.last
    rows = _add_rows(described, table, has_value, stamps, today)
    if not rows:
        return
    latest = _latest_row(rows, stamps)
    value = numbers.values[latest]
    is_latest_so_far = not last_day_before or stamps[latest] // DAY >= last_day_before.toordinal()
    if value is not None and is_latest_so_far:
        described.examples = [show(value, numbers.units[latest])]
        if times_of_day(table, column, [table.cells(column)[latest]], Notation()):
            described.examples = [show_time(value)]


def _latest_row(rows: list[int], stamps: Sequence[int]) -> int:
    """Return the row with the latest date. Of several, it is the one nearest the table's newer end."""
    is_newest_first = stamps[rows[0]] > stamps[rows[-1]]
    if is_newest_first:
        return max(rows, key=stamps.__getitem__)
    return max(reversed(rows), key=stamps.__getitem__)


def _add_rows(
    described: FieldSummary, table: Table, has_value: list[bool], stamps: Sequence[int], today: date
) -> list[int]:
    """Add the count, files and dates of the rows that have a value and aren't in the future. Return those rows."""
    tomorrow = _start_of_next_day(today)
    rows = [row for row in compress(range(len(table)), has_value) if stamps[row] < tomorrow]
    described.values += len(rows)
    if isinstance(table, Notes):
        described.sources += {table.records[row].file.path for row in rows}
    else:
        described.sources.append(table.file.path)
    if days := [stamps[row] // DAY for row in rows if stamps[row] > 0]:
        described.first = min(described.first or date.max, date.fromordinal(min(days)))
        described.last = max(described.last or date.min, date.fromordinal(max(days)))
    return rows
