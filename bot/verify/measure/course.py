"""Gives a measure's value as of any day. The verdict, its history, its forecast and its expiry all come from here."""

from bisect import bisect_left, bisect_right
from decimal import Decimal
from functools import cached_property

from bot.core.days_off import DaysOff
from bot.core.idyll import STREAKS, Measure
from bot.verify.measure.ranking import is_percentile
from bot.verify.measure.statistics import ZERO, Days
from bot.verify.measure.windows import Window, week, week_of, weeks_off, window


def takes_blanks(spec: Measure) -> bool:
    """Return whether a day or a week with no reading would change the value if it counted as 0."""
    if spec.daily or spec.weekly:
        return spec.statistic in ("mean", "median", "min", "max") or is_percentile(spec.statistic)
    return spec.statistic == "mean"


def fills_blanks(spec: Measure) -> bool:
    return spec.empty_is_zero and takes_blanks(spec)


class Steps:
    """A measure's readings by day, or by week. Either is a step, and is known by its number."""

    def __init__(self, spec: Measure, readings: Days, off: DaysOff, first_recorded: int, undecided: int | None) -> None:
        if threshold := spec.threshold:
            readings = Days(readings.days, [Decimal(threshold.holds(high)) for high in readings.daily_highs])
        self._spec = spec
        self._readings = readings
        self._off = off
        self._first_recorded = first_recorded
        self._undecided = undecided
        """The step that may yet be made good, so that falling short in it ends no streak."""

    def value(self, steps: Window) -> Decimal | None:
        statistic = self._spec.statistic
        if not self._span(steps):
            return None
        if statistic in STREAKS:
            return Decimal(len(self._streak(steps)))
        zeros = 0
        if fills_blanks(self._spec):
            zeros = self.blanks(steps)
        value = self._readings.value(statistic, steps.last, steps.length, zeros)
        if value and statistic == "rate" and self._spec.weekly:
            return value / 7  # The slope is for seven steps, and these steps are weeks already.
        return value

    def blanks(self, steps: Window) -> int:
        """Return how many steps have no reading and aren't off. With no window, they start at the first reading."""
        first = steps.first
        if first <= 0:
            first = self._first_recorded
        if first <= 0:
            return 0
        return self._off.days_on(first, steps.last) - len(self._span(steps))

    def streak(self, steps: Window) -> Window | None:
        """Return the first and the last step of the streak, if there is one."""
        indexes = self._streak(steps)
        if not indexes:
            return None
        return Window(self._readings.days[indexes[0]], self._readings.days[indexes[-1]])

    def _span(self, steps: Window) -> range:
        numbers = self._readings.days
        return range(bisect_left(numbers, steps.first), bisect_right(numbers, steps.last))

    def _streak(self, steps: Window) -> range:
        span = self._span(steps)
        if self._spec.statistic == "longest streak":
            ends = self._streak_ends
            ends = [*ends[bisect_left(ends, span.start) : bisect_left(ends, span.stop)], *span[-1:]]
            return max((self._ending_at(end, span) for end in reversed(ends)), key=len, default=range(0))
        for end in reversed(span[-2:]):
            number = self._readings.days[end]
            if self._off.days_on(number + 1, steps.last - 1):
                break
            if self._lengths[end] or not number == steps.last == self._undecided:
                return self._ending_at(end, span)
        return range(0)

    def _ending_at(self, end: int, span: range) -> range:
        return range(max(end + 1 - self._lengths[end], span.start), end + 1)

    @cached_property
    def _lengths(self) -> list[int]:
        """For each step with a reading, how many positive steps in a row end on it."""
        lengths: list[int] = []
        previous = None
        for number, high in zip(map(self._off.number, self._readings.days), self._readings.daily_highs, strict=True):
            if high <= 0:
                lengths.append(0)
            elif previous == number - 1:
                lengths.append(lengths[-1] + 1)
            else:
                lengths.append(1)
            previous = number
        return lengths

    @cached_property
    def _streak_ends(self) -> list[int]:
        lengths = [*self._lengths, 0]
        return [index for index, length in enumerate(self._lengths) if length and lengths[index + 1] <= length]


class Course:
    """A measure over time. `by_day` holds no reading of a day off.

    `undecided` is today, if what is recorded for it may yet be made good, as with a box that isn't ticked.
    """

    def __init__(self, spec: Measure, by_day: Days, undecided: int | None = None) -> None:
        self.spec = spec
        self.by_day = by_day
        self._undecided = undecided
        self._first_day = next(iter(by_day.days), 0)
        self._week_values: dict[Window, Decimal] = {}

    def value(self, day: int) -> Decimal | None:
        """Return the value as of a day, or None if its window holds too few readings."""
        steps, numbers = self._steps(day)
        return steps.value(numbers)

    def blanks(self, day: int) -> int:
        """Return how many of the window's days, or weeks, have no reading."""
        steps, numbers = self._steps(day)
        return steps.blanks(numbers)

    def streak(self, day: int) -> Window | None:
        """Return the first and the last day of the streak as of a day, if there is one."""
        steps, numbers = self._steps(day)
        streak = steps.streak(numbers)
        if not streak or not self.spec.weekly:
            return streak
        return Window(max(week(streak.first).first, window(self.spec, day).first), min(week(streak.last).last, day))

    def _steps(self, day: int) -> tuple[Steps, Window]:
        days = window(self.spec, day)
        if not self.spec.weekly:
            return self._days, days
        weeks = Window(week_of(days.first), week_of(days.last))
        if days.last < days.first:
            weeks = Window(weeks.first, weeks.first - 1)
        numbers = []
        values = []
        for number in self._weeks[bisect_left(self._weeks, weeks.first) : bisect_right(self._weeks, weeks.last)]:
            part = Window(max(week(number).first, days.first), min(week(number).last, days.last))
            if self.by_day.span(part.last, part.length):
                numbers.append(number)
                values.append(self._week_value(part))
        return Steps(self.spec, Days(numbers, values), self._weeks_off, week_of(self._first_day), weeks.last), weeks

    def _week_value(self, part: Window) -> Decimal:
        if part not in self._week_values:
            zeros = 0
            if self.spec.empty_is_zero and self.spec.weekly == "mean":
                zeros = self.spec.skip.days_on(*part) - len(self.by_day.span(part.last, part.length))
            self._week_values[part] = self.by_day.value(self.spec.weekly, part.last, part.length, zeros) or ZERO
        return self._week_values[part]

    @cached_property
    def _days(self) -> Steps:
        return Steps(self.spec, self.by_day, self.spec.skip, self._first_day, self._undecided)

    @cached_property
    def _weeks(self) -> list[int]:
        return sorted(set(map(week_of, self.by_day.days)))

    @cached_property
    def _weeks_off(self) -> DaysOff:
        return weeks_off(self.spec.skip)
