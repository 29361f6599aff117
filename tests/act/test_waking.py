"""Which events start which jobs."""

from dataclasses import replace

from tests.act.runner import PUBLISHED
from tests.folder import ideal

GOAL = {"IDEAL.md": ideal("run: true")}


def test_a_comment_starts_a_round_only_with_a_command_or_in_a_thread(act, github):
    act.install(GOAL, "--action", PUBLISHED)
    thread = "<!-- idyll:1 key=thread:.:jobs/acme basis= -->"

    def started(issue, text):
        return act.started(github.events.issue_comment(github.comment(issue, text)))

    assert started(github.open_issue(), "Looks good to me.") == []
    assert started(github.open_issue(), "/idyll status") == ["round"]
    assert started(github.open_issue("A copy", thread, by="stranger"), "Hello.") == []
    assert started(github.open_issue("Acme", thread, labels=["idyll"]), "They called.") == ["round"]


def test_an_issue_starts_a_round_only_with_a_persons_command(act, github):
    act.install(GOAL, "--action", PUBLISHED)

    def started(body):
        return act.started(github.events.issues(github.open_issue("Today", body)))

    assert started("It is slow.") == []
    assert started("/idyll log weight=79") == ["round"]
    assert started("<!-- idyll:1 key=status basis= -->\nNext: `/idyll help`") == []


def test_a_push_to_another_branch_costs_one_round_from_the_default_branch(act, github):
    act.install(GOAL, "--action", PUBLISHED)
    sha = github.push({"draft.md": "Words.\n"}, "draft")
    pushed = replace(github.add_run(), event="push", conclusion="skipped", branch="draft", sha=sha)

    assert act.started(github.events.push("draft")) == []
    assert act.started(github.events.push("draft"), "idyll-pr.yml") == []
    assert act.started(github.events.workflow_run(pushed)) == ["round"]


def test_a_push_that_wakes_the_bot_anyway_starts_no_second_round(act, github):
    act.install(GOAL, "--action", PUBLISHED)
    synchronized = github.add_run(pull=github.open_pull({"a.md": "A\n"}))
    to_the_pull = replace(synchronized, event="push", conclusion="skipped")
    to_the_default = replace(to_the_pull, branch=github.default_branch, number=None)

    assert act.started(github.events.workflow_run(synchronized)) == ["round"]
    assert act.started(github.events.workflow_run(to_the_pull)) == []
    assert act.started(github.events.push()) == ["round"]
    assert act.started(github.events.workflow_run(to_the_default)) == []


def test_an_inline_comment_wakes_the_bot_only_with_a_command(act, github):
    act.install(GOAL, "--action", PUBLISHED)
    pull = github.open_pull({"a.md": "A\n"})

    def started(text):
        github.review(pull, "COMMENTED", comments=[("a.md", 1, text)])
        return act.started(github.events.pull_request_review_comment(pull))

    assert started("/idyll verify") == ["wake"]
    assert started("A typo.") == []
    skipped = replace(github.add_run(pull=pull), event="pull_request_review_comment", conclusion="skipped")
    assert act.started(github.events.workflow_run(skipped)) == []


def test_a_pull_request_event_with_nothing_to_measure_only_wakes_the_bot(act, github):
    act.install(GOAL, "--action", PUBLISHED)
    ours = github.open_pull({"a.md": "A\n"})
    stacked = github.open_pull({"c.md": "C\n"}, base=ours.branch)
    theirs = github.open_pull({"b.md": "B\n"}, by="stranger", fork=True)
    github.review(theirs)
    events = [
        github.events.pull_request(ours),
        github.events.pull_request(stacked),
        github.events.pull_request_review(theirs),
        github.events.merge_group(github.enqueue(ours)),
    ]
    github.close(theirs)
    events.append(github.events.pull_request(theirs, "closed"))

    assert [act.started(event) for event in events] == [["wake"]] * 5
