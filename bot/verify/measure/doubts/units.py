"""Doubts about what a number means: its decimal mark, hours or minutes, and the unit of one that has none."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import compress
from operator import not_
from statistics import median

from bot.core.quantity import Quantity, has_fraction, show
from bot.core.units import convert, dimension
from bot.records.table import Choice, Doubt, code
from bot.verify.measure.doubts.case import Case, as_written
from bot.verify.measure.scale import PLAUSIBLE_FACTOR, factor_between, show_plainly, size_of
from bot.verify.measure.series import ONE
from bot.verify.measure.treatments import is_of_a_payment_service
from bot.verify.measure.windows import week_of

_LONGEST = {"km": 800, "mi": 800, "h": 24, "min": 480}
"""A typical reading of more than this is more likely in a smaller unit."""
_USUAL_UNITS = {
    "mass": ("kg", "g", "mg"),
    "length": ("km", "m", "cm", "mm"),
    "time": ("h", "min", "s", "ms", "µs", "ns"),
    "energy": ("kcal", "kJ"),
    "volume": ("l", "ml", "fl oz"),
    "data": ("B", "kB", "MB", "GB"),
}
"""The units in which programs write bare numbers."""


def guessed_cells(case: Case) -> Iterator[Doubt]:
    """Doubt a cell such as `8.432` or `1:15`, which custom reads one way, if the target makes the other likelier."""
    if case.counts:
        return
    size = size_of(case.criterion.target)

    def factor_from_target(reading: Quantity) -> Decimal:
        value = convert(reading.value, reading.unit or case.series.units[-1], case.scaled.unit)
        return factor_between(value or Decimal(0), size)

    for guess in case.series.guesses:
        if factor_from_target(guess.other) < min(factor_from_target(guess.taken), Decimal(PLAUSIBLE_FACTOR)):
            ways = f"{show_plainly(guess.taken)} or {show_plainly(guess.other)}"
            cause = f"{code(guess.cell)} at {guess.citation.place} could be {ways}."
            taken, other = guess.lines
            if not (taken.startswith("treat: values") and case.is_settled("values")):
                yield Doubt.between([Choice.of(other), Choice.of(taken, as_read=True)], cause, guess.citation)


def in_cents(case: Case) -> Iterator[Doubt]:
    """Doubt whole amounts beside a currency in lower case, which is how payment services write cents."""
    if case.counts or not case.is_money or case.rows.formula or case.is_settled("values"):
        return
    position = case.used.positions[-1]
    table, row = case.rows.timeline.row(position)
    column = case.rows.column(table, row)
    if column is None or not is_of_a_payment_service(case.rows, position):
        return
    is_whole = all(cell.lstrip("-").isdigit() for cell in table.cells(column)[-200:] if cell)
    if is_whole and median(map(abs, case.used.values[-30:])) >= 100:
        cause = f"The value {case.rows.name(position)} may be in cents, as payment services export amounts."
        choices = [Choice.of("treat: values as cents"), as_written("values")]
        yield Doubt.between(choices, cause, case.rows.cite(position))


def _has_bare_values(case: Case) -> bool:
    return bool("" in case.used.distinct_units and case.scaled.unit and not case.notation.unit)


def bare_among_others(case: Case) -> Iterator[Doubt]:
    """Doubt a value with no unit that looks like the values in another unit: 170 among pounds isn't 170 kg."""
    if not _has_bare_values(case):
        return
    series = case.series
    used = case.used
    unit = case.scaled.unit
    for other_unit in sorted(series.distinct_units):
        size = convert(ONE, other_unit, unit)
        if not size or factor_between(size, ONE) < Decimal("1.5"):
            continue
        typical = median(list(compress(series.values, map(other_unit.__eq__, series.units)))[-30:])
        converted = convert(typical, other_unit, unit) or Decimal(0)
        bare = [index for index, written in enumerate(used.units) if not written and used.values[index]]
        for index in bare[-100:]:
            if factor_between(used.values[index], typical) < factor_between(used.values[index], converted):
                position = used.positions[index]
                others = f"Others are in {other_unit}, and the target is in {unit}."
                cause = f"The value {case.rows.name(position)} has no unit. {others}"
                choices = [Choice.of(f"unit: {other_unit}"), Choice.of(f"unit: {unit}", as_read=True)]
                yield Doubt.between(choices, cause, case.rows.cite(position))
                return


