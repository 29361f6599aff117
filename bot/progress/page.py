"""Writes where an idyll stands: the status issue, the same page for a terminal, and its JSON."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from bot.core.doc import Command, Doc, Group, Heading, Items, Line, Picture, Ref, Span, Strong, titled
from bot.core.idyll import Idyll
from bot.core.text import day_name, listing
from bot.progress import trends_text
from bot.progress.attempts import Attempt
from bot.progress.chart import Chart
from bot.progress.opening import Agenda, opening
from bot.progress.progress import Progress
from bot.progress.verdict_list import verdict_list
from bot.render import report

RECENT_ATTEMPTS = 5
STATUS_BASIS = "status"
"""It never changes, so a status issue that a person closed stays closed until they reopen it."""


def status_title(idyll: Idyll) -> str:
    return f"Status: {report.idyll_title(idyll)}"


def status_issue(page: Doc, standing: int | None, spend: str, listens: bool, has_model: bool) -> Doc:
    """Return the status page with its footer. `standing` is the number of the standing pull request."""
    footer: list[Span] = []
    if standing:
        footer += ["Merge ", Ref(standing), " to record this in STATE.md. "]
    if listens and not has_model:
        footer += ["Record what happened with ", Command("log FIELD=VALUE"), ". Plain words are kept, but aren't read "]
        footer += ["until ANTHROPIC_API_KEY is an Actions secret. ", Command("help"), " shows what else."]
    elif listens:
        footer += ["Comment here to say what happened, in your own words. ", Command("help"), " shows what else."]
    else:
        footer += ["Comment here with ", Command("log"), ", ", Command("try"), ", ", Command("why")]
        footer += [" or ", Command("help"), "."]
    return [*page, spend, tuple(footer)]


def status_page(
    progress: Progress,
    agenda: Agenda,
    charts: Sequence[Chart],
    refusals: Sequence[str] = (),
    register_sections: Doc = (),
) -> Doc:
    """Return the page that shows an idyll's progress. `register_sections` holds the sections about its registers."""
    today = progress.report.today
    notes = [*refusals, *_transient_notes(progress), *report.warnings_of(progress.checked)]
    graded = [attempt for attempt in progress.attempts if attempt.graded]
    latest = [attempt_line(attempt, today) for attempt in reversed(graded[-RECENT_ATTEMPTS:])]
    return [
        *opening(progress, agenda),
        *titled("Needs your attention", notes),
        *criteria_section(progress),
        _validity(progress),
        *_stalls(progress),
        *register_sections,
        *trends_text.section(progress),
        *(Picture(chart.alt, chart.path, chart.text, chart.caption) for chart in charts),
        *open_attempts(progress),
        Group([Items(latest)], "Latest results"),
        _steward_hint(progress.idyll),
    ]


def criteria_section(progress: Progress) -> Doc:
    if not progress.report.results:
        return []
    return [Heading("Criteria", 3), *verdict_list(progress.report)]


def _validity(progress: Progress) -> str:
    if until := progress.valid_until:
        return f"Valid until {day_name(until, progress.report.today)}, unless new evidence comes."
    return ""


def _steward_hint(idyll: Idyll) -> str:
    if idyll.settings.steward != "off":
        return ""
    return "The steward is off. To have it listen, plan and warn you, put `steward: advise` in IDEAL.md's frontmatter."


def _transient_notes(progress: Progress) -> list[str]:
    """Say which verdicts couldn't be renewed, once for each cause."""
    ids: dict[str, list[str]] = {}
    for criterion, result in progress.checked:
        if result.transient and not progress.report.results[criterion.id].transient:
            ids.setdefault(result.explanation, []).append(f"`{criterion.id}`")
    return [f"{listing(names)} couldn't be checked just now, so {_stands(names)}. {why}" for why, names in ids.items()]


def _stands(names: Sequence[str]) -> str:
    if len(names) == 1:
        return "its last verdict stands"
    return "their last verdicts stand"


def _stalls(progress: Progress) -> Doc:
    if progress.idyll.settings.steward == "work":  # It tries other ways by itself, and says so when it gives up.
        return []
    return list(map(stall_notice, progress.stalls))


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
