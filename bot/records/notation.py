"""Decide what a cell can't show by itself: its decimal mark, and whether 7:30 is hours or minutes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Literal

from bot.core.quantity import Quantity, interpretations
from bot.core.result import Citation
from bot.core.units import dimension
from bot.records.table import Choice, Doubt, Table, code

_MARKS = {"point": ".", "comma": ","}
_OTHER_READING = {".": ",", ",": ".", "h": "min", "min": "h"}
_LINES = {".": "decimal: point", ",": "decimal: comma", "h": "unit: h", "min": "unit: min"}
_NAME_IN_HOURS = re.compile(r"h+:mm(?!:)|sleep|slept|bed|wake|woke|schlaf|sommeil|sueño")  # "Time (h:mm)", "Sleep"
_PACE = re.compile("(?<!s)pace")  # "pace", but not "space"

Readings = dict[str, dict[str, Quantity]]
"""For each cell, its value under each way to read it: with the mark `.` or `,`, or on the clock as `h` or `min`."""


@dataclass(frozen=True)
class Notation:
    """What a criterion says about numbers."""

    unit: str = ""
    """The unit of the values that have none written."""
    target_unit: str = ""
    """The target's unit."""
    missing: tuple[str, ...] = ()
    """The cells that stand for no value."""
    decimal: str = ""
    """`point` or `comma`, if the criterion says which."""
    use: Literal["amount", "sum", "sign"] = "sum"
    """What is wanted of each value. `no` adds 0 to a sum, but it isn't the latest weight."""
    target_hour: Decimal | None = None
    """The target's bound, if it is in hours and so may be a time of day."""
    is_out_of_ten: bool = False
    """Whether the target is a mark such as `7/10`."""


@dataclass(frozen=True)
class Guess:
    """A cell that reads two ways, where only custom chose between them."""

    cell: str
    citation: Citation
    taken: Quantity
    other: Quantity
    lines: tuple[str, str]
    """The line that confirms the reading that was taken, and the one that chooses the other."""
    remarkable: bool
    """Whether the choice might surprise the user."""


def decimal_mark(table: Table, column: int, cells: Readings, notation: Notation) -> tuple[str, Guess | None]:
    """Return a column's decimal mark, and the guess if it took one.

    The column's other cells decide, or else the table's. The file's separator only suggests a mark.
    """
    ambiguous = [cell for cell, ways in cells.items() if "." in ways and "," in ways]
    if not ambiguous or notation.decimal or notation.use == "sign":
        return _MARKS.get(notation.decimal, "."), None
    proofs = _proofs_in_column(table, column, cells)
    if len(proofs) == 1:
        return next(iter(proofs)), None

    cell = ambiguous[-1]
    citation = table.cite_cell(cell, column)
    if proofs:
        both = " and ".join(map(code, proofs.values()))
        cause = f"{code(cell)} at {citation.place} reads two ways, since its field has both {both}."
        raise Doubt.between([Choice.of(_LINES["."]), Choice.of(_LINES[","])], cause, citation)

    proofs_in_table = table.memo("marks", lambda: _proofs(_sample_cells(table)))
    if len(proofs_in_table) == 1:
        return next(iter(proofs_in_table)), None
    mark = table.mark
    ways = cells[cell]
    is_plain_money = cell.startswith(("$", "£"))  # Nobody is surprised that $50,000 is fifty thousand.
    remarkable = mark == "," or (mark not in cell and not is_plain_money)
    other = _OTHER_READING[mark]
    return mark, Guess(cell, citation, ways[mark], ways[other], (_LINES[mark], _LINES[other]), remarkable)


def _proofs_in_column(table: Table, column: int, cells: Readings) -> dict[str, str]:
    """Return the marks proved by `cells`, or by the first of the column's other cells that have a point."""
    proofs = {next(iter(ways)): cell for cell, ways in cells.items() if ways.keys() in ({"."}, {","})}
    others = (cell for cell in table.cells(column) if "." in cell and cell not in cells)
    return proofs | _proofs(islice(others, 20))


def _proofs(cells: Iterable[str]) -> dict[str, str]:
    """Return each decimal mark that some cell can only be read with, and that cell."""
    proofs = {}
    for cell in cells:
        if "." in cell or "," in cell:
            ways = list(interpretations(cell))
            if ways in (["."], [","]):
                proofs[ways[0]] = cell
    return proofs


def _sample_cells(table: Table) -> Iterator[str]:
    for column in range(min(len(table.names), 200)):
        yield from table.sample(column)


def clock_unit(table: Table, column: int, cells: Readings, notation: Notation) -> tuple[str, Guess | None]:
    """Return `h` if 7:30 is hours and minutes or `min` if it is minutes and seconds, and the guess if it took one."""
    ambiguous = [cell for cell, ways in cells.items() if "h" in ways]
    if not ambiguous or notation.use == "sign":
        return "h", None
    name = table.names[column].lower()
    stated = table.parsed_names[column].unit or notation.unit
    if is_pace(table, column, notation) or stated in ("min", "s"):
        return "min", None
    if stated == "h" or _NAME_IN_HOURS.search(name):
        return "h", None
    if "m:ss" in name or any(cell.count(":") == 2 for cell in cells):
        return "min", None

    cell = ambiguous[-1]
    citation = table.cite_cell(cell, column)
    if notation.target_unit == "h":
        unit = "h"
    elif notation.target_unit in ("min", "s"):
        unit = "min"
    else:
        cause = f"{code(cell)} at {citation.place} could be hours or minutes."
        raise Doubt.between([Choice.of(_LINES["h"]), Choice.of(_LINES["min"])], cause, citation)
    ways = cells[cell]
    other = _OTHER_READING[unit]
    return unit, Guess(cell, citation, ways[unit], ways[other], (_LINES[unit], _LINES[other]), remarkable=True)


def is_pace(table: Table, column: int, notation: Notation) -> bool:
    """Return whether a column holds the time taken for each km or mile."""
    name = table.parsed_names[column]
    unit = name.unit or notation.unit or notation.target_unit
    return dimension(unit) == "pace" or bool(_PACE.search(name.key))
