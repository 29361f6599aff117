"""Finds one event that was recorded twice, with nearly the same amount: by hand and in an export, or by two apps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from itertools import compress, pairwise
from operator import sub

from bot.core.quantity import Quantity, interpretations
from bot.core.units import convert
from bot.records.dates import DAY
from bot.records.names import date_rank
from bot.records.table import Notes, Table
from bot.verify.measure.extras.extra import Extra, found, is_logged, kept_rows, part_columns, plain_tables
from bot.verify.measure.rows import Rows

ROUNDING = Decimal("0.03")
"""By what share a logged amount may differ from a device's."""
MAX_ROWS_A_DAY = 50
"""An export with more rows than this on a day has samples, which nobody logs by hand."""
SAME_START_SECONDS = 120
_DISTANCE = re.compile("(?i)distan|strecke|km|miles?$")


def logged(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Yield the logged records that an export's row repeats. One row can repeat only one record."""
    timeline = rows.timeline
    notes = next((table for table in timeline.tables if isinstance(table, Notes)), None)
    if not notes or not plain_tables(rows):
        return
    if not notes.memo("has logged", lambda: any(is_logged(record.file.path) for record in notes.records)):
        return
    days = timeline.days
    repeated: set[int] = set()
    taken: set[int] = set()
    for position in filter(keep.__getitem__, timeline.memo("logged", lambda: _logged_positions(rows, notes))):
        of_day = range(bisect_left(days, days[position]), bisect_right(days, days[position]))
        if len(of_day) > MAX_ROWS_A_DAY:
            continue
        own = _amounts(rows, *timeline.row(position))
        for other in filter(keep.__getitem__, of_day):
            table, row = timeline.row(other)
            if table is not notes and other not in taken and _agree(own, rows, table, row):
                repeated.add(position)
                taken.add(other)
                break
    for extra in found(rows, "copies", repeated, "logged by hand that an export may repeat"):
        yield replace(extra, only_in_sums=True)


def _logged_positions(rows: Rows, notes: Notes) -> list[int]:
    """Return the positions of the records that `log` wrote, in the order of the notes."""

    def marks(table: Table) -> list[bool]:
        if table is notes:
            return [is_logged(record.file.path) for record in notes.records]
        return [False] * len(table)

    timeline = rows.timeline
    return sorted(compress(timeline.positions, timeline.gather(marks)), key=timeline.order.__getitem__)


def uploaded(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Yield the activities that start with the next and cover its distance, as when a phone and a watch both upload."""
    repeated = set()
    by_table = cache(partial(kept_rows, rows, keep))
    for table in plain_tables(rows):
        stamps = rows.timeline.datings[table].stamps
        has_distances = any(_DISTANCE.match(name) for name in table.names)
        if not has_distances or part_columns(table) or not any(stamp % DAY for stamp in stamps[:20] if stamp > 0):
            continue
        if not any(0 < step <= SAME_START_SECONDS for step in set(map(abs, map(sub, stamps, stamps[1:])))):
            continue
        if len(stamps) > 4 * len({stamp // DAY for stamp in stamps}):  # These are samples or intervals.
            continue
        positions = by_table().get(table, {})
        for row, later in pairwise(sorted(positions, key=positions.__getitem__)):
            starts_with_it = stamps[row] > 0 and 0 < stamps[later] - stamps[row] <= SAME_START_SECONDS
            if starts_with_it and _agree(_amounts(rows, table, row), rows, table, later):
                repeated.add(positions[row])
    for extra in found(rows, "overlaps", repeated, "with nearly the start and the amount of the next"):
        yield replace(extra, only_in_sums=True)


def _agree(own: dict[str, Quantity], rows: Rows, table: Table, row: int) -> bool:
    """Return whether a row has one of these amounts, and differs in none."""
    has_one = False
    for name, column in _columns(rows, table, row).items():
        if name in own and (other := _amount(table.cells(column)[row], table.parsed_names[column].unit)):
            if not _is_close(own[name], other):
                return False
            has_one = True
    return has_one


def _amounts(rows: Rows, table: Table, row: int) -> dict[str, Quantity]:
    amounts = {}
    for name, column in _columns(rows, table, row).items():
        if amount := _amount(table.cells(column)[row], table.parsed_names[column].unit):
            amounts[name] = amount
    return amounts


def _columns(rows: Rows, table: Table, row: int) -> dict[str, int]:
    """Return a row's column of the measured field, or all but its dates if the measure has no one field."""
    if not rows.formula and (measured := rows.column(table, row)) is not None:
        return {"": measured}
    names = enumerate(table.parsed_names)
    return table.memo("not dates", lambda: {name.base: at for at, name in names if date_rank(name.key) is None})


@lru_cache(maxsize=8192)
def _amount(cell: str, unit: str) -> Quantity | None:
    quantity = next(iter(interpretations(cell).values()), None)
    return quantity and Quantity(abs(quantity.value), quantity.unit or unit)


def _is_close(first: Quantity, second: Quantity) -> bool:
    value = convert(second.value, second.unit, first.unit)
    return bool(value and abs(value - first.value) <= value * ROUNDING)
