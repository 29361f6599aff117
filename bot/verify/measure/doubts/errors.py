"""Refuses to fall back to an older value where the newest is NaN or an error."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from bot.core.result import Reason
from bot.records.answers import is_missing, truth
from bot.records.table import Doubt, Table, code
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.extras.extra import columns_named
from bot.verify.measure.rows import how_to_log

_ERROR = re.compile(
    r"(?i)[-+]?\.?(?:nan(?:\(\w+\))?|inf(?:inity)?|∞)|#(?:n/a|[\w/]+[!?])|err(?:or)?(?:\W.*)?"
    r"|fail(?:ed|ure)?|time(?:d )?out|crash(?:ed)?|oom|diverged|killed|aborted|fehler|erreur"
)
_NAME_OF_ERROR = re.compile("error(?:message|msg)?|exception")


def in_newest(case: Case) -> Iterator[Doubt]:
    if case.spec.statistic not in ("latest", "change"):
        return
    rows = case.rows
    timeline = rows.timeline
    missing = {mark.lower() for mark in case.spec.missing}
    stop = bisect_right(timeline.days, case.scope.today.toordinal())
    for position in reversed(range(case.used.positions[-1] + 1, stop)):
        if rows.kept is not None and not rows.kept[position]:
            continue
        table, row = timeline.row(position)
        for cell in _errors(case, table, row):
            if cell.lower() not in missing:
                citation = rows.cite(position)
                newest = f"The newest record, at {citation.place}, has {code(cell)} and no number."
                fix = f"If it only means that nothing was measured, add {code(f'missing: {cell}')} to the criterion."
                cause = f"{newest} An older value can't stand in for it."
                yield Doubt(Reason.UNREADABLE, cause, f"{how_to_log(case.spec)} {fix}", citation)
                return


def _errors(case: Case, table: Table, row: int) -> list[str]:
    """Return the errors that a row has for the measure's fields, or in a column of errors if it has no value."""
    rows = case.rows
    cells = [table.cells(column)[row] for column in rows.columns.get(table, ())]
    if rows.formula:
        cells = list(rows.formula.cells(table, row).values())
    if any(cells):
        return list(filter(_ERROR.fullmatch, cells))
    columns = table.memo("errors", lambda: columns_named(table, _NAME_OF_ERROR))
    messages = [table.cells(column)[row] for column in columns]
    return [text for text in messages if text[:1].isalpha() and not is_missing(text) and truth(text) is not False]
