"""Converts a series to the target's unit. Raises a doubt if it is unclear which unit that is."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress

from bot.core.idyll import Target
from bot.core.quantity import Quantity, show
from bot.core.result import Reason
from bot.core.text import listing
from bot.core.units import convert, dimension, is_money
from bot.records.notation import Notation
from bot.records.table import Choice, Doubt, code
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
    unit = notation.target_unit or notation.unit
    if not unit and any(used.distinct_units):
        unit = _unit_of_records(used, target)
    elif not unit:
        unit = _unit_of_records(series, target)
    _check_convertible(used, notation.unit, unit)

    remarkable = [guess for guess in series.guesses if guess.remarkable]
    assumptions = [f"{code(guess.cell)} is read as {show_plainly(guess.taken)}." for guess in remarkable[:1]]
    if "" in used.distinct_units and _has_rivals(unit) and not notation.unit:
        if series.distinct_units == {""}:
            assumptions.append(f"The records give no unit, so they are read in {unit}.")
        else:
            assumptions.append(f"Values with no unit are read in {unit}.")

    if all(convert(ONE, written or notation.unit, unit) == 1 for written in series.distinct_units):
        return Scaled(series, unit, tuple(assumptions))
    converted = series.memo(("in", unit), lambda: _convert_series(series, notation.unit, unit))
    return Scaled(converted, unit, tuple(assumptions))


def size_of(target: Target | None) -> Decimal:
    """Return the magnitude of the target's larger bound, or 0 if there is no target."""
    if not target:
        return Decimal(0)
    return max((abs(bound) for bound in (target.low, target.high) if bound is not None), default=Decimal(0))


def _has_rivals(unit: str) -> bool:
    """Return whether a bare number may well be in another unit, as with kg and lb, but not with dollars or steps."""
    return bool(dimension(unit)) and not is_money(unit)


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


def _unit_of_records(series: Series, target: Target | None) -> str:
    """Return the commonest unit, for a target that names none. Raise a doubt if the target may mean another."""
    units = sorted(series.distinct_units - {""}, key=lambda unit: (-series.units.count(unit), unit))
    if not units:
        return ""
    size = size_of(target)
    newest = series.values[-1]
    meanings = []
    if any(convert(ONE, unit, units[0]) != 1 for unit in units):
        meanings = [(1, unit) for unit in units[:3]]
    elif units == ["%"] and size <= 1 < newest / PLAUSIBLE_FACTOR:  # 85% against 0.8
        meanings = [(100, "%"), (1, "%")]
    elif units == ["h"] and factor_between(newest * 60, size) < 2:  # 0:28:30 against 30
        meanings = [(1, "min"), (1, "h")]
    if not (target and size and meanings):
        return units[0]
    citations = [series.rows.cite(series.positions[series.units.index(unit)]) for unit in units[:3]]
    cause = f"The values are in {listing(units)}, and the target has no unit."
    raise Doubt.between([_target_in(target, *meaning) for meaning in meanings], cause, *citations)


def _target_in(target: Target, factor: int, unit: str) -> Choice:
    """Return the `target:` line that has the same bounds, times a factor, with their unit written."""
    bounds = [show(bound * factor, unit, 6) for bound in (target.low, target.high) if bound is not None]
    if len(bounds) == 2:
        return Choice.of(f"target: between {bounds[0]} and {bounds[1]}")
    operator = ">"
    if target.low is None:
        operator = "<"
    if not target.strict:
        operator += "="
    return Choice.of(f"target: {operator} {bounds[0]}")


def factor_between(first: Decimal, second: Decimal) -> Decimal:
    """Return how many times the larger magnitude exceeds the smaller."""
    small, large = sorted((abs(first), abs(second)))
    if not small:
        return Decimal("Infinity")
    return large / small


def show_plainly(reading: Quantity) -> str:
    """Write a reading with no commas, which could be taken for decimal marks."""
    return show(reading.value, reading.unit, 3).replace(",", "")
