"""Reads and shows a target that is a time of day, such as `by 23:00`. Its value is the hours since midnight."""

import re
from decimal import Decimal

from bot.core.errors import IdyllError
from bot.core.idyll import Target
from bot.core.quantity import parse_bound, show, show_against_target

EVENING = 17
SMALL_HOURS = 6
"""A night runs from the hour `EVENING` until this one."""
_CLOCK = r"(?:[01]?\d|2[0-4]):[0-5]\d"
_HOUR = r"(?:0?[1-9]|1[012])(?::[0-5]\d)?"
_PLAINLY_A_TIME = rf"(?:{_HOUR} ?[ap]\.?m\.?|midnight|noon)"
_TIME = rf"(?:{_PLAINLY_A_TIME}|{_CLOCK})"
_TIME_TARGET = re.compile(rf"(?i)(?:(?P<latest>before|by|no later than)|after|no earlier than) (?P<time>{_TIME})")
_OTHER_BOUND = re.compile(rf"(?i)\D*{_PLAINLY_A_TIME}\D*")
"""A bound that is worded as for any number, such as `<= 11 PM`."""
_RANGE = re.compile(
    rf"(?i)(?:between |from )?(?P<start>{_TIME}|{_HOUR})(?: ?h)?"
    rf"(?: and | to | ?(?:\.\.|[-–—]) ?)(?P<end>{_TIME})(?: ?h)?"
)
_NAMED_TIMES = {"midnight": "24:00", "noon": "12:00"}


def read_time_target(text: str) -> Target | None:
    if ends := _ends_of_range(text):
        start, end = ends
        if end > 24 + SMALL_HOURS:
            raise IdyllError(f"`{text}` runs into the next day. Write the earlier time first, or end it by 6 AM.")
        return Target(text, start, end, unit="h")
    match = _TIME_TARGET.fullmatch(text)
    if not match:
        return None
    strict = text.lower().startswith(("before", "after"))
    if match["latest"]:
        return Target(text, high=_hours(match["time"]), strict=strict, unit="h")
    return Target(text, low=_hours(match["time"]), strict=strict, unit="h")


def _hours(time: str) -> Decimal:
    time = _NAMED_TIMES.get(time.lower(), time)
    if time[-1].isdigit():
        time += " h"
    bound = parse_bound(time)
    assert bound
    return bound.value


def _ends_of_range(text: str) -> tuple[Decimal, Decimal] | None:
    """Read a range of times, which says AM or PM or runs past midnight. `7:00 to 9:00` may be a length."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    start = _hours(match["start"])
    end = _hours(match["end"])
    start_is_plain, end_is_plain = (re.fullmatch(_PLAINLY_A_TIME, time, re.I) for time in match.groups())
    if not (start_is_plain or end_is_plain or (start >= EVENING and end <= SMALL_HOURS)):
        return None
    if not start_is_plain and 1 <= start < 13 and not match["start"].startswith("0"):  # The 10 of `10 to 11 PM`.
        start = (end - (end + 24 - start) % 12 + 24) % 24
    if not end_is_plain and 1 <= end < 13 and not match["end"].startswith("0") and start_is_plain:
        end = (start + (end + 24 - start) % 12) % 24
    if end < start:
        end += 24
    return start, end


def is_time_target(target: Target | None) -> bool:
    if not target or target.unit != "h":
        return False
    text = target.text
    return bool(_TIME_TARGET.fullmatch(text) or _OTHER_BOUND.fullmatch(text) or _ends_of_range(text))


def is_time_of_day(unit: str, target: Target | None) -> bool:
    """Return whether a value in this unit, held against this target, is a time of day and not a length of time."""
    return unit == "h" and is_time_target(target)


def show_time(hours: Decimal) -> str:
    """Write the hours since a midnight as a clock shows them, such as '00:30' for 24.5 or '23:30' for -0.5."""
    hour, minute = divmod(round(hours * 60) % (24 * 60), 60)
    return f"{hour:02}:{minute:02}"


def show_measured(value: Decimal, unit: str, target: Target | None) -> str:
    """Write a criterion's value: as a time of day if its target is one, and otherwise as a quantity."""
    if is_time_of_day(unit, target):
        return show_time(value)
    return show(value, unit)


def show_standing(value: Decimal, unit: str, target: Target) -> str:
    """Say how a criterion's value stands to its target, which may be a time of day."""
    if is_time_target(target):
        return ", ".join(compare_with_time(value, target))
    return show_against_target(value, unit, target)


def as_difference(value: Decimal, unit: str, target: Target | None) -> tuple[Decimal, str]:
    """Return a difference between a criterion's values, with its unit. That between times of day is in minutes."""
    if is_time_of_day(unit, target):
        return round(value * 60, 1), "min"
    return value, unit


def compare_with_time(hours: Decimal, target: Target) -> tuple[str, str]:
    """Return the time and how it stands, as in '23:10' and '10 min later than the target of 23:00'."""
    time = show_time(hours)
    if target.holds(hours):
        if target.text.lower().startswith(("b", "after", "no ")):
            return time, f"which is {target.text}"
        return time, f"which meets the target of {target.text}"
    limit = " to ".join(re.findall(rf"{_TIME}|{_HOUR}", target.text, re.I))
    minutes = round(target.gap(hours) * 60)
    if not minutes:
        return time, f"and the target is {target.text}"
    if target.low is not None and hours < target.low:
        return time, f"{minutes} min earlier than the target of {limit}"
    return time, f"{minutes} min later than the target of {limit}"
