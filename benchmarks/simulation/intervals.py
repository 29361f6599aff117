"""How far a figure from a few dozen tasks can be trusted."""

from collections.abc import Sequence
from math import comb, sqrt
from random import Random
from statistics import fmean, quantiles

Z = 1.96
RESAMPLES = 2_000


def share_text(hits: Sequence[bool]) -> str:
    """Return a share with its 95% Wilson interval."""
    count = len(hits)
    share = fmean(hits)
    middle = (share * count + Z**2 / 2) / (count + Z**2)
    reach = Z * sqrt(count * share * (1 - share) + Z**2 / 4) / (count + Z**2)
    return f"{sum(hits)} of {count}, {share:.0%} ({max(0, middle - reach):.0%} to {middle + reach:.0%})"


def mean_text(values: Sequence[int]) -> str:
    """Return a mean with its 95% bootstrap interval."""
    random = Random(0)
    means = [fmean(random.choices(values, k=len(values))) for _ in range(RESAMPLES)]
    low, *_, high = quantiles(means, n=40)
    return f"{fmean(values):.1f} ({low:.1f} to {high:.1f})"


def sign_test(wins: int, losses: int) -> float:
    """Return the chance that tosses of a coin would split as unevenly, either way."""
    count = wins + losses
    return min(1, 2 * sum(comb(count, fewer) for fewer in range(min(wins, losses) + 1)) / 2**count)
