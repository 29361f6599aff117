"""Runs a criterion's command again on one side or two, and remembers which commands have varied."""

from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.core.idyll import Criterion, Idyll, Run, Target
from bot.core.process import Order, Runner
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.text import digest
from bot.core.units import convert
from bot.verify.command import command_name, command_order, read_outcome
from bot.verify.sampling import Samples, take_samples

STEADY = "steady"
VARIES = "varies"
"""What is remembered of a command that was run again. Both words are stored."""


@dataclass(frozen=True)
class Side:
    """Files on which a command has given a number once."""

    scope: Scope
    result: Result
    protect: tuple[str, ...] = ()


@dataclass(frozen=True)
class SamplePlan:
    """All that sampling needs apart from the files, as data that can be sent to another job."""

    run: Run
    target: Target
    unit: str
    first: tuple[Decimal, ...]
    """The number that each side has already given."""
    has_varied: bool

    def is_repeated_by(self, samples: Samples) -> bool:
        return samples.values == tuple((value,) for value in self.first)


Sampler = Callable[[SamplePlan, Sequence[Order]], Samples | None]
"""Carries out a plan, given an order for each side. It returns None if the samples aren't back yet."""


class _NotBackError(Exception):
    pass


def sample_with(runner: Runner, plan: SamplePlan, orders: Sequence[Order]) -> Samples | None:
    """Carry out a plan here, by giving the runner one order after another."""

    def draw(side: int) -> Decimal | None:
        outcome = runner(replace(orders[side], rerun=True))
        if outcome is None:
            raise _NotBackError
        return value_in(plan.unit, read_outcome(plan.run, outcome, plan.target))

    try:
        return take_samples(draw, plan.first, plan.has_varied)
    except _NotBackError:
        return None


def sample(
    criterion: Criterion, sides: Sequence[Side], sampler: Sampler, memory: MutableMapping[str, str]
) -> Samples | None:
    """Measure the sides again, in the first side's unit, and remember whether the command varied."""
    assert criterion.target
    assert isinstance(criterion.procedure, Run)
    key = memory_key(sides[0].scope.idyll, criterion)
    unit = sides[0].result.unit
    first = tuple(value_in(unit, side.result) or Decimal(0) for side in sides)
    has_varied = memory.get(key) == VARIES or any(side.result.noise for side in sides)
    plan = SamplePlan(criterion.procedure, criterion.target, unit, first, has_varied)
    samples = sampler(plan, [command_order(criterion, side.scope, side.protect) for side in sides])
    if not samples:
        return None
    if any(len(set(values)) > 1 for values in samples.values):
        _remember(memory, key, VARIES)
    elif samples.steady and not has_varied:
        _remember(memory, key, STEADY)
    return samples


def memory_key(idyll: Idyll, criterion: Criterion) -> str:
    assert isinstance(criterion.procedure, Run)
    return "noise-" + digest(idyll.folder, criterion.procedure.command)


def awaiting_samples(criterion: Criterion, result: Result) -> Result:
    """Return what stands for a result while its samples aren't back."""
    assert isinstance(criterion.procedure, Run)
    explanation = f"{command_name(criterion.procedure)} is being run again, to tell a change from noise."
    return Result(Reason.PENDING, explanation, citations=result.citations)


def _remember(memory: MutableMapping[str, str], key: str, word: str) -> None:
    if memory.get(key) != word:
        memory[key] = word


def value_in(unit: str, result: Result) -> Decimal | None:
    if result.value is None:
        return None
    return convert(result.value, result.unit, unit)
