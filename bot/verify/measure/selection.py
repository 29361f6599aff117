"""Selects the readings that a measure's value, its history and its citations rest on."""

from datetime import date

from bot.core.idyll import Measure
from bot.records.dates import UNREADABLE
from bot.verify.measure import checks
from bot.verify.measure.outlook import ADDITIVE, MAX_HISTORY_DAYS
from bot.verify.measure.series import Series


def window_start(spec: Measure, today: int) -> int:
    """Return the first day of the measure's window. With no window, return a day low enough to include every row."""
    if spec.window:
        return today - spec.window + 1
    return UNREADABLE


def first_day_that_matters(series: Series, spec: Measure, today: int) -> int:
    """Return the earliest day on which one more record could change the value."""
    first_day = window_start(spec, today)
    if spec.statistic == "latest":
        days = series.between(first_day, today).days
        if days:
            return days[-1]
    return first_day


def used_readings(series: Series, spec: Measure, today: int) -> Series:
    """Return the readings on which today's value rests."""
    if spec.statistic == "streak":
        by_day = series.by_day(spec.daily)
        streak = by_day.streak(today, spec.window)
        if not streak:
            return series.part(0, 0)
        return series.between(by_day.days[streak[0]], by_day.days[streak[-1]])
    first_day = window_start(spec, today)
    if spec.statistic == "latest" and series.days and series.days[-1] >= first_day:
        if spec.daily:
            return series.between(series.days[-1], today)
        return series.part(len(series.days) - 1, len(series.days))
    return series.between(first_day, today)


def recent_readings(series: Series, spec: Measure, today: int) -> Series:
    """Return the readings that the value, a year of its history and its pace can depend on."""
    if not spec.window and spec.statistic != "latest":
        return series
    newest_day = min([today, *series.days[-1:]])
    return series.between(newest_day - MAX_HISTORY_DAYS - (spec.window or 0) * 2, today)


def evidence_for_zero(series: Series, spec: Measure, today: date) -> list[int]:
    """Return the positions of the rows that show that no reading means 0. Raise a doubt if nothing shows it."""
    last_day = today.toordinal()
    first_day = window_start(spec, last_day)
    if spec.statistic in ADDITIVE:
        if filtered_out := checks.all_filtered_out(series, spec, first_day, last_day):
            return list(filtered_out)
        if spec.statistic == "count" and not spec.window and not series.rows.timeline.days:
            return []
    streak_is_broken = spec.statistic == "streak" and series.between(first_day, last_day).days
    empty_is_zero = spec.empty_is_zero and (spec.window or spec.statistic in (*ADDITIVE, "streak"))
    if streak_is_broken or empty_is_zero:
        return series.positions[-1:]
    raise checks.no_readings(series, spec, today)


def position_of_extreme(series: Series, spec: Measure, today: int) -> int:
    """Return the position of the window's lowest reading for `min`, or of its highest for `max`."""
    window = series.between(window_start(spec, today), today)
    if spec.statistic == "min":
        return window.positions[window.values.index(min(window.values))]
    return window.positions[window.values.index(max(window.values))]
