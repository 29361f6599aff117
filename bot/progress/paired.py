"""Compares a command's numbers on two sides, and measures both again where noise could explain the difference."""

from dataclasses import replace
from decimal import Decimal

from bot.core.idyll import Criterion
from bot.core.result import Reason, Result
from bot.progress.comparison import Comparison
from bot.verify.noise import from_samples, keeping_verdict
from bot.verify.sampler import STEADY, VARIES, Side, awaiting_samples, value_in
from bot.verify.sampling import Difference, Samples
from bot.verify.verifier import Verifier

COMFORTABLE = Decimal("0.2")
"""A value that meets its target by more than this share of itself isn't taken to do so by luck."""


def compare_numbers(verifier: Verifier, criterion: Criterion, before: Side, after: Side) -> Comparison:
    """Compare the numbers that a criterion's command gave on two sides, beyond their noise."""
    first = Comparison(criterion, before.result, after.result)
    if value_in(before.result.unit, after.result) is None:
        return first
    if criterion.noise:
        return _with_kept_verdicts(first, before.result.reason)
    if not _needs_samples(first, verifier.variation(before.scope.idyll, criterion)):
        return first

    samples = verifier.sample(criterion, [before, after])
    if not samples:
        return replace(first, after=awaiting_samples(criterion, after.result))
    if samples.steady:
        return replace(first, sampled=samples.difference)
    if samples.difference is not Difference.UNKNOWN:
        return _with_kept_verdicts(_from_samples(first, samples), before.result.reason)
    if verifier.variation(before.scope.idyll, criterion) == VARIES:
        return replace(first, sampled=Difference.UNKNOWN)
    return first  # It can't be run again, and nothing says that its first numbers are chance.


def _needs_samples(first: Comparison, variation: str) -> bool:
    """Return whether more runs could change what the first two numbers say."""
    criterion = first.criterion
    is_noisy = variation == VARIES or bool(first.before.noise)
    if first.before.value == first.after.value and not is_noisy:
        return False
    if criterion.ratchet or criterion.open_ended or not (first.before.satisfied and first.after.satisfied):
        return True
    if variation == STEADY and not is_noisy:
        return False
    return _is_near_target(criterion, first.before) or _is_near_target(criterion, first.after)


def _is_near_target(criterion: Criterion, result: Result) -> bool:
    assert criterion.target
    assert result.value is not None
    return criterion.target.is_within(abs(result.value) * COMFORTABLE, result.value)


def _from_samples(first: Comparison, samples: Samples) -> Comparison:
    criterion = first.criterion
    before_values, after_values = samples.values
    before = from_samples(criterion, first.before, before_values)
    after = from_samples(criterion, replace(first.after, unit=first.before.unit), after_values)
    return Comparison(criterion, before, after, samples.difference)


def _with_kept_verdicts(comparison: Comparison, last: Reason) -> Comparison:
    """Choose the verdicts that noise leaves open. `last` is the one that the base had before any samples.

    No verdict moves within the noise. A base that may meet its target never excuses a loss that goes beyond it.
    A gain closes a gap only if it ends clear of the noise, since the default branch would keep the gap otherwise.
    """
    criterion = comparison.criterion
    before = keeping_verdict(criterion, comparison.before, last)
    if comparison.within_noise:
        return replace(comparison, before=before, after=keeping_verdict(criterion, comparison.after, before.reason))
    if _is_loss(comparison):
        before = keeping_verdict(criterion, comparison.before, Reason.MET)
    elif not comparison.after.satisfied:
        before = keeping_verdict(criterion, comparison.before, Reason.GAP)
    elif not before.satisfied:
        return replace(comparison, before=before, after=keeping_verdict(criterion, comparison.after, Reason.GAP))
    return replace(comparison, before=before)


def _is_loss(comparison: Comparison) -> bool:
    target = comparison.criterion.target
    before = comparison.before
    after = value_in(before.unit, comparison.after)
    assert target
    assert before.value is not None
    assert after is not None
    return target.shortfall(after) > target.shortfall(before.value)
