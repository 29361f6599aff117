"""Arithmetic on columns of values that have units.

People often convert by hand, as in `minutes / 60` or `done / total * 100`. So a term remembers the constants that it
was multiplied by, and a conversion that they have already made is not made again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import add, mul, sub

from bot.core.result import Reason
from bot.core.units import convert, dimension, is_money
from bot.records.table import Doubt

ZERO = Decimal(0)
ONE = Decimal(1)
_RATIO = "/"
"""The unit of a quotient of like things. It becomes a percentage if one is wanted."""


@dataclass(frozen=True)
class Term:
    values: Sequence[Decimal | None]
    unit: str = ""
    """`a/b` is a quotient. A product of two units has none, unless one cancels or is money."""
    scale: Decimal = ONE
    """The product of the constants that it was multiplied by."""
    is_constant: bool = False


def combine(operator: str, left: Term, right: Term, blank_is_zero: bool) -> Term:
    """Return the result in each row. It is None where a value is missing, or a divisor is 0."""
    if operator == "*":
        term = _multiply(left, right)
    elif operator == "/":
        term = _divide(left, right)
    else:
        term = _add({"+": add, "-": sub}[operator], left, right, blank_is_zero)
    return replace(term, is_constant=left.is_constant and right.is_constant)


def in_unit_wanted(term: Term, wanted: str, is_multiplied: bool) -> Term:
    """Return a formula's result in the unit that the criterion asks for, as far as it can be.

    A product may be of any kind, as `hours * rate` is money. So its unit is dropped if it isn't of the wanted kind.
    """
    if wanted and term.unit and _factor(term.unit, wanted):
        return _converted(term, wanted)
    is_rescaled = not wanted and abs(term.scale) != 1
    if term.unit == _RATIO or is_rescaled or (wanted and is_multiplied and "/" not in term.unit):
        return replace(term, unit="")
    if wanted and "/" in term.unit and not dimension(wanted) and "/" not in wanted:
        return replace(term, unit="")
    if wanted and _factor(_parts(term.unit)[0], wanted) and is_money(wanted):  # A price for each km is in money too.
        return replace(term, unit=wanted)
    return term


def _each(operation: Callable[[Decimal, Decimal], Decimal | None], left: Term, right: Term) -> list[Decimal | None]:
    values: list[Decimal | None] = []
    for first, second in zip(left.values, right.values, strict=True):
        if first is None or second is None:
            values.append(None)
        else:
            values.append(operation(first, second))
    return values


def _add(operation: Callable[[Decimal, Decimal], Decimal], left: Term, right: Term, blank_is_zero: bool) -> Term:
    if right.unit == "%" and left.is_constant and not left.unit and left.scale == 1:  # as in `1 - discount`
        right = _converted(right, _RATIO)
    if left.unit and right.unit and left.unit != right.unit:
        if _is_converted_by_hand(left, right.unit):
            left = _converted(left, right.unit)
        elif _factor(right.unit, left.unit):
            right = _converted(right, left.unit)
        elif _RATIO not in (left.unit, right.unit):
            cause = f"Values in {left.unit} and in {right.unit} can't be added or subtracted."
            raise Doubt(Reason.AMBIGUOUS, cause, "Correct the fields in `measure:`, or their units in the records.")
    if blank_is_zero and not left.is_constant and not right.is_constant:
        filled_left = _zero_beside(left, right)
        right = _zero_beside(right, left)
        left = filled_left
    scale = ONE
    if left.scale == right.scale or right.is_constant:
        scale = left.scale
    elif left.is_constant:
        scale = right.scale
    return Term(_each(operation, left, right), left.unit or right.unit, scale)


def _zero_beside(term: Term, other: Term) -> Term:
    values = list(term.values)
    for row, value in enumerate(other.values):
        if value is not None and values[row] is None:
            values[row] = ZERO
    return replace(term, values=values)


def _multiply(left: Term, right: Term) -> Term:
    for first, second in ((left, right), (right, left)):
        over, under = _parts(first.unit)
        if first.unit == "%" and not second.is_constant:
            return _multiply(_converted(first, _RATIO), second)
        if under and second.unit and _factor(second.unit, under):
            second = _converted(second, under)
            return Term(_each(mul, first, second), over, first.scale * second.scale)
    units = [unit for unit in (left.unit, right.unit) if unit]
    if len(units) == 2:
        units = [unit for unit in units if is_money(unit) or (unit != _RATIO and _RATIO in units)]
    return Term(_each(mul, left, right), "".join(units[:1]), left.scale * right.scale)


def _divide(left: Term, right: Term) -> Term:
    over, under = _parts(right.unit)
    if right.unit == "%" and left.unit != "%":
        return _divide(left, _converted(right, _RATIO))
    if right.unit == _RATIO or (not right.unit and (left.unit or right.is_constant)):
        unit = left.unit
    elif not left.unit:
        unit = _RATIO
    elif _factor(right.unit, left.unit):
        if _is_converted_by_hand(left, right.unit):
            left = _converted(left, right.unit)
        right = _converted(right, left.unit)
        unit = _RATIO
    elif under and _factor(left.unit, over):  # A distance over a speed is a time.
        left = _converted(left, over)
        unit = under
    else:
        unit = f"{left.unit}/{right.unit}"
    return Term(_each(_quotient, left, right), unit, left.scale / (right.scale or ONE))


def _quotient(dividend: Decimal, divisor: Decimal) -> Decimal | None:
    if not divisor:
        return None
    return dividend / divisor


def _parts(unit: str) -> tuple[str, str]:
    """Return what stands above and below the line in a unit such as km/h."""
    over, _, under = unit.replace("mph", "mi/h").partition("/")
    return over, under


def _factor(unit: str, wanted: str) -> Decimal | None:
    """Return what one of a unit is in another, or None if no factor turns one into the other."""
    if unit == wanted:
        return ONE
    if _RATIO in (unit, wanted):
        return {(_RATIO, "%"): Decimal(100), ("%", _RATIO): Decimal("0.01")}.get((unit, wanted))
    over, under = _parts(unit)
    wanted_over, wanted_under = _parts(wanted)
    if not over or bool(under) != bool(wanted_under) or convert(ZERO, over, wanted_over):
        return None
    above = convert(ONE, over, wanted_over)
    below = convert(ONE, under, wanted_under)
    if above and below:
        return above / below
    return None


def _is_converted_by_hand(term: Term, wanted: str) -> bool:
    factor = _factor(term.unit, wanted)
    return bool(factor and factor != 1 and abs(abs(term.scale) / factor - 1) < Decimal("0.04"))


def _converted(term: Term, wanted: str) -> Term:
    if _is_converted_by_hand(term, wanted):
        return replace(term, unit=wanted, scale=ONE)
    factor = _factor(term.unit, wanted) or ONE
    if factor == 1:
        return replace(term, unit=wanted)
    return replace(term, values=[value and value * factor for value in term.values], unit=wanted)
