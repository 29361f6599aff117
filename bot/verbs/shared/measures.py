"""Finds and describes the `measure:` verdicts that a verb's changes move."""

from collections.abc import Sequence

from bot.core.doc import Items, Line, Mark, Strong
from bot.core.idyll import Idyll, Measure
from bot.core.result import Verdict
from bot.core.snapshot import Changes
from bot.progress.comparison import Comparison, compare
from bot.verbs.shared.session import Session


def measured_ids(idyll: Idyll) -> list[str]:
    """Return the ids of the criteria that have a `measure:` line."""
    return [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Measure)]


def compare_measures(session: Session, changes: Changes) -> list[Comparison]:
    """Verify each `measure:` criterion before and after the changes."""
    ids = measured_ids(session.idyll)
    before = session.verifier.verify(session.idyll, session.snapshot, ids)
    after = session.verifier.verify(session.idyll, session.snapshot.with_changes(changes), ids)
    return compare(before, after)


def only_moved(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Return the comparisons in which the reason or the value changed."""
    return [comparison for comparison in comparisons if _has_moved(comparison)]


def moved_list(moved: Sequence[Comparison]) -> Items:
    return Items([_moved_line(comparison) for comparison in moved])


def _has_moved(comparison: Comparison) -> bool:
    return comparison.before.reason != comparison.after.reason or comparison.before.value != comparison.after.value


def _moved_line(comparison: Comparison) -> Line:
    before = comparison.before.verdict
    after = comparison.after.verdict
    change = comparison.words
    if before is not after and Verdict.NOT_VERIFIABLE in (before, after):  # there aren't two values to set side by side
        change = f"now {after.words}"
    return Mark(after), " ", Strong(f"{comparison.criterion.title}:"), f" {change}. {comparison.after.explanation}"
