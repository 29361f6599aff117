"""Finds and describes the `measure:` verdicts that a verb's changes move."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.doc import Items, Line, Mark, Strong
from bot.core.idyll import Idyll, Measure
from bot.core.result import Verdict
from bot.core.snapshot import Changes
from bot.progress.comparison import Comparison, compare
from bot.progress.verdict_list import SENTENCE_BREAK
from bot.verbs.shared.session import Session
from bot.verify.measure.weighing import gist
from bot.verify.model_readings import READ_BY_MODEL


def measured_ids(idyll: Idyll) -> list[str]:
    """Return the ids of the criteria that have a `measure:` line."""
    return [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Measure)]


def compare_measures(session: Session, changes: Changes, ids: Sequence[str] = ()) -> list[Comparison]:
    """Verify some criteria before and after the changes: by default, each that has a `measure:` line."""
    ids = ids or measured_ids(session.idyll)
    verifier = session.verifier
    if session.request:  # Its record is dated by the comment, but words that are read late move today's verdicts.
        verifier = replace(verifier, clock=replace(verifier.clock, now=session.request.now))
    before = verifier.verify(session.idyll, session.snapshot, ids)
    after = verifier.verify(session.idyll, session.snapshot.with_changes(changes), ids)
    return compare(before, after)


def only_moved(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Return the comparisons in which the reason or the value changed."""
    return [comparison for comparison in comparisons if _has_moved(comparison)]


def new_warnings(comparisons: Sequence[Comparison]) -> list[str]:
    """Return each warning that the record caused, once."""
    caused = []
    for comparison in comparisons:
        known = set(map(gist, comparison.before.warnings))
        for warning in comparison.after.warnings:
            if gist(warning) not in known and warning not in caused:
                caused.append(warning)
    return caused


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
    title = comparison.criterion.title.rstrip(".")
    return Mark(after), " ", Strong(f"{title}:"), f" {change}. {_new_sentences(comparison)}"


def _new_sentences(comparison: Comparison) -> str:
    """Return the explanation without the remarks that it made before, which a daily reply would only repeat."""
    first, *others = SENTENCE_BREAK.split(comparison.after.explanation)
    known = {*SENTENCE_BREAK.split(comparison.before.explanation), READ_BY_MODEL}
    return " ".join([first, *(sentence for sentence in others if sentence not in known)])
