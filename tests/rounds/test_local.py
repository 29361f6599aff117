"""`idyll round` in a shell."""

import json

from inline_snapshot import snapshot

from tests.folder import run_idyll
from tests.rounds.goals import weight_goal, weights


def test_without_a_token_it_makes_the_branches_and_prints_the_rest(goal):
    head = goal.commit(weight_goal("run: test -f IDEAL.md"))
    goal.write({"IDEAL.md": "Half an edit", "new.md": "New.\n"}).git("add", "new.md")
    before = goal.git("status", "--porcelain")

    done = goal.idyll("round")

    assert done.out.startswith(
        "A goal: 1 satisfied, 1 not satisfied.\n\nDone\n- Commit to idyll/state: Record where things stand\n- Commit to idyll/ledger\n\nWith a GitHub token, a round would also\n"
    )
    assert "- Post the check idyll: c1 (Not satisfied: 80 kg)\n" in done.out
    assert done.out.endswith("To accept the new state: `git merge idyll/state`\n")
    assert (goal.git("rev-parse", "HEAD"), goal.git("status", "--porcelain")) == (head, before)


def test_merging_is_the_acceptance(goal):
    goal.commit(weight_goal("run: date +%N"))
    goal.idyll("round")
    goal.git("merge", "idyll/state")
    refs = goal.git("show-ref")
    assert not any(step["done"] for step in goal.json("round")["plan"])
    assert goal.git("show-ref") == refs
    goal.commit(weights(d10=77))
    goal.idyll("round")
    goal.git("merge", "idyll/state")
    assert "✅ Criterion 1 (`c1`): **Satisfied.**" in goal.read("STATE.md")


def test_a_checked_out_state_branch_is_left_alone(goal):
    goal.commit(weight_goal())
    goal.git("switch", "-qc", "idyll/state")
    head = goal.git("rev-parse", "HEAD")
    assert "`idyll/state` is checked out" in goal.idyll("round").out
    assert goal.git("rev-parse", "HEAD") == head


def test_a_dry_run_writes_nothing(goal):
    goal.commit(weight_goal())
    assert "Would do\n" in goal.idyll("round", "--dry-run").out
    assert goal.git("branch", "--format=%(refname:short)") == "main"


def test_a_dry_run_with_a_token_plans_what_the_round_then_does(bot, github):
    github.push(weight_goal())
    github.comment(github.open_issue(), "/idyll help")
    env = {"GITHUB_TOKEN": bot.token, "GITHUB_API_URL": github.api_url, "GITHUB_SERVER_URL": github.server_url}
    planned = json.loads(run_idyll(bot.checkout(), ["round", "--dry-run", "--json"], env).out)["plan"]
    assert github.writes == []
    done = json.loads(run_idyll(bot.checkout(), ["round", "--json"], env).out)["plan"]
    assert [step["what"] for step in planned] == [step["what"] for step in done if "idyll/gate" not in step["what"]]
    assert len(done) == len(github.writes)


def test_it_says_what_is_missing(goal):
    assert "needs a Git repository" in goal.write(weight_goal()).idyll("round").err
    goal.git("init")
    assert "Commit the folder first" in goal.idyll("round").err


def test_a_goal_that_is_not_committed_yet_is_not_called_missing(goal):
    goal.commit({"README.md": "Hello.\n"})

    done = goal.write(weight_goal()).idyll("round")

    assert (done.code, done.err) == snapshot((2, "A round reads commits, and none holds IDEAL.md. Commit it first.\n"))
