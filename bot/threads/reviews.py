"""Bring what happens to a thread's pull requests back to the thread: reviews, failed checks, and the end of a wait."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.doc import Doc
from bot.core.effects import EnsureComment, SetRow
from bot.core.github import Pull, User
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import BOT
from bot.progress.aim import issues_named
from bot.sync.replay import command_trailer
from bot.threads import messages, wait_messages
from bot.threads.entries import Entry
from bot.threads.reactions import Event, Reactor
from bot.threads.thanks import is_acknowledgement
from bot.threads.types import FAILED_CHECK, REVIEW
from bot.threads.waits import Wait, read_waits

CHECKS_TAKE = timedelta(hours=2)
"""How long a pull request's checks are watched after it last changed. A check that ends doesn't count as a change.

Nor does it wake a round, so the next round copies it.
"""
FOLLOWED = "followed"
"""The ledger's table of when each pull request had last changed, the last time that its reviews were read."""
FAILED_CONCLUSIONS = ("failure", "timed_out")


@dataclass(frozen=True)
class Approval:
    """An approving review, or a merge."""

    by: User
    when: datetime


@dataclass(frozen=True)
class ChangedPull:
    """A pull request that changed lately."""

    pull: Pull
    updated: datetime
    threads: dict[int, Entry]
    """The entries whose open threads its description names, by the issue's number."""


def follow_reviews(reactor: Reactor) -> None:
    """Follow the reviews of the pull requests that changed since they were read, so an idle round asks about none."""
    context = reactor.context
    ledger = context.ledger
    all_waits = _current_waits(reactor)
    pulls = [*context.branches.pulls, *context.closed_pulls]
    for changed in _changed_pulls(reactor, pulls, context.cursor.since):
        waits = _waits_on(changed, all_waits)
        if not changed.threads and not waits:
            continue
        key = f"{reactor.folder}#{changed.pull.number}"
        if changed.updated == ledger.table(FOLLOWED, datetime).get(key):
            continue
        with context.retrying_from(changed.updated):
            approvals = _relay_reviews(reactor, changed.pull, changed.threads)
            for path, wait in waits.items():
                _resume_if_approved(reactor, changed.pull, path, wait, approvals)
            if changed.updated < context.site.now and not reactor.postponed_any:
                ledger.stage(SetRow(FOLLOWED, key, changed.updated, lazy=not context.writer.writes))


def follow_checks(reactor: Reactor) -> None:
    """Tell each thread of the checks that failed on its open pull requests, and run its reaction."""
    context = reactor.context
    for changed in _changed_pulls(reactor, context.branches.pulls, context.cursor.since - CHECKS_TAKE):
        if not changed.threads:
            continue
        if context.cursor.will_pass(changed.updated + CHECKS_TAKE):
            context.cursor.count_request()
        with context.retrying_from(changed.updated):
            _relay_failed_checks(reactor, changed.pull, changed.threads)


def _current_waits(reactor: Reactor) -> Mapping[str, Wait]:
    """Return the waits by path. Where the default branch is protected, a new one is only on the inbox branch."""
    inbox_branch = reactor.context.branches.state_of(INBOX_BRANCH)
    if not inbox_branch.has_peoples_commits:
        return reactor.overview.waits
    waits, _ = read_waits(inbox_branch.start, reactor.folder)
    return waits


def _waits_on(changed: ChangedPull, waits: Mapping[str, Wait]) -> dict[str, Wait]:
    """Return the waits that this pull request may end, by path."""
    issues = issues_named(changed.pull.body)
    entry_names = {entry.name for entry in changed.threads.values()}

    def may_end(wait: Wait) -> bool:
        if wait.branches:
            return changed.pull.branch in wait.branches
        return wait.entry in entry_names or wait.issue in issues

    return {path: wait for path, wait in waits.items() if may_end(wait)}


