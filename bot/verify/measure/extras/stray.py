"""Finds the rows that stand among the readings and may be none: totals and undated values."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import compress

from bot.records.dates import UNDATED
from bot.records.table import Notes, Table
from bot.records.totals import TOTAL
from bot.verify.measure.extras.extra import Extra, found
from bot.verify.measure.rows import Rows

_SUMMARY = re.compile(r"(?i)(?:day |daily )?summary|all(?: meals)?|whole day")


def totals(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the rows labelled Total that lack the date that others have, or that sum up their day or their month."""
    timeline = rows.timeline
    days = timeline.days
    labelled = timeline.memo("totals", lambda: set(compress(timeline.positions, timeline.gather(_has_total_label))))

    def is_total(position: int) -> bool:
        day = days[position]
        if day <= 0:
            return days[-1] > 0
        return sums_up(position, day, 1) or sums_up(position, day - date.fromordinal(day).day + 1, 2)

    def sums_up(position: int, first_day: int, fewest: int) -> bool:
        period = range(bisect_left(days, first_day), bisect_right(days, days[position]))
        others = [values[other] for other in period if keep[other] and other not in labelled]
        return len(others) >= fewest and abs(sum(others) - values[position]) <= abs(values[position]) / 100

    positions = {position for position in labelled if keep[position] and is_total(position)}
    yield from found(rows, "totals", positions, "with the total of others", sure=True)


def _has_total_label(table: Table) -> list[bool]:
    """Return, for each row, whether a column of words labels it as a total."""
    marks = [False] * len(table)
    if isinstance(table, Notes):
        return marks
    for column in range(len(table.names)):
        if any(cell[0].isdigit() for cell in table.sample(column)):
            continue
        cells = table.cells(column)
        if labels := {cell for cell in set(cells) if TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell)}:
            marks = [marked or cell in labels for marked, cell in zip(marks, cells, strict=True)]
    return marks


def undated_values(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Yield the values with no date among values that have one. Such a value may be a wish or a starting point."""
    days = rows.timeline.days
    first_dated = bisect_right(days, UNDATED)
    undated = {position for position in range(bisect_left(days, UNDATED), first_dated) if keep[position]}
    if undated and any(keep[first_dated:]):
        yield from found(rows, "undated values", undated, "with no date")
