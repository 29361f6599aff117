"""The lines `noise:` and `ratchet:`, and targets with no end."""

from decimal import Decimal

import pytest

from bot.core.margin import Margin
from bot.goal.parse import parse_idyll
from tests.goal.reading import criteria, criterion, error_of, under_heading


@pytest.mark.parametrize(
    ("line", "value", "unit", "expected"),
    [
        ("noise: 3%", 200, "ms", "6"),
        ("noise: ±3 %", -200, "ms", "6"),
        ("noise: `0.5 s`", 200, "ms", "500"),
        ("noise: 4", 200, "ms", "4"),
        ("noise: 3%", 50, "%", "3"),
        ("**Noise:** 2 °C", 50, "°F", "3.6"),
    ],
)
def test_noise_is_a_share_or_an_amount(line, value, unit, expected):
    noise = criterion("run: x", "target: minimize", line).noise
    assert noise.around(Decimal(value), unit) == Decimal(expected)


@pytest.mark.parametrize(
    ("written", "expected"), [("yes", Margin()), ("True.", Margin()), ("no", None), ("0.2", Margin(Decimal("0.2")))]
)
def test_a_ratchet_is_on_or_off_or_an_amount(written, expected):
    assert criterion("measure: latest of x", "target: >= 3", f"ratchet: {written}").ratchet == expected


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (["ratchet: yes"], "Add a line such as `target:"),
        (["target: <= 3", "ratchet: tight"], "Write `yes`, or"),
        (["target: <= 3", "noise: -1"], "Write it like `3%`"),
        (["target: <= 3 s", "noise: 2 kg"], "Write it in that unit"),
    ],
)
def test_a_bad_line_says_what_to_write(lines, advice):
    error = error_of(under_heading("run: x", *lines))
    assert advice in error.message
    assert error.line == 6 + len(lines)


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["run: x", "target: <= 3", "rachet: yes"], "Did you mean `ratchet:`?"),
        (["measure: count", "target: <= 3", "noise: 2"], "`noise:` has no effect here"),
    ],
)
def test_a_line_that_does_nothing_gets_a_warning(lines, warning):
    [given] = parse_idyll(under_heading(*lines), ".").warnings
    assert warning in given


def test_the_words_stay_prose_in_a_goal_that_is_about_something_else():
    listed = criteria("### The flat\n- Noise: 40 dB at night\n- Ratchet: one comes with the tools\n- noise: low\n")
    assert len(listed) == 3
    assert criterion("run: x", "target: <= 3", "Noise: it is flaky on Mondays").noise is None


def test_the_lines_belong_to_a_bare_command_above_them():
    [only] = criteria("- run: make count\n- target: <= 3\n- ratchet: yes\n- noise: 1\n")
    assert only.ratchet == Margin()
    assert only.noise == Margin(Decimal(1))


@pytest.mark.parametrize(("word", "better", "worse"), [("minimize", -5, 9), ("Minimise", 1, 2), ("maximize", 9, 0)])
def test_any_value_meets_a_target_with_no_end_and_one_is_still_better(word, better, worse):
    target = criterion("run: x", f"target: {word}").target
    assert target.holds(Decimal(worse))
    assert target.shortfall(Decimal(better)) < target.shortfall(Decimal(worse))
