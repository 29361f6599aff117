"""What happens to a thread's pull requests comes back to it: reviews, failed checks, and the end of a wait."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from bot.core.doc import Doc
from bot.core.effects import EnsureComment, SetRow
from bot.core.github import Pull, User
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import BOT
from bot.progress.aim import issues_named
from bot.sync.commands import command_trailer
from bot.threads import messages as threads
from bot.threads import wait_messages as actions
from bot.threads.entries import Entry
from bot.threads.reactions import Event, Reactor
from bot.threads.types import FAILED_CHECK, REVIEW
from bot.threads.waits import Wait, read_waits

CHECKS_TAKE = timedelta(hours=2)
"""A check that ends doesn't mark its pull request as changed, so one is watched for this long after it last did."""
FOLLOWED = "followed"
"""A table of the ledger: when each pull request had last changed, the last time that its reviews were read."""
FAILED = ("failure", "timed_out")
Approval = tuple[User, datetime]


def follow_reviews(reactor: Reactor) -> None:
    """Only of those that changed since they were last read, so an idle round asks about none."""
    context, ledger = reactor.context, reactor.context.ledger
    inbox = context.branches.state_of(INBOX_BRANCH)  # where the default branch is protected, a new wait is only there
    waits = read_waits(inbox.start, reactor.folder)[0] if inbox.touched else reactor.grown.waits
    for pull, changed, entries in _changed(
        reactor, [*context.branches.pulls, *context.closed_pulls], context.cursor.since
    ):
        named, about = issues_named(pull.body), {entry.name for entry in entries.values()}
        waiting = {
            path: wait
            for path, wait in waits.items()
            if (pull.branch in wait.branches if wait.branches else wait.entry in about or wait.issue in named)
        }
        key = f"{reactor.folder}#{pull.number}"
        if (entries or waiting) and changed != ledger.table(FOLLOWED, datetime).get(key):
            with context.retrying_from(changed):
                _reviews(reactor, pull, entries, waiting)
                if changed < context.site.now and not reactor.late:
                    ledger.note(SetRow(FOLLOWED, key, changed, lazy=not context.writer.steps))


def follow_checks(reactor: Reactor) -> None:
    context = reactor.context
    for pull, changed, entries in _changed(reactor, context.branches.pulls, context.cursor.since - CHECKS_TAKE):
        if entries:
            if context.cursor.will_pass(changed + CHECKS_TAKE):
                context.cursor.count_request()
            with context.retrying_from(changed):
                _checks(reactor, pull, entries)


def _changed(
    reactor: Reactor, pulls: Sequence[Pull], since: datetime
) -> Iterator[tuple[Pull, datetime, dict[int, Entry]]]:
    """Each with the threads that it names. A fork's starts nothing, since anyone can open one."""
    entries = reactor.threads
    for pull in pulls:
        if not pull.fork and pull.updated and pull.updated >= since:
            yield pull, pull.updated, {n: entries[n] for n in issues_named(pull.body) if n in entries}


def _reviews(reactor: Reactor, pull: Pull, entries: dict[int, Entry], waits: dict[str, Wait]) -> None:
    context, github, approvals = reactor.context, reactor.github, list[Approval]()
    context.cursor.count_request()
    for review in github.reviews(pull.number):
        if review.created < context.cursor.since or review.state == "DISMISSED" or not github.can_write(review.author):
            continue
        if review.state == "APPROVED":
            approvals.append((review.author, review.created))
        for issue, entry in entries.items():
            event = Event(REVIEW, f"{issue} {review.id}", issue, review.author, review.created)
            _tell(reactor, event, threads.reviewed(pull.number, review.author.login, review.state, review.body))
            reactor.react(event, entry)
    if pull.merge and pull.closed:
        approvals.append((User(f"the merge of pull request {pull.number}"), pull.closed))
    for path, wait in waits.items():
        _resume(reactor, pull, path, wait, approvals)


def _resume(reactor: Reactor, pull: Pull, path: str, wait: Wait, approvals: Sequence[Approval]) -> None:
    """A pull request ends only a wait that was there before it, so an approval and then a merge don't end two."""
    first = next(((by, when) for by, when in approvals if when >= wait.since), None)
    if not first or (pull.branch not in wait.branches and pull.created and pull.created < wait.since):
        return
    issue = wait.issue or next((n for n, entry in reactor.threads.items() if entry.name == wait.entry), pull.number)
    event, branches = Event("wait", path, issue, *first), reactor.context.branches
    begun = branches.commit_with(command_trailer(event.id, 1)) or branches.commit_with(
        command_trailer(event.id, 1), INBOX_BRANCH
    )
    if (wait.ended and not begun) or reactor.just_said(event.receipt) or event.receipt in reactor.said(issue):
        return
    if reactor.run(event, ["resume", path, f"--in=/{reactor.folder}"], actions.approved(pull.number)):
        reactor.said(issue).add(event.receipt)
    else:
        reactor.put_off(event)


def _checks(reactor: Reactor, pull: Pull, entries: dict[int, Entry]) -> None:
    failed = {name: title for name, (end, title) in sorted(reactor.github.checks(pull.head).items()) if end in FAILED}
    if not failed or not (pull.author.bot or reactor.github.can_write(pull.author)):
        return  # anyone who can read may open a pull request from one of the repository's own branches
    for issue, entry in entries.items():
        event = Event(FAILED_CHECK, f"{issue} {pull.head}", issue, User(BOT.name), reactor.context.site.now)
        if event.heard not in reactor.said(issue):
            _tell(reactor, event, threads.failed(pull.number, failed))
        reactor.react(event, entry)


def _tell(reactor: Reactor, event: Event, doc: Doc) -> None:
    if not reactor.just_said(event.heard):
        reactor.context.reconciler.apply(EnsureComment(event.issue, event.heard, doc, after=event.when))
