"""Results whose number moves by chance: their value, their noise, and the verdict that they keep near the target."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Context, Decimal
from statistics import median, stdev

from bot.core.idyll import Criterion, Run
from bot.core.quantity import show
from bot.core.result import Reason, Result, Verdict
from bot.core.times import show_standing
from bot.verify.command import command_name

NOISE_IN_DEVIATIONS = 2
"""Measured noise is this many standard deviations, which holds about 19 runs in 20."""
_TWO_DIGITS = Context(prec=2)


def has_number(criterion: Criterion, result: Result) -> bool:
    """Return whether a result is a command's number, held against a target."""
    is_command = isinstance(criterion.procedure, Run)
    return is_command and result.value is not None and result.verdict is not Verdict.NOT_VERIFIABLE


def with_stated_noise(criterion: Criterion, result: Result) -> Result:
    """Return a command's result with the noise that its `noise:` line states, if it has one."""
    if not criterion.noise or result.value is None:
        return result
    return with_noise(criterion, result, result.value, criterion.noise.around(result.value, result.unit))


def from_samples(criterion: Criterion, result: Result, values: Sequence[Decimal]) -> Result:
    """Return a command's result with the median of several runs as its value, and their spread as its noise."""
    noise = _TWO_DIGITS.plus(stdev(values) * NOISE_IN_DEVIATIONS)
    return with_noise(criterion, result, median(values), noise)


def with_noise(criterion: Criterion, result: Result, value: Decimal, noise: Decimal) -> Result:
    """Return a command's result with this value and noise, and the verdict that the value has."""
    target = criterion.target
    assert target
    reason = Reason.GAP
    if target.holds(value):
        reason = Reason.MET
    result = replace(result, reason=reason, value=value, gap=target.gap(value), noise=noise)
    return replace(result, explanation=f"{_explain(criterion, result)}.")


def _explain(criterion: Criterion, result: Result) -> str:
    """Say what the command prints and how much that varies, with no full stop at the end."""
    assert isinstance(criterion.procedure, Run)
    assert criterion.target
    assert result.value is not None
    name = command_name(criterion.procedure)
    standing = show_standing(result.value, result.unit, criterion.target)
    if not result.noise:
        return f"{name} printed {standing}"
    noise = show(result.noise, result.unit)
    if spans_target(criterion, result):
        return f"{name} prints about {standing}. Its noise of {noise} spans the target"
    return f"{name} prints about {standing}. Its noise is {noise}"


def spans_target(criterion: Criterion, result: Result) -> bool:
    """Return whether chance alone could give the result the other verdict."""
    if not criterion.target or not result.noise or result.value is None:
        return False
    return criterion.target.is_within(result.noise, result.value)


def keeping_verdict(criterion: Criterion, result: Result, last: Reason) -> Result:
    """Return the result with the last verdict if its noise spans the target, and otherwise as it is."""
    if not spans_target(criterion, result):
        return result
    kept = replace(result, reason=last, explanation=f"{_explain(criterion, result)}, so it keeps its verdict.")
    if kept.satisfied:
        return replace(kept, gap=Decimal(0))
    return kept
