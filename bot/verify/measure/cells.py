"""Reads a field's cells in one table: as numbers, or as the labels that `distinct` tells apart."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from bot.records.labels import Labels, fold
from bot.records.notation import Notation
from bot.records.numbers import Numbers, read_numbers
from bot.records.table import Table


def read_columns(table: Table, columns: Sequence[int], notation: Notation) -> Numbers:
    return _merge_columns([read_numbers(table, column, notation) for column in columns])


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


def read_labels(table: Table, columns: Sequence[int], missing: Sequence[str]) -> list[tuple[object, ...]]:
    """Return each row's labels, told apart as `where:` does. A list gives one for each item."""
    marks = {fold(mark) for mark in missing}
    labels: list[tuple[object, ...]] = [()] * len(table)
    for column in columns:
        cells = table.cells(column)
        by_cell = table.memo(("things", column, *sorted(marks)), partial(_things_by_cell, table, column, marks))
        labels = [earlier or by_cell[cell] for earlier, cell in zip(labels, cells, strict=True)]
    return labels


def mark_labelled(table: Table, columns: Sequence[int], notation: Notation) -> Numbers:
    """Return a reading of 1 for each row that has a label."""
    readings = {True: Decimal(1), False: None}
    labels = read_labels(table, columns, notation.missing)
    return Numbers([readings[bool(own)] for own in labels], [""] * len(table))


def _things_by_cell(table: Table, column: int, missing: set[str]) -> dict[str, tuple[object, ...]]:
    cells = set(table.cells(column))
    labels = Labels(table.parsed_names[column], cells)
    return {cell: labels.things_in(cell, missing) for cell in cells}
