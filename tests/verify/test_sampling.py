"""The rules for running a command again, and the rank test that they rest on."""

from decimal import Decimal
from itertools import combinations, count, cycle
from random import Random

import pytest

from bot.verify.ranks import chance_of_ranking_so_low
from bot.verify.sampling import MOST_RUNS, Difference, take_samples

FIRST = (Decimal(100), Decimal(90))


def drawing(before, after):
    """Return a draw that takes each side's numbers in a cycle, and the list of the sides that it ran."""
    sources = [cycle(before), cycle(after)]
    ran = []

    def draw(side):
        ran.append(side)
        number = next(sources[side])
        return None if number is None else Decimal(number)

    return draw, ran


@pytest.mark.parametrize("seed", range(8))
def test_the_chance_is_that_of_trying_every_split_also_with_ties(seed):
    random = Random(seed)
    pooled = [Decimal(random.randint(1, 5)) for _ in range(9)]

    def wins(chosen):
        others = [value for index, value in enumerate(pooled) if index not in chosen]
        return sum(pooled[index].compare(other) for index in chosen for other in others)

    splits = list(combinations(range(9), 4))
    expected = sum(wins(split) <= wins(range(4)) for split in splits) / len(splits)
    assert chance_of_ranking_so_low(pooled[:4], pooled[4:]) == pytest.approx(expected)


def test_a_number_that_repeats_needs_one_more_run_a_side():
    draw, ran = drawing([100], [90])
    samples = take_samples(draw, FIRST, has_varied=False)
    assert (samples.difference, samples.steady, ran) == (Difference.LOWER, True, [0, 1])


def test_a_repeat_proves_nothing_of_a_command_that_has_varied():
    draw, _ = drawing([100, 90], [90, 100])
    assert take_samples(draw, FIRST, has_varied=True).difference is Difference.NONE


def test_a_gain_that_fresh_samples_do_not_show_is_none():
    draw, ran = drawing([101, 102, 103, 104, *[95, 96, 97] * 4], [91, 92, 93, 94, *[97, 96, 95] * 4])
    assert take_samples(draw, FIRST, has_varied=False).difference is Difference.NONE
    assert 8 < len(ran) <= 2 * MOST_RUNS


def test_a_machine_that_only_gets_slower_favours_neither_side():
    clock = count(100)
    assert take_samples(lambda side: Decimal(next(clock)), FIRST, has_varied=False).difference is Difference.NONE


@pytest.mark.parametrize(
    ("after", "expected"), [([None, *range(120, 140)], Difference.HIGHER), ([120, None], Difference.UNKNOWN)]
)
def test_a_run_that_gives_no_number_is_repeated_but_not_for_ever(after, expected):
    draw, _ = drawing([99, 100, 101], after)
    assert take_samples(draw, FIRST, has_varied=False).difference is expected
