"""Converts a series to the target's unit. Raises a doubt if the unit or the notation is unclear."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress
from statistics import median

from bot.core.idyll import Target
from bot.core.quantity import Quantity, show
from bot.core.result import Reason
from bot.core.text import listing
from bot.core.units import convert
from bot.records.notation import Guess, Notation
from bot.records.table import Doubt, code
from bot.verify.measure.series import ONE, Series

PLAUSIBLE_FACTOR = 8
"""A reading within this factor of the target is one that the person may have meant."""


@dataclass(frozen=True)
class Scaled:
    """A series in one unit."""

    series: Series
    """The values that don't convert are left out."""
    unit: str
    assumptions: tuple[str, ...]
    """Sentences for the explanation that say how the values were read."""


def scale(series: Series, used: Series, notation: Notation, target: Target | None) -> Scaled:
    """Convert the series to the target's unit, or else to the criterion's or the records' own.

    `used` is the part of the series on which the verdict rests. Only that part can raise a doubt.
    """
    target_size = _target_size(target)
    unit = notation.target_unit or notation.unit
    if not unit and any(used.distinct_units):
        unit = _unit_of_records(used, target_size)
    elif not unit:
        unit = _unit_of_records(series, target_size)
    _check_convertible(used, notation.unit, unit)

    remarks = [_check_guess(guess, series, unit, target_size) for guess in series.guesses]
    assumptions = list(filter(None, remarks))[:1]
    if "" in used.distinct_units and unit and not notation.unit:
        _check_values_without_unit(series, used, unit)
        if series.distinct_units == {""}:
            assumptions.append(f"The records give no unit, so they are read in {unit}.")
        else:
            assumptions.append(f"Values with no unit are read in {unit}.")

    if all(convert(ONE, written or notation.unit, unit) == 1 for written in series.distinct_units):
        return Scaled(series, unit, tuple(assumptions))
    converted = series.memo(("in", unit), lambda: _convert_series(series, notation.unit, unit))
    return Scaled(converted, unit, tuple(assumptions))


def _target_size(target: Target | None) -> Decimal:
    """Return the magnitude of the target's larger bound, or 0 if there is no target."""
    if not target:
        return Decimal(0)
    return max((abs(bound) for bound in (target.low, target.high) if bound is not None), default=Decimal(0))


def _check_convertible(used: Series, default_unit: str, unit: str) -> None:
    for written in sorted(used.distinct_units):
        if convert(ONE, written or default_unit, unit) is None:
            position = used.positions[used.units.index(written)]
            name = used.rows.name(position)
            cause = f"The value {name} is in {written or default_unit}, which doesn't convert to {unit}."
            fix = "Correct the value or the target's unit, or leave such records out with `where:`."
            raise Doubt(Reason.AMBIGUOUS, cause, fix, used.rows.cite(position))


def _convert_series(series: Series, default_unit: str, unit: str) -> Series:
    """Convert each distinct reading once, and drop those that don't convert."""
    readings = list(zip(series.values, series.units, strict=True))
    conversions = {(value, written): convert(value, written or default_unit, unit) for value, written in set(readings)}
    converted = list(map(conversions.__getitem__, readings))
    keep = [value is not None for value in converted]
    values = [value for value in converted if value is not None]
    return replace(
        series,
        positions=list(compress(series.positions, keep)),
        days=list(compress(series.days, keep)),
        values=values,
        units=[unit] * len(values),
    )


def _unit_of_records(series: Series, target_size: Decimal) -> str:
    """Return the commonest unit, for a target that names none. Raise a doubt if the target may mean another."""
    units = sorted(series.distinct_units - {""}, key=lambda unit: (-series.units.count(unit), unit))
    if not units:
        return ""
    newest = series.values[-1]
    mixed = any(convert(ONE, unit, units[0]) != 1 for unit in units)
    may_mean_fraction = units == ["%"] and target_size <= 1 < newest / PLAUSIBLE_FACTOR  # 85% against 0.8
    may_mean_minutes = units == ["h"] and _factor_between(newest * 60, target_size) < 2  # 0:28:30 against 30
    if target_size and (mixed or may_mean_fraction or may_mean_minutes):
        citations = [series.rows.cite(series.positions[series.units.index(unit)]) for unit in units[:3]]
        cause = f"The values are in {listing(units)}, and the target has no unit."
        raise Doubt(Reason.AMBIGUOUS, cause, "Write the unit after the number in `target:`.", *citations)
    return units[0]


def _factor_between(first: Decimal, second: Decimal) -> Decimal:
    """Return how many times the larger magnitude exceeds the smaller."""
    small, large = sorted((abs(first), abs(second)))
    if not small:
        return Decimal("Infinity")
    return large / small


def _check_guess(guess: Guess, series: Series, unit: str, target_size: Decimal) -> str:
    """Check a cell that reads two ways, and return a sentence on how it was read if that is worth saying.

    The target never picks a reading. But if it makes the other reading far likelier, this raises a doubt.
    """
    newest_unit = ""
    if series.units:
        newest_unit = series.units[-1]

    def factor_from_target(reading: Quantity) -> Decimal:
        value = convert(reading.value, reading.unit or newest_unit, unit)
        return _factor_between(value or Decimal(0), target_size)

    taken = _show_without_commas(guess.taken)
    other_factor = factor_from_target(guess.other)
    if other_factor < factor_from_target(guess.taken) and other_factor < PLAUSIBLE_FACTOR:
        other = _show_without_commas(guess.other)
        cause = f"{code(guess.cell)} at {guess.citation.place} could be {taken} or {other}."
        raise Doubt(Reason.AMBIGUOUS, cause, guess.fix, guess.citation)
    if guess.remarkable:
        return f"{code(guess.cell)} is read as {taken}."
    return ""


def _show_without_commas(reading: Quantity) -> str:
    return show(reading.value, reading.unit, 3).replace(",", "")


def _check_values_without_unit(series: Series, used: Series, unit: str) -> None:
    """Raise a doubt if a value with no unit looks like the values in another unit.

    170 beside a column in pounds is not 170 kg, whatever the target is in.
    """
    for other_unit in sorted(series.distinct_units):
        size = convert(ONE, other_unit, unit)
        if not size or _factor_between(size, ONE) < 2:
            continue
        in_other_unit = list(compress(series.values, map(other_unit.__eq__, series.units)))
        typical = median(in_other_unit[-30:])
        typical_converted = convert(typical, other_unit, unit) or Decimal(0)
        without_unit = [index for index, written in enumerate(used.units) if not written and used.values[index]]
        for index in without_unit[-100:]:
            value = used.values[index]
            if _factor_between(value, typical) < _factor_between(value, typical_converted):
                position = used.positions[index]
                name = used.rows.name(position)
                cause = f"The value {name} has no unit. Others are in {other_unit}, and the target is in {unit}."
                fix = f"Write its unit, or add `unit: {other_unit}` or `unit: {unit}` to the criterion."
                raise Doubt(Reason.AMBIGUOUS, cause, fix, used.rows.cite(position))
