"""Questions a value as it is logged, while the person still knows what they meant."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from statistics import median

from bot.core.idyll import Criterion, Measure, Target
from bot.core.quantity import interpretations, show
from bot.core.scope import Scope
from bot.core.units import convert
from bot.records.library import Library
from bot.records.names import key, read_name
from bot.records.table import code
from bot.verify.measure.advice import reads_logged_records
from bot.verify.measure.compute import measure
from bot.verify.measure.doubts.case import plain_number
from bot.verify.measure.doubts.values import STEADY, power_of_ten
from bot.verify.measure.scale import PLAUSIBLE_FACTOR, factor_between, size_of
from bot.verify.measure.target import amount_target, reads_amounts

COMPARED_DAYS = 8
"""A value is compared with the readings of this many days, the nearest to its own."""


def questions(fields: Mapping[str, str], day: date, scope: Scope, library: Library) -> Iterator[str]:
    """Yield a warning for each measured field whose value is far from the readings in `scope`, or won't be read."""
    for name, text in fields.items():
        measuring = [(criterion, spec) for criterion, spec in _measures(scope) if _takes(spec, name, fields)]
        reading = [pair for pair in measuring if reads_logged_records(pair[0], scope.idyll.folder)]
        if measuring and not reading:
            fix = "To count logged values, add `contact/*.md` to it."
            yield f"The `from:` line of {code(measuring[0][0].title)} leaves this record out. {fix}"
        for criterion, spec in reading[:1]:
            yield from _question(f"{name}={text}", text, day, criterion, spec, scope, library)


def _measures(scope: Scope) -> list[tuple[Criterion, Measure]]:
    """Return the criteria that are measured, with those first that care how large a value is."""
    measures = [(each, each.procedure) for each in scope.idyll.criteria if isinstance(each.procedure, Measure)]
    return sorted(measures, key=lambda pair: not reads_amounts(pair[1]))


def _takes(spec: Measure, name: str, fields: Mapping[str, str]) -> bool:
    """Return whether a measure is of this field, and of this kind of record. A ride isn't compared with runs."""
    if read_name(name).key != read_name(spec.field).base and key(name) != key(spec.field):
        return False
    labels = {key(field): key(value) for field, value in fields.items()}
    return all(
        (labels.get(key(condition.field), "") in map(key, condition.values)) == (condition.operator != "!=")
        for condition in spec.where
        if condition.operator in ("=", "!=", "in")
    )


def _as_latest(criterion: Criterion, spec: Measure) -> Criterion:
    """Return a criterion whose history is the field's own readings, and which any value satisfies."""
    unit = ""
    if (target := amount_target(criterion.target, spec)) and reads_amounts(spec):
        unit = target.unit
    latest = replace(
        spec, statistic="latest", daily="", weekly="", threshold=None, window=None, period="", since=None, fresh=None
    )
    return replace(criterion, procedure=latest, target=Target("minimize", unit=unit, direction="minimize"))


def _question(
    pair: str, text: str, day: date, criterion: Criterion, spec: Measure, scope: Scope, library: Library
) -> Iterator[str]:
    before = measure(_as_latest(criterion, spec), scope, library)
    nearest = sorted(before.series, key=lambda reading: abs(reading.day - day))[:COMPARED_DAYS]
    others = [reading.value for reading in nearest if reading.value > 0]
    ways = list(interpretations(text).values())
    values = [convert(way.value, way.unit or spec.unit, before.unit) for way in ways]
    if not others or not values or not all(value and value > 0 and _is_far(value, others) for value in values):
        return
    if len(others) == 1 and _is_near_target(values[0] or Decimal(0), criterion, spec):
        return  # Of two values alone, the one that is far from the target is the likelier slip.
    question = f"Is {code(pair)} right? Other readings are near {show(median(others), before.unit)}."
    if factor := power_of_ten(values[0] or Decimal(0), others):
        question += f" Did you mean {plain_number(ways[0].value * factor)}?"
    yield f"{question} If it is a slip, `idyll undo` takes it back."


def _is_near_target(value: Decimal, criterion: Criterion, spec: Measure) -> bool:
    is_of_one_reading = spec.statistic in ("latest", "mean", "median")
    return is_of_one_reading and factor_between(value, size_of(criterion.target)) <= Decimal("1.5")


def _is_far(value: Decimal, others: Sequence[Decimal]) -> bool:
    """Return whether a value is about ten times off all the others, or well off a level that they keep closely."""
    factor = min(factor_between(value, other) for other in others)
    is_level = len(set(others)) > 2 and max(others) <= min(others) * (1 + (STEADY - 1) / 3)
    return factor >= PLAUSIBLE_FACTOR or (is_level and factor >= Decimal("1.5"))
