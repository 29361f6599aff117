"""Complete the dates that people shorten: those with no year, and those written once for several rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise

from bot.core.text import day_name
from bot.records.calendar import Calendar, Dating
from bot.records.date_order import ask_order
from bot.records.dates import DAY, ORDERS, UNDATED, UNREADABLE, read_date
from bot.records.header import is_value
from bot.records.names import date_rank
from bot.records.table import Notes, Table, code
from bot.records.titles import date_in_name, last_year
from bot.records.years import WEEKDAY, Settled, Yearless, read_yearless, settle_years

_DITTO = re.compile(r"(?i)[\"“”〃″]+|''|,,|-\"-|ditto|same(?: day)?|idem|\^")


def with_years(table: Table, dating: Dating, calendar: Calendar) -> Dating:
    """Give their year to the dates that have none, a file at a time. Those that nothing settles stay unreadable."""
    cells = dating.cells
    unread = [row for row, stamp in enumerate(dating.stamps) if stamp == UNREADABLE]
    yearless = {row: read for row in unread if (read := read_yearless(cells[row]))}
    if not yearless or not calendar.today:
        return replace(dating, needs_today=bool(yearless))
    if weekdays := _column_of_weekdays(table):
        yearless = {row: read_yearless(f"{weekdays[row]} {cells[row]}") or read for row, read in yearless.items()}
    stamps = list(dating.stamps)
    warnings = []
    for path, rows in _rows_by_file(table):
        own = {row: yearless[row] for row in rows if row in yearless}
        full = {row: stamps[row] for row in rows if stamps[row] > 0}
        settled = own and _settle(table, dating, calendar, own, full, _last_day(path, calendar.today))
        if not settled:
            continue
        for row, stamp in settled.stamps.items():
            stamps[row] = stamp
        if settled.is_assumed:
            newest = max(own, key=stamps.__getitem__)
            day = day_name(date.fromordinal(stamps[newest] // DAY))
            warnings.append(f"The dates in {path} have no year, so {code(cells[newest])} is read as {day}.")
    return replace(dating, stamps=stamps, warnings=tuple(warnings[:3]))


def _column_of_weekdays(table: Table) -> Sequence[str]:
    for column in range(min(len(table.names), 3)):
        sample = table.sample(column)
        if sample and all(map(WEEKDAY.fullmatch, sample)):
            return table.cells(column)
    return ()


def _rows_by_file(table: Table) -> Iterator[tuple[str, Sequence[int]]]:
    if not isinstance(table, Notes):
        yield table.file.path, range(len(table))
        return
    records = table.records
    for path, rows in groupby(range(len(table)), key=lambda row: records[row].file.path):
        yield path, list(rows)


def _last_day(path: str, today: int) -> int:
    """Return the last day that a file can tell of: tomorrow, or the day or the year in its name if that is earlier."""
    if named := read_date(date_in_name(path)):
        return min(today + 1, max(named) // DAY + 31)
    if year := last_year(path):
        return min(today + 1, date(int(year), 12, 31).toordinal())
    return today + 1


def _settle(
    table: Table, dating: Dating, calendar: Calendar, own: dict[int, Yearless], full: dict[int, int], last_day: int
) -> Settled | None:
    """Settle the dates in each order of day and month. Raise a `Doubt` if both work, and differ."""
    used = list(own)
    if not isinstance(table, Notes):
        others = [table.cells(column) for column in range(len(table.names)) if column != dating.column]
        used = [row for row in own if any(cells[row] for cells in others)]
    orders = [0, 1]
    if calendar.order:
        orders = [ORDERS.index(calendar.order)]
    elif all(each.stamps[0] == each.stamps[1] or "." in dating.cells[row] for row, each in own.items()):
        orders = [0]
    ways = [way for order in orders if (way := settle_years(own, full, order, used, last_day))]
    if not calendar.order and not any(way.is_likely(last_day) for way in ways):
        return None
    if len(ways) == 2:
        for row, stamp in ways[0].stamps.items():
            if stamp != ways[1].stamps.get(row, stamp):
                raise ask_order(dating.cells[row], (stamp, ways[1].stamps[row]), table.cite(row, dating.column))
    return next(iter(ways), None)


def with_dates_carried_down(table: Table, dating: Dating) -> Dating:
    """Date the rows whose date is a ditto mark, or is blank in a table that writes each date once for its rows."""
    if dating.column is None or isinstance(table, Notes) or min(dating.stamps, default=1) > 0:
        return dating
    blanks = _blanks_that_continue(table, dating)
    stamps = list(dating.stamps)
    carried = UNDATED
    for row, stamp in enumerate(stamps):
        if row in blanks or (stamp <= 0 and _DITTO.fullmatch(dating.cells[row])):
            stamps[row] = carried
        elif dating.cells[row]:
            carried = stamp
    if not blanks:
        return replace(dating, stamps=stamps)
    warning = f"Rows with no date, such as {table.cite(min(blanks)).place}, take the date above them."
    return replace(dating, stamps=stamps, warnings=(*dating.warnings, warning))


def _blanks_that_continue(table: Table, dating: Dating) -> set[int]:
    """Return the rows with a blank date that belong to the date above them.

    In such a table the date leads its row, the dates run one way, none is repeated, and blanks are common between
    them. A list in which a blank means "not yet" fails these tests. A row of bare numbers may be a subtotal.
    """
    assert dating.column is not None
    dated = [row for row, stamp in enumerate(dating.stamps) if stamp > 0]
    leads = dating.column == 0 or (dating.column == 1 and _is_counter(table))
    if not leads or date_rank(table.names[dating.column]) is None or len(dated) < 2 or not dating.cells[0]:
        return set()
    steps = {(after > before) - (after < before) for before, after in pairwise(dating.stamps[row] for row in dated)}
    blanks = [row for row, cell in enumerate(dating.cells) if not cell]
    if steps not in ({1}, {-1}) or len(blanks) * 10 < len(table) or blanks[0] > dated[-1]:
        return set()
    labels = [cells for cells in map(table.cells, range(len(table.names))) if _labels_each(cells, dated)]
    labels = [cells for cells in labels if cells is not dating.cells]
    if not labels and len(blanks) == 1 and _skips_a_day(dating.stamps, blanks[0]):
        return set()
    return {row for row in blanks if not labels or any(cells[row] for cells in labels)}


def _is_counter(table: Table) -> bool:
    return table.names[0].lower() in ("#", "no", "no.", "week", "weekday", "day", "column 1")


def _labels_each(cells: Sequence[str], rows: list[int]) -> bool:
    return all(cells[row] and not is_value(cells[row]) for row in rows[:50])


def _skips_a_day(stamps: Sequence[int], row: int) -> bool:
    """Return whether there is room for another day at a row, whose date may then only have been forgotten."""
    return abs(stamps[row + 1] // DAY - stamps[row - 1] // DAY) > 1
