"""Computes the statistics that go by the order or the variety of values: `median`, `p90` and `distinct`."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, chain
from math import ceil

_BLOCK = 256


def is_percentile(statistic: str) -> bool:
    return statistic.startswith("p")


def is_rank(statistic: str) -> bool:
    return statistic in ("median", "distinct") or is_percentile(statistic)


class Ranking:
    """How often each value occurs in a span of days. The span slides, so a year of history sorts the values once."""

    def __init__(self, groups: Sequence[Sequence[Decimal]]) -> None:
        self._groups = groups
        self._values = sorted({Decimal(0), *chain.from_iterable(groups)})
        self._index = {value: index for index, value in enumerate(self._values)}
        self._counts = [0] * len(self._values)
        self._block_counts = [0] * (len(self._values) // _BLOCK + 1)
        self._span = range(0)

    def value(self, statistic: str, span: range, zeros: int) -> Decimal:
        """Return the statistic of the groups in `span`, with so many further readings of 0."""
        self._slide_to(span)
        if statistic == "distinct":
            return Decimal(len(self._counts) - self._counts.count(0))
        self._add([Decimal(0)], zeros)
        count = sum(self._block_counts)
        if statistic == "median":
            value = (self._at_rank((count + 1) // 2) + self._at_rank(count // 2 + 1)) / 2
        else:
            value = self._at_rank(ceil(Decimal(statistic[1:]) * count / 100))
        self._add([Decimal(0)], -zeros)
        return value

    def _slide_to(self, span: range) -> None:
        for change, days, others in ((1, span, self._span), (-1, self._span, span)):
            before = range(days.start, min(days.stop, others.start))
            after = range(max(days.start, others.stop), days.stop)
            for day in chain(before, after):
                self._add(self._groups[day], change)
        self._span = span

    def _add(self, values: Sequence[Decimal], times: int) -> None:
        for index in map(self._index.__getitem__, values):
            self._counts[index] += times
            self._block_counts[index // _BLOCK] += times

    def _at_rank(self, rank: int) -> Decimal:
        """Return the value that is at this place from the lowest, counted from 1."""
        before_block = [0, *accumulate(self._block_counts)]
        block = bisect_left(before_block, rank) - 1
        start = block * _BLOCK
        in_block = list(accumulate(self._counts[start : start + _BLOCK]))
        return self._values[start + bisect_left(in_block, rank - before_block[block])]
