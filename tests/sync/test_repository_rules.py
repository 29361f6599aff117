"""The bot works under a repository's rules: workflows that it may not touch, signed commits, no pull requests."""

import pytest

from tests.folder import ideal
from tests.rounds.goals import weight_goal, weights

WORKFLOW = {".github/workflows/ci.yml": "on: push\n"}
WORKER = {
    "IDEAL.md": ideal("run: wc -w < text.list; target: >= 5"),
    "text.list": "one\n",
    "w.sh": "echo word >> text.list; printf '\\377' > text.bin; rm old.list; echo Add a word\n",
    "old.list": "old\n",
    "registers/workers/w.md": "---\nrun: sh w.sh\nmay_edit: [text.list, text.bin, old.list]\n---\nBe brief.\n",
}


def test_a_branch_that_can_t_pass_a_workflow_change_is_made_anew(bot, github):
    github.guards_workflow_moves = True
    bot.push(weight_goal())
    first = bot.standing
    bot.push(WORKFLOW | weights(d9=77))
    assert (first.state, github.commits(bot.standing.sha)[1].sha) == ("closed", github.tip())
    assert "Needs your attention" not in bot.status.body
    github.close(bot.standing)
    bot.push(weights(d9=80))
    assert len(bot.pulls()) == 1, "the first wasn't turned down"


def test_a_branch_with_people_s_work_is_added_to_where_it_stands(bot, github):
    github.guards_workflow_moves = github.protected = True
    bot.push(weight_goal())
    github.push({"notes.md": "Mine\n"}, branch="idyll/state")
    bot.say("/idyll log weight=79")
    bot.push(WORKFLOW | weights(d9=77))
    bot.say("/idyll log weight=76")
    assert [pull.state for pull in github.pulls] == ["open", "open"]
    assert (len(github.commits("main..idyll/inbox")), len(github.commits("main..idyll/state"))) == (2, 3)


@pytest.mark.parametrize("branches", ["main", "*"])
def test_under_a_signed_commit_rule_records_and_the_state_can_be_merged(bot, github, branches):
    github.signed_branches = branches
    bot.push(weight_goal())
    assert "Committed" in bot.say("/idyll log weight=77")
    assert "Idyll-Author: owner <" in github.commits()[0].message
    assert len(github.commits("main..idyll/state")) == 1, "it knows its signed commit as its own"
    github.protected = True
    bot.say("/idyll log weight=76")
    github.forget()
    bot.run()
    assert github.writes == []
    for pull in bot.pulls("idyll/"):
        github.merge(pull, "squash")
    assert len([path for path in github.files() if path.startswith(("STATE", "contact/2027"))]) == 3


def test_under_a_signed_commit_rule_a_candidate_is_gated_and_can_be_merged(bot, github):
    github.protected = github.protection_requires_signatures = True
    bot.push(WORKER)
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work")
    assert [status.state for status in github.statuses if status.sha == pull.sha][-1] == "success"
    github.merge(pull)
    assert (github.repository.blob("main", "text.bin"), github.read("old.list")) == (b"\xff", None)


def test_a_personal_token_is_told_that_it_can_t_sign(bot, github):
    github.signed_branches = "*"
    bot.token = github.personal_token("owner")
    bot.push(weight_goal())
    assert "GitHub signs them for the Action's token or an App's" in bot.status.body


def test_without_pull_requests_the_rest_is_done_and_the_setting_is_named(bot, github):
    github.has_pull_requests = False
    github.protected = True
    assert bot.push(weight_goal()).code == 0
    assert bot.checks() == {"idyll: c1": "neutral"}
    assert "Pull requests are turned off" in bot.status.body
    assert "on the branch `idyll/inbox`. Pull requests are turned off" in bot.say("/idyll log weight=77")
    github.forget()
    bot.run()
    assert github.writes == []
    github.has_pull_requests = True
    bot.run()
    assert sorted(pull.branch for pull in github.pulls) == ["idyll/inbox", "idyll/state"]
