"""A worker's copy of the files. It hides what is held out, but only from a worker that doesn't go looking."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from bot.core import paths
from bot.core.decisions import read_decisions
from bot.core.idyll import Criterion, Idyll
from bot.core.rules import written_rules
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.gate.checks.contract import files_matching, off_limits
from bot.goal.find import find_idylls
from bot.goal.worker import Worker
from bot.records.library import Library
from bot.work.brief import Brief, without_hidden_ids
from bot.work.contact import with_contact
from bot.work.holdout import remove_newest_records


def copy_for(worker: Worker, scope: Scope, library: Library) -> Snapshot:
    """Return the files without state, corrections, hidden criteria, and the records that the worker may not see."""
    snapshot = scope.snapshot
    changes: dict[str, str | None] = {}
    if worker.holdout:
        changes.update(remove_newest_records(scope, worker.holdout, library))
    for idyll in find_idylls(snapshot):
        for path in paths.select(snapshot, idyll.folder, [paths.STATE, paths.CORRECTIONS]):
            changes[path] = None
        if isinstance(idyll, Idyll):
            changes.update(_remove_hidden_criteria(idyll, snapshot, worker))
        else:  # The goal can't be read, so nobody can tell which of its criteria are hidden.
            changes[paths.resolve(idyll.folder, paths.IDEAL)] = None
    return snapshot.with_changes(changes)


def brief_for_worker(brief: Brief, scope: Scope, copy: Snapshot) -> Brief:
    """Return the brief as a worker with this copy gets it: with the contact that is in the copy, and nothing else."""
    return with_contact(brief_for_copy(brief, scope.snapshot, copy), copy, scope.idyll)


def brief_for_copy(brief: Brief, whole: Snapshot, copy: Snapshot) -> Brief:
    """Return the brief without what it quotes or works out from files that the copy leaves out."""
    left_out = whole.changes_to(copy)
    holds_records_back = any(_holds_records(path, brief.folder) for path in left_out)
    if holds_records_back:
        brief = replace(brief, output=())
    if not brief.gap:
        return brief
    evidence = tuple(citation for citation in brief.gap.evidence if citation.path not in left_out)
    gap = replace(brief.gap, evidence=evidence)
    if holds_records_back:
        gap = replace(gap, output="")
        if gap.method == "measure":
            gap = replace(gap, figures="")
    return replace(brief, gap=gap)


def _holds_records(path: str, folder: str) -> bool:
    in_contact = paths.inside(path, paths.resolve(folder, paths.CONTACT))
    return in_contact and not paths.inside(path, paths.resolve(folder, paths.DECISIONS))


def _remove_hidden_criteria(idyll: Idyll, snapshot: Snapshot, worker: Worker) -> dict[str, str | None]:
    """Return the changes that remove the hidden criteria, with their measuring files, decisions, rules and lines."""
    hidden = [criterion for criterion in idyll.criteria if criterion.hidden]
    if not hidden:
        return {}
    hidden_ids = {criterion.id for criterion in hidden}
    changes: dict[str, str | None] = dict.fromkeys(_hidden_measuring_files(idyll, snapshot, worker))
    for kind, field in (("attest", "criterion"), ("try", "for"), ("grade", "for")):
        for decision in read_decisions(snapshot, idyll.folder, kind):
            if decision.fields.get(field) in hidden_ids:
                changes[decision.path] = None
    for rule in written_rules(snapshot, idyll):
        if rule.criterion in hidden_ids:
            changes[rule.path] = None
    changes[idyll.path()] = _without_criteria(snapshot.text(idyll.path()), hidden)
    for path in map(idyll.path, (paths.ATTEMPTS, paths.PLANS)):
        if path in snapshot:
            changes[path] = without_hidden_ids(idyll, _without_lines_for(snapshot.text(path), hidden))
    return changes


def _without_criteria(ideal: str, criteria: list[Criterion]) -> str:
    kept = []
    for number, line in enumerate(ideal.split("\n"), 1):
        if not any(criterion.line <= number <= criterion.end for criterion in criteria):
            kept.append(line)
    return "\n".join(kept)


def _without_lines_for(text: str, criteria: list[Criterion]) -> str:
    kept = []
    for line in text.split("\n"):
        if not any(f"(for `{criterion.id}`" in line for criterion in criteria):
            kept.append(line)
    return "\n".join(kept)


def _hidden_measuring_files(idyll: Idyll, snapshot: Snapshot, worker: Worker) -> Iterator[str]:
    """Yield the measuring files of hidden criteria that neither the worker nor another criterion needs.

    A file belongs to the criterion that names it most narrowly, so `tests/held/` wins over `tests/`.
    """
    hidden = [criterion for criterion in idyll.criteria if criterion.hidden]
    shown = [criterion for criterion in idyll.criteria if not criterion.hidden]
    hidden_sizes = _narrowest_matches(hidden, idyll.folder, snapshot)
    shown_sizes = _narrowest_matches(shown, idyll.folder, snapshot)
    visible_text = " ".join([worker.run, *(criterion.text for criterion in shown)])
    for path, _ in off_limits(worker.folder, snapshot, hidden_sizes):
        belongs_to_hidden = hidden_sizes[path] < shown_sizes.get(path, inf)
        if belongs_to_hidden and paths.relative(idyll.folder, path) not in visible_text:
            yield path


def _narrowest_matches(criteria: list[Criterion], folder: str, snapshot: Snapshot) -> dict[str, int]:
    """Map each file that the criteria name to the number of files that its narrowest pattern matches."""
    patterns = [pattern for criterion in criteria for pattern in (*criterion.protect, *criterion.sources)]
    matches = [files_matching(snapshot.paths, folder, [pattern]) for pattern in patterns]
    widest_first = sorted(matches, key=len, reverse=True)
    return {path: len(files) for files in widest_first for path in files}
