"""Finds the rows that stand among the readings and may be none: totals and undated values."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import compress

from bot.core.quantity import interpretations
from bot.records.calendar import Dating
from bot.records.dates import DAY, UNDATED
from bot.records.table import Notes, Table
from bot.records.totals import TOTAL
from bot.verify.measure.extras.extra import Extra, found, kept_rows, plain_tables
from bot.verify.measure.rows import Rows
from bot.verify.measure.statistics import ZERO

END_ROWS = 200
"""A table is searched for subtotals with no label only if one may be this near an end of it."""
_SUMMARY = re.compile(r"(?i)(?:day |daily )?summary|all(?: meals)?|whole day")
_NUMBER = re.compile(r"\W{0,3}\d")
_LABELS_THEN_A_BLANK = re.compile(b"\x01\x01\x00")


def totals(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the rows labelled Total that lack the date that others have, or that sum up their day or their month."""
    timeline = rows.timeline
    days = timeline.days
    labelled = timeline.memo("totals", lambda: set(compress(timeline.positions, timeline.gather(_has_total_label))))

    def is_total(position: int) -> bool:
        day = days[position]
        if day <= 0:
            return bool(values) and days[-1] > 0
        return sums_up(position, day, 2 - bool(values)) or sums_up(position, day - date.fromordinal(day).day + 1, 2)

    def sums_up(position: int, first_day: int, fewest: int) -> bool:
        period = range(bisect_left(days, first_day), bisect_right(days, days[position]))
        others = [other for other in period if keep[other] and other not in labelled]
        return _is_sum(rows, values, position, others, fewest, Decimal("0.01"))

    positions = {position for position in labelled if keep[position] and is_total(position)}
    yield from found(rows, "totals", positions, "with the total of others", sure=True)


def subtotals(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the rows with no label that end a day and equal the sum of its others. One alone may do so by chance."""
    closing = rows.timeline.memo("closing rows", lambda: _closing_positions(rows))
    kept = [position for position in closing if keep[position]]
    positions = {position for position in kept if _is_sum(rows, values, position, closing[position], 2)}
    is_a_habit = 1 < len(positions) == len(kept)
    yield from found(rows, "totals", positions, "with no label and the total of the rows above", sure=is_a_habit)


def _is_sum(
    rows: Rows, values: Sequence[Decimal], position: int, others: list[int], fewest: int, leeway: Decimal = ZERO
) -> bool:
    """Return whether a row's value is the sum of `fewest` or more others. A count takes each number of the row."""
    if values:
        columns = [[values[at] or ZERO for at in (position, *others)]]
    else:
        numbers = [_numbers(rows, at) for at in (position, *others)]
        columns = [[each.get(name, ZERO) for each in numbers] for name in numbers[0]]
    if not any(sum(map(bool, parts)) >= fewest for _, *parts in columns):
        return False
    return all(abs(sum(parts) - total) <= abs(total) * leeway for total, *parts in columns)


def _numbers(rows: Rows, position: int) -> dict[str, Decimal]:
    table, row = rows.timeline.row(position)
    columns = set(range(len(table.names))) - {rows.timeline.datings[table].column}
    ways = {table.names[column]: interpretations(table.cells(column)[row]) for column in columns}
    return {name: next(iter(own.values())).value for name, own in ways.items() if own}


def _closing_positions(rows: Rows) -> dict[int, list[int]]:
    """Return the position of each row that may be its day's subtotal, with those of the rows that it would sum up."""
    closing = {}
    for table in plain_tables(rows):
        dating = rows.timeline.datings[table]
        every = range(len(table))
        if any(any(_closing_rows(table, dating, end)) for end in (every[:END_ROWS], every[-END_ROWS:])):
            closing[table] = dict(_closing_rows(table, dating, every))
    if not closing:
        return {}
    positions = kept_rows(rows, [True] * len(rows.timeline.days))
    return {
        positions[table][row]: [positions[table][other] for other in above]
        for table, own in closing.items()
        for row, above in own.items()
    }


def _closing_rows(table: Table, dating: Dating, among: range) -> Iterator[tuple[int, range]]:
    """Yield each row that ends a day with a blank label and no word of its own, and the labelled rows above it."""
    if dating.column is None:
        return
    columns = [table.cells(column) for column in _columns_of_words(table) if column != dating.column]

    def day(row: int) -> int:
        return dating.stamps[row] // DAY

    for labels in columns:
        for run in _LABELS_THEN_A_BLANK.finditer(bytes(map(bool, labels[among.start : among.stop]))):
            row = among.start + run.end() - 1
            own = day(row - 1)
            ends_its_day = row + 1 == len(table) or day(row + 1) != own
            if own <= 0 or day(row - 2) != own or not ends_its_day or own != day(row) > 0:
                continue
            first = row - 2
            while first and day(first - 1) == own and labels[first - 1]:
                first -= 1
            if all(not cells[row] or set(cells[first:row]) == {cells[row]} for cells in columns):
                yield row, range(first, row)


def _columns_of_words(table: Table) -> list[int]:
    """Return the columns that hold mostly words. A label such as `2 eggs` may be among them."""
    samples = enumerate(map(table.sample, range(len(table.names))))
    return [
        column for column, cells in samples if cells and 2 * sum(map(bool, map(_NUMBER.match, cells))) <= len(cells)
    ]


def _has_total_label(table: Table) -> list[bool]:
    """Return, for each row, whether a column of words labels it as a total."""
    marks = [False] * len(table)
    if isinstance(table, Notes):
        return marks
    for column in _columns_of_words(table):
        cells = table.cells(column)
        if labels := {cell for cell in set(cells) if TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell)}:
            marks = [marked or cell in labels for marked, cell in zip(marks, cells, strict=True)]
    return marks


def undated_values(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the values with no date among values that have one. They may be wishes, or a summary of the rest."""
    days = rows.timeline.days
    first_dated = bisect_right(days, UNDATED)
    undated = {position for position in range(bisect_left(days, UNDATED), first_dated) if keep[position]}
    if not undated or not any(keep[first_dated:]):
        return
    dated = list(compress(values[first_dated:], keep[first_dated:]))
    if len(undated) < len(dated) and sum(values[position] for position in undated) == sum(dated) != 0:
        yield from found(rows, "totals", undated, "with no date and the total of those that have one", sure=True)
    else:
        yield from found(rows, "undated values", undated, "with no date")
