"""Selects the readings that a measure's value, its history and its citations rest on."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain, compress

from bot.core.idyll import STREAKS, Measure
from bot.core.result import Reason
from bot.core.text import day_name
from bot.records.answers import truth
from bot.records.table import Doubt, Notes, Table
from bot.verify.measure import checks, wording
from bot.verify.measure.cells import read_labels
from bot.verify.measure.course import Course
from bot.verify.measure.outlook import ADDITIVE, MAX_HISTORY_DAYS
from bot.verify.measure.rows import Rows
from bot.verify.measure.series import Series
from bot.verify.measure.statistics import Days
from bot.verify.measure.windows import LAST_DAY, takes_whole_weeks, week, week_of, window

_EMPTY_BOXES = ("[ ]", "[]", "☐", "⬜")


def window_start(spec: Measure, today: int) -> int:
    """Return the first day of the measure's window. With no window, return a day low enough to include every row."""
    return window(spec, today).first


def without_days_off(series: Series, spec: Measure) -> Series:
    if not spec.skip:
        return series
    off = {day for day in set(series.days) if day in spec.skip}
    keep = [day not in off for day in series.days]
    return replace(
        series,
        positions=list(compress(series.positions, keep)),
        days=list(compress(series.days, keep)),
        values=list(compress(series.values, keep)),
        units=list(compress(series.units, keep)),
    )


def first_day_that_matters(series: Series, spec: Measure, today: int) -> int:
    """Return the earliest day on which one more record could change the value."""
    first_day = window_start(spec, today)
    if spec.statistic == "latest":
        days = series.between(first_day, today).days
        if days and spec.weekly:
            return max(first_day, week(week_of(days[-1])).first)
        if days:
            return days[-1]
    return first_day


def used_readings(series: Series, spec: Measure, today: int) -> Series:
    """Return the readings on which today's value may rest. `readings_of_streak` narrows them for a streak."""
    first_day, last_day = window(spec, today)
    if spec.statistic == "latest" and series.days and series.days[-1] >= first_day:
        if spec.daily or spec.weekly:
            return series.between(first_day_that_matters(series, spec, today), today)
        return series.part(len(series.days) - 1, len(series.days))
    return series.between(first_day, last_day)


def readings_of_streak(series: Series, course: Course, today: int) -> Series:
    if streak := course.streak(today):
        return series.between(*streak)
    return series.part(0, 0)


def course_of(series: Series, spec: Measure, today: int) -> Course:
    """Return the measure over time, from the readings that its value, a year of history and its pace can depend on."""
    if spec.window or spec.period or spec.statistic == "latest":
        newest_day = min([today, *series.days[-1:]])
        longest = spec.window or bool(spec.period) * MAX_HISTORY_DAYS
        series = series.between(newest_day - MAX_HISTORY_DAYS - longest * 2 - bool(spec.weekly) * 14, today)
    if spec.statistic == "distinct":
        return Course(spec, _labels_by_day(series, spec))
    undecided = None
    if spec.statistic == "streak" and (spec.threshold or _only_boxes(series.between(today, today))):
        undecided = today
    return Course(spec, series.by_day(spec.daily), undecided)


def _labels_by_day(series: Series, spec: Measure) -> Days:
    """Group the readings' labels by day, with a number standing for each label."""
    rows = series.rows
    if rows.formula:
        return series.by_day()
    labels = rows.timeline.gather(lambda table: read_labels(table, rows.columns[table], spec.missing))
    numbers = {label: Decimal(number) for number, label in enumerate(set(chain.from_iterable(labels)))}
    days = [day for day, position in zip(series.days, series.positions, strict=True) for _ in labels[position]]
    return Days(days, [numbers[label] for position in series.positions for label in labels[position]])


def _only_boxes(readings: Series) -> bool:
    """Return whether each reading is a box that isn't ticked. That says "not yet", where a no or a 0 says "not"."""
    for position in readings.positions:
        table, row = readings.rows.timeline.row(position)
        column = readings.rows.column(table, row)
        if column is None or not table.cells(column)[row].startswith(_EMPTY_BOXES):
            return False
    return True


def evidence_for_zero(series: Series, spec: Measure, today: date) -> list[int]:
    """Return the positions of the rows that show that no reading means 0. Raise a doubt if nothing shows it."""
    first_day, last_day = window(spec, today.toordinal())
    if last_day < first_day:
        raise _not_begun(spec, first_day, today)
    if spec.statistic in ADDITIVE:
        if filtered_out := checks.all_filtered_out(series, spec, first_day, last_day):
            return list(filtered_out)
        if spec.statistic == "count" and not spec.is_windowed and not series.rows.timeline.days:
            return []
    if spec.statistic in ("days", *STREAKS) and (ticked := _ticked_for_other_habits(series.rows, first_day, last_day)):
        return ticked
    streak_is_broken = spec.statistic in STREAKS and series.between(first_day, last_day).days
    adds_up = spec.statistic in (*ADDITIVE, *STREAKS)
    all_off = first_day > 0 and not spec.skip.days_on(first_day, last_day)
    if streak_is_broken or (spec.empty_is_zero and (adds_up or (spec.is_windowed and not all_off))):
        return series.positions[-1:]
    if all_off:
        cause = f"Every day {wording.period(spec, today)} is a day off."
        raise Doubt(Reason.NO_EVIDENCE, cause, "Wait for the next day that counts, or change `skip:`.")
    if takes_whole_weeks(spec) and series.days and series.days[0] > last_day:
        raise _not_begun(spec, last_day + 1, today)
    raise checks.no_readings(series, spec, today)


def _ticked_for_other_habits(rows: Rows, first_day: int, last_day: int) -> list[int]:
    """Return the period's newest row that ticks another habit, in a grid where a blank is the only way to say no."""
    timeline = rows.timeline
    period = range(bisect_left(timeline.days, max(first_day, 1)), bisect_right(timeline.days, last_day))
    for position in reversed(period[-MAX_HISTORY_DAYS:]):
        table, row = timeline.row(position)
        habits = table.memo("habits", partial(_columns_of_ticks, table))
        is_a_habit = any(column in habits for column in rows.columns.get(table, ()))
        if is_a_habit and rows.kept is None and any(table.cells(column)[row] for column in habits):
            return [position]
    return []


def _columns_of_ticks(table: Table) -> list[int]:
    if isinstance(table, Notes):
        return []
    return [column for column in range(len(table.names)) if all(map(truth, table.sample(column)))]


def _not_begun(spec: Measure, first_day: int, today: date) -> Doubt:
    if takes_whole_weeks(spec):
        sunday = day_name(date.fromordinal(min(first_day + 6, LAST_DAY)), today)
        return Doubt(Reason.NO_EVIDENCE, f"The first whole week ends on {sunday}.", "Keep recording until then.")
    cause = f"This is measured from {day_name(date.fromordinal(first_day), today)}, which is still to come."
    return Doubt(Reason.NO_EVIDENCE, cause, "Wait until then, or correct the date after `since`.")


def position_of_extreme(series: Series, spec: Measure, today: int) -> int | None:
    """Return the position of the one reading that is the value of a `min` or a `max`, if one is."""
    readings = series.between(*window(spec, today))
    if spec.daily or spec.weekly or not readings.days:
        return None
    if spec.statistic == "min":
        return readings.positions[readings.values.index(min(readings.values))]
    if spec.statistic == "max":
        return readings.positions[readings.values.index(max(readings.values))]
    return None
