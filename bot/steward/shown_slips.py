"""Finds whether a reply has shown a slip already, as it does when a person's own record causes one."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile
from typing import Self

from bot.core.doc import Strong
from bot.core.idyll import Criterion
from bot.progress.history import History
from bot.progress.verdict_list import SENTENCE_BREAK
from bot.render.markdown import Links, markdown
from bot.sync.context import Context
from bot.sync.markers import marker_of, trusted_marker

LONGEST_WAIT = timedelta(days=7)
"""How long before it counts a record may have been answered. On a protected branch it waits for a merge."""


@dataclass(frozen=True)
class Slip:
    title: str
    sentences: tuple[str, ...]
    """The first sentence of each verdict since the criterion last held."""
    since: date
    """No reply from before this day can be about it."""

    @classmethod
    def of(cls, criterion: Criterion, history: History) -> Self:
        verdicts = history.of(criterion.id)
        failed = list(takewhile(lambda past: not past.result.satisfied, reversed(verdicts)))
        held = verdicts[-len(failed) - 1]
        sentences = tuple(SENTENCE_BREAK.split(past.explanation)[0] for past in failed if past.explanation)
        return cls(criterion.title.rstrip("."), sentences, max(held.day, verdicts[-len(failed)].day - LONGEST_WAIT))


def was_shown(context: Context, slip: Slip) -> bool:
    """Return whether a reply, in any conversation, has the slip among the verdicts that it lists as moved."""
    name = _written(Strong(f"{slip.title}:"))
    sentences = list(map(_written, slip.sentences))
    start = datetime.combine(slip.since - timedelta(days=1), time(), UTC)  # a day early, for any time zone
    for comment in context.github.comments(start):
        marker = marker_of(comment.body)
        if marker and marker.key.startswith("reply:"):
            lines = [line for line in comment.body.split("\n") if name in line]
            shows_it = any(sentence in line for line in lines for sentence in sentences)
            if shows_it and trusted_marker(comment, context.github):
                return True
    return False


def _written(span: str | Strong) -> str:
    """Return the Markdown of some words as they stand within a line, where less is escaped than at its start."""
    return markdown([("x ", span)], Links()).removeprefix("x ")
