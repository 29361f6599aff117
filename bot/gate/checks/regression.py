"""Checks whether a candidate makes a verdict worse, and whether that is its fault."""

from collections.abc import Iterator
from dataclasses import replace

from bot.core import paths
from bot.core.quantity import show
from bot.core.result import Reason, Result, Verdict
from bot.core.undoing import taken_back
from bot.gate.change import Change
from bot.gate.findings import Finding, FindingKind
from bot.progress.comparison import Comparison, Move
from bot.records.library import DELIMITED, JSON, NOTES, OTHER_DATA, SPREADSHEETS
from bot.verify.sampling import Difference

JUDGE_FAILURES = (Reason.UNQUOTED, Reason.DISAGREEMENT)
"""The reasons that are the judge's fault, and not the evidence's."""
DATA_SUFFIXES = tuple(f".{suffix}" for suffix in (*NOTES, *DELIMITED, *JSON, *SPREADSHEETS, *OTHER_DATA, "log"))
"""What a record that a command reads may end in. A project's code can lie in a folder named contact/ too."""


def regressions(change: Change) -> Iterator[Finding]:
    """Block a candidate that makes a verdict worse, and explain a worse verdict that doesn't block."""
    for comparison in change.comparisons:
        if comparison.criterion.procedure.method == "idyll":
            continue  # A nested idyll gets findings of its own.
        if finding := _finding_for(change, comparison):
            path = change.idyll.path()
            if citations := comparison.after.citations or comparison.before.citations:
                path = citations[0].path
            yield replace(finding, path=path, criterion=comparison.criterion.id)


def _finding_for(change: Change, comparison: Comparison) -> Finding | None:
    criterion = comparison.criterion
    before = comparison.before
    after = comparison.after
    if finding := _missing_result(criterion.id, before, after):
        return finding
    if comparison.sampled is Difference.UNKNOWN:
        return _not_repeatable(criterion.id)
    if comparison.breaks_ratchet and not comparison.lost_verdict:
        return _broken_ratchet(change, comparison)
    unverifiable = after.verdict is Verdict.NOT_VERIFIABLE
    if not comparison.regressed and not (unverifiable and comparison.move is Move.WORSE):
        return None

    message = f"`{criterion.id}` goes from {before.verdict.words} to {after.verdict.words}. {after.explanation}"
    if after.reason is Reason.LAPSED:
        advice = f"After the merge, answer again with `idyll attest {criterion.id}`."
        return Finding(FindingKind.LAPSED, message, advice=advice)
    if _only_records_news(change, comparison):
        return Finding(FindingKind.NEWS, f"Bad news, which never blocks: {message}")
    judge_is_unsure = criterion.procedure.method == "judge" and unverifiable and before.inputs <= after.inputs
    if judge_is_unsure and after.reason in JUDGE_FAILURES:
        return Finding(FindingKind.UNSTABLE, message, unchecked=f"`{criterion.id}`")
    if judge_is_unsure and not before.satisfied:
        return Finding(FindingKind.UNSTABLE, message)
    if finding := _check_again(change, comparison):
        return finding
    if unverifiable:
        return Finding(FindingKind.REGRESSION, message, blocking=True, advice="Put the evidence back, or mend it.")
    return Finding(FindingKind.REGRESSION, message, blocking=True)


def _not_repeatable(criterion_id: str) -> Finding:
    message = f"`{criterion_id}` is noisy, and couldn't be run often enough to tell a change from noise."
    advice = "Make its command quick and repeatable in a fresh clone, with `setup:` if need be, or add a `noise:` line."
    return Finding(FindingKind.UNSTABLE, message, advice=advice, unchecked=f"`{criterion_id}`")


def _broken_ratchet(change: Change, comparison: Comparison) -> Finding:
    criterion = comparison.criterion
    allowed = "no step back"
    if criterion.ratchet and criterion.ratchet.amount:
        allowed = f"a step back of {show(criterion.ratchet.amount, criterion.ratchet.unit)} at most"
    message = f"`{criterion.id}` goes from {comparison.words}, and its ratchet allows {allowed}."
    if _only_records_news(change, comparison):
        return Finding(FindingKind.NEWS, f"Bad news, which never blocks: {message}")
    return Finding(FindingKind.REGRESSION, message, blocking=True)


def _missing_result(criterion_id: str, *results: Result) -> Finding | None:
    """Return a finding if a result is still being measured, or the judge couldn't be asked."""
    if any(result.reason is Reason.PENDING for result in results):
        return Finding(FindingKind.PENDING, f"`{criterion_id}` is still being measured.")
    for result in results:
        message = f"`{criterion_id}` wasn't judged. {result.explanation}"
        if result.transient:
            return Finding(FindingKind.OUTAGE, message, unchecked=f"`{criterion_id}`")
        if result.reason is Reason.NO_KEY:
            return Finding(FindingKind.UNJUDGED, message, unchecked=f"`{criterion_id}`")
    return None


def _only_records_news(change: Change, comparison: Comparison) -> bool:
    """Return whether the candidate only tells what happened: it changes records and removes contact only by `undo`."""
    base = change.candidate.base
    merged = change.candidate.merged
    evidence = change.changed_evidence(comparison.criterion)
    if not all(map(change.is_record, evidence)):
        return False
    is_data = all(path.lower().endswith(DATA_SUFFIXES) for path in evidence)
    if comparison.criterion.procedure.method == "run" and not is_data:
        return False
    # A file whose content is still there under another name was moved, and not removed.
    contents = {merged.files[path].digest for path in evidence if path in merged}
    removed = [path for path in evidence if path not in merged and base.files[path].digest not in contents]
    if removed and taken_back(base, merged, change.folder, removed).issuperset(removed):
        return True
    if any(paths.inside(path, change.idyll.path(paths.CONTACT)) for path in removed):
        return False
    if comparison.after.verdict is not Verdict.NOT_VERIFIABLE:
        return True
    return comparison.criterion.procedure.method == "judge" and not removed


def _check_again(change: Change, comparison: Comparison) -> Finding | None:
    """Verify a regression a second time. Return a finding if that casts doubt on it, or None if it stands.

    A command and the judge can be wrong once. If a command now fails on the base too, the candidate isn't at fault.
    """
    criterion = comparison.criterion
    method = criterion.procedure.method
    if method not in ("run", "judge"):
        return None
    if comparison.sampled or (criterion.noise and comparison.after.value is not None):
        return None  # Its numbers were compared beyond their noise, and one more run would only add chance.
    unstable = f"`{criterion.id}` is unstable"
    after = change.results_after([criterion], again=True)[criterion.id]
    if not after.satisfied:
        before = comparison.before
        if method == "run":
            before = change.results_before([criterion], again=True)[criterion.id]
        if finding := _missing_result(criterion.id, before, after):
            return finding
        if before.verdict is not comparison.before.verdict:
            return Finding(FindingKind.UNSTABLE, f"{unstable}: run twice on the base, it gave two verdicts.")
        if after.verdict is comparison.after.verdict or (method == "run" and before.satisfied):
            return None
    verdicts = f"{comparison.after.verdict.words}, then {after.verdict.words}"
    if method == "run":
        return Finding(FindingKind.UNSTABLE, f"{unstable}: run twice on this change, it was {verdicts}.")
    return Finding(FindingKind.UNSTABLE, f"{unstable}: judged twice on this change, it was {verdicts}.")
