"""Runs the gate within a round, with what only GitHub knows: whose pull request it is, and who merged what."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.core.errors import IdyllError
from bot.core.github import GitHub, Pull
from bot.core.idyll import Settings
from bot.core.repository import Interrupted, Revision
from bot.gate import forks
from bot.gate.checks.locks import locks
from bot.gate.checks.records import own_grade
from bot.gate.decisions import decision_on, read_approvals
from bot.gate.findings import Finding, FindingKind, Gate
from bot.gate.pull_messages import fork_finding
from bot.gate.reopened import is_vouched_for
from bot.gate.run import CHECKS, run_gate
from bot.sync.context import Context
from bot.verify.verifier import Verifier

_MERGED_PULL = re.compile(r"^Merge pull request #(\d+)|\(#(\d+)\)\n")
"""How GitHub names the pull request in the message of a merge, and of a squash: 'Title (#12)'."""


def gate_commits(context: Context, base: str, head: str, pull: Pull | None = None, stands_for: str = "") -> Gate:
    """Gate `head` against `base`. An override of the commit `stands_for` counts for `head`.

    Give `pull` while it is open, because a fork's code must not run here until it is merged.
    """
    checks = list(CHECKS)
    checks[checks.index(locks)] = partial(locks, vouched_for=partial(is_vouched_for, context.ledger, pull))
    if pull:
        checks.append(partial(own_grade, f"pr-{pull.number}"))
    gate_with = partial(
        run_gate,
        repository=context.repository,
        base=base,
        head=head,
        find=context.find_idylls,
        checks=checks,
        merger=partial(_who_merged, context.github),
        known_as=stands_for,
        decisions=context.base,
        reviewer=partial(_approving_writer, context, stands_for or head),
    )
    try:
        if pull and pull.fork:
            return _gate_fork(context, head, gate_with)
        return gate_with(context.verifier)
    except Interrupted:
        raise
    except IdyllError as error:  # One candidate's odd files mustn't stop the round.
        return Gate((Finding(FindingKind.CONFLICT, f"This can't be checked. {error}"),))


def _gate_fork(context: Context, head: str, gate_with: Callable[[Verifier], Gate]) -> Gate:
    """Gate a fork with the outcomes that its own job reported, and within the forks' share of the budget."""
    budget = min((idyll.settings.budget for idyll in context.idylls), default=Settings().budget)
    runner = forks.ReportedRunner(context.github, head)
    # Remember nothing, as the fork's job didn't: then this asks for the samples that it took, and learns none of them.
    verifier = replace(context.verifier, runner=runner, sampler=runner.sample, variations={}, recall=None)
    with forks.limited_spending(budget, context.verifier.judge.model_client, context.ledger, context.now.date()):
        gate = gate_with(verifier)
    if not runner.was_called:
        return gate
    return replace(gate, findings=(fork_finding(gate, runner.artifact_found), *gate.findings))


def _approving_writer(context: Context, commit: str) -> str:
    """Return a writer whose last review approves exactly this head, or the head that this commit merged."""
    for pull in [*context.branches.pulls, *context.closed_pulls]:
        if commit not in (pull.head, pull.merge):
            continue
        reviews = context.github.reviews(pull.number)
        latest = {review.author: review for review in reviews if review.state != "COMMENTED"}
        for author, review in latest.items():
            approves = review.state == "APPROVED" and review.sha == pull.head
            if approves and not author.bot and context.github.can_write(author):
                return author.login
        if commit == pull.merge and (approval := decision_on(pull.head, read_approvals(context.base))):
            return approval.by
    return ""


def _who_merged(github: GitHub, landing: Revision) -> str:
    """Return the login of whoever merged a commit. Git names only the author of a squashed or rebased one."""
    if match := _MERGED_PULL.search(landing.message + "\n"):
        number = int(match[1] or match[2])
    else:
        number = next((pull.number for pull in github.closed_pulls() if pull.merge == landing.sha), 0)
    if not number:
        return ""
    pull = github.pull(number)
    if pull and pull.merged_by and pull.merge == landing.sha:
        return pull.merged_by.login
    return ""
