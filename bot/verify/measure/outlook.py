"""Follows a measure over time: where it has been, where it is heading, and how long its verdict stands."""

from datetime import date
from decimal import Decimal
from math import ceil

from bot.core.idyll import STREAKS, Measure, Target
from bot.core.result import Pace, Reading
from bot.verify.measure.course import Course, fills_blanks
from bot.verify.measure.statistics import ZERO, Days
from bot.verify.measure.windows import LAST_DAY, period_around, takes_whole_weeks, week, week_of, window

MIN_PACE_READINGS = 8
MIN_PACE_DAYS = 21
RECENT_DAYS = 28
MAX_HISTORY_DAYS = 366
"""The most days that a history or a pace looks back."""
MAX_FORECAST_DAYS = 3_653
"""A date more than ten years off is no forecast."""
ADDITIVE = ("count", "sum", "days", "distinct")
"""The statistics that add readings up."""


def history(course: Course, today: int) -> tuple[Reading, ...]:
    """Return the measure as it stood on each day or week with a reading. A tally starts once its window is full."""
    spec = course.spec
    by_day = course.by_day
    start = by_day.span(today, MAX_HISTORY_DAYS).start
    days = [day for day in by_day.days[start:] if day > 0]
    if days and takes_whole_weeks(spec):
        days = list(range(week(week_of(days[0])).last, min(week(week_of(days[-1])).last, today) + 1, 7))
    elif spec.weekly:
        days = list({week_of(day): day for day in days}.values())
    if days and is_windowed_tally(spec):
        first_day = by_day.days[0]
        if spec.weekly:
            first_day = week(week_of(first_day)).first
        days = [day for day in days if window(spec, day).first >= first_day] or days[-1:]
    readings = []
    for day in days:
        value = course.value(day)
        if value is not None:
            readings.append(Reading(date.fromordinal(day), value))
    return tuple(readings)


def pace(
    course: Course,
    past: tuple[Reading, ...],
    value: Decimal,
    target: Target | None,
    today: int,
    deadline: date | None,
) -> Pace | None:
    """Return the weekly change and the day on which it reaches the target, or None if there is no recent trend.

    `past` is the measure's `history`.
    """
    spec = course.spec
    if spec.statistic in ("rate", "change", *STREAKS) or (spec.statistic == "latest" and spec.weekly):
        return None
    last_day = LAST_DAY
    if spec.period:
        first_day, last_day = period_around(spec.period, today)
        past = tuple(reading for reading in past if reading.day.toordinal() >= first_day)
    if not past or today - past[-1].day.toordinal() >= RECENT_DAYS:
        return None
    follows_readings = spec.statistic == "mean" and spec.window and not spec.weekly and not fills_blanks(spec)
    if spec.statistic == "latest" or follows_readings:
        trend = course.by_day
    else:
        trend = Days([reading.day.toordinal() for reading in past], [reading.value for reading in past])
    rate = _recent_slope(trend)
    if rate is None:
        return None
    if not target or not approaches(rate, value, target):
        return Pace(rate, None, deadline)
    if is_windowed_tally(spec) and not _gap_shrinks_steadily(course, target, today):
        return Pace(rate, None, deadline)
    return Pace(rate, _arrival(target.gap(value), rate, trend.days[-1], today, last_day), deadline)


def _arrival(gap: Decimal, weekly_rate: Decimal, newest_day: int, today: int, last_day: int) -> date | None:
    """Return the date on which the gap closes, tomorrow at the soonest, or None if that is too far off."""
    days_needed = ceil(round(gap / abs(weekly_rate) * 7, 6))
    day = max(newest_day + days_needed, today + 1)
    if days_needed > MAX_FORECAST_DAYS or day > last_day:
        return None
    return date.fromordinal(day)


def _recent_slope(by_day: Days) -> Decimal | None:
    """Return the slope of the last four weeks. Look further back to get eight days' readings over three weeks."""
    newest_day = by_day.days[-1]
    stop = len(by_day.days)
    start = min(
        by_day.span(newest_day, RECENT_DAYS).start,
        stop - MIN_PACE_READINGS,
        by_day.span(newest_day, MIN_PACE_DAYS - 1).start - 1,
    )
    if start < 0 or newest_day - by_day.days[start] > MAX_HISTORY_DAYS:
        return None
    return by_day.slope(start, stop)


def approaches(rate: Decimal, value: Decimal, target: Target) -> bool:
    """Return whether the value is outside the target and moving towards it."""
    if target.low is not None and value < target.low:
        return rate > 0
    return rate < 0 and target.gap(value) > 0


def is_windowed_tally(spec: Measure) -> bool:
    """Return whether the measure adds up a window, such as runs in a week. Its slope is then mostly chance."""
    return bool(spec.window) and (spec.statistic in ADDITIVE or fills_blanks(spec))


def _gap_shrinks_steadily(course: Course, target: Target, today: int) -> bool:
    """Return whether the gap shrank in two of the last three weeks, and grew in none."""
    values = [course.value(today - days_ago) for days_ago in (21, 14, 7, 0)]
    gaps = [target.gap(value or ZERO) for value in values]
    return gaps == sorted(gaps, reverse=True) and len(set(gaps)) >= 3


def stands_until(course: Course, value: Decimal, target: Target, today: int) -> int | None:
    """Return the last day before the verdict changes if nothing more is recorded, or None if it never does."""
    spec = course.spec
    last_days = [_last_day_of_verdict(course, target, target.holds(value), today)]
    if spec.fresh is not None and course.by_day.days:
        last_days.append(spec.skip.after(course.by_day.days[-1], spec.fresh))
    return min(filter(None, last_days), default=None)


def _last_day_of_verdict(course: Course, target: Target, holds_now: bool, today: int) -> int | None:
    """Try the days on which the value may move. What only fades is followed for a year, and vouched for no longer."""
    spec = course.spec
    fades = spec.statistic == "streak" or fills_blanks(spec)
    turns_at_zero = target.holds(ZERO) != holds_now
    days: set[int] = set()
    if spec.weekly:
        horizon = max(MAX_HISTORY_DAYS, min(spec.window or 0, MAX_FORECAST_DAYS) + 7)
        days.update(day for day in range(today + 1, today + horizon + 1) if day % 7 in (0, 1))
    elif spec.window:
        days.update(course.by_day.days[index] + spec.window for index in course.by_day.span(today, spec.window))
    if fades and not spec.weekly:
        days.update(range(today + 1, today + MAX_HISTORY_DAYS + 1))
    if spec.period:
        days.add(period_around(spec.period, today).last + 1)
    has_readings = course.value(today) is not None
    for day in sorted(days):
        if day > LAST_DAY:
            return None
        later_value = course.value(day)
        if later_value is None and spec.empty_is_zero:
            later_value = ZERO
        if later_value is None and (has_readings or spec.period):
            return day - 1
        if later_value is not None and target.holds(later_value) != holds_now:
            return day - 1
    if fades and turns_at_zero:
        return today + MAX_HISTORY_DAYS
    return None
