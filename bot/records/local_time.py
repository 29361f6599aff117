"""Move stamps to the day on which the person lived them, by the `timezone` and `day_starts` settings."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from bot.records.calendar import Dating
from bot.records.dates import DAY, read_date
from bot.records.names import key
from bot.records.table import NoteRecord, Notes, Table
from bot.records.titles import date_in_name

_UTC_MARK = re.compile(
    r"(?:\dZ|\b(?:UTC|GMT)\)?|:\d\d(?:\.\d+)? ?(?:UTC|GMT)?\+00(?::?00)?)(?: \d{4}| ?[(\[].*[)\]])?$"
)
_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?[A-Z]*[-+]\d")
_QUARTER_HOUR = 900


def in_zone(table: Table, dating: Dating, zone: str) -> Dating:
    """Move the stamps that are marked as UTC, in their cell or their column's name, to the zone.

    Some programs put a `Z` after a local time, and others write a plain day as its midnight. Those stay.
    """
    name = ""
    if dating.column is not None:
        name = key(table.names[dating.column])
    if not zone or "local" in name:
        return dating
    if name.endswith(("utc", "gmt")):
        rows = [row for row, cell in enumerate(dating.cells) if ":" in cell and not _has_other_offset(cell)]
    else:
        rows = [row for row, cell in enumerate(dating.cells) if cell[-1:] == "Z" or _is_marked(cell)]
    rows = [row for row in rows if 2 * DAY < dating.stamps[row] < datetime.max.toordinal() * DAY]
    if not any(dating.stamps[row] % DAY for row in rows):
        return dating
    from zoneinfo import ZoneInfo

    local = ZoneInfo(zone)

    @cache
    def offset(quarter: int) -> int:
        moment = datetime(1, 1, 1, tzinfo=UTC) + timedelta(seconds=quarter * _QUARTER_HOUR - DAY)
        return int((moment.astimezone(local).utcoffset() or timedelta()).total_seconds())

    stamps = list(dating.stamps)
    for row in rows:
        stamps[row] += offset(stamps[row] // _QUARTER_HOUR)
    return replace(dating, stamps=stamps)


def _is_marked(cell: str) -> bool:
    return ("+00" in cell or "UTC" in cell or "GMT" in cell) and ":" in cell and bool(_UTC_MARK.search(cell))


def _has_other_offset(cell: str) -> bool:
    return bool(_OFFSET.search(cell)) and not _is_marked(cell)


def from_day_start(table: Table, dating: Dating, day_starts: int) -> Dating:
    """Count each time from the hour at which the day starts. A day with no time stays, and so does a note's own day."""
    if not day_starts:
        return dating
    has_times = any(stamp % DAY for stamp in dating.stamps if stamp > 0)
    stamps = list(dating.stamps)
    for row, stamp in enumerate(stamps):
        if stamp < 2 * DAY or not (stamp % DAY or (has_times and ":" in dating.cells[row])):
            continue
        stamps[row] -= day_starts
        if stamp % DAY < day_starts and isinstance(table, Notes) and _names_day(table.records[row], stamp // DAY):
            stamps[row] += DAY
    return replace(dating, stamps=stamps)


def _names_day(record: NoteRecord, day: int) -> bool:
    """Return whether a note's name or its `date` gives this day with no time, as a daily note's and `log`'s do."""
    record = record.first or record
    written = [value for name, (value, _) in record.fields.items() if key(name) == "date"]
    return any(
        ":" not in text and day * DAY in (read_date(text) or ()) for text in (date_in_name(record.file.path), *written)
    )
