"""Rewrite a sheet's merged cells as the plain rows that a person reads in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from bot.core.quantity import interpretations
from bot.records.answers import truth
from bot.records.dates import read_date
from bot.records.header import is_value
from bot.records.sheets.cells import Cells, Merge, known_unit


def unmerge(rows: dict[int, Cells], merges: Iterable[Merge]) -> None:
    """Give a label to each row that it spans, join a header's two rows, and drop banners such as `Week 1`."""
    numbers = list(rows)
    wide: dict[int, list[Merge]] = {}
    for merge in merges:
        text = rows.get(merge.row, {}).get(merge.column)
        if not text or _is_an_amount(text):  # An amount that spans rows counts once.
            continue
        if merge.width > 1:
            wide.setdefault(merge.row, []).append(merge)
        for index in range(bisect_right(numbers, merge.row), bisect_left(numbers, merge.row + merge.height)):
            number = numbers[index]
            if merge.column in rows[number]:
                break
            rows[number] = {merge.column: text} | rows[number]
    for number, own in sorted(wide.items()):
        if any(map(_is_value, rows[number].values())):
            continue
        if _heads_a_header(rows, number, own):
            rows[number + 1] = _joined(rows.pop(number), rows[number + 1], own)
        elif len(rows[number]) == 1 and _spans(own[0], rows.get(number + 1, {})):
            del rows[number]


def _is_an_amount(text: str) -> bool:
    return truth(text) is not None or (bool(interpretations(text)) and not read_date(text))


def _is_value(text: str) -> bool:
    return is_value(text) or bool(read_date(text))


def _spans(merge: Merge, cells: Cells) -> bool:
    """Return whether a merged cell is as wide as a row of several cells."""
    return len(cells) > 1 and merge.column <= min(cells) and max(cells) < merge.column + merge.width


def _heads_a_header(rows: dict[int, Cells], number: int, merges: list[Merge]) -> bool:
    """Return whether a row's merged cells each stand over several names. A title begins a row and is alone in it."""
    names = rows.get(number + 1, {})
    if len(rows.get(number - 1, ())) >= len(names):  # It is in the middle of a table.
        return False
    is_title = len(rows[number]) == 1 and merges[0].column <= min(names, default=0)
    has_values_below = any(map(_is_value, rows.get(number + 2, {}).values()))
    has_names = all({merge.column, merge.column + 1} <= names.keys() for merge in merges)
    return has_names and has_values_below and not is_title and not any(map(_is_value, names.values()))


def _joined(groups: Cells, names: Cells, merges: list[Merge]) -> Cells:
    """Return one header. A name that says too little alone follows its group's, as in `Actual.Distance`."""
    joined = groups | names
    written = list(names.values())
    for column, name in names.items():
        spanning = [merge.column for merge in merges if merge.column <= column < merge.column + merge.width]
        group = groups.get(min(spanning, default=column), name)
        if group != name and (written.count(name) > 1 or known_unit(name)):
            joined[column] = f"{group}.{name}"
    return joined
