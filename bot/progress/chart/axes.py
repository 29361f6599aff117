"""Chooses the range of a chart, and the round values and dates that label it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from math import ceil, floor

from bot.core.times import show_time
from bot.progress.chart.series import short_day

FAR = 12
"""A bound further off than this many times the readings' own range would flatten them, so it is left out."""
_MINUTE_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
_SCALES = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))


def extent(values: Sequence[Decimal], bounds: Sequence[Decimal]) -> tuple[Decimal, Decimal]:
    """Return the range to draw: the values, the bounds that are near them, and a margin."""
    low = min(values)
    high = max(values)
    near = [bound for bound in bounds if low == high or max(low - bound, bound - high) <= FAR * (high - low)]
    low = min([low, *near])
    high = max([high, *near])
    margin = (high - low) / 9 or abs(low) / 10 or Decimal(1)
    return low - margin, high + margin


def value_ticks(low: Decimal, high: Decimal, whole: bool) -> dict[Decimal, str]:
    """Return two to five values with their labels. `whole` keeps fractions off the axis of what is counted."""
    step = _round_step(low, high)
    if whole:
        step = max(step, Decimal(1))
    magnitude = max(abs(low), abs(high)).adjusted()
    ticks = [step * multiple for multiple in range(ceil(low / step), floor(high / step) + 1)]
    return {tick: _value_label(tick, step, magnitude) for tick in ticks}


def time_ticks(low: Decimal, high: Decimal) -> dict[Decimal, str]:
    """Return at most five times of day with their labels. The ends are in hours."""
    step = next((step for step in _MINUTE_STEPS if (high - low) * 60 / step < 5), None)
    if not step:
        return value_ticks(low, high, whole=True)
    ticks = [Decimal(step * multiple) / 60 for multiple in range(ceil(low * 60 / step), floor(high * 60 / step) + 1)]
    return {tick: show_time(tick) for tick in ticks}


def _round_step(low: Decimal, high: Decimal) -> Decimal:
    """Return the smallest of 1, 2 or 5 times a power of ten that gives at most five ticks."""
    power = (high - low).adjusted()
    steps = (Decimal(digit).scaleb(exponent) for exponent in (power - 1, power, power + 1) for digit in (1, 2, 5))
    return next(step for step in steps if floor(high / step) - ceil(low / step) < 5)


def _value_label(tick: Decimal, step: Decimal, magnitude: int) -> str:
    """Return a label such as '80', '1.5M' or '2e15'. `magnitude` is the axis's largest power of ten."""
    if not tick:
        return "0"
    if not -6 < magnitude < 15:
        return f"{tick.normalize():e}".replace("e+", "e")
    power, suffix = _abbreviation(step, magnitude)
    places = max(0, power - step.adjusted())
    return f"{tick.scaleb(-power):,.{places}f}{suffix}"


def _abbreviation(step: Decimal, magnitude: int) -> tuple[int, str]:
    """Return the largest power of ten, with its suffix, that leaves a label at most two decimal places."""
    for power, suffix in _SCALES:
        if magnitude >= max(power, 4) and step.adjusted() >= power - 2:
            return power, suffix
    return 0, ""


def day_ticks(first: date, last: date) -> dict[date, str]:
    """Return at most six days with their labels: days, Mondays or the starts of months."""
    days = [date.fromordinal(ordinal) for ordinal in range(first.toordinal(), last.toordinal() + 1)]
    mondays = [day for day in days if day.weekday() == 0]
    for ticks in (days, days[::2], days[::3], mondays, mondays[::2]):
        if len(ticks) <= 6:
            return {day: short_day(day) for day in ticks}
    months = [day for day in days if day.day == 1]
    every = ceil(len(months) / 6)
    return {day: _month_label(day) for day in months if (day.month - 1) % every == 0}


def _month_label(day: date) -> str:
    if day.month == 1:
        return f"{day:%b %Y}"
    return f"{day:%b}"
