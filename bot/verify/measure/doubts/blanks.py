"""The doubt about a blank in a sum of fields: there was none of it that day, or it wasn't written down."""

from collections.abc import Iterator

from bot.records.answers import is_missing
from bot.records.table import Choice, Doubt
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.selection import first_day_that_matters


def blank_terms(case: Case) -> Iterator[Doubt]:
    """Doubt the records that give `run + bike` only one term. A blank beside a `-` is more often not known."""
    rows = case.rows
    formula = rows.formula
    if not formula or not formula.adds_fields or case.spec.empty_is_zero or case.is_settled("blank rows"):
        return
    today = case.scope.today.toordinal()
    first_day = first_day_that_matters(case.series, case.spec, today)
    for position in reversed(case.series.remarks):
        cells = formula.cells(*rows.timeline.row(position)).values()
        if first_day <= rows.timeline.days[position] <= today and any(map(is_missing, cells)):
            choices = [Choice.of("empty: zero"), Choice.of("treat: blank rows as missing", as_read=True)]
            if formula.subtracts and case.used.days:
                choices.reverse()
            cause = f"A record has {rows.name(position)}, which may mean none or not known."
            yield Doubt.between(choices, cause, rows.cite(position))
            return
