"""Works out which days a measure covers. A week runs from Monday to Sunday, and week 1 starts on day 1."""

from calendar import monthrange
from datetime import date
from typing import NamedTuple

from bot.core.days_off import DaysOff
from bot.core.idyll import STREAKS, Measure
from bot.records.dates import UNREADABLE

LAST_DAY = date.max.toordinal()
_WITH_PART_WEEKS = ("latest", "max", "sum", *STREAKS)
"""The statistics of weeks that take in a week that isn't over. In any other it would pass for a poor week."""


class Window(NamedTuple):
    first: int
    """With no start, this is low enough to take in undated records."""
    last: int

    @property
    def length(self) -> int | None:
        if self.first <= 0:
            return None
        return self.last - self.first + 1


def week_of(day: int) -> int:
    return (day + 6) // 7


def week(number: int) -> Window:
    return Window(7 * number - 6, 7 * number)


def takes_whole_weeks(spec: Measure) -> bool:
    return bool(spec.weekly) and spec.statistic not in _WITH_PART_WEEKS


def window(spec: Measure, day: int) -> Window:
    """Return the days that the measure covers as of `day`. It ends before it starts if there are none yet."""
    first = UNREADABLE
    last = day
    if spec.since:
        first = spec.since.toordinal()
    elif spec.period:
        first = period_around(spec.period, day).first
    if takes_whole_weeks(spec):
        last = day - day % 7
        if first > 0:
            first = week(week_of(first + 6)).first
    if spec.window and spec.weekly:
        first = week(week_of(last) - spec.window // 7 + 1).first
    elif spec.window:
        first = day - spec.window + 1
    return Window(first, last)


def period_around(period: str, day: int) -> Window:
    """Return the week, the month or the year that a day is in."""
    when = date.fromordinal(day)
    if period == "week":
        return week(week_of(day))
    if period == "month":
        first = when.replace(day=1).toordinal()
        return Window(first, first + monthrange(when.year, when.month)[1] - 1)
    return Window(date(when.year, 1, 1).toordinal(), date(when.year, 12, 31).toordinal())


def weeks_off(days_off: DaysOff) -> DaysOff:
    """Return the numbers of the weeks in which every day is off, in place of days."""
    ranges = []
    for first, last in days_off.ranges:
        first_week = week_of(first) + bool(days_off.days_on(*week(week_of(first))))
        last_week = week_of(last) - bool(days_off.days_on(*week(week_of(last))))
        if first_week <= last_week:
            ranges.append((first_week, last_week))
    return DaysOff.of((), ranges)