def bare_and_far_off(case: Case) -> Iterator[Doubt]:
    """Doubt bare numbers that are about ten times off the target, if another unit would put them near it."""
    size = size_of(case.criterion.target)
    if not size or not _has_bare_values(case) or case.is_settled("values") or case.spec.statistic in ("rate", "change"):
        return
    if case.rows.formula:  # A `unit:` line doesn't say what its result is in.
        return
    unit = case.scaled.unit
    is_bare = list(map(not_, case.used.units))
    values = list(filter(None, compress(case.used.values, is_bare)))
    if not values:
        return
    typical = median(values[-30:])
    if case.spec.statistic == "sum":
        typical = sum(values, Decimal(0))
    elif case.spec.weekly == "sum":
        typical = sum(values, Decimal(0)) / len(set(map(week_of, compress(case.used.days, is_bare))))
    elif case.spec.daily == "sum":
        typical = sum(values, Decimal(0)) / len(set(compress(case.used.days, is_bare)))
    is_too_long = _is_too_long(case, median(values[-30:]), typical / size)
    if (factor_between(typical, size) < PLAUSIBLE_FACTOR and not is_too_long) or _is_a_short_session(case, typical):
        return

    meanings = _other_meanings(case, typical)
    meanings = {line: value for line, value in meanings.items() if value != typical}
    line = min(meanings, key=lambda line: factor_between(meanings[line], size), default="")
    if not line:
        return
    is_a_start = case.adds_up and meanings[line] < size < typical  # A sum may be far short of its target as yet.
    if factor_between(meanings[line], size) >= PLAUSIBLE_FACTOR and not is_a_start and not is_too_long:
        return
    position = list(compress(case.used.positions, is_bare))[-1]
    cause = f"The value {case.rows.name(position)} has no unit, and read in {unit} it is far from {show(size, unit)}."
    choices = [Choice.of(line), Choice.of(f"unit: {unit}", as_read=True)]
    is_a_share_to_reach = unit == "%" and _asks_for_more(case)
    if abs(typical) < size and not is_a_share_to_reach:  # It may only be a slow start, or well within a limit.
        choices.reverse()
    yield Doubt.between(choices, cause, case.rows.cite(position))


def _is_too_long(case: Case, reading: Decimal, times_the_target: Decimal) -> bool:
    """Return whether the target is passed with readings that hardly fit a day, as runs in metres or seconds do."""
    unit = case.scaled.unit
    is_possible = dimension(unit) == "length" and not case.adds_up  # An odometer shows any distance.
    is_a_bad_day = dimension(unit) == "time" and not _asks_for_more(case)
    if unit not in _LONGEST or is_possible or is_a_bad_day:
        return False
    excess = reading / _LONGEST[unit]
    return (excess > 1 and times_the_target > 2) or (case.adds_up and excess > 3 and times_the_target >= 1)


def _is_a_short_session(case: Case, total: Decimal) -> bool:
    """Return whether a total of minutes is only short of its target so far. Nobody trains for ten hours."""
    is_short = case.adds_up and _asks_for_more(case) and total < size_of(case.criterion.target)
    return is_short and case.scaled.unit == "min" and case.extremes[1] >= 10


def _asks_for_more(case: Case) -> bool:
    return bool(case.criterion.target and case.criterion.target.high is None)


def _other_meanings(case: Case, typical: Decimal) -> dict[str, Decimal]:
    """Return the lines that give the bare numbers another meaning, and what each makes of a typical one."""
    unit = case.scaled.unit
    lowest, highest = case.extremes
    gives_fraction = case.spec.statistic == "mean" or any(map(has_fraction, case.used.values[-30:]))
    if unit == "%" and lowest >= 0 and highest <= 1 and gives_fraction:
        return {"treat: values as fractions": typical * 100}
    if case.is_money and not any(map(has_fraction, case.used.values[-30:])):
        is_nearer = factor_between(typical / 100, size_of(case.criterion.target)) < 3
        if is_nearer:
            return {"treat: values as cents": typical / 100}
    others = _USUAL_UNITS.get(dimension(unit), ())
    return {f"unit: {other}": convert(typical, other, unit) or typical for other in others}
