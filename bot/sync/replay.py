"""Finds what a round that was cut off had already done for a post, so that the next one says and does the same."""

from collections.abc import Sequence

from bot.core.effects import Commit, Effect
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import Revision
from bot.core.snapshot import Snapshot
from bot.sync.comments import MAX_COMMANDS
from bot.sync.context import Context


def command_trailer(comment: int, position: int | str) -> str:
    return f"{_trailer_start(comment)}{position})"


def earlier_commits(context: Context, comment: int) -> dict[int, Revision]:
    """Return the commits that a post's commands have made, by each command's position."""
    if not commit_with(context, _trailer_start(comment)):
        return {}
    commits = {}
    for position in range(1, MAX_COMMANDS + 1):
        if commit := commit_with(context, command_trailer(comment, position)):
            commits[position] = commit
    return commits


def files_before(context: Context, commit: Revision | None) -> Snapshot | None:
    """Return the files on which a commit was made."""
    if not commit or not commit.parents:
        return None
    first, *others = commit.parents
    if others and (merged := context.repository.merge(first, others[0])):
        return merged
    return context.repository.snapshot(first)


def records_the_same(context: Context, effects: Sequence[Effect], earlier: Revision | None) -> bool:
    """Return whether a command's effects would record what it recorded before, which may be nothing."""
    commits = [effect for effect in effects if isinstance(effect, Commit)]
    if not earlier:
        return not commits
    if not commits:
        return False
    recorded = context.repository.snapshot(earlier.sha)
    return not recorded.changes_to(recorded.with_changes(commits[0].changes))


def _trailer_start(comment: int) -> str:
    return f"Idyll-Command: {comment} ("


def commit_with(context: Context, trailer: str) -> Revision | None:
    return context.branches.commit_with(trailer) or context.branches.commit_with(trailer, INBOX_BRANCH)
