"""Sends a plan for samples to a job, and reads the samples that come back. They travel as a command's output does."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

import msgspec

from bot.core.process import Outcome
from bot.core.text import digest
from bot.verify.sampler import SamplePlan
from bot.verify.sampling import Difference, Samples

MOST_DIGITS = 200


@dataclass(frozen=True)
class OrderedSide:
    """What a job needs to rebuild one side's files."""

    commits: tuple[str, ...]
    protect: tuple[str, ...]


@dataclass(frozen=True)
class OrderedSamples:
    plan: SamplePlan
    sides: tuple[OrderedSide, ...]


def samples_key(plan: SamplePlan, outcome_keys: list[str]) -> str:
    """Name samples after the outcomes that they repeat, and after how their numbers are read."""
    return digest("samples", plan.target.text, plan.run.unit, plan.unit, *outcome_keys)


def as_outcome(samples: Samples) -> Outcome:
    return Outcome(0, msgspec.json.encode(samples).decode())


def read_samples(outcome: Outcome, plan: SamplePlan) -> Samples:
    """Return the samples in an outcome. The job ran the repository's code, so anything malformed says nothing."""
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        samples = msgspec.json.decode(outcome.stdout, type=Samples)
        if len(samples.values) == len(plan.first) and all(_are_usable(samples, side) for side in samples.values):
            return samples
    return Samples(((),) * len(plan.first), Difference.UNKNOWN)


def _are_usable(samples: Samples, values: tuple[Decimal, ...]) -> bool:
    has_enough = len(values) > 1 or samples.steady or samples.difference is Difference.UNKNOWN
    return has_enough and all(value.is_finite() and abs(value.adjusted()) < MOST_DIGITS for value in values)
