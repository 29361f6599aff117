"""The fuzzer runs, and what it has found stays mended."""

import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest

from bot.goal.parse import parse_idyll
from tests.folder import ideal
from tests.fuzz.parsers import PARSERS
from tests.records.measuring import table


@pytest.mark.slow
def test_a_second_of_fuzzing_reaches_every_parser():
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-m", "tests.fuzz", "1"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(name in done.stdout for name in PARSERS)


def test_a_long_list_under_a_criterion_is_part_of_it():
    (only,) = parse_idyll(ideal("run: true") + "- a remark\n" * 3_000, ".").criteria
    assert only.wording.count("a remark") == 3_000


def test_criteria_that_share_a_field_keep_their_own_filters(goal):
    goal.write(table("date,km,type", "2027-01-08,5,Run", "2027-01-09,30,Ride"))
    totals = {"": 35, "; where: type = Run": 5, "; where: type = Ride": 30}
    for order in permutations(totals):
        goal.write({"IDEAL.md": ideal(*(f"measure: sum of km; target: >= 9{where}" for where in order))})
        assert [found["value"] for found in goal.criteria()] == [totals[where] for where in order]
