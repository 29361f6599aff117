"""STATE.md, ATTEMPTS.md and the pull request that proposes them."""

from collections.abc import Sequence

from bot.core.doc import Block, Code, Doc, Heading, Items, Line, Mark, Span, Strong, titled
from bot.core.text import day_name, one_line
from bot.progress import page as status
from bot.progress.attempts import Attempt
from bot.progress.progress import Progress
from bot.render import report
from bot.render.markdown import Links, markdown

TITLE = "Record where things stand"


def state_text(progress: Progress) -> str:
    lines: list[Line] = [
        (
            Mark(r.verdict),
            " ",
            Strong(c.title + ":"),
            f" {r.verdict.words}. ",
            r.explanation,
            *report.places(r.citations),
        )
        for c, r in progress.report
    ]
    doc: Doc = [Heading(f"On {day_name(progress.report.today)}"), Items(lines), status.question(progress)]
    return markdown([*doc, *status.open_attempts(progress)], Links(folder=progress.idyll.folder), limit=10**7)


def attempt_lines(attempts: Sequence[Attempt]) -> str:
    """The form that `read_attempts` reads."""

    def line(attempt: Attempt) -> tuple[Span, ...]:
        what, note = one_line(attempt.what, 500).replace("->", "to").replace("→", "to"), one_line(attempt.note, 1000)
        said = f"{attempt.day} {_paired(what)} -> {attempt.outcome}. {_paired(note)} (for "
        return said, Code(attempt.criterion), ", ", Code(attempt.key), ")"

    return markdown([Items([line(attempt) for attempt in attempts])], Links(), limit=10**7)


def _paired(text: str) -> str:
    """A lone backtick would pair with the next one in the line, and hide the outcome in a code span."""
    return text.replace("`", "'") if text.count("`") % 2 else text


def proposal_body(progress: Sequence[Progress], added: Sequence[Attempt]) -> Doc:
    doc: list[Block] = ["Merge this to record where things stand. You can commit to this branch: your changes stay."]
    for one in progress:
        verdicts: list[Line] = [(Mark(r.verdict), f" {c.title}: {r.verdict.words}") for c, r in one.report]
        doc += titled(one.idyll.title, verdicts)
    return [*doc, *titled("New in ATTEMPTS.md", [f"{a.what}: {a.outcome}. {a.note}" for a in added])]
