"""The criteria in a table: one a row, with the column names as the keys of its lines."""

import re
from collections.abc import Iterator

from bot.goal.inline import cells, column_keys, title_of
from bot.goal.lines import KEYS, Line
from bot.goal.tree import Node
from bot.goal.written import WrittenCriterion

_BOOKKEEPING_COLUMN = re.compile(r"|#|no\.?|nr\.?|id|ref|status|done|priority|owner")
_TITLE_COLUMN = re.compile(r"criteri|key result|requirement|description|title")
# A cell that holds no words: "1.2", "AC-3" or "✅".
_NUMBER_OR_SYMBOL = re.compile(r"[A-Za-z]{0,4}[ #-]?[\d.-]+|\W*")


def criteria_in_table(table: Node) -> Iterator[WrittenCriterion]:
    header, *rows = table.children
    keys = column_keys(header.text)
    for row in rows:
        values = cells(row.text)
        filled = [Line(key, value, row.line) for key, value in zip(keys, values, strict=False) if value.strip(" -–—")]
        extra_cells = values[len(keys) :]
        if title := _title_cell(filled, starts_with_measure=keys[0] == "measure"):
            yield WrittenCriterion(title_of(title.value), row.line, row.line, [*filled, *extra_cells], in_table=True)


def _title_cell(filled: list[Line], starts_with_measure: bool) -> Line | None:
    """Return the cell under a name such as Criterion, else the first that is words, else the first that has text."""
    content = [cell for cell in filled if not _BOOKKEEPING_COLUMN.fullmatch(cell.key)]
    descriptions = [cell for cell in content if cell.key != "measure" and _is_words(cell)]
    for cell in descriptions:
        if _TITLE_COLUMN.search(cell.key):
            return cell
    # A first column called Measure names its rows, unless another is called Name.
    if descriptions and (not starts_with_measure or any(cell.key == "name" for cell in descriptions)):
        return descriptions[0]
    for cell in filled:
        if _is_words(cell):
            return cell
    return next((cell for cell in content if title_of(cell.value)), None)


def _is_words(cell: Line) -> bool:
    """Return whether a cell could be a title. Of the procedure's columns, only `measure` can hold one."""
    if cell.key in KEYS and cell.key != "measure":
        return False
    return not _NUMBER_OR_SYMBOL.fullmatch(title_of(cell.value))
