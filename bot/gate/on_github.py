"""Runs the gate within a round, with what only GitHub knows: whose pull request it is, and who merged what."""

import re
from dataclasses import replace
from functools import partial

from bot.core.errors import IdyllError
from bot.core.github import GitHub, Pull
from bot.core.idyll import Settings
from bot.core.repository import Interrupted, Revision
from bot.gate import forks
from bot.gate.checks.records import own_entry
from bot.gate.findings import Finding, FindingKind, Gate
from bot.gate.pull_messages import from_fork
from bot.gate.run import CHECKS, run_gate
from bot.sync.context import Context

_MERGED_PULL = re.compile(r"^Merge pull request #(\d+)|\(#(\d+)\)\n")
"""How GitHub names the pull request in the message of a merge, and of a squash: 'Title (#12)'."""


def gate_commits(context: Context, base: str, head: str, pull: Pull | None = None, stands_for: str = "") -> Gate:
    """Gate `head` against `base`. Give `pull` while it is open: until it is merged, a fork's code isn't ours to run."""
    checks = list(CHECKS)
    if pull:
        checks.append(partial(own_entry, f"pr-{pull.number}"))
    run_with = partial(
        run_gate,
        repository=context.repository,
        base=base,
        head=head,
        find=context.find_idylls,
        checks=checks,
        merger=partial(_who_merged, context.github),
        known_as=stands_for,
    )
    try:
        if not (pull and pull.fork):
            return run_with(context.verifier)
        budget = min((idyll.settings.budget for idyll in context.idylls), default=Settings().budget)
        reported = forks.ReportedRunner(context.github, head)
        with forks.share_of(budget, context.verifier.judge.model_client, context.ledger, context.now.date()):
            result = run_with(replace(context.verifier, runner=reported))
        return replace(result, findings=(*from_fork(result, reported.used, reported.came), *result.findings))
    except Interrupted:
        raise
    except IdyllError as error:  # one candidate's odd files mustn't stop the round
        return Gate((Finding(FindingKind.CONFLICT, f"This can't be checked. {error}"),))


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
