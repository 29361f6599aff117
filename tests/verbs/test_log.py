import pytest

from tests.rounds.goals import weight_goal


def test_in_a_shell_it_commits_only_its_own_file(goal):
    goal.commit(weight_goal())
    goal.write({"draft.md": "Mine.\n"}).git("add", "draft.md")
    reply = goal.json("log", "weight=77", "--on", "yesterday", "Felt", "light.", cwd="contact")
    assert goal.git("show", "--name-only", "--format=%s") == f"Log weight=77\n\n{reply['path']}"
    assert goal.git("status", "--porcelain") == "A  draft.md"
    assert goal.read(reply["path"]) == "---\ndate: 2027-01-09\nweight: 77\n---\nFelt light.\n"


def test_without_a_repository_it_writes_the_file_and_the_last_one_is_the_latest(goal):
    goal.write(weight_goal())
    for kg in (79, 76, 77):
        assert "Wrote contact/2027-01-10-" in goal.idyll("log", f"weight={kg}").out
    assert goal.criteria()[0]["value"] == 77


def test_a_commit_that_git_refuses_loses_nothing(goal):
    goal.commit(weight_goal() | {".gitignore": "contact/2*\n"})
    assert "Git didn't commit it: " in goal.idyll("log", "weight=77").out
    assert goal.criteria()[0]["value"] == 77


def test_a_misspelt_field_or_an_unreadable_value_is_pointed_out(goal):
    goal.write(weight_goal())
    assert "If you meant `weight`, run `idyll undo` and log it again." in goal.idyll("log", "wieght=77").out
    assert "heavy" in goal.idyll("log", "weight=heavy").out.partition("Warnings")[2]
    assert "write it as `field=value`" in goal.idyll("log", "77").out


@pytest.mark.parametrize(
    "words",
    [
        ["weight="],
        ["weight=1", "weight=2"],
        ["date=2027-01-01"],
        ["weight=1", "--on", "2027-02-01"],
        ["weight=1", "--om", "2027-01-01"],
    ],
)
def test_a_mistake_writes_nothing(goal, words):
    assert goal.write(weight_goal()).idyll("log", *words).code == 2
    assert len(list((goal.path / "contact").iterdir())) == 1
