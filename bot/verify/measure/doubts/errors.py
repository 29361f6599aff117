"""Refuses to fall back to an older value where the newest is NaN, an error or a mistyped number."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal

from bot.core.quantity import interpretations
from bot.core.result import Reason
from bot.records.answers import is_missing, truth
from bot.records.table import Doubt, Table, code
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.doubts.values import STEADY
from bot.verify.measure.extras.extra import columns_named
from bot.verify.measure.rows import how_to_log
from bot.verify.measure.scale import factor_between

_ERROR = re.compile(
    r"(?i)[-+]?\.?(?:nan(?:\(\w+\))?|inf(?:inity)?|∞)|#(?:n/a|[\w/]+[!?])|err(?:or)?(?:\W.*)?"
    r"|fail(?:ed|ure)?|time(?:d )?out|crash(?:ed)?|oom|diverged|killed|aborted|fehler|erreur"
)
_NAME_OF_ERROR = re.compile("error(?:message|msg)?|exception")
_BEGINS_AS_A_NUMBER = re.compile(r"(?i)(?:(?:about|approx|around|roughly|maybe|circa|ca)\.? ?)?\W{0,3}[a-z]?[.,]?\d")
_NUMBER_AND_WORDS = re.compile(r"(?i)\d+(?:[.,:/]\d+)?(?:st|nd|rd|th|am|pm|x)?\W? (?:\(|\W{0,2}[^\W\d]{2})")
"""A remark that begins with a number, such as `2 days away`."""
_LOOKALIKES = str.maketrans("lIoO", "1100")


def in_newest(case: Case) -> Iterator[Doubt]:
    if case.spec.statistic not in ("latest", "change"):
        return
    rows = case.rows
    timeline = rows.timeline
    missing = {mark.lower() for mark in case.spec.missing}
    remarks = set(case.series.remarks)
    stop = bisect_right(timeline.days, case.scope.today.toordinal())
    for position in reversed(range(case.used.positions[-1] + 1, stop)):
        if rows.kept is not None and not rows.kept[position]:
            continue
        table, row = timeline.row(position)
        for cell in _errors(case, table, row, is_remark=position in remarks):
            if cell.lower() not in missing:
                citation = rows.cite(position)
                has = f"{code(cell)} and no number"
                fix = f"If it only means that nothing was measured, add {code(f'missing: {cell}')} to the criterion."
                fix = f"{how_to_log(case.spec)} {fix}"
                if position in remarks and _is_mistyped(case, cell):
                    has = f"{code(cell)}, which isn't a plain number"
                    fix = "Correct it, or record a newer value."
                cause = f"The newest record, at {citation.place}, has {has}. An older value can't stand in for it."
                yield Doubt(Reason.UNREADABLE, cause, fix, citation)
                return


def _errors(case: Case, table: Table, row: int, is_remark: bool) -> list[str]:
    """Return the errors that a row has for the measure's fields, or in a column of errors if it has no value."""
    rows = case.rows
    cells = [table.cells(column)[row] for column in rows.columns.get(table, ())]
    if rows.formula:
        cells = list(rows.formula.cells(table, row).values())
    if any(cells):
        return [cell for cell in cells if _ERROR.fullmatch(cell) or (is_remark and _is_mistyped(case, cell))]
    columns = table.memo("errors", lambda: columns_named(table, _NAME_OF_ERROR))
    messages = [table.cells(column)[row] for column in columns]
    return [text for text in messages if text[:1].isalpha() and not is_missing(text) and truth(text) is not False]


def _is_mistyped(case: Case, cell: str) -> bool:
    """Return whether a cell was meant as a number, as `8l.4` and `about 82` are, that might give another verdict."""
    if len(cell) > 80 or not _BEGINS_AS_A_NUMBER.match(cell) or (case.rows.formula and interpretations(cell)):
        return False
    older = case.used.values[-1]
    guesses = _numbers_in(cell)
    is_near = older > 0 and all(factor_between(guess, older) <= STEADY for guess in guesses)
    if _NUMBER_AND_WORDS.match(cell) and ("(" in cell or not is_near):
        return False
    target = case.criterion.target
    if not is_near or not target or case.spec.statistic != "latest" or case.spec.daily or case.spec.weekly:
        return True
    scaled = case.scaled.series.values[case.span[-1]]
    return any(target.holds(guess * scaled / older) != target.holds(scaled) for guess in guesses)


def _numbers_in(cell: str) -> list[Decimal]:
    """Return the numbers that a cell most likely means: 81.4 for `8l.4`, and both ends for `81-82`."""
    mended = re.sub(r"[\dlIoO.,]*\d[\dlIoO.,]*", lambda found: found[0].translate(_LOOKALIKES), cell)
    mended = re.sub(r"(?<=\d) ?[.,;]+ ?(?=\d)", ".", mended)
    return [Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", mended)]
