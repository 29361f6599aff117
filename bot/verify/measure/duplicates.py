"""Finds the rows that would count something twice: rows that another table repeats, and totals."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import compress

from bot.core.text import plural
from bot.records.table import Notes, Table
from bot.records.totals import TOTAL
from bot.verify.measure.rows import Rows


def find_repeated_rows(rows: Rows, keep: Sequence[bool], warnings: list[str]) -> set[int]:
    """Return the positions to leave out because exports overlap, and warn about every repeated row.

    Equal rows with a time of day are one event. With only a day they may be two, so both are counted.
    """
    timed = []
    untimed = []
    for position, has_time in rows.timeline.duplicates.items():
        if keep[position] and has_time:
            timed.append(position)
        elif keep[position]:
            untimed.append(position)
    if timed:
        warnings.append(_repeat_warning(f"Left out {plural(len(timed), 'row')}", rows.name(timed[-1])))
    if untimed:
        warnings.append(_repeat_warning(f"Counted {plural(len(untimed), 'row')} again", rows.name(untimed[-1])))
    return set(timed)


def _repeat_warning(action: str, example: str) -> str:
    return f"{action} that another table repeats, such as {example}. `from:` can pick one."


def find_total_rows(rows: Rows, values: Sequence[Decimal], keep: Sequence[bool], warnings: list[str]) -> set[int]:
    """Return the positions of the rows that total other rows, and warn about them.

    Such a row is labelled Total. It also lacks the date that others have, or is within 1% of the sum of its day.
    """
    timeline = rows.timeline
    days = timeline.days
    labelled = timeline.memo("totals", lambda: set(compress(timeline.positions, timeline.gather(_has_total_label))))

    def is_total(position: int) -> bool:
        day = days[position]
        if day <= 0:
            return days[-1] > 0
        same_day = range(bisect_left(days, day), bisect_right(days, day))
        others = [values[other] for other in same_day if keep[other] and other not in labelled]
        return bool(others and abs(sum(others) - values[position]) <= abs(values[position]) / 100)

    totals = {position for position in labelled if keep[position] and is_total(position)}
    if totals:
        warnings.append(f"Left out {plural(len(totals), 'total')}, such as {rows.name(max(totals))}.")
    return totals


def _has_total_label(table: Table) -> list[bool]:
    """Return, for each row, whether a column of words labels it as a total."""
    marks = [False] * len(table)
    if isinstance(table, Notes):
        return marks
    for column in range(len(table.names)):
        if any(cell[0].isdigit() for cell in table.sample(column)):
            continue
        cells = table.cells(column)
        if labels := set(filter(TOTAL.fullmatch, set(cells))):
            marks = [marked or cell in labels for marked, cell in zip(marks, cells, strict=True)]
    return marks
