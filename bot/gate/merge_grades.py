"""Grades a merged pull request by comparing the default branch just before and just after the merge."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import takewhile

from bot.core.github import Pull
from bot.core.idyll import Broken, Idyll
from bot.core.repository import Interrupted, Repository
from bot.core.snapshot import Snapshot
from bot.gate.findings import FindingKind
from bot.gate.grading import CRITERION_CHANGED, NEVER_CHECKED, grade_candidate
from bot.gate.on_github import gate_commits
from bot.progress.aim import Aim
from bot.progress.attempts import Grade
from bot.progress.comparison import Comparison
from bot.sync.context import Context

LONGEST_WAIT = timedelta(days=2)
"""How long a grade waits for a measurement or the model, before it is recorded as unclear."""


def grades_of_merge(context: Context, pull: Pull, aims: Sequence[Aim]) -> list[tuple[Grade, str]] | None:
    """Return a grade and its reason for each aim, or None while a result is still to come."""
    repository = context.repository
    may_wait = bool(pull.closed and pull.closed > context.now - LONGEST_WAIT)
    try:
        repository.fetch(commits=[pull.merge, pull.head])
    except Interrupted:
        if may_wait:
            raise
        return [NEVER_CHECKED] * len(aims)  # History was rewritten, and the commits are gone.
    tip = _tip_before_merge(repository, pull)
    gate = gate_commits(context, tip, pull.merge)
    base = repository.snapshot(tip)
    branch_point = repository.snapshot(repository.merge_base(tip, pull.head) or tip)

    grades = []
    for aim in aims:
        idyll = _idyll_at(context, aim.folder, base)
        criterion = idyll.get(aim.id)
        attempted = _idyll_at(context, aim.folder, branch_point).get(aim.id)
        if not criterion or (attempted and attempted.fingerprint != criterion.fingerprint):
            grades.append(CRITERION_CHANGED)
            continue
        comparison = gate.comparison(aim.folder, aim.id)
        if not comparison:
            result = context.verifier.verify(idyll, base, [aim.id]).results[aim.id]
            comparison = Comparison(criterion, result, result)
        waiting = gate.has(FindingKind.PENDING) or comparison.before.transient or comparison.after.transient
        if waiting and may_wait:
            return None
        grades.append(grade_candidate(gate, aim.folder, comparison))
    return grades


def idyll_in(folder: str, idylls: Iterable[Idyll | Broken]) -> Idyll:
    """Return the idyll in a folder, or an empty one if it is missing or broken."""
    for idyll in idylls:
        if isinstance(idyll, Idyll) and idyll.folder == folder:
            return idyll
    return Idyll(folder, "")


def _idyll_at(context: Context, folder: str, snapshot: Snapshot) -> Idyll:
    if not snapshot:
        return idyll_in(folder, context.idylls)
    return idyll_in(folder, context.find_idylls(snapshot))


def _tip_before_merge(repository: Repository, pull: Pull) -> str:
    """Return the default branch's tip before a merge, a squash or a rebase.

    A rebase lands several commits. They are recognised by their messages and dates, which it keeps.
    """
    commits = repository.log(pull.head, exclude=pull.merge)
    own = [(commit.message.strip(), commit.when) for commit in commits if len(commit.parents) == 1]
    landed = repository.log(pull.merge, limit=max(len(own), 1), merges=False)
    rebased = list(takewhile(lambda commit: (commit.message.strip(), commit.when) in own, landed))
    oldest = landed[0]
    if rebased:
        oldest = rebased[-1]
    if not oldest.parents:
        return pull.merge
    return oldest.parents[0]
