"""Reads the values of the rows that a measure keeps, oldest first."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import compress, repeat
from operator import and_, is_not, not_
from typing import NamedTuple

from bot.core.idyll import Measure
from bot.records.notation import Guess, Notation
from bot.records.numbers import REMARK, is_plain
from bot.records.table import Memo, Notes, Table
from bot.verify.measure.cells import mark_labelled, read_columns
from bot.verify.measure.extras import Extra, sift
from bot.verify.measure.rows import Rows
from bot.verify.measure.statistics import Days
from bot.verify.measure.treatments import treated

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
    suspects: Sequence[Extra] = ()
    """The rows among the readings that may be extra, as copies are."""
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
    reading = (spec.field, notation, spec.statistic == "distinct", rows.formula)
    cache_key = ("series", reading, rows.filters, spec.treat, spec.once_per)
    if spec.field:
        return rows.timeline.memo(cache_key, lambda: _series_of_field(rows, reading, spec, notation))
    return rows.timeline.memo(cache_key, lambda: _series_of_records(rows, spec))


def _series_of_field(rows: Rows, reading: Hashable, spec: Measure, notation: Notation) -> Series:
    timeline = rows.timeline
    cells = timeline.memo(("field", reading), lambda: _read_field(rows, spec, notation))
    keep = cells.present
    if rows.kept is not None:
        keep = list(map(and_, keep, rows.kept))
    keep, suspects, warnings = sift(rows, keep, cells.values, spec)
    positions = list(compress(timeline.positions, keep))
    units = list(compress(cells.units, keep))
    return Series(
        rows,
        positions,
        days=list(compress(timeline.days, keep)),
        values=treated(rows, positions, list(compress(cells.values, keep)), units, spec),
        units=units,
        remarks=_find_remarks(rows, cells.units),
        guesses=cells.guesses,
        suspects=suspects,
        warnings=warnings,
    )


def _series_of_records(rows: Rows, spec: Measure) -> Series:
    """Build the series for `count`, in which each record is a reading of 1."""
    keep, suspects, warnings = sift(rows, _rows_to_count(rows), (), spec)
    positions = list(compress(rows.timeline.positions, keep))
    days = list(compress(rows.timeline.days, keep))
    return Series(rows, positions, days, [ONE] * len(days), [""] * len(days), suspects=suspects, warnings=warnings)


def _find_remarks(rows: Rows, units: list[str]) -> list[int]:
    """Return the positions of the rows that pass `where:` and hold words in place of a value."""
    if REMARK not in units:
        return []
    remarks = [position for position, unit in enumerate(units) if unit == REMARK]
    return [position for position in remarks if rows.kept is None or rows.kept[position]]


def _read_field(rows: Rows, spec: Measure, notation: Notation) -> _FieldValues:
    tables = rows.timeline.tables
    if rows.formula:
        numbers = rows.formula.read(tables, notation)
    elif spec.statistic == "distinct":
        numbers = {table: mark_labelled(table, rows.columns[table], notation) for table in tables}
    else:
        numbers = {table: read_columns(table, rows.columns[table], notation) for table in tables}
    values = rows.timeline.gather(lambda table: numbers[table].values)
    units = rows.timeline.gather(lambda table: numbers[table].units)
    present = list(map(is_not, values, repeat(None)))
    guesses = [guess for column in numbers.values() for guess in column.guesses]
    return _FieldValues(values, units, present, guesses)  # type: ignore[arg-type]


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
