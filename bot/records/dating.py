"""Work out when each row of a table happened, and which column says so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.result import Reason
from bot.core.text import listing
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
from bot.records.names import date_rank, key, suggests_date
from bot.records.numbers import is_missing
from bot.records.table import Doubt, Notes, Table, code

_OTHER_DATE_NAME = re.compile(r"due|deadline|next|follow|birth|dob$|expir|until|target|goal|remind|export|version$")
"""Names such as `due date`, whose dates aren't when the record happened."""
_SERIAL_DATE_NAME = re.compile("date$|^date(?!time)|datum|fecha|^day$")
"""Names under which 46396 is a spreadsheet's date. Elsewhere it is a quantity."""
_TIME_NAMES = ("time", "starttime", "timeofday", "zeit", "uhrzeit", "heure", "hora", "ora", "tijd")
_PART_NAMES = (("year", "month", "day"), ("jahr", "monat", "tag"), ("annee", "mois", "jour"), ("ano", "mes", "dia"))


@dataclass(frozen=True)
class Calendar:
    """What a criterion says about dates."""

    field: str = ""
    """The field that dates the records."""
    order: str = ""
    """Whether days or months come first."""
    zone: str = ""
    """The time zone for Unix times, which have no written day."""


@dataclass(frozen=True, eq=False)
class Dating:
    """The date of each row of a table, as a stamp and as it was written."""

    stamps: Sequence[int]
    cells: Sequence[str]
    column: int | None = None
    """The column that the dates came from, if one column holds them."""

    @property
    def days(self) -> list[int]:
        return [stamp // DAY for stamp in self.stamps]


def date_rows(table: Table, calendar: Calendar) -> Dating:
    """Return when each row happened. Raise a `Doubt` if that could be read in more than one way."""
    return table.memo(calendar, lambda: _date_rows(table, calendar))


def date_column(table: Table, column: int, calendar: Calendar) -> Dating:
    """Return the dates in one column."""
    return table.memo(("dates", column, calendar), lambda: _read_dates(table, table.labels(column), column, calendar))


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
            return _with_times(table, date_column(table, stated[table][0], calendar))
    if isinstance(table, Notes):
        note_dates = [record.when for record in table.records]
        if any(note_dates):
            return _read_dates(table, note_dates, None, calendar)
    if joined := _join_date_parts(table):
        return _with_times(table, _read_dates(table, joined, None, calendar))

    columns = _best_date_columns(table, calendar.zone)
    if not columns:
        return _read_dates(table, [table.when] * len(table), None, calendar)
    first, *others = (date_column(table, column, calendar) for column in columns)
    if any(other.days != first.days for other in others):
        raise _several_date_columns(table, columns)
    return _with_times(table, first)


def _several_date_columns(table: Table, columns: list[int]) -> Doubt:
    names = [table.names[column] for column in columns]
    cause = f"{listing(list(map(code, names)), 'or')} could date the records in {table.file.path}."
    lines = [code(f"date: {name}") for name in names]
    return Doubt(Reason.AMBIGUOUS, cause, f"Add {listing(lines, 'or')} to the criterion.", table.cite(0))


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
    """Return the columns that are called Date, which date the rows even if they can't be read."""
    names = ["date", "datum", "fecha"]
    if table.when:
        names += ["day", "tag", "jour", "dia"]
    return [column for column, name in enumerate(table.names) if key(name) in names]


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
    return Dating(list(map(stamps.__getitem__, cells)), cells, column)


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
        return Dating(stamps, dating.cells, dating.column)
    return dating
