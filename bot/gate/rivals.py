"""The rivals of a merged pull request are the open ones that it leaves nothing to do. A person's merge closes them."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from bot.core.effects import ClosePull, EnsureComment
from bot.core.github import Comment, Pull
from bot.core.repository import Repository
from bot.gate import pull_messages
from bot.gate.merge_grades import GradedMerge
from bot.progress.aim import Aim
from bot.progress.trailers import batches_of
from bot.sync.context import Context
from bot.sync.descriptions import note_keys
from bot.sync.markers import Marker, marker_of, trusted_marker

PASSED_OVER = "passed-over:"
"""The start of the marker's key in the comment on a rival. The winner's number follows."""
SAME_MOMENT = timedelta(seconds=5)
"""A comment updates its pull request, and GitHub may date the two a little apart."""


def rivals_of(context: Context, winner: Pull, aims: Sequence[Aim], merge: GradedMerge) -> Iterator[Pull]:
    """Yield the other approaches of each `diverge` behind the winner, and the pull requests whose every gap it closed.

    One that builds on the winner, or was opened after the merge, goes on from it and is no rival.
    """
    repository = context.repository
    if not merge.before:
        return
    batches = batches_of(repository, winner.head, merge.before)
    for pull in sorted(context.branches.pulls, key=lambda pull: pull.number):
        opened_later = pull.created and winner.closed and pull.created > winner.closed
        own_aims = set(context.aims(pull))
        if opened_later or pull.base != winner.base or not own_aims & set(aims):
            continue
        repository.fetch(commits=[pull.head])
        if _builds_on(repository, pull, winner, merge.before):
            continue
        if own_aims <= merge.closed_gaps or batches & batches_of(repository, pull.head, merge.before):
            yield pull


def _builds_on(repository: Repository, pull: Pull, winner: Pull, before: str) -> bool:
    """Return whether a pull request holds a commit of the winner's, as it was offered or as it landed."""
    for commit in (winner.head, winner.merge):
        shared = repository.merge_base(pull.head, commit)
        if shared and repository.log(shared, exclude=before, limit=1):
            return True
    return False


def was_reopened(context: Context, rival: Pull, winner: int, graded: bool) -> bool:
    """Return whether an open rival was closed for this winner once, and not just told so by a round that was cut off.

    Its grade shows that, and so does anything that happened to it after the comment. A note is written as it is closed.
    """
    if f"{PASSED_OVER}{winner}" in notes_on(rival):
        return True
    for comment in context.github.comments(None, rival.number):
        if marker_of(comment.body) == Marker(f"{PASSED_OVER}{winner}") and trusted_marker(comment, context.github):
            return graded or (rival.updated or comment.created) > comment.created + SAME_MOMENT
    return False


def close_rival(context: Context, rival: Pull, winner: int) -> None:
    """Close a rival, and say why: in the description of a worker's, and in a comment to the author of any other.

    Comment first, so that if the round is cut off, the next one can tell why it was closed.
    """
    why = EnsureComment(rival.number, f"{PASSED_OVER}{winner}", pull_messages.passed_over(winner))
    if rival.by_a_worker:
        context.reconciler.apply(ClosePull(rival.number, why))
    else:
        context.reconciler.apply(why)
        context.reconciler.apply(ClosePull(rival.number))


def passed_over_for(context: Context, pull: Pull, comments: Sequence[Comment]) -> int:
    """Return the pull request for which this one was last passed over, by the bot's note or comment on it, or 0."""
    markers = [trusted_marker(comment, context.github) for comment in comments]
    keys = [marker.key for marker in markers if marker] + notes_on(pull)
    for key in reversed(keys):
        number = key.removeprefix(PASSED_OVER)
        if key.startswith(PASSED_OVER) and number.isdecimal():
            return int(number)
    return 0


def notes_on(pull: Pull) -> list[str]:
    """Return the keys of the bot's notes on a worker's or an agent's pull request. A person could forge one."""
    if pull.fork or not (pull.author.bot or pull.by_a_worker):
        return []
    return note_keys(pull.body)
