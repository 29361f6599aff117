"""Read a column's cells as numbers with units. Each distinct cell is read once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.core.quantity import Quantity, interpretations
from bot.core.units import canonical_unit, convert, dimension
from bot.records.names import key
from bot.records.notation import Guess, Notation, Readings, clock_unit, decimal_mark, is_pace
from bot.records.table import Notes, Table

REMARK = "?"
"""What stands in place of the unit of a cell that holds words, not a value."""

_BLANKS = "- -- --- – — ? . ~ na n/a n.a. #n/a k.a. nan null none nil unknown --:-- --:--:-- $-"
_MISSING = frozenset(["", "$ -", *_BLANKS.split()])
_YES = "yes y true t x [x] done yes_manual ja wahr oui vrai sí si sim verdadero ✓ ✔ ✅ ☑ :white_check_mark:"
_NO = "no n false f nein falsch non faux não falso nee ✗ ✘ ❌ ☐ ⬜ :x:"
_TRUTHS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), "[ ]"], False)

_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.(?:\d{1,2}|\d{4,20}))?")
"""A number that reads only one way, such as 80.5. In 1.234 the point might group thousands."""
_ACCOUNTING_NEGATIVE = re.compile(r"(?P<currency>[$€£]? ?)\((?P<bracketed>.*\d.*)\)|(?P<before_minus>.*\d)-")
"""A negative amount as accounts write it: `$(12.50)` or `12.50-`."""
_SIGN_OF_MONEY = re.compile(r"[$€£]|[.,]\d\d\b|,\d{3}")  # a currency, cents or grouped thousands
_TRIMMINGS = re.compile(r"^'|(?<=\d)[.,][-–]{1,2}(?!\d)| ?± ?[\d.,]+")
"""A spreadsheet's mark for text, the dash for no cents in `50,-`, and a margin of error."""
_BEDTIME = re.compile("bedtime|tobed|^bed$|lightsout")
_NOT_UNITS = frozenset(("nd", "rd", "th", "am", "pm", "ish"))
_UNIT_NAMES = ("unit", "units", "uom", "einheit", "unite", "unidad", "currency", "wahrung", "devise", "moneda")
_VALUE_NAMES = ("value", "qty", "quantity", "amount", "wert", "betrag", "valeur", "montant", "valor", "importe")


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's value and unit in each row, and the guesses that reading them took."""

    values: Sequence[Decimal | None]
    units: Sequence[str]
    guesses: tuple[Guess, ...] = ()


def is_missing(cell: str) -> bool:
    """Return whether a cell is blank, or says that it has no value, as `n/a` does."""
    return cell.lower() in _MISSING


def truth(cell: str) -> bool | None:
    """Return whether a cell says yes or no, or None if it says neither. It may say so twice, as `✅ Done` does."""
    text = cell.lower().replace("\ufe0f", "").rstrip("!")
    if text in _TRUTHS:
        return _TRUTHS[text]
    answers = {_TRUTHS.get(word) for word in text.split(maxsplit=1)}
    if len(answers) == 1:
        return answers.pop()
    return None


def is_plain(table: Table, column: int) -> bool:
    """Return whether a column's cells are bare numbers, which read the same for any use."""

    def check() -> bool:
        return all(map(_PLAIN_NUMBER.fullmatch, set(table.cells(column)) - _MISSING))

    return table.memo(("plain", column), check)


def read_numbers(table: Table, column: int, notation: Notation) -> Numbers:
    """Return a column's numbers. Raise a `Doubt` if nothing decides between two ways to read them."""
    return table.memo(("numbers", column, notation), lambda: _read_numbers(table, column, notation))


def _read_numbers(table: Table, column: int, notation: Notation) -> Numbers:
    cells = table.cells(column)
    header_unit = table.parsed_names[column].unit
    missing_marks = {mark.lower() for mark in notation.missing}
    values: dict[str, Decimal | None] = dict.fromkeys(cells)
    units: dict[str, str] = {}
    undecided: Readings = {}
    answers: dict[str, bool] = {}
    for cell in values:
        if _PLAIN_NUMBER.fullmatch(cell):
            values[cell] = Decimal(cell)
            units[cell] = header_unit
            continue
        if is_missing(cell) or cell.lower() in missing_marks:
            units[cell] = ""
            continue
        answer = truth(cell)
        if answer is not None:
            answers[cell] = answer
        elif ways := _ways_to_read(cell, header_unit or notation.unit or notation.target_unit):
            undecided[cell] = ways
        else:
            units[cell] = REMARK

    quantities, guesses = _choose_readings(table, column, undecided, notation)
    for cell, quantity in quantities.items():
        values[cell] = quantity.value
        units[cell] = quantity.unit or header_unit

    among_amounts = bool(answers and notation.use == "amount" and set(values.values()) - {None, 0, 1})
    for cell, answer in answers.items():
        if among_amounts:
            units[cell] = REMARK
        else:
            values[cell], units[cell] = _answer_as_number(answer, header_unit, notation)

    _clear_missing_numbers(values, missing_marks)
    row_units = list(map(units.__getitem__, cells))
    row_units = _fill_in_units(table, column, row_units, notation.target_unit or notation.unit)
    return Numbers(list(map(values.__getitem__, cells)), row_units, guesses)


