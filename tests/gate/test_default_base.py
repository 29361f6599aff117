"""`gate` with no `--base`."""

import pytest

from tests.folder import Folder
from tests.gate.goals import BASE, kinds, propose

BROKEN = {"app.txt": "broken\n"}


@pytest.fixture
def clone(goal, tmp_path):
    goal.commit(BASE)
    goal.git("branch", "-m", "trunk")
    goal.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Folder(tmp_path / "clone")


def test_a_branch_is_gated_against_the_default_one(goal):
    propose(goal, BASE, BROKEN)
    goal.git("switch", "-q", "candidate")
    done = goal.idyll("gate")
    assert done.code == 1
    assert "merged into `main`" in done.out


def test_what_others_pushed_is_not_taken_for_the_change(goal, clone):
    theirs = goal.commit(BROKEN)
    clone.git("fetch", "-q")
    clone.git("switch", "-qc", "mine", "origin/trunk")
    clone.commit({"notes.txt": "Mine\n"})
    found = clone.json("gate")
    assert (found["base"], found["pass"]) == (theirs, True)


def test_an_override_counts_before_it_is_pushed(clone):
    clone.git("switch", "-qc", "mine")
    sha = clone.commit(BROKEN)
    clone.git("switch", "-q", "trunk")
    clone.idyll("override", sha, "The test is wrong")
    assert kinds(clone.json("gate", "--head", "mine")) == "override regression"


def test_on_the_default_branch_the_unpushed_commits_are_the_change(clone):
    clone.commit(BROKEN)
    assert kinds(clone.json("gate")) == "REGRESSION"


def test_a_guess_that_finds_no_change_passes_nothing(goal):
    goal.commit(BASE)
    goal.git("branch", "-m", "trunk")
    goal.git("switch", "-qc", "mine")
    goal.commit(BROKEN)
    for place in ("mine", "--detach"):
        goal.git("switch", "-q", place)
        done = goal.idyll("gate")
        assert done.code == 2
        assert "name what" in done.err.lower()
