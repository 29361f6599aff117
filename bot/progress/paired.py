"""Compares a command's numbers on two sides, and measures both again where noise could explain the difference."""

from dataclasses import replace
from decimal import Decimal

from bot.core.idyll import Criterion
from bot.core.result import Reason, Result
from bot.core.units import convert
from bot.progress.comparison import Comparison, Move
from bot.verify.noise import from_samples, keeping_verdict
from bot.verify.sampler import STEADY, VARIES, Side, awaiting_samples
from bot.verify.sampling import Difference, Samples
from bot.verify.verifier import Verifier

COMFORTABLE = Decimal("0.2")
"""A value that meets its target by more than this share of itself isn't taken to do so by luck."""


def compare_numbers(verifier: Verifier, criterion: Criterion, before: Side, after: Side) -> Comparison:
    """Compare the numbers that a criterion's command gave on two sides, beyond their noise."""
    first = Comparison(criterion, before.result, after.result)
    if convert(Decimal(1), after.result.unit, before.result.unit) is None:
        return first
    if criterion.noise:
        return _with_kept_verdicts(first)
    if not _needs_samples(first, verifier.variation(before.scope.idyll, criterion)):
        return first

    samples = verifier.sample(criterion, [before, after])
    if not samples:
        return replace(first, after=awaiting_samples(criterion, after.result))
    if samples.steady:
        return replace(first, sampled=samples.difference)
    if samples.difference is not Difference.UNKNOWN:
        return _with_kept_verdicts(_from_samples(first, samples))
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
    return (is_noisy or variation != STEADY) and _is_near_target(criterion, first.after)


def _is_near_target(criterion: Criterion, result: Result) -> bool:
    assert criterion.target
    assert result.value is not None
    return criterion.target.is_within(abs(result.value) * COMFORTABLE, result.value)


def _from_samples(first: Comparison, samples: Samples) -> Comparison:
    criterion = first.criterion
    before_values, after_values = samples.values
    before = from_samples(criterion, first.before, before_values)
    after = from_samples(criterion, replace(first.after, unit=first.before.unit), after_values)
    return Comparison(criterion, keeping_verdict(criterion, before, first.before.reason), after, samples.difference)


def _with_kept_verdicts(comparison: Comparison) -> Comparison:
    """Let no verdict move within the noise, and let no unlucky base excuse a loss that goes beyond it."""
    criterion = comparison.criterion
    if comparison.within_noise:
        return replace(comparison, after=keeping_verdict(criterion, comparison.after, comparison.before.reason))
    if comparison.move is Move.WORSE:
        return replace(comparison, before=keeping_verdict(criterion, comparison.before, Reason.MET))
    return comparison
