"""A task's edition is a digest of all that its issue's text rests on. It is stored in the issue's marker.

The issue is rewritten only when the edition changes. A new field of a brief goes into `edition_of`, and only while it
holds something, so that the tasks which don't use it keep their editions.
"""

from collections.abc import Iterable

from bot.core.text import Plain, digest
from bot.progress.attempts import Attempt, Grade
from bot.work.brief import Brief, Part


def edition_of(brief: Brief, *more: Plain) -> str:
    """Return a digest of a brief's text, without its day and its gap. `more` is whatever else the issue shows."""
    attempts = tuple(
        (attempt.day, attempt.what, attempt.outcome.value, attempt.note, attempt.criterion)
        for attempt in brief.attempts
    )
    parts = tuple((part.title, part.text) for part in (*brief.opening, *brief.asked))
    newer = (*brief.protected, *brief.skills)
    return digest(brief.goal, brief.prose, attempts, brief.locks, brief.rules, parts, *newer, *more)


# Issues that were opened by version 0.1.0 may hold editions that are spelled as below. The spelling is frozen: it is
# literal text, whatever our classes and fields are called now.

_OLD_GRADES = {Grade.WORKED: "WORKED", Grade.FAILED: "FAILED", Grade.UNCLEAR: "UNCLEAR"}


def old_gap_edition(brief: Brief, *more: Plain) -> str:
    """Return the edition that version 0.1.0 gave to a gap's task."""
    spelled = (
        f"Brief(folder={brief.folder!r}, goal={brief.goal!r}, prose={brief.prose!r}, day=datetime.date(1, 1, 1), "
        f"gap=None, attempts={_old_tuple(map(_old_attempt, brief.attempts))}, locks={brief.locks!r}, "
        f"rules={brief.rules!r}, opening={_old_parts(brief.opening)}, asked=(), topic='', "
        f"neighbours={brief.neighbours!r})"
    )
    return digest(spelled, *more)


def old_item_edition(brief: Brief) -> str:
    """Return the edition that version 0.1.0 gave to an item's task."""
    parts = f"{_old_parts(brief.opening)}, {_old_parts(brief.asked)}"
    return digest(f"({parts}, {brief.prose!r}, {brief.locks!r}, {brief.rules!r})")


def _old_attempt(attempt: Attempt) -> str:
    outcome = f"<Yield.{_OLD_GRADES[attempt.outcome]}: {attempt.outcome.value!r}>"
    return (
        f"Attempt(day={attempt.day!r}, what={attempt.what!r}, outcome={outcome}, note={attempt.note!r}, "
        f"criterion={attempt.criterion!r}, key={attempt.key!r})"
    )


def _old_parts(parts: Iterable[Part]) -> str:
    return _old_tuple(f"Part(title={part.title!r}, text={part.text!r})" for part in parts)


def _old_tuple(spelled: Iterable[str]) -> str:
    items = list(spelled)
    if len(items) == 1:
        return f"({items[0]},)"
    return f"({', '.join(items)})"
