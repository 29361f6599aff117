"""`doctor` finds what would keep the gate from measuring a command."""

import pytest

from tests.folder import ideal


def problems(goal, criterion, head=""):
    goal.commit({".gitignore": "version.txt\n", "version.txt": "1\n"})
    goal.write({"IDEAL.md": ideal(criterion, head=head)})
    return [problem for problem in goal.json("doctor")["problems"] if problem.startswith("IDEAL.md")]


@pytest.mark.parametrize(
    ("criterion", "head", "says"),
    [
        ("run: cat version.txt", "", "lacks your checkout's untracked files"),
        ("run: cat version.txt || ! echo 6 errors >&2", "", "The output says: cat: version.txt: No such file"),
        ("run: cd {} && true", "", "would read your own checkout"),
        ("run: true", "setup: echo no package && false", "The output ends: no package"),
    ],
)
def test_it_names_setup(goal, criterion, head, says):
    [problem] = problems(goal, criterion.format(goal.path), head)
    assert says in problem
    assert "`setup:`" in problem


@pytest.mark.parametrize(
    ("criterion", "head"), [("run: cat version.txt", "setup: touch version.txt"), ("run: false", "")]
)
def test_a_working_setup_and_a_gap_need_no_fix(goal, criterion, head):
    assert problems(goal, criterion, head) == []
    assert goal.read("version.txt") == "1\n"


@pytest.mark.parametrize(
    ("criterion", "says"), [("run: your-test-command", "wasn't found"), ("run: echo fine; target: = 0", "number")]
)
def test_a_command_that_gives_no_verdict_needs_a_fix(goal, criterion, says):
    [problem] = problems(goal, criterion)
    assert says in problem


def test_evidence_that_is_not_there_is_worth_knowing(goal):
    goal.write({"IDEAL.md": ideal("from: README.md", "from: notes.md#Usage"), "notes.md": ""})
    [note] = [note for note in goal.json("doctor")["notes"] if "No file matches" in note]
    assert "`README.md`" in note
