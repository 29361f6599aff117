"""Works out a formula for each record."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal

from bot.core.idyll import Measure
from bot.core.quantity import Quantity
from bot.core.result import Reason
from bot.core.text import listing
from bot.core.units import convert
from bot.goal.settling import corrections_of
from bot.records.fields import Columns, find_columns, no_such_field
from bot.records.notation import Notation
from bot.records.numbers import REMARK, Numbers
from bot.records.table import Doubt, Table, code
from bot.verify.measure.cells import read_columns
from bot.verify.measure.formula.names import SIGNS, FieldNames
from bot.verify.measure.formula.parse import Expression, Operation, UnknownField, fields_of, parse
from bot.verify.measure.formula.terms import ONE, Term, combine, in_unit_wanted

_MAY_BE_FORMULA = re.compile(rf"{SIGNS.pattern}|[-/]| x ")
_END_OF_A_STRETCH = re.compile(r"(?i)wake|woke|got.?up|\bend|finish|stop|\bout\b")
_ROUNDING = Context(prec=22)  # drops what dividing leaves in the last places, so that 1 / 3 * 3 is 1


@dataclass(eq=False)
class Formula:
    expression: Expression
    fields: dict[str, Columns]
    blank_is_zero: bool
    corrections: dict[Decimal, Decimal]

    @property
    def subtracts(self) -> bool:
        return _has(self.expression, "-")

    @property
    def adds_fields(self) -> bool:
        """Whether it has a sum or a difference with a field on each side."""
        return _adds_fields(self.expression)

    @property
    def columns(self) -> Columns:
        """The fields' columns in each table that has them all. In a sum, a table that has one term counts too."""
        columns = Columns()
        for own in self.fields.values():
            for table in own:
                if self._has_a_term(self.expression, table):
                    columns.setdefault(table, own[table])
        return columns

    def _has_a_term(self, expression: Expression, table: Table) -> bool:
        if not isinstance(expression, Operation):
            return all(table in self.fields[name] for name in fields_of(expression))
        sides = [self._has_a_term(side, table) for side in (expression.left, expression.right) if fields_of(side)]
        return all(sides) or (expression.operator in "+-" and any(sides))

    def cells(self, table: Table, row: int) -> dict[str, str]:
        """Return what each field holds in a row."""
        cells = dict.fromkeys(self.fields, "")
        for name, columns in self.fields.items():
            for column in columns.get(table, ()):
                cells[name] = cells[name] or table.cells(column)[row]
        return cells

    def describe(self, table: Table, row: int) -> str:
        """Name a row's values for a message, as in 'reps `5` with no kg'."""
        cells = self.cells(table, row)
        given = [f"{name} {code(cell)}" for name, cell in cells.items() if cell]
        lacking = [f"no {name}" for name, cell in cells.items() if not cell]
        return " with ".join(map(listing, filter(None, (given, lacking))))

    def read_field(self, name: str, tables: Sequence[Table], notation: Notation) -> tuple[dict[Table, Numbers], str]:
        """Return one field's values in each table, with the slips corrected, and its commonest unit."""
        clock_unit = ""
        if notation.target_unit == "h":
            clock_unit = "h"
        by_table = _read_field(tables, self.fields[name], replace(notation, target_unit=clock_unit, use="sum"))
        if self.corrections:
            for table, numbers in by_table.items():
                values = [value and self.corrections.get(value, value) for value in numbers.values]
                by_table[table] = replace(numbers, values=values)
        return by_table, _commonest_unit(by_table)

    def read(self, tables: Sequence[Table], notation: Notation) -> dict[Table, Numbers]:
        """Return each table's results. A row that has some of the values, but gives no result, is a remark."""
        fields = {name: self.read_field(name, tables, notation) for name in self.fields}
        units = {name: unit for name, (_, unit) in fields.items()}
        results = {}
        for table in tables:
            own = {name: by_table[table] for name, (by_table, _) in fields.items()}
            terms = {name: _in_one_unit(own[name], units[name], table, name) for name in own}
            term = self._evaluate(self.expression, terms, len(table))
            term = in_unit_wanted(term, notation.target_unit or notation.unit, _has(self.expression, "*"))
            results[table] = _as_numbers(term, list(own.values()))
        return results

    def _evaluate(self, expression: Expression, terms: dict[str, Term], rows: int) -> Term:
        if isinstance(expression, str):
            return terms[expression]
        if isinstance(expression, Quantity):
            if expression.unit:
                return Term([expression.value] * rows, expression.unit, is_constant=True)
            return Term([expression.value] * rows, scale=expression.value, is_constant=True)
        left = self._evaluate(expression.left, terms, rows)
        right = self._evaluate(expression.right, terms, rows)
        term = combine(expression.operator, left, right, self.blank_is_zero)
        if term.unit == "h" and _is_time_between(expression):  # From 23:00 to 07:00 is 8 h, not -16.
            return replace(term, values=[value and value + 24 * (value < 0) for value in term.values])
        return term