def _changed_pulls(reactor: Reactor, pulls: Sequence[Pull], since: datetime) -> Iterator[ChangedPull]:
    """Yield the pull requests that changed since then. Skip those from forks, because anyone can open one."""
    threads = reactor.open_threads
    for pull in pulls:
        if not pull.fork and pull.updated and pull.updated >= since:
            named = {number: threads[number] for number in issues_named(pull.body) if number in threads}
            yield ChangedPull(pull, pull.updated, named)


def _relay_reviews(reactor: Reactor, pull: Pull, threads: dict[int, Entry]) -> list[Approval]:
    """Copy each new review by a writer to the threads, and react to it. Return the approvals, with a merge last."""
    cursor = reactor.context.cursor
    github = reactor.github
    approvals = []
    cursor.count_request()
    for review in github.reviews(pull.number):
        if review.created < cursor.since or review.state == "DISMISSED" or not github.can_write(review.author):
            continue
        if review.state == "COMMENTED" and is_acknowledgement(review.body):
            continue
        if review.state == "APPROVED":
            approvals.append(Approval(review.author, review.created))
        for issue, entry in threads.items():
            event = Event(REVIEW, f"{issue} {review.id}", issue, review.author, review.created)
            body = messages.reviewed(pull.number, review.author.login, review.state, review.body)
            _copy_to_thread(reactor, event, body)
            reactor.react(event, entry)
    if pull.merge and pull.closed:
        approvals.append(Approval(User(f"the merge of pull request {pull.number}"), pull.closed))
    return approvals


def _resume_if_approved(reactor: Reactor, pull: Pull, path: str, wait: Wait, approvals: Sequence[Approval]) -> None:
    """Run the rest of an action if the pull request was approved after the wait began.

    A pull request ends only a wait that was there before it, so that an approval and then a merge don't end two.
    """
    approval = next((approval for approval in approvals if approval.when >= wait.since), None)
    if not approval:
        return
    if pull.branch not in wait.branches and pull.created and pull.created < wait.since:
        return
    event = Event("wait", path, _issue_for_receipt(reactor, wait, pull), approval.by, approval.when)
    branches = reactor.context.branches
    trailer = command_trailer(event.id, 1)
    begun = branches.commit_with(trailer) or branches.commit_with(trailer, INBOX_BRANCH)
    if wait.ended and not begun:
        return
    if reactor.recently_posted(event.receipt_key) or event.receipt_key in reactor.posted_keys(event.issue):
        return
    if reactor.run_verb(event, ["resume", path, f"--in=/{reactor.folder}"], wait_messages.approved(pull.number)):
        reactor.posted_keys(event.issue).add(event.receipt_key)
    else:
        reactor.postpone(event)


def _issue_for_receipt(reactor: Reactor, wait: Wait, pull: Pull) -> int:
    """Return the issue in which the action was asked for, or else its entry's thread, or else the pull request."""
    if wait.issue:
        return wait.issue
    for number, entry in reactor.open_threads.items():
        if entry.name == wait.entry:
            return number
    return pull.number


def _relay_failed_checks(reactor: Reactor, pull: Pull, threads: dict[int, Entry]) -> None:
    checks = sorted(reactor.github.checks(pull.head).items())
    failed = {name: title for name, (conclusion, title) in checks if conclusion in FAILED_CONCLUSIONS}
    if not failed:
        return
    if not (pull.author.bot or reactor.github.can_write(pull.author)):
        return  # Anyone who can read may open a pull request from one of the repository's own branches.
    for issue, entry in threads.items():
        event = Event(FAILED_CHECK, f"{issue} {pull.head}", issue, User(BOT.name), reactor.context.site.now)
        if event.copy_key not in reactor.posted_keys(issue):
            _copy_to_thread(reactor, event, messages.checks_failed(pull.number, failed))
        reactor.react(event, entry)


def _copy_to_thread(reactor: Reactor, event: Event, body: Doc) -> None:
    if not reactor.recently_posted(event.copy_key):
        reactor.context.reconciler.apply(EnsureComment(event.issue, event.copy_key, body, after=event.when))
