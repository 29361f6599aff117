"""Under `steward: work`, a week with an agent that is handed its tasks and opens its own pull requests."""

import pytest

from tests.fakes.github import COPILOT
from tests.folder import ideal
from tests.work.test_unattended import WORK, comments, days, passes
from tests.work.workers import task, worker

ACTIONS = "github-actions[bot]"
GUARD = "run: sh guard.sh"
DISPATCHED = {"registers/workers/agent.md": "---\ndispatch: agent.yml\n---\n"}
ASSIGNED = {"registers/workers/agent.md": f"---\nassign: {COPILOT}\n---\n"}


def goal(gaps=1):
    criteria = [f"run: test -f notes/c{number}" for number in range(1, gaps + 1)]
    guard = "if test -f stray; then echo A stray file; exit 1; fi\n"
    return {"IDEAL.md": ideal(*criteria, GUARD, head=WORK), "guard.sh": guard}


def hand_overs(github):
    return [dispatch for dispatch in github.dispatches if dispatch.workflow == "agent.yml"]


def criterion_of(dispatch):
    return dispatch.inputs["brief"].split()[-1].strip("`")


def answer(bot, dispatch, files):
    """Do what the workflow of `init --agent` does with its agent's edits."""
    last_line = dispatch.inputs["brief"].splitlines()[-1]
    body = last_line * last_line.startswith("Criterion: ")
    pull = bot.github.open_pull(files, "Work by agent", body, ACTIONS, branch=f"agent/idyll-{dispatch.run.id}-1")
    dispatch.run.status, dispatch.run.conclusion = "completed", "success"
    bot.run()
    return pull


def on_issues(github):
    """The bot's comments, but for the gate's one on each pull request."""
    return [comment for comment in comments(github) if "key=gate " not in comment]


def assignments(github):
    return [request for request in github.writes if request.path.endswith("/assignees")]


def test_three_passing_pull_requests_wait_and_a_merge_makes_room_for_the_fourth(bot, github):
    bot.push(goal(4) | DISPATCHED)
    assert [criterion_of(each) for each in hand_overs(github)] == ["c1", "c2", "c3"]
    pulls = [answer(bot, each, {f"notes/{criterion_of(each)}": ""}) for each in hand_overs(github)]
    days(bot, github, 7)
    assert len(hand_overs(github)) == 3 and all(passes(github, pull) for pull in pulls) and not on_issues(github)
    assert "The steward is waiting. What was done waits for your review." in bot.status.body
    github.merge(pulls[0])
    bot.run(github.events.push())
    assert [criterion_of(each) for each in hand_overs(github)[3:]] == ["c4"]


def test_a_failing_pull_request_is_closed_and_the_agent_is_told_why(bot, github):
    bot.push(goal() | DISPATCHED)
    bad = answer(bot, hand_overs(github)[0], {"notes/c1": "", "stray": ""})
    _, again = hand_overs(github)
    assert bad.state == "closed" and "A stray file" in again.inputs["brief"]
    good = answer(bot, again, {"notes/c1": ""})
    days(bot, github, 7)
    assert good.state == "open" and len(hand_overs(github)) == 2 and not on_issues(github)


@pytest.mark.parametrize("why", ["no gain", "conflict"])
def test_a_pull_request_that_is_of_no_use_is_done_again(bot, github, why):
    bot.push(goal() | DISPATCHED)
    if why == "no gain":
        pull = answer(bot, hand_overs(github)[0], {"other": ""})
    else:
        pull = answer(bot, hand_overs(github)[0], {"notes/c1": "", "other": "one\n"})
        bot.push({"other": "two\n"})
    assert pull.state == "closed" and len(hand_overs(github)) == 2


