"""Near a target, the chance of a first run never turns a gain into a loss, or a loss into a gain."""

from datetime import UTC, datetime
from itertools import chain, cycle

import pytest

from bot.core.process import Outcome
from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.gate.run import gate_snapshots
from bot.verify.verifier import Verifier
from tests.folder import ideal


def compared(before, after):
    """Compare two sides against a target of at most 100. Each is the number of its first run, and its true one."""
    base = Snapshot().with_changes({"IDEAL.md": ideal("run: bench; target: <= 100")})
    wobble = [0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 9]
    numbers = [chain([first], cycle([middle + step for step in wobble])) for first, middle in (before, after)]

    def run(order):
        return Outcome(0, f"{next(numbers['change' in order.snapshot]):.1f}")

    verifier = Verifier.build(Clock(datetime(2027, 1, 10, tzinfo=UTC)), run, None, {})
    return gate_snapshots(verifier, base, base.with_changes({"change": ""})).comparison(".", "c1")


@pytest.mark.parametrize(
    ("before", "after", "move", "regressed"),
    [
        pytest.param((99, 103), (101, 101), "better", False, id="a gain after a lucky base"),
        pytest.param((101, 97), (99, 99), "same", False, id="a loss that still meets it, after an unlucky base"),
        pytest.param((101, 99), (115, 115), "worse", True, id="a loss after an unlucky base"),
        pytest.param((101, 99), (90, 90), "better", False, id="a gain after an unlucky base"),
        pytest.param((99, 100.1), (101, 100.1), "same", False, id="no change"),
        pytest.param((120, 120), (130, 130), "worse", False, id="a loss far from the target"),
    ],
)
def test_the_samples_decide(before, after, move, regressed):
    comparison = compared(before, after)
    assert (comparison.move, comparison.regressed) == (move, regressed)
