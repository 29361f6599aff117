"""The rivals of a merged pull request are the open ones with the same aim. A person's merge closes them."""

from collections.abc import Iterator, Sequence

from bot.core.effects import ClosePull, EnsureComment
from bot.core.github import Comment, Pull
from bot.gate import pull_messages
from bot.progress.aim import Aim
from bot.sync.context import Context
from bot.sync.markers import trusted_marker

PASSED_OVER = "passed-over:"
"""The start of the marker's key in the comment on a rival. The winner's number follows."""


def rivals_of(context: Context, winner: Pull, aims: Sequence[Aim]) -> Iterator[Pull]:
    """Yield the open pull requests that share an aim with the winner, and were opened before it was merged."""
    for pull in sorted(context.branches.pulls, key=lambda pull: pull.number):
        opened_later = pull.created and winner.closed and pull.created > winner.closed
        if not opened_later and pull.base == winner.base and set(context.aims(pull)) & set(aims):
            yield pull


def close_rival(context: Context, rival: Pull, winner: int) -> None:
    """Close a rival. Comment first, so that if the round is cut off, the next one can tell why it was closed."""
    context.reconciler.apply(EnsureComment(rival.number, f"{PASSED_OVER}{winner}", pull_messages.passed_over(winner)))
    context.reconciler.apply(ClosePull(rival.number))


def passed_over_for(context: Context, comments: Sequence[Comment]) -> int:
    """Return the pull request for which this one was last passed over, by the bot's comment on it, or 0."""
    for comment in reversed(comments):
        marker = trusted_marker(comment, context.github)
        if marker and marker.key.startswith(PASSED_OVER):
            number = marker.key.removeprefix(PASSED_OVER)
            if number.isdecimal():
                return int(number)
    return 0
