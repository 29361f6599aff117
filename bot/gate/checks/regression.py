"""Did the candidate make a verdict worse, and is that its fault?"""

from collections.abc import Iterator
from dataclasses import replace

from bot.core import paths
from bot.core.result import Reason, Result, Verdict
from bot.gate.change import Change
from bot.gate.findings import Finding, FindingKind
from bot.progress.comparison import Comparison, Move

UNDECIDED = (Reason.UNQUOTED, Reason.DISAGREEMENT)
"""The judge's failings, not the evidence's."""


def regressions(change: Change) -> Iterator[Finding]:
    for comparison in change.comparisons:
        criterion = comparison.criterion
        if criterion.procedure.method != "idyll" and (found := _finding(change, comparison)):  # a child has its own
            cited = comparison.after.citations or comparison.before.citations
            yield replace(found, path=cited[0].path if cited else change.idyll.path(), criterion=criterion.id)


def _finding(change: Change, comparison: Comparison) -> Finding | None:
    criterion, before, after = comparison.criterion, comparison.before, comparison.after
    name, lost = f"`{criterion.id}`", after.verdict is Verdict.NOT_VERIFIABLE
    if unknown := _unknown(name, before, after):
        return unknown
    if not comparison.regressed and not (lost and comparison.move is Move.WORSE):
        return None
    fact = f"{name} goes from {before.verdict.words} to {after.verdict.words}. {after.explanation}"
    if after.reason is Reason.LAPSED:
        return Finding(
            FindingKind.LAPSED, fact, next=f"After the merge, answer again with `idyll attest {criterion.id}`."
        )
    if _only_reports(change, comparison):
        return Finding(FindingKind.NEWS, f"Bad news, which never blocks: {fact}")
    unsure = criterion.procedure.method == "judge" and lost and before.inputs <= after.inputs
    if unsure and (after.reason in UNDECIDED or not before.satisfied):
        return Finding(FindingKind.UNSTABLE, fact)
    advice = "Put the evidence back, or mend it." if lost else ""
    return _doubt(change, comparison) or Finding(FindingKind.REGRESSION, fact, blocking=True, next=advice)


def _unknown(name: str, *results: Result) -> Finding | None:
    if any(result.reason is Reason.PENDING for result in results):
        return Finding(FindingKind.PENDING, f"{name} is still being measured.")
    failed = next((result for result in results if result.transient or result.reason is Reason.NO_KEY), None)
    if not failed:
        return None
    kind = FindingKind.OUTAGE if failed.transient else FindingKind.UNJUDGED
    return Finding(kind, f"{name} wasn't judged, which holds nothing up. {failed.explanation}")


def _only_reports(change: Change, comparison: Comparison) -> bool:
    """Whether the candidate only tells what happened: it changes records, and takes no contact away."""
    base, merged = change.candidate.base, change.candidate.merged
    touched = change.touched(comparison.criterion)
    added = {merged.files[path].digest for path in touched if path in merged}
    gone = [path for path in touched if path not in merged and base.files[path].digest not in added]
    if not all(map(change.is_record, touched)) or any(paths.inside(p, change.idyll.path(paths.CONTACT)) for p in gone):
        return False
    return comparison.after.reason is Reason.GAP or (comparison.criterion.procedure.method == "judge" and not gone)


def _doubt(change: Change, comparison: Comparison) -> Finding | None:
    """A command and the judge can be wrong once. A command that now fails on the base too isn't the candidate's."""
    criterion, method = comparison.criterion, comparison.criterion.procedure.method
    if method not in ("run", "judge"):
        return None
    name, after = f"`{criterion.id}`", change.after([criterion], again=True)[criterion.id]
    if not after.satisfied:
        before = change.before([criterion], again=True)[criterion.id] if method == "run" else comparison.before
        if unknown := _unknown(name, before, after):
            return unknown
        if before.verdict is not comparison.before.verdict:
            return Finding(FindingKind.UNSTABLE, f"{name} is unstable: run twice on the base, it gave two verdicts.")
        if after.verdict is comparison.after.verdict or (method == "run" and before.satisfied):
            return None
    twice = "run" if method == "run" else "judged"
    verdicts = f"{comparison.after.verdict.words}, then {after.verdict.words}"
    return Finding(FindingKind.UNSTABLE, f"{name} is unstable: {twice} twice on this change, it was {verdicts}.")
