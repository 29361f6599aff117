"""Computes the statistics. Readings are summed up by day once, so a statistic as of any day costs almost nothing."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul

from bot.verify.measure.ranking import Ranking, is_rank

ZERO = Decimal(0)
_ROUNDING = Context(prec=20)  # drops what dividing leaves in the last places, so that 7h20m and 6h40m average 7 h
DAILY: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "sum": lambda values: sum(values, ZERO),
    "mean": lambda values: sum(values, ZERO) / len(values),
    "min": min,
    "max": max,
}
"""The ways to make one reading of a day's readings."""


class Days:
    """Readings in order, grouped by day. With `daily`, each day becomes one reading.

    `start` and `stop` are indexes into `days`, as in a slice. Item `i` of a `_running_*` list is a total over the
    days before index `i`, so the total of any range of days takes one subtraction.
    """

    def __init__(self, days: Sequence[int], values: Sequence[Decimal], daily: str = "") -> None:
        self.days = list(dict.fromkeys(days))
        edges = [bisect_left(days, day) for day in self.days]
        edges.append(len(days))
        self.groups = [values[start:stop] for start, stop in pairwise(edges)]
        if daily:
            self.groups = [[DAILY[daily](group)] for group in self.groups]

    def span(self, last_day: int, window: int | None) -> range:
        """Return the indexes of the days in the window that ends on `last_day`."""
        stop = bisect_right(self.days, last_day)
        if not window:
            return range(stop)
        return range(bisect_left(self.days, last_day - window + 1), stop)

    def value(self, statistic: str, last_day: int, window: int | None, zeros: int = 0) -> Decimal | None:
        """Return the statistic of the window that ends on `last_day`, or None if it holds too few readings.

        A mean, an extreme or a rank also takes in so many further readings of 0.
        """
        span = self.span(last_day, window)
        if not span:
            return None
        if is_rank(statistic):
            return _ROUNDING.plus(self._ranking.value(statistic, span, zeros))
        value = self._unrounded_value(statistic, span.start, span.stop)
        if value is None:
            return None
        if zeros and statistic == "mean":
            value = self._total(span.start, span.stop) / (self.count_readings(span) + zeros)
        elif zeros:
            value = DAILY[statistic]([value, ZERO])
        return _ROUNDING.plus(value)

    def _unrounded_value(self, statistic: str, start: int, stop: int) -> Decimal | None:
        match statistic:
            case "latest":
                return self.groups[stop - 1][-1]
            case "change" if stop - start == 1 and len(self.groups[start]) == 1:
                return None
            case "change":
                return self.groups[stop - 1][-1] - self.groups[start][0]
            case "min" if start == 0:
                return self._lowest_so_far[stop - 1]
            case "min":
                return min(self._daily_lows[start:stop])
            case "max" if start == 0:
                return self._highest_so_far[stop - 1]
            case "max":
                return max(self.daily_highs[start:stop])
            case "days":
                return Decimal(self._running_positive_days[stop] - self._running_positive_days[start])
            case "rate":
                return self.slope(start, stop)
            case "mean":
                return self._total(start, stop) / (self._running_count[stop] - self._running_count[start])
            case _:
                return self._total(start, stop)

    def _total(self, start: int, stop: int) -> Decimal:
        if start == 0:
            return self._running_sum[stop]
        return sum(self._daily_sums[start:stop], ZERO)

    def slope(self, start: int, stop: int) -> Decimal | None:
        """Return the change per week, by least squares over every reading. Here x is the day and y the value."""
        if stop - start < 2:
            return None
        count = self._running_count[stop] - self._running_count[start]
        sum_x = self._running_x[stop] - self._running_x[start]
        sum_xx = self._running_xx[stop] - self._running_xx[start]
        sum_y = self._running_sum[stop] - self._running_sum[start]
        sum_xy = self._running_xy[stop] - self._running_xy[start]
        per_week = 7 * (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x)
        return Context(prec=15).plus(per_week)

    def count_readings(self, span: range) -> int:
        return self._running_count[span.stop] - self._running_count[span.start]

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self.groups)

    @cached_property
    def _daily_lows(self) -> list[Decimal]:
        return list(map(min, self.groups))

    @cached_property
    def daily_highs(self) -> list[Decimal]:
        return list(map(max, self.groups))

    @cached_property
    def _daily_sums(self) -> list[Decimal]:
        return list(map(DAILY["sum"], self.groups))

    @cached_property
    def _lowest_so_far(self) -> list[Decimal]:
        return list(accumulate(self._daily_lows, min))

    @cached_property
    def _highest_so_far(self) -> list[Decimal]:
        return list(accumulate(self.daily_highs, max))

    @cached_property
    def _running_sum(self) -> list[Decimal]:
        return [ZERO, *accumulate(self._daily_sums)]

    @cached_property
    def _running_count(self) -> list[int]:
        return [0, *accumulate(map(len, self.groups))]

    @cached_property
    def _running_positive_days(self) -> list[int]:
        return [0, *accumulate(int(high > 0) for high in self.daily_highs)]

    @cached_property
    def _x(self) -> list[int]:
        """Each day as an offset from the newest, which keeps the numbers in `slope` small."""
        return [day - self.days[-1] for day in self.days]

    @cached_property
    def _daily_x(self) -> list[int]:
        """Each day's x, added up once for each of its readings."""
        return list(map(mul, self._x, map(len, self.groups)))

    @cached_property
    def _running_x(self) -> list[int]:
        return [0, *accumulate(self._daily_x)]

    @cached_property
    def _running_xx(self) -> list[int]:
        return [0, *accumulate(map(mul, self._daily_x, self._x))]

    @cached_property
    def _running_xy(self) -> list[Decimal]:
        return [ZERO, *accumulate(map(mul, self._daily_sums, self._x))]
