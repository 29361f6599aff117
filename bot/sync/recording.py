"""Commits records: to the default branch, or to the inbox branch where that one is protected."""

from bot.core.doc import Line
from bot.core.effects import Commit, Proposal
from bot.core.errors import IdyllError
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import Protected
from bot.sync import messages
from bot.sync.branches import Branches, CommitSignature

INBOX_PULL = Proposal(INBOX_BRANCH, messages.INBOX_TITLE, {}, messages.INBOX_BODY)


def record(branches: Branches, commit: Commit, by: CommitSignature) -> Line:
    """Commit a record once, and say where it is."""
    if branches.commit_with(by.trailer):
        return messages.recorded(commit.changes)
    if not branches.commit_with(by.trailer, INBOX_BRANCH):
        try:
            branches.commit_to_default_branch(commit, by)
            return messages.recorded(commit.changes)
        except Protected:
            _commit_to_inbox(branches, commit, by)
    elif not branches.state_of(INBOX_BRANCH).pending:
        return messages.NO_LONGER_WAITS
    return messages.inboxed(branches.ensure_pull(INBOX_PULL))


def offer_waiting_records(branches: Branches) -> None:
    """See that the records on the inbox branch have a pull request, and that merging it does the right thing."""
    inbox = branches.state_of(INBOX_BRANCH)
    if not inbox.pending:
        return
    if inbox.conflicts:
        branches.writer.refuse(messages.inbox_conflicts(inbox.conflicts))
    if inbox.repairs:
        branches.add_commit(INBOX_BRANCH, inbox, {}, messages.INBOX_UPDATE, CommitSignature())
    if not branches.pull_of(INBOX_BRANCH):
        branches.ensure_pull(INBOX_PULL)


def _commit_to_inbox(branches: Branches, commit: Commit, by: CommitSignature) -> None:
    inbox = branches.state_of(INBOX_BRANCH)
    # The record was made from the default branch's copy of such a file, so it would wipe out the one that waits.
    if conflicts := [path for path in inbox.conflicts if path in commit.changes]:
        raise IdyllError(messages.inbox_conflicts(conflicts))
    branches.add_commit(INBOX_BRANCH, inbox, commit.changes, commit.message, by)
