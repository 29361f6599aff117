"""Recognize the rows of a bank's statement that are no payments: its balances and its turnover."""

import re

from bot.records.names import key
from bot.records.table import Notes, Table

_DAY = r"(?:,? (?:as (?:of|at) |on |at |am |per |au |a |al )?\d[\d ./-]{3,12})?\s?:?"
BALANCE = re.compile(
    r"(?i)(?:(?:opening|closing|beginning|starting|ending|previous|final|initial|available|ledger|statement"
    r"|end of day|daily) balance|balance (?:(?:brought |carried )?forward|[bc]/?[fd])|(?:brought|carried) forward"
    r"|(?:anfangs|end|schluss|tages|begin|eind)saldo|(?:alter |neuer )?kontostand|saldovortrag|(?:alg|lõpp)saldo"
    r"|(?:ancien|nouveau) solde|solde (?:initial|final|pr[ée]c[ée]dent)"
    r"|saldo (?:anterior|inicial|iniziale|finale?|do dia))" + _DAY
)
"""A label that is a balance wherever it stands. `New Balance` sells shoes."""
MAYBE_SUMMARY = re.compile(
    r"(?i)(?:(?:new )?balance|saldo|solde|(?:(?:debit|credit|total) )?turnover|käive|apgrozījums|apyvarta|obroty"
    r"|ums[aä]tze?|total (?:debit|credit|withdrawal|deposit|payment|(?:money |paid )?(?:in|out))s?)" + _DAY
)
"""A label that sums up a statement's rows, and that elsewhere may be a shop, a class or a metric."""
_MAX_LABEL_CHARS = 50


def statement_labels(table: Table) -> dict[int, str]:
    """Return the label of each row that may be a balance or a turnover. A table of nothing else has none."""
    if isinstance(table, Notes):
        return {}
    labels: dict[int, str] = {}
    for column, name in enumerate(table.names):
        if all(cell[0].isdigit() or cell[0] in "-+$€£" for cell in table.sample(column)) or key(name) in (
            "note",
            "memo",
        ):
            continue
        cells = table.cells(column)
        short = {cell: " ".join(cell.split()) for cell in set(cells) if len(cell) <= _MAX_LABEL_CHARS}
        if found := {cell for cell, text in short.items() if BALANCE.fullmatch(text) or MAYBE_SUMMARY.fullmatch(text)}:
            labels |= {row: short[cell] for row, cell in enumerate(cells) if cell in found}
    if len(labels) == len(table):
        return {}
    return labels
