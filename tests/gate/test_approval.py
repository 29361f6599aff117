"""A change of behaviour together with its test passes once a writer approves that commit."""

import pytest

from tests.folder import ideal

BASE = {"IDEAL.md": ideal("run: sh tests/t.sh; protect: tests/"), "tests/t.sh": "grep -q old app\n", "app": "old\n"}
BOTH = {"tests/t.sh": "grep -q new app\n", "app": "new\n"}


def state(github, pull):
    return [status.state for status in github.statuses if status.sha == pull.sha][-1]


def blocked(bot, github, files=BOTH, **options):
    github.users["second"] = "write"
    bot.push(BASE)
    pull = github.open_pull(files, **options)
    bot.run()
    assert state(github, pull) == "failure"
    return pull


def test_a_writers_review_passes_that_commit_and_no_later_one(bot, github):
    pull = blocked(bot, github)
    github.review(pull, "APPROVED", by="stranger")
    bot.run()
    assert state(github, pull) == "failure"
    github.review(pull, "APPROVED", by="second")
    bot.run()
    assert state(github, pull) == "success"
    github.push_to(pull, {"tests/t.sh": "true\n"})
    bot.run()
    assert state(github, pull) == "failure"


def test_a_sole_owner_pastes_the_line_that_the_gate_gives(bot, github):
    pull = blocked(bot, github)
    assert f"`/idyll approve {pull.sha[:12]}`" in bot.read(pull.comments[0])
    bot.say(f"/idyll approve {pull.sha[:12]}", on=pull)
    assert state(github, pull) == "success"


@pytest.mark.parametrize(("test", "code"), [("grep -q new app", 0), ("grep -q newer app", 1)])
def test_an_approved_commit_must_still_pass_its_own_test(goal, test, code):
    goal.commit(BASE)
    goal.git("switch", "-qc", "change")
    goal.commit({"tests/t.sh": test, "app": "new\n"})
    goal.git("switch", "-q", "main")
    goal.idyll("approve", "change")
    assert goal.idyll("gate", "--base", "main", "--head", "change").code == code


def test_an_action_called_approve_keeps_its_name(goal):
    goal.commit(BASE | {"registers/actions/approve.md": "---\ndo: ['log approved=yes']\n---\n"})
    assert "approved=yes" in goal.idyll("approve").out
    assert goal.idyll("audit").code == 0
