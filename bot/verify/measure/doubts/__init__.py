"""Looks for what suggests another way to read a measure's records. `weighing.py` decides whether it matters.

Every measure is searched, so each finder starts with a quick test that ordinary records fail.
"""

from collections.abc import Iterator

from bot.records.table import Doubt
from bot.verify.measure.doubts import blanks, errors, people, pooling, repeats, signs, units, values, weeks
from bot.verify.measure.doubts.case import Case

__all__ = ["Case", "find_doubts"]

FINDERS = (
    repeats.snapshots,
    repeats.extra_rows,
    pooling.rival_sources,
    people.several_people,
    repeats.rows_of_one_event,
    repeats.balances_over_time,
    errors.in_newest,
    units.guessed_cells,
    units.bare_among_others,
    units.in_cents,
    signs.unpaid,
    signs.negative_spending,
    signs.unsigned_credits,
    values.unknown_days,
    values.odd_values,
    values.lone_slip,
    units.bare_and_far_off,
    weeks.blank_weeks,
)
"""Doubts about which rows count come before those about their values, which the wrong rows would raise falsely."""


def find_doubts(case: Case) -> Iterator[Doubt]:
    yield from case.rows.doubts
    yield from blanks.blank_terms(case)
    if case.used.days:
        for finder in FINDERS:
            yield from finder(case)
