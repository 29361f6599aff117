"""Restates a target in its measure's terms.

For example, `2 weeks` of a streak are 14 days, and `20 km a week` needs a sum over a week.
"""

from dataclasses import replace
from decimal import Decimal

from bot.core.idyll import Measure, Target
from bot.core.result import Reason
from bot.core.text import plural
from bot.core.units import canonical_unit, dimension
from bot.records.table import Doubt, code

COUNTS = ("count", "days", "streak")
"""The statistics that count records or days, and so have no unit to convert."""
_OVER_A_PERIOD = ("sum", "change", "rate", *COUNTS)
"""The statistics whose value depends on how long a period they cover."""
_DAYS_IN = {"day": (1,), "week": (7,), "month": (30, 28, 31), "year": (365, 366, 364)}
"""The windows that pass for each period. The first is the one to suggest."""


def fit_target(target: Target, spec: Measure) -> Target:
    """Return the target in the measure's terms.

    Raise a doubt if the two are about different things, so that comparing their numbers would mislead.
    """
    if target.per:
        target = _without_period(target, spec)
    if spec.statistic in COUNTS:
        return _as_count(target, spec)
    return target


def _without_period(target: Target, spec: Measure) -> Target:
    """Turn `20 km a week` into `20 km` if the measure covers a week."""
    days = _days_covered(spec)
    if days in _DAYS_IN[target.per]:
        return replace(target, unit=canonical_unit(target.unit.partition("/")[0]))
    if spec.statistic not in _OVER_A_PERIOD:  # each value may be a week's or a month's, as a salary is
        return target
    covered = "every record"
    if days:
        covered = plural(days, "day")
    cause = f"The target {code(target.text)} is for a {target.per}, and this measure covers {covered}."
    fix = "Write the target for what is measured"
    if spec.statistic != "rate":
        fix += f", or measure `over {plural(_DAYS_IN[target.per][0], 'day')}`"
    raise Doubt(Reason.AMBIGUOUS, cause, f"{fix}.")


def _days_covered(spec: Measure) -> int | None:
    """Return how many days the measure's value stands for, or None if it covers every record."""
    if spec.statistic == "rate":
        return 7
    if spec.statistic in _OVER_A_PERIOD:
        return spec.window
    return 1


def check_daily(target: Target, spec: Measure, reading_days: list[int]) -> None:
    """Raise a doubt if the target is for a day, but the measure takes a day's several readings one by one.

    The mean of a day's meals says nothing about a target of `2000 kcal a day`.
    """
    if target.per != "day" or spec.statistic in _OVER_A_PERIOD or spec.daily:
        return
    dated = [day for day in reading_days if day > 0]
    if len(set(dated)) < len(dated):
        cause = f"The target {code(target.text)} is for a day, and some days have several readings."
        example = f"{spec.statistic} of daily sum of {spec.field}"
        raise Doubt(Reason.AMBIGUOUS, cause, f"Say how they make a day, as in {code(example)}.")


def _as_count(target: Target, spec: Measure) -> Target:
    """Return the target as a plain number. A noun, as in `3 runs`, only says what is counted."""
    if target.unit == "weeks" and spec.statistic != "count":
        return replace(target, low=_weeks_to_days(target.low), high=_weeks_to_days(target.high), unit="")
    is_other_unit = dimension(target.unit) and target.unit != "days"
    if is_other_unit or target.unit.removesuffix("s") in ("month", "year"):
        counted = "days"
        if spec.statistic == "count":
            counted = "records"
        cause = f"`{spec.statistic}` counts {counted}, and the target {code(target.text)} is in {target.unit}."
        raise Doubt(Reason.AMBIGUOUS, cause, f"Write the target as a number of {counted}.")
    return replace(target, unit="")


def _weeks_to_days(weeks: Decimal | None) -> Decimal | None:
    if weeks is None:
        return None
    return weeks * 7
