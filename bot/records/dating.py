"""Work out when each row of a table happened, and which column says so."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from bot.core.text import listing
from bot.core.units import dimension
from bot.records.answers import is_missing
from bot.records.calendar import Calendar, Dating
from bot.records.date_order import choose_order
from bot.records.dates import (
    DAY,
    ORDERS,
    UNDATED,
    UNREADABLE,
    BothOrders,
    iso_stamps,
    read_coded_date,
    read_date,
    read_time,
    start_with_year,
)
from bot.records.fields import find_columns
from bot.records.local_time import from_day_start, in_zone
from bot.records.names import date_rank, key, suggests_date
from bot.records.partial_dates import with_dates_carried_down, with_years
from bot.records.table import Choice, Doubt, Notes, Table, code
from bot.records.years import WEEKDAY, read_yearless

_OTHER_DATE_NAME = re.compile(r"due|deadline|next|follow|birth|dob$|expir|until|target|goal|remind|export|version$")
"""Names such as `due date`, whose dates aren't when the record happened."""
_SERIAL_DATE_NAME = re.compile("date$|^date(?!time)|datum|fecha|^day$")
"""Names under which 46396 is a spreadsheet's date. Elsewhere it is a quantity."""
_TIME_NAMES = ("time", "starttime", "timeofday", "zeit", "uhrzeit", "heure", "hora", "ora", "tijd")
_PART_NAMES = (("year", "month", "day"), ("jahr", "monat", "tag"), ("annee", "mois", "jour"), ("ano", "mes", "dia"))


def date_rows(table: Table, calendar: Calendar) -> Dating:
    """Return when each row happened. Raise a `Doubt` if that could be read in more than one way."""
    return _remembered(table, "rows", calendar, lambda calendar: _date_rows(table, calendar))


def date_column(table: Table, column: int, calendar: Calendar) -> Dating:
    """Return the dates in one column."""
    return _remembered(table, column, calendar, lambda calendar: _column_dates(table, column, calendar))


def _remembered(table: Table, name: Hashable, calendar: Calendar, read: Callable[[Calendar], Dating]) -> Dating:
    """Read some dates once, and once more for each day of reading only if they depend on it."""

    def once(calendar: Calendar) -> Dating:
        return table.memo(("dates", name, calendar), lambda: from_day_start(table, read(calendar), calendar.day_starts))

    dating = once(replace(calendar, today=0))
    if dating.needs_today:
        return once(calendar)
    return dating


def _column_dates(table: Table, column: int, calendar: Calendar) -> Dating:
    """Return the dates in one column, with their times counted from midnight."""

    def read() -> Dating:
        dating = _read_dates(table, table.labels(column), column, calendar)
        return with_dates_carried_down(table, in_zone(table, dating, calendar.zone))

    return table.memo(("column of dates", column, calendar), read)


def holds_dates(table: Table, column: int, zone: str = "") -> bool:
    """Return whether half of a column's sample are dates. One is enough if the column is called Date."""
    name = table.names[column]
    sample = [cell for cell in table.sample(column) if not is_missing(cell)]
    named_as_date = suggests_date(name) or key(name).endswith("time")
    allows_serials = bool(_SERIAL_DATE_NAME.search(key(name)))

    def is_date(cell: str) -> bool:
        may_be_coded = named_as_date and (allows_serials or len(cell.partition(".")[0]) > 6)
        return bool(read_date(cell) or (may_be_coded and read_coded_date(cell, zone)))

    dates = sum(map(is_date, sample))
    return dates > 0 and (dates * 2 >= len(sample) or date_rank(name) == 0)


def _date_rows(table: Table, calendar: Calendar) -> Dating:
    """Try the criterion's field, the notes' own dates, the table's columns, and last the file's name."""
    if calendar.field:
        stated = find_columns([table], calendar.field)
        if stated:
            return _with_times(table, _column_dates(table, stated[table][0], calendar))
    if isinstance(table, Notes):
        note_dates = [record.when for record in table.records]
        if any(note_dates):
            return in_zone(table, _read_dates(table, note_dates, None, calendar), calendar.zone)
    if joined := _join_date_parts(table):
        return _with_times(table, _read_dates(table, joined, None, calendar))

    columns = _best_date_columns(table, calendar.zone)
    if not columns:
        return _read_dates(table, [table.when] * len(table), None, calendar)
    first, *others = (_column_dates(table, column, calendar) for column in columns)
    if any(other.days != first.days for other in others):
        raise _several_date_columns(table, columns)
    return _with_times(table, first)


