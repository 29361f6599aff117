"""Writes STATE.md, the lines of ATTEMPTS.md, and the standing pull request that proposes them."""

from collections.abc import Sequence

from bot.core.doc import Block, Code, Doc, Heading, Items, Line, Mark, Span, titled
from bot.core.snapshot import Snapshot
from bot.core.text import day_name, one_line
from bot.progress import page
from bot.progress.attempts import Attempt
from bot.progress.opening import Agenda, opening
from bot.progress.progress import Progress
from bot.render.markdown import Links, markdown

TITLE = "Record where things stand"
MOST_DRAFTS = 20
FILE_LIMIT = 10**7
"""A file isn't cut to the length of a comment."""


def state_text(progress: Progress, agenda: Agenda) -> str:
    """Return the bot's part of STATE.md."""
    heading = Heading(f"On {day_name(progress.report.today)}")
    doc: Doc = [heading, *opening(progress, agenda), *page.criteria_section(progress), *page.open_attempts(progress)]
    return markdown(doc, Links(folder=progress.idyll.folder), limit=FILE_LIMIT)


def attempt_lines(attempts: Sequence[Attempt]) -> str:
    """Return the attempts as lines of ATTEMPTS.md, in the form that `read_attempts` reads."""
    return markdown([Items([_attempt_line(attempt) for attempt in attempts])], Links(), limit=FILE_LIMIT)


def _attempt_line(attempt: Attempt) -> tuple[Span, ...]:
    what = _without_lone_backtick(one_line(attempt.what, 500).replace("->", "to").replace("→", "to"))
    note = _without_lone_backtick(one_line(attempt.note, 1000))
    start = f"{attempt.day} {what} -> {attempt.outcome}. {note} ("
    if not attempt.criterion:
        return start, Code(attempt.key), ")"
    return f"{start}for ", Code(attempt.criterion), ", ", Code(attempt.key), ")"


def _without_lone_backtick(text: str) -> str:
    """Replace backticks that don't pair up. One would pair with the line's next, and hide the grade in a code span."""
    if text.count("`") % 2:
        return text.replace("`", "'")
    return text


def proposal_body(progress: Sequence[Progress], added: Sequence[Attempt]) -> Doc:
    doc: list[Block] = ["Merge this to record where things stand. You can commit to this branch: your changes stay."]
    for idyll_progress in progress:
        verdicts: list[Line] = [
            (Mark(result.verdict), f" {criterion.title}: {result.verdict.words}")
            for criterion, result in idyll_progress.report
        ]
        doc += titled(idyll_progress.idyll.title, verdicts)
    attempts = [f"{attempt.what}: {attempt.outcome}. {attempt.note}" for attempt in added]
    return [*doc, *titled("New in ATTEMPTS.md", attempts)]


def drafts_section(base: Snapshot, drafted: Snapshot, changed: Sequence[str]) -> Doc:
    """Return what each of the steward's drafts adds to its file."""
    lines: list[Line] = []
    for path in changed[:MOST_DRAFTS]:
        old_lines = set(base.text(path).split("\n"))
        added = [line.strip(" -") for line in drafted.text(path).split("\n") if line not in old_lines]
        lines.append((Code(path), ": ", one_line(" · ".join(filter(None, added)), 400)))
    return titled("Also in this pull request", lines)