def _answer_as_number(answer: bool, header_unit: str, notation: Notation) -> tuple[Decimal | None, str]:
    """Return the value and unit of a yes or a no: 1 or 0, or a percentage. It is a remark if another unit is due."""
    expected_unit = header_unit or notation.target_unit
    if notation.use != "sign":
        if expected_unit == "%":
            return Decimal(answer) * 100, "%"
        if dimension(expected_unit):
            return None, REMARK
    return Decimal(answer), ""


def _clear_missing_numbers(values: dict[str, Decimal | None], missing_marks: set[str]) -> None:
    """Clear the numbers that the criterion says stand for no value, so that `missing: 0` covers `0.0` too."""
    missing = {quantity.value for mark in missing_marks for quantity in interpretations(mark).values()}
    if not missing:
        return
    for cell, value in values.items():
        if value in missing:
            values[cell] = None


def _choose_readings(
    table: Table, column: int, cells: Readings, notation: Notation
) -> tuple[dict[str, Quantity], tuple[Guess, ...]]:
    """Return one quantity for each cell, and the guesses that it took to choose them."""
    mark, mark_guess = decimal_mark(table, column, cells, notation)
    clock, clock_guess = clock_unit(table, column, cells, notation)
    chosen = {cell: ways.get(mark) or ways.get(clock) or next(iter(ways.values())) for cell, ways in cells.items()}
    clock_cells = [cell for cell, ways in cells.items() if "h" in ways]
    if is_pace(table, column, notation):
        for cell in clock_cells:  # These are minutes for each km or mile, whichever the header or the target says.
            chosen[cell] = Quantity(chosen[cell].value)
    elif _BEDTIME.search(table.parsed_names[column].key):
        for cell in clock_cells:
            if chosen[cell].value < 6:  # 00:30 is later than 23:00.
                chosen[cell] = Quantity(chosen[cell].value + 24, "h")
    return chosen, tuple(filter(None, (mark_guess, clock_guess)))


def _ways_to_read(cell: str, expected_unit: str) -> dict[str, Quantity]:
    """Return a cell's quantity under each way to read it. There is none if it holds no number."""
    if len(cell) > 80:
        return {}
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(cell):
        is_money = negative["before_minus"] or _SIGN_OF_MONEY.search(cell) or expected_unit in ("$", "€", "£")
        if not is_money:
            return {}
        amount = negative["before_minus"] or negative["currency"] + negative["bracketed"]
        return {way: Quantity(-quantity.value, quantity.unit) for way, quantity in interpretations(amount).items()}
    if dimension(expected_unit) == "length" and cell[-1] in "kK":  # A run of 5k is 5 km.
        cell += "m"
    ways = interpretations(_TRIMMINGS.sub("", cell))
    if any(quantity.unit in _NOT_UNITS for quantity in ways.values()):
        return {}
    return ways


def _fill_in_units(table: Table, column: int, units: list[str], wanted_unit: str) -> list[str]:
    """Return each row's unit, taking those that `units` lacks from a column of units, if there is one.

    `weight unit` belongs to `weight`. A plain `unit` belongs to the value beside it, and to any that it suits.
    """
    name = table.parsed_names[column].key
    unit_column = _own_unit_column(table, column)
    belongs = True
    if unit_column is None:
        shared = [other for other, text in enumerate(table.names) if key(text) in _UNIT_NAMES and other != column]
        if not shared:
            return units
        unit_column = shared[0]
        belongs = name in _VALUE_NAMES
        if column + 1 in shared:
            unit_column = column + 1
            belongs = belongs or not isinstance(table, Notes)  # The fields of notes have no fixed order.

    labels = table.labels(unit_column)
    unit_by_label = {}
    for label in set(labels):
        unit = _read_unit(label)
        if not belongs and not _suits(unit, name, wanted_unit):
            unit = ""
        unit_by_label[label] = unit
    return [unit or unit_by_label[label] for unit, label in zip(units, labels, strict=True)]


def _own_unit_column(table: Table, column: int) -> int | None:
    """Return the column that is named after this one or its JSON parent: `weight unit`, or `weight.unit`."""
    keys = list(map(key, table.names))
    name = table.parsed_names[column].key
    parent = key(table.names[column].rpartition(".")[0])
    for word in _UNIT_NAMES:
        for stem in (name, parent or name):
            if stem + word in keys:
                return keys.index(stem + word)
    return None


def _read_unit(label: str) -> str:
    if is_missing(label) or label == "count" or not re.match(r"\D", label):
        return ""
    return canonical_unit(label)


def _suits(unit: str, name: str, wanted_unit: str) -> bool:
    """Return whether a unit is likely to be that of the field called `name`."""
    if not dimension(unit):
        return False
    if wanted_unit:
        return convert(Decimal(1), unit, wanted_unit) is not None
    return name in ("weight", "distance")
