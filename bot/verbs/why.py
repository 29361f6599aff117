"""`why` explains one criterion's verdict."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import Any

import click

from bot.core.doc import Code, Doc, Group, Line, Mark, titled
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Target
from bot.core.text import day_name, plural
from bot.core.times import show_measured
from bot.progress import page, trends_text
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt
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
    try:
        criterion = session.idyll.find(id)
    except IdyllError:
        if reply := _former_criterion(session, id):
            return reply
        raise
    progress = session.progress_in(session.verifier.verify(session.idyll, session.snapshot, [criterion.id]))
    stored = progress.lineage.verdicts(session.idyll.folder, session.ledger.past_verdicts())
    history = History([*stored, *progress.new_verdicts]).of(criterion.id)
    return Reply(_doc(criterion, progress, history), _data(criterion, progress, history))


def _former_criterion(session: Session, former_id: str) -> Reply | None:
    """Tell the past of an id that the goal no longer has, such as that of an objective which became a group."""
    progress = session.progress_in(session.verifier.verify(session.idyll, session.snapshot, []))
    folder = session.idyll.folder
    last_id = progress.lineage.aim(Aim(folder, former_id)).id
    history = History(progress.lineage.verdicts(folder, session.ledger.past_verdicts())).of(last_id)
    attempts = [attempt for attempt in progress.attempts if attempt.criterion == last_id]
    if not history and not attempts:
        return None
    opening: Line = (Code(former_id), " is no longer a criterion.")
    if session.idyll.get(last_id):
        opening = (Code(former_id), " is now called ", Code(last_id), ".")
    today = progress.report.today
    doc = [opening, *_history_section(history, today, target=None), *_tried_section(attempts, today)]
    return Reply(doc, {"criterion": None, **_past_data(history, attempts)})


def _history_section(history: Sequence[PastVerdict], today: date, target: Target | None) -> Doc:
    stretches = groupby(history, key=lambda past: (past.result.verdict, past.wording))
    return titled("History", [_stretch_line(list(stretch), today, target) for _, stretch in stretches][-MOST_LINES:])


def _tried_section(attempts: Sequence[Attempt], today: date) -> Doc:
    return titled("Tried", [page.attempt_line(attempt, today) for attempt in attempts if attempt.graded][-MOST_LINES:])


def _doc(criterion: Criterion, progress: Progress, history: Sequence[PastVerdict]) -> Doc:
    result = progress.checked.results[criterion.id]
    today = progress.report.today
    shift_lines = [
        trends_text.shift_words(shift, today)
        for shift in reversed(progress.trends.goal)
        if shift.criterion.id == criterion.id
    ]
    attempts = [attempt for attempt in progress.attempts if attempt.criterion == criterion.id]
    return [
        report.criterion_label(criterion, result),
        Group(report.verdict_doc(criterion, result, most=20)),
        *report.warnings(result.warnings),
        *_history_section(history, today, criterion.target),
        *titled("Changes to the criterion", shift_lines[-MOST_LINES:]),
        *_tried_section(attempts, today),
    ]


def _stretch_line(stretch: Sequence[PastVerdict], today: date, target: Target | None) -> Line:
    """Describe a time in which the verdict and the wording stayed the same, with its first and last values."""
    first = stretch[0]
    values = dict.fromkeys(
        show_measured(past.value, past.unit, target) for past in (first, stretch[-1]) if past.value is not None
    )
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
    attempts = [attempt for attempt in progress.attempts if attempt.criterion == criterion.id]
    result = report.result_data(criterion, progress.checked.results[criterion.id])
    return {"criterion": result, **_past_data(history, attempts)}


def _past_data(history: Sequence[PastVerdict], attempts: Sequence[Attempt]) -> dict[str, Any]:
    return {
        "history": [
            {"date": past.day, "verdict": past.result.verdict, "value": report.json_number(past.value)}
            for past in history
        ],
        "attempts": [page.attempt_data(attempt) for attempt in attempts],
    }
