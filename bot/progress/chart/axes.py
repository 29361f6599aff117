"""Round values and round dates to label a chart with."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from math import ceil, floor

from bot.core.quantity import show
from bot.progress.chart.course import short

FAR = 12
"""A bound further off than this many times the readings' own range would flatten them, so it is left out."""
_SCALES = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))


def extent(values: Sequence[Decimal], bounds: Sequence[Decimal]) -> tuple[Decimal, Decimal]:
    """The range to draw: the values, the bounds that are near them, and a margin."""
    low, high = min(values), max(values)
    near = [bound for bound in bounds if low == high or max(low - bound, bound - high) <= FAR * (high - low)]
    low, high = min([low, *near]), max([high, *near])
    margin = (high - low) / 9 or abs(low) / 10 or Decimal(1)
    return low - margin, high + margin


def value_ticks(low: Decimal, high: Decimal, whole: bool) -> dict[Decimal, str]:
    """Two to five labels. `whole` keeps fractions off the axis of something that is counted."""
    power = (high - low).adjusted()
    steps = (Decimal(digit).scaleb(exponent) for exponent in (power - 1, power, power + 1) for digit in (1, 2, 5))
    step = max(next(step for step in steps if floor(high / step) - ceil(low / step) < 5), Decimal(whole))
    ticks = [step * n for n in range(ceil(low / step), floor(high / step) + 1)]
    size = max(abs(low), abs(high)).adjusted()
    if not -6 < size < 15:
        return {tick: f"{tick.normalize():e}".replace("e+", "e") if tick else "0" for tick in ticks}
    fitting = ((power, mark) for power, mark in _SCALES if size >= max(power, 4) and step.adjusted() >= power - 2)
    power, mark = next(fitting, (0, ""))
    places = max(0, power - step.adjusted())
    return {tick: f"{tick.scaleb(-power):,.{places}f}{mark}" if tick else show(tick) for tick in ticks}


def day_ticks(first: date, last: date) -> dict[date, str]:
    """At most six labels: days, Mondays or the starts of months."""
    days = [date.fromordinal(n) for n in range(first.toordinal(), last.toordinal() + 1)]
    mondays = [day for day in days if day.weekday() == 0]
    for ticks in (days, days[::2], days[::3], mondays, mondays[::2]):
        if len(ticks) <= 6:
            return {day: short(day) for day in ticks}
    months = [day for day in days if day.day == 1]
    every = ceil(len(months) / 6)
    return {day: f"{day:%b %Y}" if day.month == 1 else f"{day:%b}" for day in months if (day.month - 1) % every == 0}
