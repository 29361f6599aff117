"""A fork or a template brings the bot's branches along, but not the issues and pull requests that they name."""

import pytest

from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.rounds.goals import weight_goal, weights

LEDGER = "idyll/ledger"


def fork(original, copy):
    copy.repository.git("fetch", "-q", str(original.repository.path), "refs/heads/*:refs/heads/*")


def template(original, copy):
    people = dict.fromkeys(["author", "committer"], "Owner <owner@example.com>")
    for branch in original.branches:
        files = {path: original.repository.blob(branch, path) for path in original.files(branch)}
        sha = copy.repository.commit(parents=[], files=files, message="Initial commit", when=copy.now, **people)
        copy.move_branch(branch, sha, "owner")


@pytest.fixture
def copy(bot, github, tmp_path):
    """An empty repository, beside one whose ledger remembers a closed task."""
    for kg in (80, 77, 76):
        bot.push(weight_goal() | weights(d9=kg))
    assert '"number":3' in github.read("tables/closed.json", LEDGER)
    with FakeGitHub(tmp_path / "copy", "other/goal") as copy:
        copy.now = github.now
        yield copy


@pytest.mark.parametrize("make", [fork, template])
def test_a_copy_keeps_the_verdicts_and_forgets_the_numbers(github, copy, tmp_path, make):
    make(github, copy)
    bot = Bot(copy, tmp_path / "other runner")
    bot.push(weights(d9=75))
    assert '"number":3' not in (copy.read("tables/closed.json", LEDGER) or "")
    assert copy.read("verdicts/2027-01.jsonl", LEDGER).startswith(github.read("verdicts/2027-01.jsonl", LEDGER))
    assert [commit.author for commit in copy.commits(f"main..{bot.standing.sha}")] == ["Idyll <bot@idyll.invalid>"]


def test_a_ledger_that_names_no_repository_overwrites_no_issue(github, copy, tmp_path):
    github.push({"REPOSITORY": None}, branch=LEDGER)
    fork(github, copy)
    theirs = [copy.open_issue("Mine", "My words") for _ in range(3)]
    bot = Bot(copy, tmp_path / "other runner")
    bot.push(weights(d9=82))
    copy.advance(days=9)  # a task that records closed isn't reopened at once
    bot.run()
    assert {(issue.title, issue.body) for issue in theirs} == {("Mine", "My words")}
    assert len([issue for issue in copy.issues if "key=task:" in issue.body]) == 1
