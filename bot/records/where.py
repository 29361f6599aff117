"""Find the rows of a table that a `where:` line keeps."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from bot.core.idyll import Condition
from bot.core.quantity import interpretations, parse_bound
from bot.core.result import Reason
from bot.core.units import convert
from bot.records.calendar import Calendar, Dating
from bot.records.dates import DAY, MONTH_FIRST, UNDATED, UNREADABLE, read_date
from bot.records.dating import date_column, date_rows, holds_dates
from bot.records.labels import Labels, fold
from bot.records.notation import Notation
from bot.records.numbers import read_numbers
from bot.records.table import Doubt, Table, code

_OLDER = "older than"
_NEWER = "newer than"
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_VAGUE_DAY = re.compile(r"(?i)today|yesterday|tomorrow|now|(?:this|last|past|next) .+|\d{4}(?:-\d\d)?")
"""Words for a time that name no fixed day, such as `today`, `last week` or `2027-01`."""


@dataclass(frozen=True, eq=False)
class Match:
    """The outcome of one condition on one table."""

    kept: Sequence[bool]
    """For each row, whether it meets the condition."""
    cells: Sequence[str]
    """For each row, the cell that was compared."""
    incomparable: Sequence[int] = ()
    """The rows left out because their cells can't be compared."""
    valid_until: int | None = None
    """The last day before a row's age changes the match."""
    found: frozenset[str] | None = None
    """Those of the condition's values that some cell has, if it compares text."""
    near: frozenset[str] = frozenset()
    """The cells that nearly have one of its values."""


def match(
    table: Table, column: int | None, condition: Condition, calendar: Calendar, notation: Notation, today: int
) -> Match:
    """Test each row's cell in a column against a condition. With no column, test the rows' own dates."""
    if column is None:
        return _match_dates(date_rows(table, calendar), condition, calendar, today)
    if _compares_dates(table, column, condition):
        return _match_dates(date_column(table, column, calendar), condition, calendar, today)
    if condition.operator in _COMPARISONS:
        return _match_numbers(table, column, condition, notation)
    return _match_text(table, column, condition)


def _compares_dates(table: Table, column: int, condition: Condition) -> bool:
    """Return whether a condition is about dates.

    One such as `date = today` is too. Compared as text it would match nothing, and nobody would be told.
    """
    if condition.operator in (_OLDER, _NEWER):
        return True
    if condition.operator == "contains":
        return False
    if all(map(read_date, condition.values)):
        return holds_dates(table, column)
    is_vague = any(_VAGUE_DAY.fullmatch(value) and value not in table.cells(column) for value in condition.values)
    return is_vague and any(map(read_date, table.sample(column)))


def _match_text(table: Table, column: int, condition: Condition) -> Match:
    cells = table.labels(column)
    distinct = set(cells)
    if condition.operator == "contains":
        part = fold(condition.values[0])
        kept = {cell for cell in distinct if part in fold(cell)}
        return Match(list(map(kept.__contains__, cells)), cells, found=frozenset(condition.values[: len(kept)]))

    labels = table.memo(("labels", column), lambda: Labels(table.parsed_names[column], distinct))
    having = {value: labels.having(value) for value in condition.values}
    kept = set().union(*having.values())
    near = set().union(*map(labels.nearly_having, condition.values)) - kept
    found = frozenset(value for value in having if having[value])
    if condition.operator == "!=":
        kept = distinct - kept
    return Match(list(map(kept.__contains__, cells)), cells, found=found, near=frozenset(near))


def _match_numbers(table: Table, column: int, condition: Condition, notation: Notation) -> Match:
    written = condition.values[0]
    ways = interpretations(written)
    if len(ways) == 2 and "h" in ways:  # It is a time of day, or a duration written as its cells are.
        written += " h"
        notation = Notation("h", missing=notation.missing)
    bound = parse_bound(written)
    if not bound:
        cause = f"{code(condition.field)} can't be compared with {code(written)}, which is no number or date."
        raise Doubt(Reason.AMBIGUOUS, cause, "Correct the `where:` line.")

    numbers = read_numbers(table, column, Notation(notation.unit, bound.unit, notation.missing, notation.decimal))
    distinct = set(zip(numbers.values, numbers.units, strict=True))
    units = sorted({unit for value, unit in distinct if value is not None and unit})
    if len(units) > 1 and not bound.unit and bound.value:
        cause = f"{code(condition.field)} is in {' and '.join(units)}, and the `where:` line has no unit."
        raise Doubt(Reason.AMBIGUOUS, cause, f"Write {code(f'{written} {units[0]}')} there.")

    def passes(value: Decimal | None, unit: str) -> bool | None:
        """Compare a value with the bound. Return None for a remark, and for a unit that doesn't convert."""
        if value is None and not unit:
            return False
        if value is None:
            return None
        converted = convert(value, unit or notation.unit, bound.unit)
        if converted is None:
            return None
        return _COMPARISONS[condition.operator](converted, bound.value)

    outcomes = {(value, unit): passes(value, unit) for value, unit in distinct}
    by_row = list(map(outcomes.__getitem__, zip(numbers.values, numbers.units, strict=True)))
    unsure = []
    if None in outcomes.values():
        unsure = [row for row, outcome in enumerate(by_row) if outcome is None]
    return Match(list(map(bool, by_row)), table.labels(column), unsure)


def _match_dates(dating: Dating, condition: Condition, calendar: Calendar, today: int) -> Match:
    days = {stamp // DAY for stamp in dating.stamps if stamp > 0}
    if condition.operator in (_OLDER, _NEWER):
        kept, turns = _days_of_age(days, condition, today)
    else:
        kept = _days_that_compare(days, condition, calendar)
        turns = None
    unsure_stamps = {UNREADABLE}
    if condition.operator == _OLDER:
        unsure_stamps.add(UNDATED)
    unsure = [row for row, stamp in enumerate(dating.stamps) if stamp in unsure_stamps]
    return Match([day in kept for day in dating.days], dating.cells, unsure, turns)


def _days_of_age(days: set[int], condition: Condition, today: int) -> tuple[set[int], int | None]:
    """Return the days that are old or new enough, and the last day before that set changes."""
    age = int(condition.values[0])
    if condition.operator == _OLDER:
        kept = {day for day in days if today - day > age}
        last_days = [day + age for day in days]
    else:
        kept = {day for day in days if today - day < age}
        last_days = [day + age - 1 for day in days]
    return kept, min((day for day in last_days if day >= today), default=None)


def _days_that_compare(days: set[int], condition: Condition, calendar: Calendar) -> set[int]:
    """Return the days that meet a condition such as `date >= 2027-01-01`."""
    wanted = [_read_day(value, calendar) for value in condition.values]
    if compare := _COMPARISONS.get(condition.operator):
        return {day for day in days if compare(day, wanted[0])}
    if condition.operator == "!=":
        return days - set(wanted)
    return days & set(wanted)


def _read_day(text: str, calendar: Calendar) -> int:
    """Return the ordinal of a day in a `where:` line. Raise a `Doubt` unless it is one clear day."""
    days = [stamp // DAY for stamp in read_date(text) or () if stamp > 0]
    if days and calendar.order == MONTH_FIRST:
        return days[-1]
    if len(set(days)) == 1 or (days and calendar.order):
        return days[0]
    fix = "Write the whole day, year first, such as 2027-01-31, or use `newer than 7 days`."
    raise Doubt(Reason.AMBIGUOUS, f"The date {code(text)} in `where:` isn't clear.", fix)
