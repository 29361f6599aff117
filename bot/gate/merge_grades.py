"""Grades a closed pull request from its commits. A merge is graded from the default branch just before and after."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile

from bot.core.github import Pull
from bot.core.idyll import Broken, Criterion, Idyll
from bot.core.repository import Interrupted, Repository
from bot.core.snapshot import Snapshot
from bot.gate.findings import FindingKind, Gate
from bot.gate.grading import CRITERION_CHANGED, NEVER_CHECKED, grade_candidate
from bot.gate.on_github import gate_commits
from bot.progress.aim import Aim
from bot.progress.attempts import Grade
from bot.progress.comparison import Comparison
from bot.progress.renames import demands_the_same
from bot.sync.context import Context

LONGEST_WAIT = timedelta(days=2)
"""How long a grade waits for a measurement or the model, before it is recorded as unclear."""


@dataclass(frozen=True)
class GradedMerge:
    grades: Mapping[Aim, tuple[Grade, str]]
    """The grade at each aim, and its reason."""
    closed_gaps: frozenset[Aim] = frozenset()
    """The aims that didn't hold before the merge, and hold after it."""
    before: str = ""
    """The default branch's tip before the merge, unless the commits are gone."""


def grade_merge(context: Context, pull: Pull, aims: Sequence[Aim]) -> GradedMerge | None:
    """Grade a merged pull request at each aim. Return None while a result is still to come."""
    repository = context.repository
    if not fetch_closed(context, pull, [pull.merge, pull.head]):
        return GradedMerge(dict.fromkeys(aims, NEVER_CHECKED))
    tip = tip_before_merge(repository, pull)
    gate = gate_commits(context, tip, pull.merge)
    graded = _grade(context, pull, aims, gate, tip)
    if graded:
        return replace(graded, before=tip)
    return None


def grade_again(context: Context, pull: Pull, aims: Sequence[Aim]) -> Mapping[Aim, tuple[Grade, str]] | None:
    """Work out the grades of an unmerged pull request whose gate the ledger has lost. Return None while they wait."""
    start = None
    if context.github.gate_status(pull.head) and fetch_closed(context, pull, [pull.head]):
        start = context.repository.merge_base(context.branches.base, pull.head)
    if not start:
        return dict.fromkeys(aims, NEVER_CHECKED)
    if graded := _grade(context, pull, aims, gate_commits(context, start, pull.head, pull), start):
        return graded.grades
    return None


def may_wait(context: Context, pull: Pull) -> bool:
    return bool(pull.closed and pull.closed > context.now - LONGEST_WAIT)


def fetch_closed(context: Context, pull: Pull, commits: Sequence[str]) -> bool:
    """Fetch a closed pull request's commits. Return False if they are gone, as after history was rewritten."""
    try:
        context.repository.fetch(commits=commits)
    except Interrupted:
        if may_wait(context, pull):
            raise
        return False
    return True


def _grade(context: Context, pull: Pull, aims: Sequence[Aim], gate: Gate, tip: str) -> GradedMerge | None:
    """Grade a pull request by its gate against the commit `tip`. Return None while a result is still to come."""
    repository = context.repository
    base = repository.snapshot(tip)
    branch_point = repository.snapshot(repository.merge_base(tip, pull.head) or tip)
    grades = {}
    closed_gaps = set()
    for aim in aims:
        idyll, criterion = _as_it_was(context, aim, base)
        _, attempted = _as_it_was(context, aim, branch_point)
        if not criterion or (attempted and not demands_the_same(attempted, criterion)):
            grades[aim] = CRITERION_CHANGED
            continue
        comparison = gate.comparison(idyll.folder, criterion.id)
        if not comparison:
            result = context.verifier.verify(idyll, base, [criterion.id]).results[criterion.id]
            comparison = Comparison(criterion, result, result)
        waiting = gate.has(FindingKind.PENDING) or comparison.before.transient or comparison.after.transient
        if waiting and may_wait(context, pull) and not _closed_before_it_reported(pull, gate):
            return None
        grades[aim] = grade_candidate(gate, idyll.folder, comparison)
        if comparison.after.satisfied and not comparison.before.satisfied and not waiting:
            closed_gaps.add(aim)
    return GradedMerge(grades, frozenset(closed_gaps))


def _closed_before_it_reported(pull: Pull, gate: Gate) -> bool:
    """Return whether the gate waits for a fork's own run, which nobody approves once the pull request is closed."""
    return pull.fork and not pull.merge and gate.waiting


def idyll_in(folder: str, idylls: Iterable[Idyll | Broken]) -> Idyll:
    """Return the idyll in a folder, or an empty one if it is missing or broken."""
    for idyll in idylls:
        if isinstance(idyll, Idyll) and idyll.folder == folder:
            return idyll
    return Idyll(folder, "")


def _as_it_was(context: Context, aim: Aim, snapshot: Snapshot) -> tuple[Idyll, Criterion | None]:
    """Return an aim's idyll and criterion in an earlier snapshot, where both may have had other names."""
    for idyll in context.find_idylls(snapshot):
        if isinstance(idyll, Idyll):
            for criterion in idyll.criteria:
                if context.lineage.aim(Aim(idyll.folder, criterion.id)) == aim:
                    return idyll, criterion
    return Idyll(aim.folder, ""), None


def tip_before_merge(repository: Repository, pull: Pull) -> str:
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
