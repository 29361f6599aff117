"""Reads the values of `skip:` lines."""

import re
from collections.abc import Iterable

from bot.core.days_off import DaysOff
from bot.core.errors import IdyllError, did_you_mean
from bot.goal.values import read_date

MAX_CHARS = 2_000
_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SETS = {"weekend": (5, 6), "weekday": (0, 1, 2, 3, 4)}
_REMARK = re.compile(r" ?\([^()]*\)")
# A comma, but not the one in "June 1, 2027".
_BETWEEN_ITEMS = re.compile(r" ?(?:,(?! ?\d{4}(?![\d./-]| [A-Za-z]{3}))|;|&|\band\b) ?")
# What stands between the ends of "Mon-Fri" or "2027-01-04 to 2027-01-08".
_BETWEEN_ENDS = re.compile(r" (?:to|until|through|-) | ?(?:\.\.|–|—) ?|(?<=[a-z])-(?=[a-z])", re.I)


def read_days_off(text: str, earlier: DaysOff) -> DaysOff:
    """Add a list of weekdays, dates and ranges of either to `earlier`. A remark in brackets may say why."""
    if len(text) > MAX_CHARS:
        raise IdyllError(f"This is over the limit of {MAX_CHARS:,} characters. Use ranges, or several `skip:` lines.")
    weekdays = set(earlier.weekdays)
    ranges = list(earlier.ranges)
    for item in filter(None, _BETWEEN_ITEMS.split(_REMARK.sub("", text).strip("[] "))):
        ends = _BETWEEN_ENDS.split(re.sub(r"(?i)^(?:from|every|on) ", "", item))
        if len(ends) > 2:
            raise _not_days_error(item)
        if re.search(r"\d", item):
            ranges.append(_read_range(ends[0], ends[-1]))
        else:
            weekdays.update(_read_weekdays(ends[0], ends[-1]))
    if len(weekdays) == len(_NAMES):
        raise IdyllError("`skip:` leaves out every day of the week. Keep at least one.")
    return DaysOff.of(weekdays, ranges)


def _read_range(first_text: str, last_text: str) -> tuple[int, int]:
    first = read_date(first_text)
    last = read_date(last_text)
    if last < first:
        raise IdyllError(f"`{first_text} to {last_text}` ends before it starts. Write the earlier date first.")
    return first.toordinal(), last.toordinal()


def _read_weekdays(first_text: str, last_text: str) -> Iterable[int]:
    if first_text == last_text and (days := _SETS.get(first_text.lower().removesuffix("s"))):
        return days
    first = _read_weekday(first_text)
    length = (_read_weekday(last_text) - first) % 7 + 1
    return [(first + offset) % 7 for offset in range(length)]


def _read_weekday(text: str) -> int:
    start = text.rstrip(".").capitalize().removesuffix("s")
    for number, name in enumerate(_NAMES):
        if len(start) >= 3 and name.startswith(start):
            return number
    raise _not_days_error(text)


def _not_days_error(text: str) -> IdyllError:
    hint = did_you_mean(text.capitalize(), _NAMES) or " Write it like `Sunday` or `2027-08-02 to 2027-08-13`."
    return IdyllError(f"`{text}` isn't a weekday, a date or a range.{hint}")
