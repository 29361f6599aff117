"""`why` explains one criterion's verdict."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import Any

import click

from bot.core.doc import Doc, Group, Line, Mark, titled
from bot.core.idyll import Criterion
from bot.core.quantity import show
from bot.core.text import day_name, plural
from bot.progress import page, trends_text
from bot.progress.history import History, PastVerdict
from bot.progress.progress import Progress
from bot.render import report
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

MOST_LINES = 12
"""How many lines each list shows."""


@click.command(cls=Verb)
@click.argument("id")
@pass_session
def command(session: Session, id: str) -> Reply:
    """Explain one verdict, with its history and what was tried."""
    criterion = session.idyll.find(id)
    progress = session.progress_in(session.verifier.verify(session.idyll, session.snapshot, [criterion.id]))
    stored = progress.lineage.verdicts(session.idyll.folder, session.ledger.past_verdicts())
    history = History([*stored, *progress.new_verdicts]).of(criterion.id)
    return Reply(_doc(criterion, progress, history), _data(criterion, progress, history))


def _doc(criterion: Criterion, progress: Progress, history: Sequence[PastVerdict]) -> Doc:
    result = progress.checked.results[criterion.id]
    today = progress.report.today
    stretches = groupby(history, key=lambda past: (past.result.verdict, past.wording))
    history_lines = [_stretch_line(list(stretch), today) for _, stretch in stretches]
    shift_lines = [
        trends_text.shift_words(shift, today)
        for shift in reversed(progress.trends.goal)
        if shift.criterion.id == criterion.id
    ]
    attempt_lines = [
        page.attempt_line(attempt, today)
        for attempt in progress.attempts
        if attempt.criterion == criterion.id and attempt.graded
    ]
    return [
        report.criterion_label(criterion, result),
        Group(report.verdict_doc(criterion, result, most=20)),
        *report.warnings(result.warnings),
        *titled("History", history_lines[-MOST_LINES:]),
        *titled("Changes to the criterion", shift_lines[-MOST_LINES:]),
        *titled("Tried", attempt_lines[-MOST_LINES:]),
    ]


def _stretch_line(stretch: Sequence[PastVerdict], today: date) -> Line:
    """Describe a time in which the verdict and the wording stayed the same, with its first and last values."""
    first = stretch[0]
    values = dict.fromkeys(show(past.value, past.unit) for past in (first, stretch[-1]) if past.value is not None)
    ending = "."
    if values:
        ending = f", {' to '.join(values)}."
    elif stretch[-1].findings:
        ending = f", {_findings_counted(first, stretch[-1])}."
    verdict = first.result.verdict
    return Mark(verdict), f" From {day_name(first.day, today)}: {verdict.words}", ending


def _findings_counted(first: PastVerdict, last: PastVerdict) -> str:
    now = plural(len(last.findings), "finding")
    if len(first.findings) in (0, len(last.findings)):
        return now
    return f"{len(first.findings)} to {now}"


def _data(criterion: Criterion, progress: Progress, history: Sequence[PastVerdict]) -> dict[str, Any]:
    return {
        "criterion": report.result_data(criterion, progress.checked.results[criterion.id]),
        "history": [
            {"date": past.day, "verdict": past.result.verdict, "value": report.json_number(past.value)}
            for past in history
        ],
        "attempts": [page.attempt_data(attempt) for attempt in progress.attempts if attempt.criterion == criterion.id],
    }
