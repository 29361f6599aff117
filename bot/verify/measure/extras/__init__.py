"""Finds the rows that may be no readings of their own: copies, totals, a second device's, or those not yet used.

Those that surely aren't are left out with a warning, and the others become doubts. A `treat:` line decides for both.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from bot.core.idyll import Measure
from bot.goal.settling import MISSING
from bot.verify.measure.extras import copies, events, not_events, overlaps, stray, summaries, twice, unused
from bot.verify.measure.extras.extra import Extra
from bot.verify.measure.rows import Rows

__all__ = ["Extra", "sift"]


class Sifted(NamedTuple):
    keep: list[bool]
    """Whether the row at each position is a reading."""
    suspects: list[Extra]
    """The rows that are kept, but may be extra."""
    warnings: list[str]


def sift(rows: Rows, keep: list[bool], values: Sequence[Decimal], spec: Measure) -> Sifted:
    """Take the extra rows out of `keep`. `values` has one for each position, or is empty for a count."""
    finders: list[Callable[[Rows, list[bool]], Iterable[Extra]]] = [copies.find_copies, twice.logged, twice.uploaded]
    finders += [partial(overlaps.of_devices, values=values), partial(overlaps.at_handover, values=values)]
    finders += [partial(not_events.balances, values=values, spec=spec), partial(not_events.planned, spec=spec)]
    finders += [not_events.in_plans, partial(stray.totals, values=values), partial(stray.subtotals, values=values)]
    if spec.field:
        finders += [not_events.under_goals, partial(not_events.under_others, values=values)]
        finders.append(partial(summaries.in_notes, values=values))
        finders += [partial(stray.undated_values, values=values), unused.zeros_ahead]
        finders.append(partial(unused.zeros_of_formulas, values=values))
    else:
        finders.append(unused.blank_rows)

    ways = dict(spec.treat)
    suspects = []
    warnings = []
    answered: set[int] = set()  # The same rows aren't asked about twice, under two names.
    for finder in finders:
        for extra in finder(rows, keep):
            way = ways.get(extra.subject)
            if way == MISSING:
                keep = _without(keep, extra.positions)
            elif not way and extra.sure:
                keep = _without(keep, extra.positions)
                warnings.append(f"Left out {extra.words}. `treat: {extra.subject} as written` keeps such rows.")
            elif not way and not extra.positions <= answered:
                suspects.append(extra)
            answered |= extra.positions
    if spec.once_per:
        keep = _without(keep, events.repeated_rows(rows, keep, spec.once_per))
    return Sifted(keep, suspects, warnings)


def _without(keep: list[bool], unwanted: set[int]) -> list[bool]:
    kept = list(keep)
    for position in unwanted:
        kept[position] = False
    return kept
