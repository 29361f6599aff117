"""The gate measures a prepared copy, and says so when a command tells it nothing."""

import pytest

from tests.folder import ideal
from tests.gate.goals import state
from tests.gate.test_forks import measure, upload

CHECK = "run: cat version.txt && grep -q ok app.txt"
SETUP = "setup: test ! -e version.txt && git rev-parse HEAD > version.txt"
FORGERY = "setup: git rev-parse HEAD > version.txt && echo ok > app.txt"
FILES = {".gitignore": "version.txt\n", "app.txt": "ok\n"}
GATE = ("gate", "--base", "main")


def propose(goal, base, change):
    goal.commit(FILES | base)
    goal.git("switch", "-qc", "candidate")
    goal.commit(change)


@pytest.mark.parametrize(("text", "code"), [("bad\n", 1), ("ok, and more\n", 0)])
def test_the_bases_setup_prepares_both_sides(goal, text, code):
    change = {"app.txt": text, "IDEAL.md": ideal(CHECK, head=FORGERY)}
    propose(goal, {"IDEAL.md": ideal(CHECK, head=SETUP)}, change)
    assert goal.idyll(*GATE).code == code
    assert not (goal.path / "version.txt").exists()


def test_verify_runs_no_setup_in_the_checkout(goal):
    goal.commit(FILES | {"IDEAL.md": ideal(CHECK, head=SETUP)})
    assert goal.criteria()[0]["verdict"] == "not_satisfied"
    assert not (goal.path / "version.txt").exists()


def test_a_command_that_needs_the_checkout_leaves_the_gate_unable_to_tell(goal):
    propose(goal, {"IDEAL.md": ideal(CHECK), "version.txt": "1\n"}, {"app.txt": "bad\n"})
    done = goal.idyll(*GATE)
    assert (done.code, done.out.split("\n")[0]) == (2, "The gate can't tell yet: it left `c1` unchecked.")
    assert "`setup:`" in done.out
    assert "version.txt: No such file" in done.out


@pytest.mark.parametrize("mend", [{"IDEAL.md": ideal(CHECK, head=SETUP)}, {".gitignore": ""}])
def test_the_change_that_mends_it_passes(goal, mend):
    propose(goal, {"IDEAL.md": ideal(CHECK), "version.txt": "1\n"}, mend)
    assert goal.idyll(*GATE).code == 0


@pytest.mark.parametrize(("head", "code"), [("", 0), ("checks: strict", 2)])
@pytest.mark.parametrize("criterion", ["run: no-such-program", "run: cat nowhere", "run: echo oops; target: = 0"])
def test_a_command_that_is_broken_on_the_base_is_unchecked(goal, criterion, head, code):
    propose(goal, {"IDEAL.md": ideal(criterion, head=head)}, {"app.txt": "bad\n"})
    done = goal.idyll(*GATE)
    assert done.code == code
    assert done.out.split("\n")[0].endswith("it left `c1` unchecked.")


def test_another_gaps_errors_stay_out_of_the_answer(goal):
    propose(goal, {"IDEAL.md": ideal("run: cat nowhere")}, {"app.txt": "bad\n"})
    out = goal.idyll(*GATE).out
    assert "`c1` fails with or without this change" in out
    assert "No such file" not in out


def test_a_plain_gap_is_checked(goal):
    goals = ideal("run: test -f README.md", "run: wc -l < app.txt; target: = 0", head="checks: strict")
    propose(goal, {"IDEAL.md": goals}, {"app.txt": "bad\n"})
    assert goal.idyll(*GATE).out.startswith("The gate passes. No verdict moves.")


def test_a_change_that_breaks_the_setup_fails_with_its_output(goal):
    base = {"IDEAL.md": ideal("run: true", head="setup: sh install.sh"), "install.sh": "true\n"}
    propose(goal, base, {"install.sh": "echo no package $((6 * 7)); exit 3\n"})
    done = goal.idyll(*GATE)
    assert done.code == 1
    assert "`setup:` failed with exit code 3" in done.out
    assert "no package 42" in done.out


@pytest.mark.parametrize("fork", [False, True])
@pytest.mark.parametrize(("text", "expected"), [("bad\n", "failure"), ("ok, and more\n", "success")])
def test_the_jobs_on_github_run_the_bases_setup(bot, github, fork, text, expected):
    bot.push(FILES | {"IDEAL.md": ideal(CHECK, head=SETUP)})
    change = {"app.txt": text, "IDEAL.md": ideal(CHECK, head=FORGERY)}
    if fork:
        pull = github.open_pull(change, by="stranger", fork=True)
        upload(github, pull, measure(bot, github, pull))
        bot.run(github.events.workflow_run(github.add_run(pull=pull)))
    else:
        pull = github.open_pull(change)
        bot.run()
    assert state(github, pull) == expected
