"""What there is to gate, and what each is compared with: the open pull requests and the merge queue."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.core.github import Pull
from bot.core.paths import MERGE_QUEUE
from bot.core.text import digest
from bot.gate.decisions import decision_on, read_approvals, read_overrides
from bot.gate.schedule import GateSubject
from bot.sync.context import Context

_QUEUE_BRANCH = re.compile(r"pr-(?P<number>\d+)-(?P<base>[0-9a-f]{40})")
"""The end of a branch's name in the merge queue: `pr-12-`, and then the commit that it would follow."""


def open_pulls(context: Context) -> Iterator[GateSubject]:
    """Yield the open pull requests, each with its twins.

    A status belongs to a commit, so pull requests with one head share it. A fork that offers one of our own heads gets
    no gate of its own, and has a say in ours only if it alone offers that head to the default branch.
    """
    by_head: dict[str, list[GateSubject]] = {}
    for subject in _subjects(context):
        by_head.setdefault(subject.head, []).append(subject)
    for subjects in by_head.values():
        gated = [subject for subject in subjects if not subject.fork] or subjects
        heard = gated
        if all(subject.trunk for subject in gated):
            heard = [subject for subject in subjects if subject in gated or not subject.trunk]
        for subject in gated:
            yield _with_twins(subject, tuple(twin for twin in heard if twin is not subject))


def merge_queue(context: Context) -> Iterator[GateSubject]:
    """Yield the queues' branches. Each is named for its base, its pull request and the commit that it would follow."""
    heads = {pull.number: pull.head for pull in context.branches.pulls}
    for name, tip in context.repository.branches(f"{MERGE_QUEUE}/").items():
        branch, _, entry = name.removeprefix(f"{MERGE_QUEUE}/").rpartition("/")
        match = _QUEUE_BRANCH.fullmatch(entry)
        if match and int(match["number"]) in heads:
            subject = GateSubject(name, match["base"], tip, tip, stands_for=heads[int(match["number"])])
            yield _on_trunk(context, subject, branch)


def _subjects(context: Context) -> Iterator[GateSubject]:
    default_branch = context.site.default_branch
    overrides = read_overrides(context.verified.base)
    approvals = read_approvals(context.verified.base)
    pulls = sorted(context.branches.pulls, key=lambda pull: pull.number)
    bases = _bases(pulls, default_branch)
    for pull in pulls:
        trunk = _trunk_of(pull, bases)
        base = context.repository.tip(trunk)
        if trunk == default_branch:
            base = context.branches.base
        if not base:  # The branch is newer than this round's fetch, or has just been deleted.
            continue
        overridden = bool(decision_on(pull.head, overrides))
        if pull.base == default_branch:
            aims = tuple(context.aims(pull))
            asked = digest(pull.head, overridden, *(aim.task_key for aim in aims))
        else:
            aims = ()
            asked = digest(pull.head, overridden, ("into", pull.base, trunk))
        if decision_on(pull.head, approvals):
            asked = digest(asked, "approved")
        yield _on_trunk(context, GateSubject(str(pull.number), base, pull.head, asked, pull, aims), trunk)


def _bases(pulls: list[Pull], default_branch: str) -> dict[str, str]:
    """Return the branch that each branch is offered to. The default branch counts before any other."""
    bases: dict[str, str] = {}
    for pull in sorted(pulls, key=lambda pull: pull.base != default_branch):
        if not pull.fork and pull.branch != default_branch:
            bases.setdefault(pull.branch, pull.base)
    return bases


def _trunk_of(pull: Pull, bases: Mapping[str, str]) -> str:
    """Return the branch at the bottom of a pull request's stack. No layer may set the rules for those above it."""
    passed = set()
    branch = pull.base
    while branch in bases:
        if branch in passed:  # The pull requests form a ring.
            return pull.base
        passed.add(branch)
        branch = bases[branch]
    return branch


def _on_trunk(context: Context, subject: GateSubject, branch: str) -> GateSubject:
    if branch == context.site.default_branch:
        return subject
    return replace(subject, trunk=branch)


def _with_twins(subject: GateSubject, twins: tuple[GateSubject, ...]) -> GateSubject:
    if not twins:
        return subject
    asked = digest(subject.asked, *((twin.key, twin.trunk) for twin in twins))
    return replace(subject, asked=asked, twins=twins)
