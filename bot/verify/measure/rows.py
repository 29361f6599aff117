"""Finds the rows that a measure looks at: its tables on one timeline, marked by whether they pass `where:`."""

import re
import shlex
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import and_

from bot.core.idyll import STREAKS, Condition, Measure
from bot.core.result import Citation
from bot.goal.settling import SIMILAR
from bot.records.calendar import Calendar, Dating
from bot.records.dates import DAY, ORDERS, UNDATED
from bot.records.dating import date_rows
from bot.records.fields import Columns, find_columns, no_such_field
from bot.records.library import RecordSet
from bot.records.names import date_rank, key, split_index
from bot.records.notation import Notation
from bot.records.numbers import read_numbers
from bot.records.one_type import narrowed
from bot.records.table import Doubt, Notes, Table, code
from bot.records.timeline import Timeline
from bot.verify.measure.advice import check_wording
from bot.verify.measure.filtering import filter_rows, is_date_field
from bot.verify.measure.formula import Formula, find_formula, likely_fields
from bot.verify.measure.snapshots import newest_only


@dataclass(eq=False)
class Rows:
    """The rows of a measure's tables, and what its `where:` conditions say of each."""

    timeline: Timeline
    columns: Columns
    """The columns that hold the measured field, by table. `count` has none."""
    calendar: Calendar
    kept: Sequence[bool] | None = None
    """Whether the row at each position passes `where:`. It is None if there is no `where:`."""
    labelled: Sequence[bool] = ()
    """Whether the row at each position has any field that `where:` asks about."""
    filters: tuple[Hashable, ...] = ()
    """Everything that `kept` depends on, for use in a cache key."""
    filter_valid_until: int | None = None
    """The last day before a row's age changes whether it passes `where:`."""
    warnings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Sentences for the explanation."""
    doubts: list[Doubt] = field(default_factory=list)
    formula: Formula | None = None
    """The arithmetic that gives each row its value, if the field is not just a name."""

    def column(self, table: Table, row: int) -> int | None:
        """Return the first column in which the row has the measured field."""
        for column in self.columns.get(table, ()):
            if table.cells(column)[row]:
                return column
        return None

    def has_field(self, position: int) -> bool:
        return self.column(*self.timeline.row(position)) is not None

    def cite(self, position: int) -> Citation:
        table, row = self.timeline.row(position)
        return table.cite(row, self.column(table, row))

    def name(self, position: int) -> str:
        """Name a row for a message, as in '`81.2` at contact/weight.csv:7'."""
        table, row = self.timeline.row(position)
        column = self.column(table, row)
        place = self.cite(position).place
        if self.formula:
            return f"{self.formula.describe(table, row)} at {place}"
        if column is None:
            return f"the record at {place}"
        return f"{code(table.cells(column)[row])} at {place}"


def needs_dates(spec: Measure) -> bool:
    """Return whether the measure has to know each record's day."""
    by_calendar = spec.is_windowed or bool(spec.daily or spec.weekly or spec.skip)
    return by_calendar or spec.fresh is not None or spec.statistic in ("rate", "days", *STREAKS)


def needs_order(spec: Measure) -> bool:
    """Return whether the measure has to know which records come first."""
    return needs_dates(spec) or spec.statistic in ("latest", "change")


def find_rows(record_set: RecordSet, spec: Measure, calendar: Calendar, notation: Notation, today: int) -> Rows:
    """Find the measure's tables, date their rows and apply `where:`. Raise a doubt if a named field is nowhere."""
    tables = narrowed(record_set.tables, spec, today)
    if tables != record_set.tables:
        record_set = record_set.memo(("narrowed", *tables), partial(RecordSet, tables))
    columns = Columns()
    of_formula = ("formula", spec.field, spec.empty_is_zero, spec.treat)
    formula = record_set.memo(of_formula, lambda: _formula(record_set, spec))
    if formula:
        columns = formula.columns
        tables = list(columns)
    elif spec.field:
        columns = _measured_columns(record_set, spec, notation)
        tables = list(columns)
    if calendar.field:
        _require_columns(tables, calendar.field)
    where_columns = {condition: _require_columns(tables, condition.field) for condition in spec.where}
    if not spec.field:
        tables = _tables_to_count(tables, where_columns)
    if ("files", "snapshots") in spec.treat:
        tables = newest_only(tables)

    datings = {table: _date_table(table, _calendar_for(table, tables, calendar), spec, today) for table in tables}
    timeline = record_set.memo(tuple(datings.items()), lambda: Timeline(datings))
    rows = Rows(timeline, columns, calendar, warnings=[warning for table in tables for warning in table.warnings])
    rows.warnings += [warning for dating in datings.values() for warning in dating.warnings]
    rows.formula = formula
    similar = dict(spec.treat).get(SIMILAR, "")
    for condition, condition_columns in where_columns.items():
        unit = ""
        if key(condition.field) == key(spec.field):
            unit = notation.unit
        condition_notation = Notation(unit, missing=notation.missing, decimal=notation.decimal)
        _apply_condition(rows, condition, condition_columns, calendar, condition_notation, similar)
    return rows


def _formula(record_set: RecordSet, spec: Measure) -> Formula | None:
    try:
        return find_formula(record_set.tables, spec)
    except Doubt:
        check_wording(spec, record_set.tables)  # Words that are no arithmetic may be the real cause.
        raise


