"""Changes a series' values as its `treat:` lines say."""

import re
from collections.abc import Sequence
from decimal import Decimal

from bot.core.idyll import Measure
from bot.goal.settling import corrections_of
from bot.records.table import Table
from bot.verify.measure.extras.extra import columns_named
from bot.verify.measure.rows import Rows

_DEBIT_WORDS = """debit d dr db dbit af s soll debet débit expense charge purchase sale out outflow withdrawal ausgabe
    lastschrift dépense gasto cargo débito despesa uscita"""
_CREDIT_WORDS = """credit c cr crdt bij h haben crédit income refund return in inflow deposit einnahme
    gutschrift revenu recette ingreso abono crédito receita entrata"""
DEBITS = frozenset(_DEBIT_WORDS.split())
CREDITS = frozenset(_CREDIT_WORDS.split())
_OTHER_MOVES = frozenset(["", "payment", "transfer", "fee", "adjustment"])
_CURRENCY = re.compile("currency(?:code)?")
_HAS_CENTS = re.compile("(?!jpy|krw|vnd|clp|pyg|ugx|xaf|xof)[a-z]{3}")
_MEANS_OF_PAYMENT = re.compile(r"(?i)method|card|account|paid|payment$")
"""Under such a name, `credit` is a kind of card."""


def treated(rows: Rows, positions: list[int], values: list[Decimal], units: list[str], spec: Measure) -> list[Decimal]:
    """Return the values of the readings at these positions, as they are to be taken."""
    ways = dict(spec.treat)
    corrections = corrections_of(spec)
    if corrections and not rows.formula:  # Arithmetic has corrected its fields.
        values = [corrections.get(value, value) for value in values]
    if factor := {"fractions": Decimal(100), "cents": Decimal("0.01")}.get(ways.get("values", "")):
        bare = [not unit or is_of_a_payment_service(rows, at) for at, unit in zip(positions, units, strict=True)]
        values = [value * factor ** int(is_bare) for value, is_bare in zip(values, bare, strict=True)]
    if ways.get("negatives") == "spending":
        flipped = mostly_negative(rows, positions, values)
        values = _negated(values, [rows.timeline.row(position)[0] in flipped for position in positions])
    if ways.get("credits") == "refunds":
        is_refund = [value > 0 and direction(rows, at) in CREDITS for at, value in zip(positions, values, strict=True)]
        values = _negated(values, is_refund)
    return values


def is_of_a_payment_service(rows: Rows, position: int) -> bool:
    """Return whether a row has only digits beside a currency such as `usd`, which then isn't their unit."""
    table, row = rows.timeline.row(position)
    currencies = table.memo("currencies", lambda: columns_named(table, _CURRENCY))
    if not any(_HAS_CENTS.fullmatch(table.cells(each)[row]) for each in currencies):
        return False
    column = rows.column(table, row)
    return column is not None and table.cells(column)[row].lstrip("-").isdigit()


def _negated(values: list[Decimal], marks: list[bool]) -> list[Decimal]:
    return [value - 2 * value * marked for value, marked in zip(values, marks, strict=True)]


def mostly_negative(rows: Rows, positions: Sequence[int], values: Sequence[Decimal]) -> set[Table]:
    """Return the tables in which at least half of these readings are negative. Each bank has its own custom."""
    balance: dict[Table, int] = {}
    for position, value in zip(positions, values, strict=True):
        if value:
            table, _ = rows.timeline.row(position)
            balance[table] = balance.get(table, 0) + int(value.compare(0))
    return {table for table, surplus in balance.items() if surplus <= 0}


def direction_column(table: Table) -> int | None:
    """Return the column that says of each row whether it is a debit or a credit."""

    def find() -> int | None:
        known = DEBITS | CREDITS | _OTHER_MOVES
        for column, name in enumerate(table.names):
            if _MEANS_OF_PAYMENT.search(name) or any(cell.lower() not in known for cell in table.sample(column)):
                continue
            words = {cell.lower() for cell in set(table.cells(column))}
            if words & DEBITS and words & CREDITS:
                return column
        return None

    return table.memo("direction", find)


def direction(rows: Rows, position: int) -> str:
    """Return a row's word for debit or credit in lower case, or '' if it has none."""
    table, row = rows.timeline.row(position)
    column = direction_column(table)
    if column is None:
        return ""
    return table.cells(column)[row].lower()
