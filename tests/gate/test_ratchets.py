"""A ratchet blocks a step back, and a target with no end is compared and worked on but blocks nothing."""

import pytest

from tests.folder import ideal
from tests.gate.goals import gated, kinds


def change(goal, lines, before, after):
    return gated(goal, {"IDEAL.md": ideal(f"run: cat number; {lines}"), "number": before}, {"number": after})


@pytest.mark.parametrize(
    ("lines", "before", "after", "expected"),
    [
        ("target: = 0; ratchet: yes", "7", "8", "REGRESSION"),
        ("target: = 0; ratchet: yes", "7", "6", ""),
        ("target: >= 80; ratchet: 1", "95", "93.9", "REGRESSION"),
        ("target: >= 80; ratchet: 1", "95", "94", ""),
        ("target: >= 80; ratchet: 5", "81", "79", "REGRESSION"),
        ("target: minimize; ratchet: 10%", "900 ms", "1.1 s", "REGRESSION"),
        ("target: minimize; ratchet: 10%", "1 s", "1100 ms", ""),
        ("target: <= 50; ratchet: yes; noise: 3%", "100", "102", ""),
        ("target: <= 50; ratchet: yes; noise: 3%", "100", "104", "REGRESSION"),
        ("target: maximize", "7", "1", ""),
    ],
)
def test_what_a_ratchet_blocks(goal, lines, before, after, expected):
    assert kinds(change(goal, lines, before, after)) == expected


def test_it_says_how_far_the_value_fell_and_what_was_allowed(goal):
    [finding] = change(goal, "target: >= 80%; ratchet: 0.5%", "95", "90")["findings"]
    assert finding["message"] == "`c1` goes from 95% to 90%, and its ratchet allows a step back of 0.5% at most."


def test_a_broken_ratchet_gets_no_tick_in_the_table(goal):
    change(goal, "target: <= 5; ratchet: yes", "0", "1")
    table = goal.idyll("gate", "--base", "main", "--head", "candidate").out
    assert "✓ Satisfied: 0  ✗ Breaks its ratchet: 1" in table


def test_a_recorded_step_back_is_news(goal):
    base = {"IDEAL.md": ideal("measure: latest of weight; target: <= 90; ratchet: yes")}
    base["contact/2027-01-02.md"] = "weight: 77\n"
    assert kinds(gated(goal, base, {"contact/2027-01-03.md": "weight: 79\n"})) == "news"


@pytest.mark.parametrize(("after", "move"), [("9", "better"), ("5", "worse")])
def test_a_target_with_no_end_is_compared(goal, after, move):
    [moved] = change(goal, "target: maximize", "7", after)["changes"]
    assert (moved["after"], moved["move"]) == ("satisfied", move)


def test_a_target_with_no_end_is_satisfied_and_is_the_last_task(goal):
    goal.commit({"IDEAL.md": ideal("run: echo 12; target: minimize", "run: false")})
    [first, _] = goal.criteria()
    assert first["explanation"] == "`echo 12` printed 12, and the aim is to minimize it."
    assert goal.idyll("verify", "--only", "c1").code == 0
    assert [task["id"] for task in goal.json("next")["later"]] == ["c1"]
