"""Recognize the rows of a table that sum up other rows, such as a total or an average."""

import re
from collections.abc import Iterable
from decimal import Decimal

from bot.core.quantity import interpretations
from bot.records.header import is_value
from bot.records.names import date_rank

TOTAL = re.compile(
    r"(?i)(?:(?:grand|sub|daily|weekly|monthly)[ -]?)?"
    r"(?:total[st]?|totale[sn]?|totaux|(?:dag|week|sub)?totaal|sum(?:m?a)?|(?:zwischen|tages|wochen|monats)?summe"
    r"|somme|gesamt\w*|insgesamt|razem|celkem|összesen|yhteensä|i alt|toplam|合計|合计|总计|小計|小计|합계|итого|всего)"
    r"(?: \(?[\w/ -]{1,20}\)?)?\s?:?"
)
"""A label such as `Total`, `Subtotal:` or `Weekly total (km)`."""
_AVERAGE = re.compile(
    r"(?i)(?:\w+ly )?(?:average|avg\.?|mean|median|min(?:imum)?|max(?:imum)?|summary"
    r"|durchschnitt|mittelwert|moyenne|promedio|media|ø)\s?:?"
)
"""A label such as `Avg.`, `Max:` or `Weekly average`."""
_ALSO_A_NAME = re.compile(r"(?i)max|min|media|total [a-z]+")
"""Max may be a person, Media a kind of spending, and Total Energies an employer."""
_NUMBER = re.compile(r"[-+−(]?[$€£]?\s?\d[\d\s.,:']*(?:\s?[^\W\d]{1,4}|\s?[%$€£)])?|[-–—]*")  # "80.5 kg", or a dash
_DATE = re.compile(r"\d+\.\d+\.\d+|\d{8,}")  # 9.1.2027 and 20270109, which `_NUMBER` matches too
_FOOT_ROWS = 4


def is_summary_label(label: str) -> bool:
    return bool(TOTAL.fullmatch(label) or _AVERAGE.fullmatch(label))


def is_summary_row(header: list[str], columns: list[list[str]], row: int) -> bool:
    """Return whether a row sums up others.

    Such a row has a label such as Total and then only numbers, or it is numbers alone at the end of a dated table.
    Where the label may be a name, or other words follow it, the row's numbers have to bear it out.
    """
    first_column = columns[0]
    filled = [column[row] for column in columns if column[row]]
    if not filled:
        return False
    label, *rest = filled
    is_dated = date_rank(header[0]) is not None
    at_foot = row >= len(first_column) - _FOOT_ROWS
    has_rows_above = row > 1

    has_words = not all(_NUMBER.fullmatch(cell) and not _DATE.fullmatch(cell) for cell in rest)
    if has_words or (not is_dated and _ALSO_A_NAME.fullmatch(label)):
        return at_foot and has_rows_above and is_summary_label(label) and _agrees_with_rows_above(columns, row, label)
    if TOTAL.fullmatch(label):
        return is_dated or at_foot or " " not in label
    if _AVERAGE.fullmatch(label):
        return is_dated or (at_foot and has_rows_above and first_column.count(label) <= 1)
    is_last = row == len(first_column) - 1
    return is_dated and is_last and has_rows_above and first_column.count("") == 1 and is_value(label)


def _agrees_with_rows_above(columns: list[list[str]], row: int, label: str) -> bool:
    """Return whether one of the row's numbers is within 1% of the total, or other summary, of those above it."""
    rows_above = [above for above in range(row) if not is_summary_label(columns[0][above])]
    for column in columns[1:]:
        own_amounts = _amounts([column[row]])
        if not any(own_amounts):
            continue
        stated = own_amounts[0]
        amounts = _amounts(column[above] for above in rows_above) or [Decimal(0)]
        if any(abs(summary - stated) <= abs(stated) / 100 for summary in _summaries(amounts, label)):
            return True
    return False


def _summaries(amounts: list[Decimal], label: str) -> list[Decimal]:
    """Return the numbers that a row with this label might give for these amounts."""
    total = sum(amounts, Decimal(0))
    if TOTAL.fullmatch(label):
        return [total]
    return [total / len(amounts), min(amounts), max(amounts)]


def _amounts(cells: Iterable[str]) -> list[Decimal]:
    """Return the first reading of each cell that holds a number."""
    return [next(iter(ways.values())).value for ways in map(interpretations, cells) if ways]
