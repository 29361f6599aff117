"""Give a year to dates that have none, where a full date beside them, their weekdays, order or recency settles it."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bot.records.dates import DAY, UNREADABLE, BothOrders, read_date, split_time

MAX_GAP_DAYS = 100
"""Dates further apart than this don't show which way their list runs."""
MIN_ORDERED_DAYS = 3
_LEAP_YEAR = 2024
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = re.compile(r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_GERMAN_WEEKDAYS = ("mo", "di", "mi", "do", "fr", "sa", "so")
_GERMAN_WEEKDAY = re.compile(r"(?:Mo|Di|Mi|Do|Fr|Sa|So)(?:[a-z]*(?:tag|woch))?\b(?=\.?,? \d\d?\.)")  # "Sa. 9.1."
_NUMERIC = re.compile(r"\d\d?(?P<mark>[/.-]) ?\d\d?")
_NAMED = re.compile(
    r"(?:\w+\.?,? )?(?:\d\d?\w{0,2}[-/. ]+(?:of |de )?[^\W\d_]{3,12}|[^\W\d_]{3,12}[-/. ]+\d\d?[a-z]{0,2})"
)


class Yearless(NamedTuple):
    stamps: BothOrders
    """Its stamps in a leap year."""
    weekday: int | None


@lru_cache(1 << 12)
def read_yearless(cell: str) -> Yearless | None:
    """Read a date such as `Sat 9 Jan`, `9-Jan` or `1/9 07:30`."""
    if len(cell) > 50:
        return None
    text, seconds = split_time(cell)
    weekday = None
    if named := WEEKDAY.search(text):
        weekday = _WEEKDAYS.index(named[0][:3].lower())
        text = text.replace(named[0], "")
    elif german := _GERMAN_WEEKDAY.match(text):
        weekday = _GERMAN_WEEKDAYS.index(german[0][:2].lower())
        text = text[german.end() :]
    text = text.strip(" ,.()-")
    stamps = None
    if numeric := _NUMERIC.fullmatch(text):
        stamps = read_date(f"{text}{numeric['mark']}{_LEAP_YEAR}")
    elif _NAMED.fullmatch(text):
        stamps = read_date(f"{text} {_LEAP_YEAR}")
    if not stamps:
        return None
    day_first, month_first = (stamp + seconds * (stamp > 0) for stamp in stamps)
    return Yearless((day_first, month_first), weekday)


class Settled(NamedTuple):
    stamps: dict[int, int]
    """The stamp of each row that had no year."""
    is_assumed: bool = False
    """Whether nothing names the year, so that it is the latest that can be."""

    def is_likely(self, last_day: int) -> bool:
        """Return whether the year can be relied on. Days that are too few to show an order have to be recent."""
        days = {stamp // DAY for stamp in self.stamps.values()}
        return not self.is_assumed or len(days) >= MIN_ORDERED_DAYS or last_day - max(days) <= MAX_GAP_DAYS


def settle_years(
    yearless: dict[int, Yearless], full: dict[int, int], order: int, used_rows: Sequence[int], last_day: int
) -> Settled | None:
    """Return the stamps of one file's dates with no year, or None if nothing settles them.

    `full` has the stamps of its other rows, and `order` is an index into `BothOrders`. None of `used_rows`, which
    are those that hold more than a date, comes after `last_day`.
    """
    stamps = {row: each.stamps[order] for row, each in yearless.items()}
    if UNREADABLE in stamps.values():
        return None
    weekdays = {row: each.weekday for row, each in yearless.items() if each.weekday is not None}
    if full and (beside := _beside_full_dates(stamps, full)) and _fits(beside, weekdays):
        return Settled(beside)
    if len(weekdays) * 2 > len(stamps):
        return _by_weekdays(stamps, weekdays, last_day)
    numbers = {date.fromordinal(stamp // DAY).day for stamp in stamps.values()}
    is_named = all(each.stamps[0] == each.stamps[1] for each in yearless.values())
    years = {year % 100 for year in _years_back_from(last_day)}
    may_be_months = is_named and len(numbers) == 1 and numbers <= years  # A spreadsheet writes `Jan-27`, `Feb-27`.
    if full or may_be_months:
        return None
    for year in _years_back_from(last_day):
        run = _in_order(stamps, year)
        if run and max(run[row] for row in used_rows or run) // DAY <= last_day and _fits(run, weekdays):
            return Settled(run, is_assumed=True)
    return None


def _years_back_from(last_day: int) -> range:
    year = date.fromordinal(last_day).year
    return range(year + 1, year - 6, -1)


def _in_year(stamp: int, year: int) -> int:
    try:
        return date.fromordinal(stamp // DAY).replace(year=year).toordinal() * DAY + stamp % DAY
    except ValueError:
        return UNREADABLE


def _nearest(stamp: int, neighbour: int) -> int:
    year = date.fromordinal(neighbour // DAY).year
    return min((_in_year(stamp, year + step) for step in (-1, 0, 1)), key=lambda each: abs(each - neighbour))


def _runs_one_way(stamps: dict[int, int]) -> bool:
    """Return whether the days only rise or only fall, in short steps. One step in ten may be a late entry."""
    steps = [after // DAY - before // DAY for before, after in pairwise(stamps[row] for row in sorted(stamps))]
    against = min(sum(step > 0 for step in steps), sum(step < 0 for step in steps))
    return against * 10 <= len(steps) and all(abs(step) <= MAX_GAP_DAYS for step in steps)


def _in_order(stamps: dict[int, int], first_year: int) -> dict[int, int]:
    """Return the stamps with the first in this year and each next to the one before, if they then run one way."""
    run: dict[int, int] = {}
    previous = _in_year(next(iter(stamps.values())), first_year)
    for row, stamp in stamps.items():
        if previous == UNREADABLE:
            return {}
        previous = run[row] = _nearest(stamp, previous)
    if _runs_one_way(run):
        return run
    return {}


def _beside_full_dates(stamps: dict[int, int], full: dict[int, int]) -> dict[int, int]:
    """Return the stamps, each in the year that puts it next to its neighbour, if none is then far from it."""
    known = dict(full)
    first = min(full)
    rows = sorted([*stamps, *full])
    start = rows.index(first)
    for walk in (rows[start:], rows[start::-1]):
        for neighbour, row in pairwise(walk):
            if row in stamps:
                known[row] = _nearest(stamps[row], known[neighbour])
                if abs(known[row] - known[neighbour]) > MAX_GAP_DAYS * DAY:
                    return {}
    return {row: known[row] for row in stamps}


def _fits(stamps: dict[int, int], weekdays: dict[int, int]) -> bool:
    """Return whether the weekdays are right, but for a slip in one of five."""
    wrong = sum((stamps[row] // DAY - 1) % 7 != weekday for row, weekday in weekdays.items())
    return wrong * 5 <= len(weekdays)


def _by_weekdays(stamps: dict[int, int], weekdays: dict[int, int], last_day: int) -> Settled | None:
    """Take the latest year that has these weekdays, for the dates as one run, or else for each by itself."""
    for year in _years_back_from(last_day):
        run = _in_order(stamps, year)
        if run and min(run.values()) // DAY <= last_day + MAX_GAP_DAYS and _fits(run, weekdays):
            return Settled(run)
    settled = {}
    for row, weekday in weekdays.items():
        candidates = (_in_year(stamps[row], year) for year in _years_back_from(last_day))
        near = (stamp for stamp in candidates if last_day - 365 < stamp // DAY <= last_day + MAX_GAP_DAYS)
        settled[row] = next((stamp for stamp in near if _fits({row: stamp}, {row: weekday})), UNREADABLE)
    if UNREADABLE in settled.values():
        return None
    return Settled(settled)