def _several_date_columns(table: Table, columns: list[int]) -> Doubt:
    names = [table.names[column] for column in columns]
    cause = f"{listing(list(map(code, names)), 'or')} could date the records in {table.file.path}."
    return Doubt.between([Choice.of(f"date: {name}") for name in names], cause, table.cite(0))


def _join_date_parts(table: Table) -> list[str]:
    """Return each row's date, if the table has columns for the year, the month and the day."""
    keys = list(map(key, table.names))
    if "date" in keys:
        return []
    for part_names in _PART_NAMES:
        if not set(part_names) <= set(keys):
            continue
        year, month, day = map(keys.index, part_names)
        if not any(map(read_date, table.sample(day))):
            rows = zip(table.cells(year), table.cells(month), table.cells(day), strict=True)
            joined = []
            for parts in rows:
                if any(parts):
                    joined.append("-".join(parts))
                else:
                    joined.append("")
            return joined
    return []


def _best_date_columns(table: Table, zone: str) -> list[int]:
    """Return the column of dates with the likeliest name, or all columns of dates if no name is a known one."""
    columns = [
        column
        for column, name in enumerate(table.names)
        if not _OTHER_DATE_NAME.search(key(name)) and holds_dates(table, column, zone)
    ]
    if not columns:
        return _columns_called_date(table)[:1]
    ranks = {}
    for column in columns:
        rank = date_rank(table.names[column])
        if rank is not None:
            ranks[column] = rank
    if ranks:
        return [min(ranks, key=ranks.__getitem__)]
    return columns


def _columns_called_date(table: Table) -> list[int]:
    """Return the columns that are called Date or lack only their years. They date the rows even if unreadable."""
    names = ["date", "datum", "fecha"]
    if table.when:
        names += ["day", "tag", "jour", "dia"]
    called_date = [column for column, name in enumerate(table.names) if key(name) in names]
    return called_date or [column for column in range(len(table.names)) if _holds_yearless_dates(table, column)]


def _holds_yearless_dates(table: Table, column: int) -> bool:
    """Return whether a column holds dates such as `Sat 9 Jan`. With no weekday, its name has to suggest a day."""
    name = table.names[column]
    if dimension(table.parsed_names[column].unit) == "time" and "(" in name:  # 1.5 under `Time (s)` is no 1 May.
        return False
    is_named = date_rank(name) is not None and key(name) not in _TIME_NAMES
    if not is_named and (column or _OTHER_DATE_NAME.search(key(name))):
        return False
    sample = table.sample(column)
    if not is_named:
        sample = list(filter(WEEKDAY.search, sample))
    return sum(bool(read_yearless(cell)) for cell in sample) * 2 > len(table.sample(column))


def _read_dates(table: Table, cells: Sequence[str], column: int | None, calendar: Calendar) -> Dating:
    """Turn cells into stamps, reading each distinct cell once."""
    if iso := iso_stamps(cells):
        return Dating(iso, cells, column)
    distinct = dict.fromkeys(cells)
    century = ""
    if not calendar.order and start_with_year(filter(None, distinct)):
        century = "20"

    stamps: dict[str, int] = {}
    undecided: dict[str, BothOrders] = {}
    for cell in distinct:
        both = read_date(century + cell)
        if both and both[0] == both[1]:
            stamps[cell] = both[0]
        elif both:
            undecided[cell] = both
        elif is_missing(cell):
            stamps[cell] = UNDATED
        else:
            stamps[cell] = read_coded_date(cell, calendar.zone) or UNREADABLE
    if undecided:
        chosen = ORDERS.index(choose_order(table, cells, column, undecided, calendar.order))
        for cell, both in undecided.items():
            stamps[cell] = both[chosen]
    dating = Dating(list(map(stamps.__getitem__, cells)), cells, column)
    if UNREADABLE in stamps.values():
        return with_years(table, dating, calendar)
    return dating


def _with_times(table: Table, dating: Dating) -> Dating:
    """Add the times from a column of times of day, so that the rows of one day are in order."""
    has_times = any(stamp % DAY for stamp in dating.stamps[:50] if stamp > 0)
    if has_times:
        return dating
    for column, name in enumerate(table.names):
        if key(name) not in _TIME_NAMES or column == dating.column:
            continue
        cells = table.cells(column)
        seconds = {cell: read_time(cell) for cell in set(cells) if not is_missing(cell)}
        if not seconds or None in seconds.values():
            continue
        stamps = []
        for stamp, cell in zip(dating.stamps, cells, strict=True):
            if stamp > 0 and stamp % DAY == 0:
                stamp += seconds.get(cell) or 0
            stamps.append(stamp)
        return replace(dating, stamps=stamps)
    return dating
