"""Finds the rows in which two devices record the same thing: worn together, or as one takes over from the other."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import accumulate, groupby, permutations

from bot.records.dates import DAY
from bot.records.dating import date_column, holds_dates
from bot.records.table import Doubt, Table
from bot.verify.measure.extras.extra import Extra, columns_named, found, is_ledger, kept_rows, plain_tables
from bot.verify.measure.rows import Rows

HANDOVER_DAYS = 7
"""For how long an old device and the new one may both be in use."""
MAX_SOURCES = 8
NEAR_SECONDS = 600
"""How long a row with no end is taken to last."""

_SOURCE = re.compile("(?:data)?(?:source|device|origin)(?:name|id|uuid|app)?|recordedby|app|quelle|gerat")
DEVICE = re.compile(r"(?i)phone|watch|band\b|\bring\b|fitbit|garmin|oura|strava|polar|whoop|pixel|galaxy|com\.")
_END = re.compile("(?:end|stop|finish)(?:ed)?(?:date|time|datetime|at)?(?:local|utc)?")
_KIND = re.compile("type|metric|datatype")

Span = tuple[int, int]


def of_devices(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the rows that overlap another device's in one table. Each day, the device with the most is believed."""
    sources = {table: table.memo("devices", partial(_device_column, table)) for table in plain_tables(rows)}
    if all(column is None for column in sources.values()):
        return
    for table, positions in kept_rows(rows, keep).items():
        column = sources.get(table)
        if column is None:
            continue
        ends = _ends(rows, table)
        overlapping: set[int] = set()
        for by_device in _by_day_and_device(rows, table, column, positions):
            by_device.sort(key=partial(_amount, values, positions), reverse=True)
            overlapping.update(positions[row] for row in _overlapping(by_device, rows, table, ends))
        yield from found(rows, "overlaps", overlapping, "from a time that another device covers", sure=bool(ends))


def _amount(values: Sequence[Decimal], positions: dict[int, int], own: list[int]) -> Decimal:
    if not values:
        return Decimal(len(own))
    return sum((values[positions[row]] for row in own), Decimal(0))


def _device_column(table: Table) -> int | None:
    """Return the column that names several devices. A `source` may as well be that of an income."""
    for column in columns_named(table, _SOURCE):
        names = set(table.cells(column))
        if len(names) > 1 and ("device" in table.names[column].lower() or any(map(DEVICE.search, names))):
            return column
    return None


def _ends(rows: Rows, table: Table) -> Sequence[int]:
    """Return when each row ends, or nothing if the table doesn't say."""
    dating = rows.timeline.datings[table]
    for column in columns_named(table, _END):
        if column != dating.column and holds_dates(table, column):
            try:
                return date_column(table, column, rows.calendar).stamps
            except Doubt:
                continue
    return ()


def _by_day_and_device(rows: Rows, table: Table, column: int, positions: dict[int, int]) -> Iterator[list[list[int]]]:
    """Yield each device's rows, for each day and kind of reading that several devices have."""
    days = rows.timeline.days
    devices = table.cells(column)
    kinds = [table.cells(kind) for kind in columns_named(table, _KIND)[:1]]
    in_order = sorted(positions, key=positions.__getitem__)
    for day, of_day in groupby(in_order, key=lambda row: days[positions[row]]):
        by_kind: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row in of_day:
            by_kind["".join(cells[row] for cells in kinds)][devices[row]].append(row)
        yield from (list(by_device.values()) for by_device in by_kind.values() if day > 0 and len(by_device) > 1)


def _overlapping(by_device: list[list[int]], rows: Rows, table: Table, ends: Sequence[int]) -> Iterator[int]:
    """Yield the rows whose middle half meets a row of an earlier device."""
    starts = rows.timeline.datings[table].stamps

    def span(row: int) -> Span:
        if ends:
            return starts[row], max(ends[row], starts[row] + 1)
        if starts[row] % DAY:
            return starts[row], starts[row] + NEAR_SECONDS
        return starts[row], starts[row] + DAY

    covered: list[Span] = []
    for own in by_device:
        covered.sort()
        reach = list(accumulate((end for _, end in covered), max))
        spans = []
        for row in own:
            start, end = span(row)
            margin = (end - start) // 4  # Rows that only touch are one after the other.
            before = bisect_left(covered, (end - margin, 0))
            if before and reach[before - 1] > start + margin:
                yield row
            else:
                spans.append((start, end))
        covered += spans


def at_handover(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield an old export's rows from the few days on which a new one, of another shape, has begun."""
    tables = plain_tables(rows)
    if len(tables) > MAX_SOURCES or len({tuple(table.names) for table in tables}) < 2:
        return
    days = rows.timeline.days
    positions = {table: by_row.values() for table, by_row in kept_rows(rows, keep).items() if table in tables}
    days_of = {table: {days[position] for position in own} for table, own in positions.items()}
    twice: set[int] = set()
    for old, new in permutations(positions, 2):
        if old.names != new.names and takes_over(days_of[old], days_of[new]):
            again = {position for position in positions[old] if days[position] in days_of[new]}
            if values and is_ledger(old) and is_ledger(new):  # Another amount is another item.
                items = {(days[position], abs(values[position])) for position in positions[new]}
                again = {position for position in again if (days[position], abs(values[position])) in items}
            twice |= again
    yield from found(rows, "overlaps", twice, "from a day that a newer export has too")


def takes_over(old: set[int], new: set[int]) -> bool:
    """Return whether one source's days follow another's, with at most a short time in which both have readings."""
    return 0 < min(old) < min(new) and max(old) < max(new) and max(old) - min(new) < HANDOVER_DAYS
