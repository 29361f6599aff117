"""What the bot says about a loop's tries."""

from bot.core.doc import Block, Line, Table
from bot.core.text import plural
from bot.work.job import JobResult, Try

STOP_REASONS = {
    "satisfied": "the criterion is satisfied",
    "budget": "its tries were used up",
    "time": "its time was up",
    "tokens": "its tokens were spent",
    "stall": "it stalled",
    "outage": "the model couldn't be used",
    "unverifiable": "the criterion couldn't be verified",
    "interrupted": "you stopped it",
}
"""The words for each value of `JobResult.stopped`."""
MOST_ROWS = 100


def count_tries(count: int) -> str:
    return plural(count, "try", "tries")


def try_line(try_: Try) -> str:
    """Describe a try for a commit message."""
    return f"Try {try_.number}, {_kept_or_dropped(try_)}: {try_.title.rstrip('.')}. {try_.why}"


def tries_table(result: JobResult) -> list[Block]:
    """Show a loop's tries and why it stopped. A long loop shows only the kept tries, and any other job nothing."""
    if result.stopped not in STOP_REASONS:
        return []
    shown = list(result.tries)
    if len(shown) > MOST_ROWS:
        shown = [try_ for try_ in shown if try_.kept][:MOST_ROWS]
    ending = f"The loop stopped after {count_tries(len(result.tries))}: {STOP_REASONS[result.stopped]}."
    return [Table(["Try", "", "Change", "Result"], [_row(try_) for try_ in shown]), ending]


def _row(try_: Try) -> list[Line]:
    return [str(try_.number), _kept_or_dropped(try_).capitalize(), try_.title, try_.why]


def _kept_or_dropped(try_: Try) -> str:
    if try_.kept:
        return "kept"
    return "dropped"
