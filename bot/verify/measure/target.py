"""Restates a target in its measure's terms.

For example, `2 weeks` of a streak are 14 days, and `20 km a week` needs a sum over a week.
"""

from dataclasses import replace
from decimal import Decimal

from bot.core.idyll import STREAKS, Measure, Target
from bot.core.result import Reason
from bot.core.text import plural
from bot.core.units import canonical_unit, dimension
from bot.records.table import Doubt, code

COUNTS = ("count", "days", "distinct", *STREAKS)
"""The statistics that count records, days or values, and so have no unit to convert."""
_OVER_A_PERIOD = ("sum", "change", "rate", *COUNTS)
"""The statistics whose value depends on how long a period they cover."""
_DAYS_IN = {"day": (1,), "week": (7,), "month": (30, 28, 31), "year": (365, 366, 364)}
"""The windows that pass for each period. The first is the one to suggest."""


def reads_amounts(spec: Measure) -> bool:
    """Return whether the size of each reading matters, and so its unit."""
    if not spec.field or spec.weekly == "days":
        return False
    return spec.statistic not in COUNTS or bool(spec.threshold)


def amount_target(target: Target | None, spec: Measure) -> Target | None:
    """Return the target that the readings' amounts are held against. A threshold takes the place of a count's."""
    if spec.threshold:
        return replace(spec.threshold, unit=_without_per(spec.threshold))
    return target


def unit_of_value(spec: Measure, unit_of_readings: str) -> str:
    if spec.statistic in STREAKS and spec.weekly:
        return "weeks"
    if spec.statistic in STREAKS or spec.weekly == "days":
        return "days"
    if spec.statistic in COUNTS:
        return ""
    return unit_of_readings


def _without_per(target: Target) -> str:
    if target.per:
        return canonical_unit(target.unit.partition("/")[0])
    return target.unit


def fit_target(target: Target, spec: Measure) -> Target:
    """Return the target in the measure's terms.

    Raise a doubt if the two are about different things, so that comparing their numbers would mislead.
    """
    if target.per:
        target = _without_period(target, spec)
    if spec.statistic in COUNTS or not reads_amounts(spec):
        return _as_count(target, spec)
    return target


def _without_period(target: Target, spec: Measure) -> Target:
    """Turn `20 km a week` into `20 km` if the measure covers a week."""
    days = _days_covered(spec)
    if days in _DAYS_IN[target.per]:
        return replace(target, unit=_without_per(target))
    if spec.statistic not in _OVER_A_PERIOD and spec.weekly not in _OVER_A_PERIOD:
        return target  # Each value may be a week's or a month's, as a salary is.
    covered = "every record"
    if spec.since:
        covered = f"the days since {spec.since}"
    if days:
        covered = plural(days, "day")
    cause = f"The target {code(target.text)} is for a {target.per}, and this measure covers {covered}."
    fix = "Write the target for what is measured"
    if spec.statistic != "rate" and not spec.weekly:
        fix += f", or measure `over {plural(_DAYS_IN[target.per][0], 'day')}`"
    raise Doubt(Reason.AMBIGUOUS, cause, f"{fix}.")


def _days_covered(spec: Measure) -> int | None:
    """Return how many days the measure's value stands for, or None if it covers every record."""
    if spec.statistic == "rate":
        return 7
    if spec.statistic in _OVER_A_PERIOD and spec.period:
        return _DAYS_IN[spec.period][0]
    if spec.statistic in _OVER_A_PERIOD:
        return spec.window
    if spec.weekly in _OVER_A_PERIOD:
        return 7
    return 1


def check_daily(target: Target, spec: Measure, reading_days: list[int]) -> None:
    """Raise a doubt if the target is for a day, but the measure takes a day's several readings one by one.

    The mean of a day's meals says nothing about a target of `2000 kcal a day`.
    """
    for_a_day = target.per == "day" and spec.statistic not in _OVER_A_PERIOD
    if spec.threshold and not spec.weekly:
        for_a_day = True
    if not for_a_day or spec.daily:
        return
    dated = [day for day in reading_days if day > 0]
    if len(set(dated)) < len(dated):
        cause = f"The target {code(target.text)} is for a day, and some days have several readings."
        example = f"{spec.statistic} of daily sum of {spec.field}"
        if spec.weekly:
            example = f"{spec.statistic} of weekly {spec.weekly} of daily sum of {spec.field}"
        if spec.threshold:
            example += f" {target.text}"
        raise Doubt(Reason.AMBIGUOUS, cause, f"Say how they make a day, as in {code(example)}.")


def _as_count(target: Target, spec: Measure) -> Target:
    """Return the target as a plain number. A noun, as in `3 runs`, only says what is counted."""
    counted = _what_is_counted(spec)
    if target.unit == "weeks" and counted == "days":
        return _rescaled(target, 7, 1)
    if target.unit == "days" and counted == "weeks":
        return _rescaled(target, 1, 7)
    is_other_unit = dimension(target.unit) and target.unit not in ("days", counted)
    if is_other_unit or target.unit.removesuffix("s") in ("month", "year"):
        cause = f"`{spec.statistic}` counts {counted}, and the target {code(target.text)} is in {target.unit}."
        raise Doubt(Reason.AMBIGUOUS, cause, f"Write the target as a number of {counted}.")
    return replace(target, unit="")


def _what_is_counted(spec: Measure) -> str:
    if spec.statistic == "days":
        return "days"
    if spec.statistic == "distinct":
        return "values"
    return unit_of_value(spec, "") or "records"


def _rescaled(target: Target, times: int, over: int) -> Target:
    def rescale(bound: Decimal | None) -> Decimal | None:
        if bound is None:
            return None
        return bound * times / over

    return replace(target, low=rescale(target.low), high=rescale(target.high), unit="")
