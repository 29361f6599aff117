"""Holds a command's number against its last verdict, so that noise moves no check, task, trend or chart."""

from dataclasses import replace
from decimal import Decimal

from bot.core.idyll import Criterion
from bot.core.result import Reason, Result
from bot.core.snapshot import Snapshot
from bot.progress.history import PastVerdict
from bot.verify.noise import from_samples, has_number, keeping_verdict, with_noise
from bot.verify.sampler import STEADY, VARIES, Side, awaiting_samples
from bot.verify.sampling import Difference
from bot.verify.verifier import Verifier

BETWEEN_MACHINES = Decimal("0.25")
"""The share by which the same code's number may differ between machines. Beyond it, the world has changed."""


def can_follow(criterion: Criterion, result: Result, last: PastVerdict) -> bool:
    """Return whether a past verdict is a number that this result's can be held against."""
    return last.wording == criterion.fingerprint and has_number(criterion, last.result) and last.unit == result.unit


def with_last_verdict(criterion: Criterion, result: Result, last: PastVerdict) -> Result:
    """Return the result with its last verdict if its noise spans the target. A single run has the last noise."""
    assert result.value is not None
    if result.noise is None and last.noise:
        result = with_noise(criterion, result, result.value, last.noise)
    return keeping_verdict(criterion, result, last.reason)


def steadied(
    verifier: Verifier, criterion: Criterion, now: Side, last: PastVerdict | None, last_files: Snapshot | None
) -> Result:
    """Return a number on the default branch as it should be recorded. `last_files` are those that `last` measured."""
    result = now.result
    if _needs_samples(criterion, result, last, verifier.variation(now.scope.idyll, criterion)):
        result = _sampled(verifier, criterion, now)
        if last and last_files and result.noise:
            result = _allowing_for_machines(verifier, criterion, replace(now, result=result), last, last_files)
    if result.transient:
        return result
    if not last:
        return keeping_verdict(criterion, result, result.reason)
    return _with_last_value(criterion, with_last_verdict(criterion, result, last), last)


def after_a_gap(verifier: Verifier, criterion: Criterion, now: Side) -> Result:
    """Return a number that meets its target here, although a gap was found. Only a steady one overrules that.

    A noisy one stays a gap, or else a loop would make no try at what the default branch or the gate still asks for.
    """
    result = now.result
    if not criterion.noise:
        result = _sampled(verifier, criterion, now)
    if result.noise:
        return replace(result, reason=Reason.GAP)
    return result


def _needs_samples(criterion: Criterion, result: Result, last: PastVerdict | None, variation: str) -> bool:
    """Return whether one run says something new, which may be noise."""
    if criterion.noise:
        return False
    if not last or (variation == VARIES and last.noise is None):
        return variation == VARIES
    if with_last_verdict(criterion, result, last).reason is not last.reason:
        return True
    if variation == STEADY and not last.noise:
        return False
    return _distance(result, last) > (last.noise or 0)


def _sampled(verifier: Verifier, criterion: Criterion, now: Side) -> Result:
    samples = verifier.sample(criterion, [now])
    if not samples:
        return awaiting_samples(criterion, now.result)
    if samples.steady or samples.difference is Difference.UNKNOWN:
        return now.result
    assert now.result.value is not None
    return from_samples(criterion, now.result, [now.result.value, *samples.values[0]])


def _allowing_for_machines(
    verifier: Verifier, criterion: Criterion, now: Side, last: PastVerdict, last_files: Snapshot
) -> Result:
    """Count the distance from the last value as noise, unless the code explains it.

    The two values come from different machines. So before other code changes a verdict, both are measured on one.
    """
    result = now.result
    assert result.value is not None
    assert result.noise
    distance = _distance(result, last)
    if distance > abs(last.value or Decimal(0)) * BETWEEN_MACHINES:
        return result
    if last_files.commits != now.scope.snapshot.commits:
        if with_last_verdict(criterion, result, last).reason is last.reason:
            return result
        then = Side(replace(now.scope, snapshot=last_files), last.result)
        samples = verifier.sample(criterion, [then, now])
        if not samples:
            return awaiting_samples(criterion, result)
        if samples.difference is not Difference.NONE:
            return result
    return with_noise(criterion, result, result.value, max(result.noise, distance))


def _with_last_value(criterion: Criterion, result: Result, last: PastVerdict) -> Result:
    """Return the last value in place of one within the noise, so that there is nothing new to write."""
    assert last.value is not None
    noise = last.noise or Decimal(0)
    if result.noise and _distance(result, last) > noise:
        noise = result.noise
    if not noise or result.reason is not last.reason or _distance(result, last) > noise:
        return result
    return keeping_verdict(criterion, with_noise(criterion, result, last.value, noise), last.reason)


def _distance(result: Result, last: PastVerdict) -> Decimal:
    assert result.value is not None
    assert last.value is not None
    return abs(result.value - last.value)
