"""Read a field of times of day as hours, so that 00:30 comes after 23:30 where the times are those of a night."""

import re
from collections.abc import Collection
from decimal import Decimal

from bot.core.times import EVENING, SMALL_HOURS
from bot.records.dates import read_time
from bot.records.notation import Notation
from bot.records.table import Table

_CLOCK = re.compile(
    r"(?i)(?P<hour>\d\d?)(?:[:h]\d\d(?::\d\d)?|(?:\.\d\d)?(?= ?[ap]))(?P<half> ?[ap]\.? ?m\.?)?(?: ?Uhr)?"
)
_NAMED_TIMES = {"midnight": "12:00 am", "noon": "12:00 pm"}
_BEDTIME = re.compile("bedtime|tobed|^bed$|bedat|lights(?:out|off)|fellasleep|asleepat|sleep(?:start|onset|at)|tosleep")
_TIME_OF_DAY = re.compile(r"(?i)(?:[ _]|(?-i:(?=[A-Z])))(?:at|by|until|off|out|end)$|^last|wake|woke|clock")


def times_of_day(table: Table, column: int, cells: Collection[str], notation: Notation) -> dict[str, Decimal]:
    """Return the hours of each cell that is a time of day. A column of durations such as `7:30` has none."""
    if (table.parsed_names[column].unit or notation.unit) not in ("", "h"):
        return {}
    if notation.use == "sign" and not any(cell[-1:] in ("m", "M") for cell in cells):
        return {}
    clocks = {cell: clock for cell in cells if (clock := _CLOCK.fullmatch(_NAMED_TIMES.get(cell.lower(), cell)))}
    seconds = {cell: read_time(re.sub(r"(?<=\d)\.(?=\d)", ":", clock[0])) for cell, clock in clocks.items()}
    hours = {cell: Decimal(time) / 3600 for cell, time in seconds.items() if time is not None}
    if not hours:
        return {}

    target = notation.target_hour
    is_bedtime = bool(_BEDTIME.search(table.parsed_names[column].key))
    has_late_target = target is not None and EVENING <= target <= 24 + SMALL_HOURS
    is_clock = any(clock["half"] for clock in clocks.values()) or _TIME_OF_DAY.search(table.names[column])
    if not (is_bedtime or is_clock or _look_like_a_night(hours, has_late_target, notation)):
        return {}

    has_evenings = max(hours.values()) >= EVENING
    if is_bedtime or has_late_target or (has_evenings and (target is None or target < SMALL_HOURS - 2)):
        hours = {cell: _hour_of_night(hour, clocks[cell], is_bedtime) for cell, hour in hours.items()}
        if target is not None and target < SMALL_HOURS:  # Against 00:30, 23:30 is half an hour before midnight.
            hours = {cell: hour - 24 for cell, hour in hours.items()}
    return hours


def _look_like_a_night(hours: dict[str, Decimal], has_late_target: bool, notation: Notation) -> bool:
    """Return whether the times gather round midnight, with the early ones written as a clock shows them."""
    early = [cell for cell, hour in hours.items() if hour < SMALL_HOURS]
    late = [hour for hour in hours.values() if hour >= EVENING + 3]
    if notation.use == "sum" or notation.target_unit not in ("", "h") or len(early) + len(late) < len(hours):
        return False
    if late and has_late_target and all(hours[cell] < SMALL_HOURS / 2 for cell in early):
        return bool(early)
    return any(cell.startswith("0") for cell in early) and bool(late or has_late_target)


def _hour_of_night(hour: Decimal, clock: re.Match[str], is_bedtime: bool) -> Decimal:
    """Count an hour from the midnight before the evening. A bedtime of `11:30` is on a twelve-hour clock."""
    is_twelve_hour = not clock["half"] and not clock["hour"].startswith("0")
    if is_bedtime and is_twelve_hour and 7 <= hour < 13:
        return hour + 12
    if hour < SMALL_HOURS or (is_bedtime and hour < 12):
        return hour + 24
    return hour
