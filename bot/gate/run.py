"""Runs the gate: every check in `CHECKS`, on every idyll in scope."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from bot.core.decisions import Decision
from bot.core.idyll import Broken, Idyll, Nested
from bot.core.repository import BOT, Repository, Revision
from bot.core.snapshot import Snapshot
from bot.core.text import day_name, one_line
from bot.gate.change import Candidate, Change
from bot.gate.checks import locks, records
from bot.gate.checks.goalposts import goalposts, rewordings
from bot.gate.checks.regression import regressions
from bot.gate.checks.unmeasured import unmeasured_commands
from bot.gate.checks.worker_commits import broken_contracts, worker_patches
from bot.gate.decisions import decision_on, read_approvals, read_overrides
from bot.gate.findings import Finding, FindingKind, Gate
from bot.gate.moves import changes_with_moves, moved_goal
from bot.goal.find import find_idylls
from bot.verify.verifier import Verifier

GateCheck = Callable[[Change], Iterable[Finding]]
Finder = Callable[[Snapshot], Iterable[Idyll | Broken]]
"""Returns the idylls in scope. It is asked about both sides, since a candidate can add one."""

CHECKS: tuple[GateCheck, ...] = (
    regressions,
    unmeasured_commands,
    locks.locks,
    records.history,
    moved_goal,
    goalposts,
    records.rewritten_contact,
    records.protected_files,
    records.soul,
    records.unprotected_scripts,
    records.self_reported,
    locks.new_locks,
)
"""The checks that every candidate gets. Add a new one here."""
CONFLICT = Finding(
    FindingKind.CONFLICT, "This conflicts with the base, so it can't be checked.", advice="Resolve the conflict."
)


def run_gate(
    verifier: Verifier,
    repository: Repository,
    base: str,
    head: str,
    find: Finder = find_idylls,
    checks: Sequence[GateCheck] = CHECKS,
    merger: Callable[[Revision], str] = lambda landing: "",
    known_as: str = "",
    reviewer: Callable[[], str] = lambda: "",
    decisions: Snapshot | None = None,
) -> Gate:
    """Gate the commit `head` against the commit `base`.

    `merger` names who merged a commit, where it knows better than Git. An override of `known_as` counts for `head`.
    `reviewer` names a writer who has approved `head` by review. Overrides and approvals are read from `decisions`, or
    else from the base.
    """
    base_files = repository.snapshot(base)
    merged = repository.merge(base, head)
    decisions = decisions or base_files
    patches = worker_patches(repository, base, head)
    checks = [*checks, partial(broken_contracts, patches)]
    if merged:
        merged_by = partial(_who_merged_file, repository, base, merger)
        approver = partial(_approver, decisions, known_as or head, reviewer)
        gate = gate_snapshots(verifier, base_files, merged, find, checks, merged_by, approver, may_move=not patches)
    else:
        gate = Gate((CONFLICT,))
    if override := decision_on(known_as or head, read_overrides(decisions)):
        return _overridden(gate, override)
    return gate


def gate_snapshots(
    verifier: Verifier,
    base: Snapshot,
    merged: Snapshot,
    find: Finder = find_idylls,
    checks: Sequence[GateCheck] = CHECKS,
    merged_by: Callable[[str], str] = lambda path: "",
    approver: Callable[[], str] = lambda: "",
    may_move: bool = False,
) -> Gate:
    """Gate one snapshot against another. They may exist only in memory.

    Without `may_move`, as for a worker, an idyll that is moved counts as removed.
    """
    changes = _changes_in_scope(Candidate(verifier, base, merged, merged_by, approver), find, may_move)
    findings = _run_checks(changes, checks)
    comparisons = {change.folder: change.comparisons for change in changes if change.comparisons}
    rewordings_by_folder = {}
    for change in changes:
        if reworded := rewordings(change):
            rewordings_by_folder[change.folder] = reworded
    return Gate(findings, comparisons, rewordings_by_folder, strict=_strict_folders(changes))


def _approver(base: Snapshot, commit: str, reviewer: Callable[[], str]) -> str:
    if approval := decision_on(commit, read_approvals(base)):
        return approval.by or "Someone"
    return reviewer()


def _overridden(gate: Gate, override: Decision) -> Gate:
    """Return the gate with nothing blocking, and with a first finding that says who overrode it."""
    who = override.by or "Someone"
    message = f"{who} overrode the gate on {day_name(override.day)}: “{one_line(override.note, 300)}”"
    waived = [replace(finding, blocking=False, advice="") for finding in gate.findings]
    return replace(gate, findings=(Finding(FindingKind.OVERRIDE, message, override.path), *waived), overridden=True)


def _run_checks(changes: Sequence[Change], checks: Sequence[GateCheck]) -> tuple[Finding, ...]:
    """Return the findings, the blocking ones first. What two idylls find about one file is said once."""
    findings: dict[tuple[str, str], Finding] = {}
    for change, check in product(changes, checks):
        for finding in check(change):
            place = finding.path
            if finding.criterion:
                place = change.folder
            findings.setdefault((finding.message, place), replace(finding, idyll=change.folder))
    return tuple(sorted(findings.values(), key=lambda finding: not finding.blocking))


def _changes_in_scope(candidate: Candidate, find: Finder, may_move: bool) -> list[Change]:
    """Return a change for each idyll in scope, and for each idyll that one of those depends on."""
    if not candidate.changed:
        return []
    idylls = [*find(candidate.base), *find(candidate.merged)]
    folders = dict.fromkeys(idyll.folder for idyll in idylls)
    if may_move:
        return _with_nested(changes_with_moves(candidate, folders))
    return _with_nested([candidate.change_to(folder) for folder in folders])


def _strict_folders(changes: Sequence[Change]) -> frozenset[str]:
    """Return the folders of the idylls that have `checks: strict` on the base, and of those that they depend on."""
    strict = [change for change in changes if change.idyll.settings.checks == "strict"]
    return frozenset(change.folder for change in _with_nested(strict))


def _with_nested(changes: Sequence[Change]) -> list[Change]:
    """Return the changes, followed by a change for each idyll that one of theirs depends on."""
    gathered = list(changes)
    folders = {change.folder for change in changes}
    for change in gathered:  # The list grows as it is read.
        for criterion in change.idyll.criteria:
            if isinstance(criterion.procedure, Nested) and criterion.procedure.folder not in folders:
                folders.add(criterion.procedure.folder)
                gathered.append(change.candidate.change_to(criterion.procedure.folder))
    return gathered


def _who_merged_file(repository: Repository, base: str, merger: Callable[[Revision], str], path: str) -> str:
    """Return who last merged a change to a file and when, as in 'Ada on 5 January 2027', or '' if unknown."""
    for landing in repository.log(base, path=path, limit=1, merges=False):
        who = merger(landing)
        if not who and landing.author != BOT:
            who = landing.author.name
        if who:
            return f"{who} on {day_name(landing.when.date())}"
    return ""
