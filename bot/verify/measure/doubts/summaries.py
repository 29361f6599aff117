"""Tells whether one source only sums up another: by the day, the week or the month, or in a single total."""

import re
from collections.abc import Callable
from decimal import Decimal

from bot.verify.measure.doubts.case import Case
from bot.verify.measure.doubts.sources import Source
from bot.verify.measure.scale import factor_between
from bot.verify.measure.windows import period_around

_NAME_OF_SUMMARY = re.compile("(?i)summar|total|month|week|overview|dashboard")
_CLOSE = Decimal("1.02")
_PERIODS: tuple[Callable[[int], range], ...] = (
    lambda day: _around("month", day),
    lambda day: _around("week", day),
    lambda day: range(day, day + 7),
    lambda day: range(day - 6, day + 1),
)
"""The days that a total with some date may be for."""


def _is_close(first: Decimal, second: Decimal) -> bool:
    return first == second or factor_between(first, second) <= _CLOSE


def sums_up(first: Source, second: Source, first_day: int) -> bool:
    """Return whether one source has a single total of the other's several days, as a weekly review does."""
    few, many = sorted((each.days_from(first_day) for each in (first, second)), key=len)
    if not len(few) == 1 < len(many) or first.shape == second.shape or min(many) < min(few) < max(many):
        return False
    totals = [each.total(each.days_from(first_day)) for each in (first, second)]
    return totals[0] == totals[1]


def gives_periods(case: Case, summary: Source, detail: Source) -> bool:
    """Return whether most of a source's newest values are the other's totals for their months, or for their weeks."""
    days = sorted(summary.days)[-6:]
    if case.counts or not case.adds_up or days[0] <= 0 or len(summary.days) >= len(detail.days):
        return False
    for period in _PERIODS:
        parts = {day: detail.days.intersection(period(day)) for day in days}
        agreeing = [day for day in days if parts[day] and summary.total({day}) == detail.total(parts[day])]
        is_telling = len(agreeing) > 1 or is_named_as_summary(summary)
        if is_telling and 2 * len(agreeing) > len(days) and any(len(parts[day]) > 1 for day in agreeing):
            return True
    return False


def is_named_as_summary(source: Source) -> bool:
    return bool(_NAME_OF_SUMMARY.search(source.heading or source.name))


def _around(period: str, day: int) -> range:
    window = period_around(period, day)
    return range(window.first, window.last + 1)


def covering_sources(case: Case, first: Source, second: Source, first_day: int) -> list[Source]:
    """Return those of two sources that have all the other's days, if the two agree on each day's total."""
    days = {source: source.days_from(first_day) for source in (first, second)}
    shared = days[first] & days[second]
    if case.counts or not all(_is_close(first.total({day}), second.total({day})) for day in shared):
        return []
    return [source for source in (first, second) if days[source] == days[first] | days[second]]
