"""Names the commands whose outcomes say nothing about a candidate."""

from collections.abc import Iterator
from dataclasses import replace

from bot.core.process import Fault
from bot.core.result import Result, Verdict
from bot.gate.change import Change
from bot.gate.findings import Finding, FindingKind
from bot.progress.comparison import Comparison, Move


def unmeasured_commands(change: Change) -> Iterator[Finding]:
    for comparison in change.comparisons:
        criterion = comparison.criterion
        if criterion.procedure.method == "run" and (finding := _finding_for(comparison)):
            yield replace(finding, path=change.idyll.path(), criterion=criterion.id, unchecked=f"`{criterion.id}`")


def _finding_for(comparison: Comparison) -> Finding | None:
    name = f"`{comparison.criterion.id}`"
    before = comparison.before
    after = comparison.after
    if after.satisfied or after.transient:
        return None
    if before.fault in (Fault.READS_CHECKOUT, Fault.NEEDS_CHECKOUT):
        return Finding(FindingKind.SETUP, f"{name} can't be measured. {before.explanation}", advice=before.next)
    if not is_broken(before) or not is_broken(after) or comparison.move is Move.WORSE:
        return None
    if before.verdict is Verdict.NOT_SATISFIED:
        message = f"{name} fails with or without this change, so a new failure in it wouldn't show."
        return Finding(FindingKind.BROKEN, message)
    message = f"{name} is already broken on the base, so it can't show what this change does. {before.explanation}"
    return Finding(FindingKind.BROKEN, message, advice=before.next)


def is_broken(result: Result) -> bool:
    """Tell whether a command gave no verdict, or failed with errors, which would hide any new ones.

    A number can be compared, and a silent failure such as that of `test -f README.md` is a plain gap.
    """
    if result.verdict is Verdict.NOT_VERIFIABLE:
        return not result.transient
    return not result.satisfied and result.value is None and bool(result.output)
