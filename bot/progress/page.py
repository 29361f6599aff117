"""Where an idyll stands: the status issue, and the same in a terminal."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from bot.core.doc import (
    Code,
    Command,
    Doc,
    Group,
    Items,
    Line,
    Mark,
    Picture,
    Ref,
    Span,
    Strong,
    Table,
    titled,
)
from bot.core.idyll import Idyll
from bot.core.text import day_name
from bot.progress import trends_text as trends
from bot.progress.attempts import Attempt
from bot.progress.chart import Chart
from bot.progress.progress import Progress
from bot.render import report
from bot.verify.question import next_step

RECENT_ATTEMPTS = 5


def status_title(idyll: Idyll) -> str:
    return f"Status: {idyll.title}" + (f" ({idyll.folder})" if idyll.folder != "." else "")


def status_issue(
    progress: Progress, charts: Sequence[Chart], refusals: Sequence[str], standing: int | None, grown: Doc = ()
) -> Doc:
    waiting: tuple[Span, ...] = ("Merge ", Ref(standing), " to record this in STATE.md. ") if standing else ()
    verbs = ("Comment here with ", Command("log"), ", ", Command("try"), ", ", Command("why"), " or ", Command("help"))
    return [*status_page(progress, charts, refusals, grown), (*waiting, *verbs, ".")]


def status_page(progress: Progress, charts: Sequence[Chart], refusals: Sequence[str] = (), grown: Doc = ()) -> Doc:
    today, until = progress.report.today, progress.valid_until
    valid = f" Valid until {day_name(until, today)}, unless new evidence comes." if until else ""
    rows: list[Sequence[Line]] = [
        [Mark(r.verdict), (c.title, " (", Code(c.id), ")"), (*report.sentence(r), *report.places(r.citations))]
        for c, r in progress.report
    ]
    held = [
        f"`{c.id}` couldn't be checked just now, so its last verdict stands. {r.explanation}"
        for c, r in progress.checked
        if r.transient and not progress.report.results[c.id].transient
    ]
    notes = [*refusals, *held, *report.warnings_of(progress.checked)]
    graded = [attempt_line(attempt, today) for attempt in progress.attempts if attempt.graded][-RECENT_ATTEMPTS:]
    return [
        (Strong(f"{report.tally(progress.report)}."), valid),
        Table(["", "Criterion", "Verdict"], rows),
        question(progress),
        *map(stall_notice, progress.stalls),
        *titled("Needs your attention", notes),
        *grown,
        *trends.section(progress),
        *(Picture(chart.alt, chart.path, chart.text) for chart in charts),
        *open_attempts(progress),
        Group([Items(graded[::-1])], "Latest results"),
    ]


def question(progress: Progress) -> Line:
    if not (asked := progress.question):
        return ""
    step, words = next_step(asked.criterion, asked.result), asked.rung.words
    said = words if step == words else f"{words} {step}"
    return Strong("Next question,"), " for ", Code(asked.criterion.id), f": {said}"


def stall_notice(id: str) -> Line:
    paused = f" The last three attempts at `{id}` had the same result, so work on it is paused. Try other ways: "
    return Strong("Stalled."), paused, Command(f"diverge 3 --for {id}")


def open_attempts(progress: Progress) -> Doc:
    today = progress.report.today
    lines = [
        f"{t.what} (for `{t.criterion}`), from {day_name(t.start, today)} until {day_name(t.until, today)}"
        for t in progress.open_experiments
    ]
    return titled("Open attempts", lines)


def attempt_line(attempt: Attempt, today: date) -> Line:
    return (
        f"{day_name(attempt.day, today)}: {attempt.what}. ",
        Strong(f"{attempt.outcome.capitalize()}."),
        f" {attempt.note}",
    )


def experiment_opened(what: str, id: str, until: str, rivals: Sequence[str]) -> Doc:
    overlap = f"It overlaps “{rivals[0]}”, so both will be unclear: either could be the cause." if rivals else ""
    return [f"Trying “{what}” for `{id}` until {until}. Its result then goes into ATTEMPTS.md.", overlap]


def attempt_data(attempt: Attempt) -> dict[str, Any]:
    return {
        "date": attempt.day,
        "what": attempt.what,
        "outcome": attempt.outcome,
        "note": attempt.note,
        "for": attempt.criterion,
    }


def progress_data(progress: Progress) -> dict[str, Any]:
    asked = progress.question
    return {
        "today": progress.report.today,
        **report.idyll_data(progress.report),
        "valid_until": progress.valid_until,
        "question": asked and {"for": asked.criterion.id, "rung": asked.rung.name.lower(), "text": asked.rung.words},
        "stalled": progress.stalls,
        "trends": trends.data(progress.trends),
        "attempts": [attempt_data(attempt) for attempt in progress.attempts],
    }
