"""Writes where an idyll stands: the status issue, the same page for a terminal, and its JSON."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from bot.core.doc import Code, Command, Doc, Group, Items, Line, Mark, Picture, Ref, Span, Strong, Table, titled
from bot.core.idyll import Idyll
from bot.core.text import day_name
from bot.progress import trends_text
from bot.progress.attempts import Attempt
from bot.progress.chart import Chart
from bot.progress.progress import Progress
from bot.render import report
from bot.verify.question import next_step

RECENT_ATTEMPTS = 5


def status_title(idyll: Idyll) -> str:
    return f"Status: {report.idyll_title(idyll)}"


def status_issue(
    progress: Progress,
    charts: Sequence[Chart],
    refusals: Sequence[str],
    standing: int | None,
    register_sections: Doc = (),
    spend: str = "",
) -> Doc:
    """Return the status page and what to do next. `standing` is the number of the standing pull request."""
    footer: list[Span] = []
    if standing:
        footer += ["Merge ", Ref(standing), " to record this in STATE.md. "]
    footer += ["Comment here with ", Command("log"), ", ", Command("try"), ", ", Command("why")]
    footer += [" or ", Command("help"), "."]
    return [*status_page(progress, charts, refusals, register_sections), spend, tuple(footer)]


def status_page(
    progress: Progress, charts: Sequence[Chart], refusals: Sequence[str] = (), register_sections: Doc = ()
) -> Doc:
    """Return the page that shows an idyll's progress. `register_sections` holds the sections about its registers."""
    today = progress.report.today
    notes = [*refusals, *_transient_notes(progress), *report.warnings_of(progress.checked)]
    graded = [attempt for attempt in progress.attempts if attempt.graded]
    latest = [attempt_line(attempt, today) for attempt in reversed(graded[-RECENT_ATTEMPTS:])]
    return [
        (Strong(f"{report.tally(progress.report)}."), _validity(progress)),
        _verdict_table(progress),
        question(progress),
        *map(stall_notice, progress.stalls),
        *titled("Needs your attention", notes),
        *register_sections,
        *trends_text.section(progress),
        *(Picture(chart.alt, chart.path, chart.text, chart.caption) for chart in charts),
        *open_attempts(progress),
        Group([Items(latest)], "Latest results"),
    ]


def _validity(progress: Progress) -> str:
    if until := progress.valid_until:
        return f" Valid until {day_name(until, progress.report.today)}, unless new evidence comes."
    return ""


def _verdict_table(progress: Progress) -> Table:
    rows: list[Sequence[Line]] = []
    for criterion, result in progress.report:
        name = (criterion.title, " (", Code(criterion.id), ")")
        verdict = (*report.sentence(result), *report.citation_links(result.citations))
        rows.append([Mark(result.verdict), name, verdict])
    return Table(["", "Criterion", "Verdict"], rows)


def _transient_notes(progress: Progress) -> list[str]:
    return [
        f"`{criterion.id}` couldn't be checked just now, so its last verdict stands. {result.explanation}"
        for criterion, result in progress.checked
        if result.transient and not progress.report.results[criterion.id].transient
    ]


def question(progress: Progress) -> Line:
    """Return the line that asks the next question, followed by the next step if that says more."""
    asked = progress.question
    if not asked:
        return ""
    words = asked.words
    step = next_step(asked.criterion, asked.result)
    if step and step != words:
        words += f" {step}"
    return Strong("Next question,"), " for ", Code(asked.criterion.id), f": {words}"


def stall_notice(id: str) -> Line:
    paused = f" The last three attempts at `{id}` had the same result, so work on it is paused. Try other ways: "
    return Strong("Stalled."), paused, Command(f"diverge 3 --for {id}")


def open_attempts(progress: Progress) -> Doc:
    today = progress.report.today
    lines = []
    for experiment in progress.open_experiments:
        start = day_name(experiment.start, today)
        until = day_name(experiment.until, today)
        lines.append(f"{experiment.what} (for `{experiment.criterion}`), from {start} until {until}")
    return titled("Open attempts", lines)


def attempt_line(attempt: Attempt, today: date) -> Line:
    return (
        f"{day_name(attempt.day, today)}: {attempt.what}. ",
        Strong(f"{attempt.outcome.capitalize()}."),
        f" {attempt.note}",
    )


def experiment_opened(what: str, id: str, until: str, rivals: Sequence[str]) -> Doc:
    """Return the reply to `try`. `rivals` describes the experiments that overlap this one."""
    overlap = ""
    if rivals:
        overlap = f"It overlaps “{rivals[0]}”, so both will be unclear: either could be the cause."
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
        "question": asked and {"for": asked.criterion.id, "rung": asked.level.name.lower(), "text": asked.words},
        "stalled": progress.stalls,
        "trends": trends_text.trends_data(progress.trends),
        "attempts": [attempt_data(attempt) for attempt in progress.attempts],
    }
