"""Finds the notes' values that sum up others: a day's total below its meals, or a week's in its review."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from bot.records.table import File, Notes
from bot.verify.measure.extras.extra import Extra, found, heading_above, kept_rows
from bot.verify.measure.rows import Rows

_SUMS_UP = re.compile(r"(?i)total|summar|review|recap|week|month|\bw\d\d\b|gesamt|woche|bilan")


def in_notes(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the values that equal a sum of others, and stand under a word such as Total. Others may do so by chance."""
    timeline = rows.timeline
    notes = next((table for table in timeline.tables if isinstance(table, Notes)), None)
    if not notes or not notes.memo("may sum up", lambda: _may_sum_up(notes)):
        return
    entries: dict[tuple[File, int], dict[int, int]] = defaultdict(dict)
    for row, position in kept_rows(rows, keep).get(notes, {}).items():
        file, line = notes.place(row, rows.column(notes, row))
        entries[file, timeline.days[position]][position] = line

    of_days = set()
    reviews = set()
    for (file, _), lines in entries.items():
        total = sum(values[position] for position in lines)
        for position, line in lines.items():
            is_the_sum = len(lines) > 2 and values[position] * 2 == total != 0
            if is_the_sum and _SUMS_UP.search(heading_above(file, line)):
                of_days.add(position)
            elif len(lines) == 1 and _SUMS_UP.search(f"{file.path} {heading_above(file, line)}"):
                reviews.add(position)
    yield from found(rows, "totals", of_days, "with the total of its note", sure=True)
    of_periods = {position for position in reviews if _sums_up_a_period(rows, keep, values, position, reviews)}
    yield from found(rows, "totals", of_periods, "with the total of the days around it")


def _may_sum_up(notes: Notes) -> bool:
    """Return whether some file has several records, or a name such as `weekly review`."""
    files = {record.file for record in notes.records}
    return len(files) < len(notes) or any(_SUMS_UP.search(file.path) for file in files)


def _sums_up_a_period(
    rows: Rows, keep: list[bool], values: Sequence[Decimal], position: int, reviews: set[int]
) -> bool:
    """Return whether a value is the sum of several in the week or the month that ends or starts about its day."""
    days = rows.timeline.days
    day = days[position]
    if day <= 0:
        return False
    when = date.fromordinal(day)
    monday = day - when.weekday()
    periods = [(day - 6, day + 1), (day - 7, day), (monday, monday + 7), (monday - 7, monday)]
    periods.append((day - when.day + 1, day + 1))
    for start, stop in periods:
        period = range(bisect_left(days, start), bisect_left(days, stop))
        others = [values[other] for other in period if keep[other] and other not in reviews]
        if len(others) > 1 and abs(sum(others) - values[position]) < abs(values[position]) / 100:
            return True
    return False
