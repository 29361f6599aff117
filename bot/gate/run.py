"""Runs every check on every idyll."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from bot.core.decisions import Decision, read_decisions
from bot.core.idyll import Broken, Idyll, Nested
from bot.core.repository import BOT, Repository, Revision
from bot.core.snapshot import Snapshot
from bot.core.text import day_name, one_line
from bot.gate.change import Candidate, Change
from bot.gate.checks import locks as settled
from bot.gate.checks import records
from bot.gate.checks.goalposts import goalposts, rewordings
from bot.gate.checks.regression import regressions
from bot.gate.checks.worker_commits import contract, patches
from bot.gate.findings import Finding, FindingKind, Gate
from bot.goal.find import find_idylls, idyll_folders
from bot.verify.verifier import Verifier

GateCheck = Callable[[Change], Iterable[Finding]]
Finder = Callable[[Snapshot], Iterable[Idyll | Broken]]
"""The idylls in scope. It is asked about both sides, since a candidate can add one."""

CHECKS: tuple[GateCheck, ...] = (
    regressions,
    settled.locks,
    records.history,
    goalposts,
    records.rewritten_contact,
    records.protected_files,
    records.unprotected_scripts,
    records.self_reported,
    settled.new_locks,
)
CONFLICT = Finding(
    FindingKind.CONFLICT, "This conflicts with the base, so it can't be checked.", next="Resolve the conflict."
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
) -> Gate:
    """The gate on two commits.

    `merger` names who merged a commit, where it knows better than Git. An override of `known_as` counts for `head`.
    """
    snapshot, merged = repository.snapshot(base), repository.merge(base, head)
    checks = [*checks, partial(contract, patches(repository, base, head))]
    settled = partial(_settled, repository, base, merger)
    found = gate_snapshots(verifier, snapshot, merged, find, checks, settled) if merged else Gate((CONFLICT,))
    if not (record := override_of(known_as or head, overrides(snapshot))):
        return found
    said = f"{record.by or 'Someone'} overrode the gate on {day_name(record.day)}: “{one_line(record.note, 300)}”"
    waived = (replace(finding, blocking=False, next="") for finding in found.findings)
    return replace(found, findings=(Finding(FindingKind.OVERRIDE, said, record.path), *waived), overridden=True)


def gate_snapshots(
    verifier: Verifier,
    base: Snapshot,
    merged: Snapshot,
    find: Finder = find_idylls,
    checks: Sequence[GateCheck] = CHECKS,
    settled: Callable[[str], str] = lambda path: "",
) -> Gate:
    """The gate on two snapshots, which may exist only in memory."""
    candidate = Candidate(verifier, base, merged, settled)
    changes = _changes(candidate, find)
    findings: dict[tuple[str, str], Finding] = {}
    for change, run in product(changes, checks):
        for finding in run(change):
            key = finding.message, change.folder if finding.criterion else finding.path  # two idylls may find the same
            findings.setdefault(key, replace(finding, idyll=change.folder))
    return Gate(
        tuple(sorted(findings.values(), key=lambda finding: not finding.blocking)),
        {change.folder: change.comparisons for change in changes if change.comparisons},
        {change.folder: rows for change in changes if (rows := rewordings(change))},
    )


def overrides(base: Snapshot) -> list[Decision]:
    """Only those already on the base count, so no candidate brings its own."""
    return [record for folder in idyll_folders(base) for record in read_decisions(base, folder, "override")]


def override_of(head: str, records: Iterable[Decision]) -> Decision | None:
    return next((record for record in records if record.fields.get("commit", "").lower() == head), None)


def _changes(candidate: Candidate, find: Finder) -> list[Change]:
    """One for each idyll in scope, and for each that one of those depends on."""
    if not candidate.changed:
        return []
    folders = list(dict.fromkeys(idyll.folder for side in (candidate.base, candidate.merged) for idyll in find(side)))
    for folder in folders:  # it grows as it is read
        for criterion in candidate.to(folder).idyll.criteria:
            if isinstance(criterion.procedure, Nested) and criterion.procedure.folder not in folders:
                folders.append(criterion.procedure.folder)
    return [candidate.to(folder) for folder in folders]


def _settled(repository: Repository, base: str, merger: Callable[[Revision], str], path: str) -> str:
    for landing in repository.log(base, path=path, limit=1, merges=False):
        if who := merger(landing) or (landing.author != BOT and landing.author.name):
            return f"{who} on {day_name(landing.when.date())}"
    return ""
