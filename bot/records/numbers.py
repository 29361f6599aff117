"""Read a column's cells as numbers with units. Each distinct cell is read once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.core.quantity import Quantity, interpretations
from bot.core.units import convert, dimension
from bot.records.answers import MISSING, TICKED, is_missing, truth
from bot.records.notation import Guess, Notation, Readings, clock_unit, decimal_mark, is_pace
from bot.records.remarks import before_remark
from bot.records.table import Table
from bot.records.times_of_day import times_of_day
from bot.records.unit_columns import fill_in_units

REMARK = "?"
"""What stands in place of the unit of a cell that holds words, not a value."""
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.(?:\d{1,2}|\d{4,20}))?")
"""A number that reads only one way, such as 80.5. In 1.234 the point might group thousands."""
_ACCOUNTING_NEGATIVE = re.compile(r"(?P<currency>[$€£]? ?)\((?P<bracketed>.*\d.*)\)|(?P<before_minus>.*\d)-")
"""A negative amount as accounts write it: `$(12.50)` or `12.50-`."""
_SIGN_OF_MONEY = re.compile(r"[$€£]|[.,]\d\d\b|,\d{3}")  # a currency, cents or grouped thousands
_TRIMMINGS = re.compile(r"^'|(?<=\d)[.,][-–]{1,2}(?!\d)| ?± ?[\d.,]+|[ !\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]++$")
"""A spreadsheet's mark for text, the dash for no cents in `50,-`, a margin of error and a closing emoji."""
_MARK_OUT_OF = re.compile(r"(?P<mark>\d{1,4}(?:[.,]\d\d?)?) ?(?:/|out of) ?(?P<top>[1-9]\d{0,3})")  # 8/10
_USUAL_TOPS = {5, 10, 20, 100}
_LAST_LETTER = re.compile(r"(?<=[\d ])[kKmM]$")
_LETTERS = {("length", "k"): "km", ("length", "m"): "m", ("time", "m"): "min"}
_NOT_UNITS = frozenset(("nd", "rd", "th", "am", "pm", "ish"))


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's value and unit in each row, and the guesses that reading them took."""

    values: Sequence[Decimal | None]
    units: Sequence[str]
    guesses: tuple[Guess, ...] = ()


def is_plain(table: Table, column: int) -> bool:
    """Return whether a column's cells are bare numbers, which read the same for any use."""

    def check() -> bool:
        return all(map(_PLAIN_NUMBER.fullmatch, set(table.cells(column)) - MISSING))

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
    times = times_of_day(table, column, values.keys(), notation)
    for cell in values:
        if cell in times:
            values[cell] = times[cell]
            units[cell] = "h"
            continue
        if _PLAIN_NUMBER.fullmatch(cell):
            values[cell] = Decimal(cell)
            units[cell] = header_unit
            continue
        if is_missing(cell) or cell.lower() in missing_marks:
            units[cell] = ""
            continue
        answer = truth(cell)
        if answer and (ways := _amount_beside_tick(cell, header_unit, notation)):
            undecided[cell] = ways
        elif answer is not None:
            answers[cell] = answer
        elif ways := _ways_to_read(cell, header_unit or notation.unit or notation.target_unit):
            undecided[cell] = ways
        else:
            units[cell] = REMARK

    quantities, guesses = _choose_readings(table, column, undecided, notation)
    quantities |= marks_out_of([cell for cell, unit in units.items() if unit == REMARK], notation)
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
    row_units = fill_in_units(table, column, row_units, notation.target_unit or notation.unit)
    return Numbers(list(map(values.__getitem__, cells)), row_units, guesses)


def _amount_beside_tick(cell: str, header_unit: str, notation: Notation) -> dict[str, Quantity]:
    """Return the ways to read the amount in `[x] 5 km`, unless the criterion asks only whether the box is ticked."""
    expected_unit = header_unit or notation.unit or notation.target_unit
    if not cell.startswith(TICKED) or notation.use == "sign" or expected_unit == "%":
        return {}
    ways = _ways_to_read(cell.removeprefix(TICKED).strip().removeprefix("x"), expected_unit)
    for quantity in ways.values():
        if expected_unit and convert(quantity.value, quantity.unit, expected_unit) is None:
            return {}
        if not expected_unit and (dimension(quantity.unit) or notation.use != "sum"):
            return {}
    return ways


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
    return chosen, tuple(filter(None, (mark_guess, clock_guess, _guess_millions(table, column, chosen))))


def _guess_millions(table: Table, column: int, chosen: dict[str, Quantity]) -> Guess | None:
    """Return the guess that `1500M` is so many millions, in a field that has no unit to show that it is metres."""
    for cell, quantity in chosen.items():
        if cell[-1] == "M" and not quantity.unit:
            metres = Quantity(quantity.value.scaleb(-6), "m")
            lines = ("treat: values as written", "unit: m")
            return Guess(cell, table.cite_cell(cell, column), quantity, metres, lines, remarkable=False)
    return None


def marks_out_of(remarks: Iterable[str], notation: Notation) -> dict[str, Quantity]:
    """Read cells such as `8/10`: on the target's scale if it is in % or out of 10, or else as marks out of one top."""
    written = {cell: found for cell in remarks if (found := _MARK_OUT_OF.fullmatch(before_remark(cell) or cell))}
    pairs = {cell: (Decimal(found["mark"].replace(",", ".")), int(found["top"])) for cell, found in written.items()}
    tops = {top for _, top in pairs.values()}
    has_one_top = len(tops) == 1 and tops <= _USUAL_TOPS
    above = [cell for cell, (mark, top) in pairs.items() if mark > top]
    if above and not (has_one_top and 2 * len(above) < len(pairs)):  # One great day is 11/10, but 120/80 is no mark.
        return {}
    if notation.target_unit == "%":
        return {cell: Quantity(mark * 100 / top, "%") for cell, (mark, top) in pairs.items()}
    if notation.is_out_of_ten and tops <= _USUAL_TOPS:
        return {cell: Quantity(mark * 10 / top) for cell, (mark, top) in pairs.items()}
    if has_one_top:
        return {cell: Quantity(mark) for cell, (mark, _) in pairs.items()}
    return {}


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
    if cell[:1] in "-−" and ":" in cell and cell[1:2].isdigit():  # overtime, as in -1:30
        return {way: Quantity(-each.value, each.unit) for way, each in interpretations(cell[1:]).items()}
    ways = interpretations(_TRIMMINGS.sub("", _with_unit_spelled_out(cell, expected_unit)))
    if any(quantity.unit in _NOT_UNITS for quantity in ways.values()):
        return {}
    if not ways and (amount := before_remark(cell)):
        return _ways_to_read(amount, expected_unit)
    return ways


def _with_unit_spelled_out(cell: str, expected_unit: str) -> str:
    """Spell out a last letter by the unit that is expected: a run of `5k`, a swim of `1500M` or `1.2m` of money."""
    if letter := _LAST_LETTER.search(cell):
        if letter[0] == "m" and expected_unit in ("$", "€", "£"):
            return cell[:-1].rstrip() + "M"
        unit = _LETTERS.get((dimension(expected_unit), letter[0].lower()))
        if unit:
            return cell[:-1] + unit
    return cell
