"""The days that a `skip:` line leaves out. A day is its `date.toordinal()`, so day 1 is a Monday."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class DaysOff:
    weekdays: tuple[int, ...] = ()
    """Monday is 0. At least one day of the week is not among them."""
    ranges: tuple[tuple[int, int], ...] = ()
    """First and last days. They are in order, and don't touch."""

    @staticmethod
    def of(weekdays: Iterable[int], ranges: Iterable[tuple[int, int]]) -> "DaysOff":
        merged: list[tuple[int, int]] = []
        for first, last in sorted(ranges):
            if merged and first <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(merged[-1][1], last))
            else:
                merged.append((first, last))
        return DaysOff(tuple(sorted(set(weekdays))), tuple(merged))

    def __bool__(self) -> bool:
        return bool(self.weekdays or self.ranges)

    def __contains__(self, day: int) -> bool:
        return day > 0 and not self.days_on(day, day)

    def days_on(self, first: int, last: int) -> int:
        """Return how many days are not off, both ends included."""
        return max(self.number(last) - self.number(first - 1), 0)

    def number(self, day: int) -> int:
        """Return how many days up to this one are not off. Days with only days off between them are one apart."""
        if not self:
            return day
        begun = bisect_right(self.ranges, day, key=lambda span: span[0])
        if not begun:
            return self._by_weekday(day)
        last_off = self.ranges[begun - 1][1]
        return self._by_weekday(max(day, last_off)) - self._lost_to_ranges[begun - 1]

    def after(self, day: int, days_on: int) -> int:
        """Return the last day on which no more than so many days that aren't off have passed since `day`."""
        latest = max([day, *(last for _, last in self.ranges)]) + 7 * (days_on + 1)
        return day + bisect_right(range(day, latest), self.number(day) + days_on, key=self.number) - 1

    def _by_weekday(self, day: int) -> int:
        weeks, rest = divmod(day, 7)
        return day - weeks * len(self.weekdays) - bisect_right(self.weekdays, rest - 1)

    @cached_property
    def _lost_to_ranges(self) -> list[int]:
        return list(accumulate(self._by_weekday(last) - self._by_weekday(first - 1) for first, last in self.ranges))


NO_DAYS_OFF = DaysOff()
