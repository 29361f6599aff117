"""Doubts about money: spending written as negative, refunds written as positive, and payments that failed."""

import re
from collections.abc import Iterator

from bot.records.names import key
from bot.records.table import Choice, Doubt, code
from bot.verify.measure.doubts.case import Case, as_written
from bot.verify.measure.extras.extra import columns_named
from bot.verify.measure.series import Series
from bot.verify.measure.treatments import CREDITS, DEBITS, direction, direction_column, mostly_negative

_STATUS = re.compile("(?:payment|transaction)?(?:status|state)")
_OF_A_PAYMENT = re.compile("(?i)amount|gross|betrag|montant|importe|bedrag")
_UNPAID = re.compile("(?i)declined|denied|reverted|reversed|failed|void(?:ed)?|refunded")
_SIGNED_BY_NATURE = re.compile(r"(?i)balance|saldo|solde|profit|\bnet|p&?n?l\b|gain|flow|change|worth|return")


def negative_spending(case: Case) -> Iterator[Doubt]:
    """Doubt amounts that are mostly negative against a target that isn't. Any spending is under $200 then."""
    target = case.criterion.target
    if case.counts or not target or not case.span or case.spec.statistic in ("change", "rate"):
        return
    lowest, highest = case.extremes
    bounds = [bound for bound in (target.low, target.high) if bound is not None]
    if lowest >= 0 or not bounds or min(bounds) < 0 or _SIGNED_BY_NATURE.search(case.spec.field):
        return
    if case.rows.formula and case.rows.formula.subtracts:
        return
    is_a_bare_deficit = case.adds_up and not case.scaled.unit and highest <= 0 and target.high is not None
    if not case.is_money and not is_a_bare_deficit:
        return
    is_net_income = target.high is None and (highest > 0 or not target.low or not case.adds_up)
    if is_net_income or case.is_settled("negatives") or case.is_settled("credits"):
        return
    rows = case.rows
    tables = mostly_negative(rows, case.series.positions, case.series.values)
    readings = zip(case.used.positions, case.used.values, strict=True)
    signed = {position: value for position, value in readings if rows.timeline.row(position)[0] in tables}
    negatives = [position for position, value in signed.items() if value < 0]
    if not negatives:
        return

    spending = "treat: negatives as spending"
    choices = [Choice.of(spending)]
    income = sum(value for value in signed.values() if value > 0)
    if income and not rows.formula:
        choices.append(Choice.of(spending, f"where: {case.spec.field} < 0"))
        if income * 2 > -sum(signed[position] for position in negatives):  # This is more than refunds would be.
            choices.reverse()
    cause = f"Spending seems to be written as negative, as in {rows.name(negatives[-1])}, and the target is not."
    yield Doubt.between([*choices, as_written("negatives")], cause, rows.cite(negatives[-1]))


def unsigned_credits(case: Case) -> Iterator[Doubt]:
    """Doubt a sum that adds credits to debits, where only a column of words tells them apart."""
    rows = case.rows
    if case.counts or not case.adds_up or case.is_settled("credits"):
        return
    if not case.is_money or all(direction_column(table) is None for table in rows.timeline.tables):
        return
    credits = list(_positive(case.used, CREDITS))
    if not credits or next(_positive(case.series, DEBITS), None) is None:
        return

    table, row = rows.timeline.row(credits[-1])
    column = direction_column(table)
    assert column is not None
    name = table.names[column]
    word = table.cells(column)[row]
    choices = [Choice.of("treat: credits as refunds"), Choice.of(f"where: {name} != {word}")]
    target = case.criterion.target
    if target and target.high is None:
        choices.insert(0, Choice.of(f"where: {name} = {word}"))
    cause = f"The amount {rows.name(credits[-1])} is marked {code(word)}, and has the same sign as the debits."
    yield Doubt.between([*choices, as_written("credits")], cause, rows.cite(credits[-1]))


def unpaid(case: Case) -> Iterator[Doubt]:
    """Doubt a sum of money with rows whose status says that none moved, unless `where:` asks about that status."""
    if case.counts or not case.adds_up or not case.is_money or case.is_settled("failed payments"):
        return
    if not _OF_A_PAYMENT.search(case.spec.field):  # A job that failed has still cost its money.
        return
    asked = {key(condition.field) for condition in case.spec.where}
    for table, start, numbers in case.rows.timeline.by_table(case.used.positions):
        for column in columns_named(table, _STATUS):
            name = table.names[column]
            row_by_status = {table.cells(column)[number - start]: number - start for number in numbers}
            words = sorted(filter(_UNPAID.fullmatch, row_by_status))
            if words and key(name) not in asked:
                citation = table.cite(row_by_status[words[0]])
                cause = f"The payment at {citation.place} is marked {code(words[0])}."
                without = Choice.of(*(f"where: {name} != {word}" for word in words))
                yield Doubt.between([without, as_written("failed payments")], cause, citation)
                return


def _positive(series: Series, words: frozenset[str]) -> Iterator[int]:
    """Yield the positions of the positive readings that are marked with one of these words."""
    for position, value in zip(series.positions, series.values, strict=True):
        if value > 0 and direction(series.rows, position) in words:
            yield position