@pytest.mark.parametrize("how", ["commit", "reopen"])
def test_a_pull_request_that_a_person_has_taken_over_is_left_alone(bot, github, how):
    bot.push(goal() | DISPATCHED)
    if how == "commit":
        pull = answer(bot, hand_overs(github)[0], {"notes/c1": ""})
        github.push_to(pull, {"stray": ""}, by="owner")
    else:
        pull = answer(bot, hand_overs(github)[0], {"notes/c1": "", "stray": ""})
        github.reopen(pull)
    asked = len(hand_overs(github))
    days(bot, github, 4)
    assert pull.state == "open" and len(hand_overs(github)) == asked


def test_an_agent_that_never_answers_is_asked_again_only_after_two_days(bot, github):
    bot.push(goal() | DISPATCHED)
    days(bot, github, 1)
    assert len(hand_overs(github)) == 1
    days(bot, github, 1)
    _, again = hand_overs(github)
    assert "opened no pull request" in again.inputs["brief"] and not comments(github)


def test_an_agent_whose_runs_all_fail_is_paused_with_one_comment(bot, github):
    bot.push(goal() | DISPATCHED)
    for _ in range(8):
        run = hand_overs(github)[-1].run
        run.status, run.conclusion = "completed", "failure"
        days(bot, github, 1)
    [comment] = comments(github)
    assert len(hand_overs(github)) == 6 and "Work on `c1` is paused" in comment


def test_steps_are_handed_over_one_by_one_and_a_merge_ticks_each(bot, github):
    bot.push(goal(0) | DISPATCHED | {"PLANS.md": "- [ ] Draft it\n- [ ] Proofread it\n"})
    pull = answer(bot, hand_overs(github)[0], {"draft": ""})
    days(bot, github, 3)
    assert len(hand_overs(github)) == 1 and "What was done waits for your review." in bot.status.body
    github.merge(pull)
    bot.run(github.events.push())
    assert github.read("PLANS.md") == "- [x] Draft it\n- [ ] Proofread it\n"
    bad = answer(bot, hand_overs(github)[1], {"stray": ""})
    brief = hand_overs(github)[2].inputs["brief"]
    assert bad.state == "closed" and "Proofread it" in brief and "A stray file" in brief


def test_a_refused_hand_over_is_told_once_and_tried_again_each_day(bot, github):
    bot.push(goal(2) | ASSIGNED)
    days(bot, github, 7)
    [comment] = comments(github)
    assert "GitHub didn't assign" in comment and "The steward is waiting." in bot.status.body
    bot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    days(bot, github, 1)
    assert task(github).assignees == task(github, "c2").assignees == [COPILOT]


def test_a_silent_assignee_is_told_of_once_and_asked_again_when_it_is_unassigned(bot, github):
    bot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    bot.push(goal() | ASSIGNED)
    days(bot, github, 7)
    [comment] = bot.status.comments
    assert "Unassign it" in comment.body and len(assignments(github)) == 1 and not task(github).comments
    task(github).assignees.clear()
    days(bot, github, 1)
    assert task(github).assignees == [COPILOT]


def test_another_worker_takes_the_task_of_a_silent_assignee(bot, github):
    bot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    bot.push(goal() | ASSIGNED | worker("mkdir notes; touch notes/c1"))
    days(bot, github, 3)
    [pull] = bot.pulls("idyll/work")
    assert passes(github, pull) and len(assignments(github)) == 1


def test_an_assignees_failing_pull_request_stays_open_and_the_owner_is_told_once(bot, github):
    bot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    bot.push(goal() | ASSIGNED)
    pull = github.open_pull({"notes/c1": "", "stray": ""}, body=f"Fixes #{task(github).number}", by=COPILOT)
    days(bot, github, 7)
    [comment] = bot.status.comments
    assert f"PR {pull.number}" in comment.body and "request changes" in comment.body and pull.state == "open"
    github.push_to(pull, {"stray": None}, by=COPILOT)
    days(bot, github, 1)
    assert "The steward is waiting. What was done waits for your review." in bot.status.body


def test_an_assignee_gets_a_steps_own_issue(bot, github):
    bot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    bot.push(goal(0) | ASSIGNED | {"PLANS.md": "- [ ] Draft it\n"})
    assert [issue.title for issue in github.issues if issue.assignees] == ["Task: Draft it"]