def find_formula(tables: list[Table], spec: Measure) -> Formula | None:
    """Return the formula that the measure's field states, or None if it is only a name."""
    text = spec.field
    if not _MAY_BE_FORMULA.search(text):
        return None
    names = FieldNames(tables)
    if text in names:
        return None
    try:
        expression = parse(text, names)
    except UnknownField as unknown:
        if SIGNS.search(text) or " x " in text or ("/" in text and find_columns(tables, text)):
            raise no_such_field(tables, unknown.name, "Correct the `measure:` line.") from None
        return None  # It is more likely one name, with a hyphen or a slash in it.
    fields = {name: find_columns(tables, name) for name in fields_of(expression)}
    formula = Formula(expression, fields, spec.empty_is_zero, corrections_of(spec))
    if not formula.columns:
        cause = f"No file has {listing(list(map(code, fields)))} together, and arithmetic is done in each record."
        raise Doubt(Reason.NO_EVIDENCE, cause, "Record them side by side, or correct the `measure:` line.")
    return formula


def _has(expression: Expression, operators: str) -> bool:
    if not isinstance(expression, Operation):
        return False
    return expression.operator in operators or _has(expression.left, operators) or _has(expression.right, operators)


def _adds_fields(expression: Expression) -> bool:
    if not isinstance(expression, Operation) or _is_time_between(expression):
        return False
    sides = (expression.left, expression.right)
    return (expression.operator in "+-" and all(map(fields_of, sides))) or any(map(_adds_fields, sides))


def _is_time_between(operation: Operation) -> bool:
    end = operation.left
    return operation.operator == "-" and isinstance(end, str) and bool(_END_OF_A_STRETCH.search(end))


def _read_field(tables: Sequence[Table], columns: Columns, notation: Notation) -> dict[Table, Numbers]:
    numbers = {}
    for table in tables:
        numbers[table] = Numbers([None] * len(table), [""] * len(table))
        if table in columns:
            numbers[table] = read_columns(table, columns[table], notation)
    return numbers


def _commonest_unit(by_table: dict[Table, Numbers]) -> str:
    counts: Counter[str] = Counter()
    for numbers in by_table.values():
        counts.update(numbers.units)
    return max(sorted(counts.keys() - {"", REMARK}), key=counts.__getitem__, default="")


def _in_one_unit(numbers: Numbers, unit: str, table: Table, name: str) -> Term:
    """Convert a field's values to one unit. Those with none are taken to be in it."""
    others = set(numbers.units) - {"", REMARK, unit}
    if not others:
        return Term(numbers.values, unit)
    for other in sorted(others):
        if convert(ONE, other, unit) is None:
            citation = table.cite(numbers.units.index(other))
            cause = f"{code(name)} is in {other} at {citation.place}, which doesn't convert to {unit}."
            raise Doubt(Reason.AMBIGUOUS, cause, "Correct the value.", citation)
    values = list(numbers.values)
    for row, (value, written) in enumerate(zip(numbers.values, numbers.units, strict=True)):
        if value is not None and written in others:
            values[row] = convert(value, written, unit)
    return Term(values, unit)


def _as_numbers(term: Term, fields: list[Numbers]) -> Numbers:
    values: list[Decimal | None] = [value and _ROUNDING.plus(value) for value in term.values]
    units = [term.unit] * len(values)
    for row, value in enumerate(values):
        has_words = any(field.units[row] == REMARK for field in fields)
        if has_words or (value is None and any(field.values[row] is not None for field in fields)):
            values[row] = None
            units[row] = REMARK
    return Numbers(values, units, tuple(guess for field in fields for guess in field.guesses))
