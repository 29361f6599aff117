"""Decides how often to run a command again, and whether its number differs between two sides beyond its noise.

Nothing here runs a command. `benchmarks/noise.py` measures how often these rules are wrong.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from bot.verify.ranks import chance_of_ranking_so_low

Draw = Callable[[int], Decimal | None]
"""Runs the command on the side with this index, and returns its number, or None if it gave none."""


class Difference(StrEnum):
    """How the second side's number stands to the first's. The values are stored."""

    NONE = "none"
    LOWER = "lower"
    HIGHER = "higher"
    UNKNOWN = "unknown"
    """Too many runs gave no number."""


@dataclass(frozen=True)
class Samples:
    """What came of running a command again. It is stored by field name."""

    values: tuple[tuple[Decimal, ...], ...]
    """The numbers of each side."""
    difference: Difference = Difference.NONE
    steady: bool = False
    """Whether each side repeated its first number exactly, so that no more runs were made."""


@dataclass(frozen=True)
class _Look:
    """A point at which the samples are tested: after so many runs a side."""

    runs: int
    passes_at: float
    """The chance at or below which the difference counts."""
    gives_up_above: float


_SCREEN = (_Look(runs=4, passes_at=0.03, gives_up_above=0.3), _Look(runs=8, passes_at=0.04, gives_up_above=0))
_CONFIRMATION = (_Look(runs=6, passes_at=0.0011, gives_up_above=0.3), _Look(runs=12, passes_at=0.002, gives_up_above=0))
MOST_RUNS = _SCREEN[-1].runs + _CONFIRMATION[-1].runs
"""The most numbers that are taken of each of two sides."""
RUNS_ALONE = 8
"""How many more numbers are taken of one side alone, to find its middle and its noise."""
MOST_FAILURES = 2
"""How many runs may give no number before the sampling is given up."""


class _TooManyFailuresError(Exception):
    pass


class _Runs:
    """The numbers drawn so far. The sides run in turn and swap places each time, so that a drift favours neither."""

    def __init__(self, draw: Draw, sides: int) -> None:
        self._draw = draw
        self._turns = list(range(sides))
        self._failures = 0
        self.values: list[list[Decimal]] = [[] for _ in range(sides)]

    def extend_to(self, count: int) -> None:
        while len(self.values[0]) < count:
            for side in self._turns:
                self.values[side].append(self._number(side))
            self._turns.reverse()

    def samples(self, difference: Difference, steady: bool = False) -> Samples:
        return Samples(tuple(map(tuple, self.values)), difference, steady)

    def _number(self, side: int) -> Decimal:
        while self._failures <= MOST_FAILURES:
            value = self._draw(side)
            if value is not None:
                return value
            self._failures += 1
        raise _TooManyFailuresError


def take_samples(draw: Draw, first: Sequence[Decimal], has_varied: bool) -> Samples:
    """Measure one side or two again. `first` holds the number that each has already given, perhaps elsewhere."""
    runs = _Runs(draw, len(first))
    try:
        runs.extend_to(1)
        if not has_varied and runs.values == [[value] for value in first]:
            return runs.samples(_exact_difference(first[0], first[-1]), steady=True)
        if len(first) == 1:
            runs.extend_to(RUNS_ALONE)
            return runs.samples(Difference.NONE)
        return runs.samples(_confirmed_difference(runs))
    except _TooManyFailuresError:
        return runs.samples(Difference.UNKNOWN)


def _exact_difference(before: Decimal, after: Decimal) -> Difference:
    if after < before:
        return Difference.LOWER
    if after > before:
        return Difference.HIGHER
    return Difference.NONE


def _confirmed_difference(runs: _Runs) -> Difference:
    """Return a difference only if fresh samples show the same one as those that suggested it."""
    suggested = _test(runs, _SCREEN, start=0)
    if suggested is Difference.NONE:
        return suggested
    if _test(runs, _CONFIRMATION, start=len(runs.values[0])) is suggested:
        return suggested
    return Difference.NONE


def _test(runs: _Runs, looks: Sequence[_Look], start: int) -> Difference:
    """Compare the two sides' numbers from index `start` on, and draw more for as long as that leaves it open."""
    for look in looks:
        runs.extend_to(start + look.runs)
        before, after = (values[start:] for values in runs.values)
        chance_if_lower = chance_of_ranking_so_low(after, before)
        chance_if_higher = chance_of_ranking_so_low(before, after)
        if chance_if_lower <= look.passes_at:
            return Difference.LOWER
        if chance_if_higher <= look.passes_at:
            return Difference.HIGHER
        if min(chance_if_lower, chance_if_higher) > look.gives_up_above:
            break
    return Difference.NONE
