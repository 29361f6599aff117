"""The benchmark of convergence runs, and its arms meet the same worker."""

import pytest

from benchmarks import convergence
from benchmarks.simulation.intervals import share_text, sign_test


@pytest.mark.slow
def test_every_arm_converges_on_one_task_and_is_reported():
    outcomes = convergence.run_arms("steady", 106)
    assert all(outcome.claimed and outcome.runs for outcome in outcomes.values())
    assert outcomes["Idyll"].met
    rows = convergence.rows_for("steady", [outcomes])
    assert all(holds for *_, holds in rows)
    assert "too close to call" in str(rows)


def test_the_intervals_are_the_textbook_ones():
    assert share_text([True] * 8 + [False] * 2) == "8 of 10, 80% (49% to 94%)"
    assert sign_test(1, 9) == pytest.approx(0.0215, abs=0.0001)
