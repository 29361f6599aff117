"""The part of a long output that is shown says what failed."""

from bot.core.process import Outcome
from bot.verify.output import MAX_OUTPUT_LINES, output_tail

PASSES = [f"ok {number} passes" for number in range(2, 200)]


def test_a_failure_that_passing_tests_follow_is_shown_with_the_tally():
    output = "\n".join(["not ok 1 adds", "  expected: 2", *PASSES, "# fail 1"])
    lines = output_tail(Outcome(1, output)).split("\n")
    assert lines[:2] == ["not ok 1 adds", "  expected: 2"]
    assert lines[-1] == "# fail 1"
    assert len(lines) == MAX_OUTPUT_LINES


def test_an_end_that_has_a_failure_is_shown_whole():
    lines = ["not ok 1 adds", *PASSES, "not ok 200 divides"]
    assert output_tail(Outcome(1, "\n".join(lines))).split("\n") == lines[-MAX_OUTPUT_LINES:]
