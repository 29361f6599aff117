"""Pushes to other branches, pull requests into them, stacks, and two pull requests with one head."""

import pytest

from tests.folder import ideal
from tests.gate.goals import ATTEMPTS, BASE, LATEST, LOCK, state, statuses

QUIET = BASE | {"IDEAL.md": ideal(LATEST)}
REWRITE = {"essay.md": "New.\n"}


def test_no_layer_of_a_stack_sets_the_rules_for_those_above_it(bot, github):
    bot.push(QUIET)
    lower = github.open_pull({"IDEAL.md": ideal(LATEST.replace("78", "90"))})
    middle = github.open_pull({"a.md": "a\n"}, base=lower.branch)
    upper = github.open_pull({"contact/2027-01-02.md": None}, base=middle.branch)
    bot.run()
    assert [state(github, pull) for pull in (lower, middle, upper)] == ["success", "success", "failure"]


def test_a_layer_is_gated_again_once_the_one_below_is_merged(bot, github):
    bot.push(QUIET | {LOCK: None})
    lower = github.open_pull({LOCK: BASE[LOCK]})
    upper = github.open_pull(REWRITE, base=lower.branch)
    bot.run()
    assert state(github, upper) == "success"
    github.merge(lower)
    github.edit(upper, base="main")
    bot.run()
    assert state(github, upper) == "failure"


def test_pull_requests_that_form_a_ring_are_gated(bot, github):
    bot.push(QUIET)
    for name in "ab":
        github.push({name: "x\n"}, name)
    pulls = [github.open_pull(None, branch=head, base=base) for head, base in ("ab", "ba")]
    bot.run()
    assert [state(github, pull) for pull in pulls] == ["success", "success"]


def test_another_branch_judges_by_its_own_rules_and_says_so(bot, github):
    bot.push(QUIET)
    github.push({LOCK: None}, "lax")
    pull = github.open_pull(REWRITE, base="lax")
    bot.run()
    assert statuses(github, pull) == [
        ("success", "No verdict moves. This was checked by the criteria and locks on lax.")
    ]
    github.edit(pull, base="main")
    bot.run()
    assert state(github, pull) == "failure"


def test_a_release_branch_is_gated_in_its_queue_and_takes_an_override(bot, github):
    bot.push(QUIET)
    github.push({"version": "1\n"}, "release/1")
    pull = github.open_pull(REWRITE, base="release/1")
    queued = github.tip(github.enqueue(pull))
    bot.run()
    assert (state(github, pull), state(github, queued)) == ("failure", "failure")
    bot.say(f"/idyll override {pull.sha} a backport", on=pull)
    assert state(github, pull) == "success"


@pytest.mark.parametrize("fork", [False, True])
def test_a_pull_request_into_a_lax_branch_lends_no_green_to_its_twin(bot, github, fork):
    bot.push(QUIET)
    github.push({LOCK: None}, "lax")
    lax = github.open_pull(REWRITE, base="lax")
    twin = github.open_pull({"x": "x\n"}, fork=True) if fork else github.open_pull(None, branch=lax.branch)
    github.move_head(twin, lax.sha)
    bot.run()
    assert {status for status, _ in statuses(github, lax)} == {"failure"}
    github.close(twin)
    bot.run()
    assert state(github, lax) == "success"


def test_a_twin_does_not_pass_a_grade_that_the_first_wrote_for_itself(bot, github):
    bot.push(QUIET)
    entry = f"- 2027-01-10 Mine -> worked. (for `c1`, `pr-{len(github.items) + 1}`)\n"
    pull = github.open_pull({"ATTEMPTS.md": ATTEMPTS + entry})
    bot.run()
    github.move_branch("twin", pull.sha, "owner")
    github.open_pull(None, branch="twin")
    bot.run()
    assert {status for status, _ in statuses(github, pull)} == {"failure"}


def test_a_push_to_a_branch_is_measured_once_also_when_it_becomes_a_pull_request(bot, github):
    bot.push(BASE | {"app.txt": "not yet\n"})
    sha = github.push({"app.txt": "ready\n"}, "draft")
    bot.run()
    assert bot.checks(sha) == {"idyll: c1": "success", "idyll: c2": "success"}
    github.forget()
    bot.run()
    assert not github.writes and len(github.requests) <= 10
    github.open_pull(None, branch="draft")
    assert bot.job("round", github.events.workflow_dispatch()).orders("measure") == []


def test_a_branch_with_a_pull_request_gets_only_its_gate(bot, github):
    bot.push(QUIET)
    pull = github.open_pull({"a.md": "a\n"})
    bot.run()
    github.close(pull)
    bot.run()
    assert bot.checks(pull.sha) == {}


def test_checks_by_a_branchs_own_criteria_are_replaced_when_it_is_offered(bot, github):
    bot.push(QUIET | {"contact/2027-01-02.md": "weight: 80\n"})
    sha = github.push({"IDEAL.md": ideal(LATEST.replace("78", "90"))}, "eased")
    bot.run()
    assert bot.checks(sha) == {"idyll: c1": "success"}
    github.open_pull(None, branch="eased")
    bot.run()
    assert bot.checks(sha) == {"idyll: c1": "neutral"}


@pytest.mark.parametrize(("age", "checked"), [(30, 0), (0, 5)])
def test_a_first_round_brings_no_flood_and_an_old_branch_is_checked_once_it_moves(bot, github, age, checked):
    github.push(QUIET)
    tips = [github.push({"a.md": f"{number}\n"}, f"old-{number}") for number in range(12)]
    github.advance(days=age)
    bot.run()
    bot.run()
    assert sum(bool(bot.checks(tip)) for tip in tips) == checked
    moved = github.push({"b.md": "b\n"}, "old-9")
    bot.run()
    assert list(bot.checks(moved)) == ["idyll: c1"]
