"""The gate compares a command's numbers beyond their noise."""

import pytest

from tests.folder import ideal
from tests.gate.goals import gated, kinds
from tests.noisy import Benchmark


def moves(found):
    return [change["move"] for change in found["changes"]]


@pytest.mark.parametrize("seed", range(3))
def test_noise_at_the_target_moves_nothing_even_under_a_ratchet(goal, tmp_path, seed):
    found = gated(goal, Benchmark(tmp_path, seed).goal("target: <= 100; ratchet: yes", 100), {"notes.md": "x"})
    assert (kinds(found), moves(found)) == ("", [])


@pytest.mark.parametrize("seed", range(3))
def test_a_real_loss_blocks_whichever_side_of_the_target_the_base_fell(goal, tmp_path, seed):
    found = gated(goal, Benchmark(tmp_path, seed).goal("target: <= 100", 100), {"cost": "115\n"})
    assert (kinds(found), moves(found)) == ("REGRESSION", ["worse"])


@pytest.mark.parametrize(("cost", "expected"), [(90, ["better"]), (98, [])])
def test_a_stated_noise_saves_the_runs(goal, tmp_path, cost, expected):
    runs = tmp_path / "runs"
    base = {"IDEAL.md": ideal(f"run: echo >> {runs} && cat cost; target: <= 99; noise: 3%"), "cost": "100"}
    assert moves(gated(goal, base, {"cost": str(cost)})) == expected
    assert runs.read_text() == "\n" * 2


@pytest.mark.parametrize(("target", "expected"), [("<= 50", 4), ("<= 500", 2)])
def test_a_steady_number_is_run_twice_a_side_at_most(goal, tmp_path, target, expected):
    runs = tmp_path / "runs"
    gated(
        goal, {"IDEAL.md": ideal(f"run: echo >> {runs} && cat cost; target: {target}"), "cost": "100"}, {"cost": "99"}
    )
    assert runs.read_text() == "\n" * expected


def test_a_command_that_varied_is_not_believed_when_it_next_repeats(goal, tmp_path):
    script = tmp_path / "next.sh"
    numbers = tmp_path / "numbers"
    script.write_text(f"head -n 1 {numbers}; tail -n +2 {numbers} > {numbers}.rest; mv {numbers}.rest {numbers}")
    numbers.write_text("7\n6\n6\n" + "7\n" * 40)
    assert moves(gated(goal, {"IDEAL.md": ideal(f"run: sh {script}; target: = 0")}, {"a": ""})) == []
    numbers.write_text("7\n6\n7\n6\n" + "7\n" * 40)
    assert moves(gated(goal, None, {"b": ""}, "second")) == []


def test_a_noisy_command_that_then_fails_is_named_as_unchecked(goal, tmp_path):
    runs = tmp_path / "runs"
    count = f"printf . >> {runs}\ntest $(wc -c < {runs}) -lt 8 && wc -c < {runs}\n"
    found = gated(goal, {"IDEAL.md": ideal("run: sh count.sh; target: = 0"), "count.sh": count}, {"a": ""})
    assert (kinds(found), moves(found)) == ("unstable", [])
    assert "`noise:` line" in found["findings"][0]["message"]
