"""Decide whether a column's dates, such as 01/02/2027, put the day or the month first."""

import re
from collections.abc import Sequence
from datetime import date

from bot.core.result import Citation, Reason
from bot.core.text import day_name
from bot.records.dates import DAY, DAY_FIRST, MONTH_FIRST, UNREADABLE, BothOrders, read_date
from bot.records.table import Choice, Doubt, Notes, Table, code

_DOTTED = re.compile(r"\d\. ?\d+\. ?\d\d")  # 9.1.2027


def choose_order(
    table: Table, cells: Sequence[str], column: int | None, undecided: dict[str, BothOrders], stated: str
) -> str:
    """Return the order of the `undecided` cells, whose meaning depends on it. Raise a `Doubt` if it isn't clear.

    The order that the criterion states comes first. Without one, a date that reads only one way decides for its
    column, or failing that for its table. Without such a date, dots put the day first.
    """
    proofs = _proofs(undecided)
    if stated:
        for order, cell in proofs.items():
            if order != stated:
                citation = table.cite(cells.index(cell), column)
                cause = f"The date {code(cell)} at {citation.place} can't be {stated}."
                raise Doubt(Reason.AMBIGUOUS, cause, "Correct it, or the `dates:` line.", citation)
        return stated

    if not proofs and not isinstance(table, Notes):
        proofs = _proofs(_sample_dates(table))
    if len(proofs) == 1:
        return next(iter(proofs))
    if proofs:
        cause = f"The dates mix two orders: {code(proofs[DAY_FIRST])} and {code(proofs[MONTH_FIRST])}."
        citations = [table.cite(cells.index(cell), column) for cell in proofs.values() if cell in cells]
        raise Doubt(Reason.AMBIGUOUS, cause, "Write them all one way, such as 2027-01-31.", *citations)
    if all(map(_DOTTED.search, undecided)):
        return DAY_FIRST

    cell = next(iter(undecided))
    raise ask_order(cell, undecided[cell], table.cite(cells.index(cell), column))


def ask_order(cell: str, stamps: BothOrders, citation: Citation) -> Doubt:
    days = " or ".join(day_name(date.fromordinal(stamp // DAY)) for stamp in stamps)
    choices = [Choice.of(f"dates: {order}") for order in (DAY_FIRST, MONTH_FIRST)]
    return Doubt.between(choices, f"The date {code(cell)} at {citation.place} could be {days}.", citation)


def _proofs(dates: dict[str, BothOrders]) -> dict[str, str]:
    """Return each order that some date can only be read in, with that date."""
    proofs = {}
    for cell, (day_first, month_first) in dates.items():
        if month_first == UNREADABLE:
            proofs[DAY_FIRST] = cell
        elif day_first == UNREADABLE:
            proofs[MONTH_FIRST] = cell
    return proofs


def _sample_dates(table: Table) -> dict[str, BothOrders]:
    """Return the dates in a sample of every column."""
    dates = {}
    for column in range(len(table.names)):
        for cell in table.sample(column):
            if stamps := read_date(cell):
                dates[cell] = stamps
    return dates
