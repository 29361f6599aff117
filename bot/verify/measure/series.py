"""Reads the values of the rows that a measure keeps, oldest first."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import compress, repeat
from operator import and_, is_not, not_
from typing import NamedTuple

from bot.core.idyll import Measure
from bot.records.notation import Guess, Notation
from bot.records.numbers import REMARK, Numbers, is_plain, read_numbers
from bot.records.table import Memo, Notes, Table
from bot.verify.measure.duplicates import find_repeated_rows, find_total_rows
from bot.verify.measure.rows import Rows
from bot.verify.measure.statistics import Days

ONE = Decimal(1)


@dataclass(eq=False)
class Series:
    """A measure's readings, oldest first. `positions`, `days`, `values` and `units` have one item for each."""

    rows: Rows
    positions: list[int]
    days: list[int]
    values: list[Decimal]
    units: list[str]
    remarks: list[int] = field(default_factory=list)
    """The positions of the rows that hold words in place of a value."""
    guesses: Sequence[Guess] = ()
    warnings: list[str] = field(default_factory=list)
    memo: Memo = field(default_factory=Memo, init=False)

    def between(self, first_day: int, last_day: int) -> "Series":
        """Return the readings of a range of days, both ends included."""
        return self.part(bisect_left(self.days, first_day), bisect_right(self.days, last_day))

    def part(self, start: int, stop: int) -> "Series":
        """Return the readings from index `start` up to, but not including, `stop`."""
        if start == 0 and stop == len(self.days):
            return self
        return self.memo((start, stop), lambda: self._slice(start, stop))

    def _slice(self, start: int, stop: int) -> "Series":
        return replace(
            self,
            positions=self.positions[start:stop],
            days=self.days[start:stop],
            values=self.values[start:stop],
            units=self.units[start:stop],
        )

    def by_day(self, daily: str = "") -> Days:
        """Group the readings by day. `daily` names a statistic that makes each day one reading."""
        return self.memo(daily, lambda: Days(self.days, self.values, daily))

    @cached_property
    def distinct_units(self) -> set[str]:
        return set(self.units)


class _FieldValues(NamedTuple):
    """A field's value and unit at every position of a timeline."""

    values: list[Decimal]
    """A value that isn't present is None here, and is never picked."""
    units: list[str]
    present: list[bool]
    guesses: list[Guess]


def read_series(rows: Rows, spec: Measure, notation: Notation) -> Series:
    """Read the measure's values from its rows. Measures that differ only in statistic or window share one series."""
    if all(is_plain(table, column) for table, columns in rows.columns.items() for column in columns):
        notation = replace(notation, use="sum")  # plain numbers read the same for every use
    cache_key = ("series", spec.field, notation, rows.filters)
    if spec.field:
        return rows.timeline.memo(cache_key, lambda: _series_of_field(rows, spec.field, notation))
    return rows.timeline.memo(cache_key, lambda: _series_of_records(rows))


def _series_of_field(rows: Rows, name: str, notation: Notation) -> Series:
    timeline = rows.timeline
    cells = timeline.memo(("field", name, notation), lambda: _read_field(rows, notation))
    keep = cells.present
    if rows.kept is not None:
        keep = list(map(and_, keep, rows.kept))
    warnings: list[str] = []
    repeated = find_repeated_rows(rows, keep, warnings)
    totals = find_total_rows(rows, cells.values, keep, warnings)
    keep = _without(keep, repeated | totals)
    return Series(
        rows,
        positions=list(compress(timeline.positions, keep)),
        days=list(compress(timeline.days, keep)),
        values=list(compress(cells.values, keep)),
        units=list(compress(cells.units, keep)),
        remarks=_find_remarks(rows, cells.units),
        guesses=cells.guesses,
        warnings=warnings,
    )


def _series_of_records(rows: Rows) -> Series:
    """Build the series for `count`, in which each record is a reading of 1."""
    warnings: list[str] = []
    keep = _rows_to_count(rows)
    keep = _without(keep, find_repeated_rows(rows, keep, warnings))
    positions = list(compress(rows.timeline.positions, keep))
    days = list(compress(rows.timeline.days, keep))
    return Series(rows, positions, days, values=[ONE] * len(days), units=[""] * len(days), warnings=warnings)


def _without(keep: list[bool], unwanted: set[int]) -> list[bool]:
    if not unwanted:
        return keep
    return [wanted and position not in unwanted for position, wanted in enumerate(keep)]


def _find_remarks(rows: Rows, units: list[str]) -> list[int]:
    """Return the positions of the rows that pass `where:` and hold words in place of a value."""
    if REMARK not in units:
        return []
    remarks = [position for position, unit in enumerate(units) if unit == REMARK]
    return [position for position in remarks if rows.kept is None or rows.kept[position]]


def _read_field(rows: Rows, notation: Notation) -> _FieldValues:
    numbers: dict[Table, Numbers] = {}
    for table in rows.timeline.tables:
        numbers[table] = _merge_columns([read_numbers(table, column, notation) for column in rows.columns[table]])
    values = rows.timeline.gather(lambda table: numbers[table].values)
    units = rows.timeline.gather(lambda table: numbers[table].units)
    present = list(map(is_not, values, repeat(None)))
    guesses = [guess for column in numbers.values() for guess in column.guesses]
    return _FieldValues(values, units, present, guesses)  # type: ignore[arg-type]


def _merge_columns(columns: list[Numbers]) -> Numbers:
    """Merge the columns that hold one field. Each row takes its first value, or else its first remark."""
    merged = columns[0]
    for column in columns[1:]:
        values = list(merged.values)
        units = list(merged.units)
        for row, value in enumerate(column.values):
            if values[row] is None and (value is not None or not units[row]):
                values[row] = value
                units[row] = column.units[row]
        merged = Numbers(values, units, merged.guesses + column.guesses)
    return merged


def _rows_to_count(rows: Rows) -> list[bool]:
    """Mark one row for each record. A detail of a record counts only if `where:` picks it by a field of its own."""
    timeline = rows.timeline
    is_record = timeline.gather(lambda table: table.counted_rows())
    if rows.kept is None:
        return is_record
    keep = list(map(and_, is_record, rows.kept))
    details = list(compress(timeline.positions, map(not_, is_record)))
    if not details:
        return keep
    owners = timeline.gather(_owning_notes)
    counted = set(compress(owners, keep)) - {None}
    for position in details:
        owner = owners[position]
        if rows.kept[position] and rows.labelled[position] and owner not in counted:
            keep[position] = True
            if owner is not None:
                counted.add(owner)
    return keep


def _owning_notes(table: Table) -> Sequence[object]:
    """Return the note that each row is part of, or None for each row of a table that isn't notes."""
    if isinstance(table, Notes):
        return [note.first or note for note in table.records]
    return [None] * len(table)
