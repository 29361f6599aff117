"""One verdict, explained."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from bot.core.doc import Doc, Group, Line, Mark, titled
from bot.core.idyll import Criterion
from bot.core.quantity import show
from bot.core.text import day_name
from bot.progress import page as status
from bot.progress import trends_text as trends
from bot.progress.history import PastVerdict
from bot.progress.progress import Progress
from bot.render import report

MOST = 12


def why_doc(criterion: Criterion, progress: Progress, entries: Sequence[PastVerdict]) -> Doc:
    result, today = progress.checked.results[criterion.id], progress.report.today
    stretches: list[Line] = []
    for _, run in groupby(entries, key=lambda entry: (entry.result.verdict, entry.wording)):
        first, *rest = run
        values = dict.fromkeys(show(e.value, e.unit) for e in (first, *rest[-1:]) if e.value is not None)
        said = f" From {day_name(first.day, today)}: {first.result.verdict.words}"
        stretches.append((Mark(first.result.verdict), said, f", {' to '.join(values)}." if values else "."))
    shifts = [trends.shift_words(s, today) for s in progress.trends.goal[::-1] if s.criterion.id == criterion.id]
    tried = [status.attempt_line(a, today) for a in progress.attempts if a.criterion == criterion.id and a.graded]
    return [
        report.name(criterion, result),
        Group(report.verdict(criterion, result, most=20)),
        *report.warnings(result.warnings),
        *titled("History", stretches[-MOST:]),
        *titled("Changes to the criterion", shifts[-MOST:]),
        *titled("Tried", tried[-MOST:]),
    ]


def why_data(criterion: Criterion, progress: Progress, entries: Sequence[PastVerdict]) -> dict[str, Any]:
    return {
        "criterion": report.result_data(criterion, progress.checked.results[criterion.id]),
        "history": [{"date": e.day, "verdict": e.result.verdict, "value": report.number(e.value)} for e in entries],
        "attempts": [status.attempt_data(a) for a in progress.attempts if a.criterion == criterion.id],
    }
