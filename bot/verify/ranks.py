"""The exact rank-sum test (Mann-Whitney). It assumes nothing of the noise's shape, and allows for ties."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from math import comb


def chance_of_ranking_so_low(values: Sequence[Decimal], others: Sequence[Decimal]) -> float:
    """Return the chance that `values` would rank this low among `others`, or lower, if both had one source."""
    pooled = sorted([*values, *others])
    # Tied values share their middle rank. It is doubled to keep it whole.
    rank_of = {value: bisect_left(pooled, value) + bisect_right(pooled, value) for value in pooled}
    observed = sum(rank_of[value] for value in values)
    ways = _ways_to_sum(tuple(rank_of[value] for value in pooled), len(values))
    as_low = sum(count for total, count in ways.items() if total <= observed)
    return as_low / comb(len(pooled), len(values))


@lru_cache(maxsize=64)
def _ways_to_sum(ranks: tuple[int, ...], size: int) -> Counter[int]:
    """Count the ways to choose `size` of the ranks, by the sum of those chosen."""
    by_size: list[Counter[int]] = [Counter() for _ in range(size + 1)]
    by_size[0][0] = 1
    for rank in ranks:
        for chosen in reversed(range(size)):
            for total, count in by_size[chosen].items():
                by_size[chosen + 1][total + rank] += count
    return by_size[size]