def _measured_columns(record_set: RecordSet, spec: Measure, notation: Notation) -> Columns:
    alike = None
    if notation.use == "sign" and spec.statistic != "distinct":
        alike = partial(_mark_the_same_rows, notation)
    cache_key = ("columns", spec.field, notation.target_unit, alike and notation)
    find = partial(find_columns, record_set.tables, spec.field, notation.target_unit, alike)
    columns = record_set.memo(cache_key, find)
    if not columns:
        check_wording(spec, record_set.tables)
        raise no_such_field(record_set.tables, spec.field, how_to_log(spec))
    return columns


def _mark_the_same_rows(notation: Notation, table: Table, columns: list[int]) -> bool:
    """Return whether the columns are positive in the same rows, as a distance in km and in metres is."""
    values = [read_numbers(table, column, notation).values for column in columns]
    return len({tuple(bool(value and value > 0) for value in column) for column in values}) == 1


def _require_columns(tables: list[Table], name: str) -> Columns:
    """Return the columns with this name, or raise a doubt. `date` needs no column, since rows have their own."""
    columns = find_columns(tables, name)
    if not columns and not is_date_field(name):
        raise no_such_field(tables, name)
    return columns


def _tables_to_count(tables: list[Table], where_columns: dict[Condition, Columns]) -> list[Table]:
    """Return the tables with a field that `where:` names. If it names none but `date`, return all that count."""
    named = [columns for condition, columns in where_columns.items() if not is_date_field(condition.field)]
    if not named:
        return [table for table in tables if table.counted]
    having_field = {
        table for columns in named for table in columns if table.names[columns[table][0]] not in table.borrowed
    }
    return [table for table in tables if table in having_field]


def _apply_condition(
    rows: Rows, condition: Condition, columns: Columns, calendar: Calendar, notation: Notation, similar: str
) -> None:
    """Narrow `rows` in place by one `where:` condition."""
    cache_key = (condition, calendar, notation, similar)
    timeline = rows.timeline
    filtered = timeline.memo(cache_key, lambda: filter_rows(timeline, condition, columns, calendar, notation, similar))
    rows.filters += (cache_key,)
    if rows.kept is None:
        rows.labelled = filtered.labelled
        rows.kept = filtered.kept
    else:
        rows.labelled = list(map(max, rows.labelled, filtered.labelled))
        rows.kept = list(map(and_, rows.kept, filtered.kept))
    rows.filter_valid_until = min(filter(None, (rows.filter_valid_until, filtered.valid_until)), default=None)
    rows.warnings += filtered.warnings
    rows.remarks += filtered.remarks
    rows.doubts += filtered.doubts


def how_to_log(spec: Measure) -> str:
    """Return a sentence with the `idyll log` command that adds a record for this measure."""
    words = []
    if spec.field:
        words += [f"{split_index(name)[0]}=..." for name in likely_fields(spec.field)]
    for condition in spec.where:
        if condition.operator in ("=", "in"):
            words.append(f"{condition.field}={condition.values[0]}")
    arguments = " ".join(map(_quote_for_shell, words)) or '"what happened"'
    return f"Record one: {code('idyll log ' + arguments)}."


def _quote_for_shell(word: str) -> str:
    if re.fullmatch(r"[\w=.-]+", word):  # `shlex` would quote a harmless word such as größe=1.8
        return word
    return shlex.quote(word)


def _calendar_for(table: Table, tables: list[Table], calendar: Calendar) -> Calendar:
    """Drop `dates:` for one of several tables whose own dates prove the other order. The line is for the others."""
    if calendar.order and len(tables) > 1 and not _can_be_dated(table, calendar):
        unstated = replace(calendar, order="")
        if _can_be_dated(table, unstated):
            return unstated
    return calendar


def _can_be_dated(table: Table, calendar: Calendar) -> bool:
    try:
        date_rows(table, calendar)
    except Doubt:
        return False
    return True


def _date_table(table: Table, calendar: Calendar, spec: Measure, today: int) -> Dating:
    """Date a table's rows.

    A measure that needs no dates does without doubtful ones, unless they may put a record in the future.
    """
    if needs_order(spec) or calendar.field:
        return date_rows(table, calendar)
    try:
        dating = date_rows(table, calendar)
        if not _holds_appointments(table, dating, today):
            return dating
    except Doubt:
        if any(_has_future_row(table, replace(calendar, order=order), today) for order in ORDERS):
            raise
    return table.memo("undated", lambda: Dating([UNDATED] * len(table), [""] * len(table)))


def _holds_appointments(table: Table, dating: Dating, today: int) -> bool:
    """Return whether the dates come from a field such as `interview`: not every record has it, and some are ahead."""
    column_is_a_guess = dating.column is not None and date_rank(table.names[dating.column]) is None
    if not column_is_a_guess:
        return False
    field_is_optional = isinstance(table, Notes) or UNDATED in dating.stamps
    return field_is_optional and max(dating.stamps) // DAY > today


def _has_future_row(table: Table, calendar: Calendar, today: int) -> bool:
    try:
        return max(date_rows(table, calendar).stamps, default=0) // DAY > today
    except Doubt:
        return False
