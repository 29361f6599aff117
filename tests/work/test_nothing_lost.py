"""A worker's patch outlasts a failure, and the worker runs once."""

import json
import shutil

import pytest

from tests.work.test_on_github import candidates, file, ordered, publish
from tests.work.workers import counting, reports, task

RESULT = {"message": "Add a word", "patch": [file("text.list", "one two\n")]}


def pushes_to(branch):
    return lambda request: request.method == "PUSH" and branch in request.path


def opens_a_pull(request):
    return request.method == "POST" and request.path.endswith("/pulls")


def assert_one_candidate(bot, github):
    assert bot.job().orders("work") == []
    [pull] = candidates(bot, "all")
    assert (pull.title, github.read("text.list", pull.branch)) == ("Add a word", "one two\n")


@pytest.mark.parametrize(
    "failing", [pushes_to("idyll/work"), pushes_to("idyll/ledger"), opens_a_pull], ids=["push", "ledger", "pull"]
)
def test_a_patch_survives_a_write_that_fails_throughout_the_publish_job(bot, github, tmp_path, failing):
    bot.push(counting())
    [order] = ordered(bot, github)
    github.fail(failing)
    publish(bot, tmp_path, order["key"], RESULT)
    github.recover()
    github.advance(hours=8)
    assert_one_candidate(bot, github)
    assert RESULT["patch"][0]["content"] not in github.read("tables/jobs.json", "idyll/ledger")


@pytest.mark.parametrize("from_a_fork", [False, True])
def test_without_a_publish_job_the_patch_is_taken_from_its_own_runs_artifact(bot, github, from_a_fork):
    bot.push(counting())
    comment = github.comment(task(github), "/idyll work")
    [order] = bot.job("round", github.events.issue_comment(comment)).orders("work")
    key = order["key"]
    pull = None
    if from_a_fork:
        pull = github.open_pull({"other.md": "x\n"}, by="stranger", fork=True)
    github.add_artifact(f"idyll-work-{key}", {f"work-{key}.json": json.dumps({"key": key, **RESULT})}, pull=pull)
    github.advance(hours=8)
    if from_a_fork:
        bot.job()
        assert "never came back" in reports(bot, task(github))[0]
    else:
        assert_one_candidate(bot, github)


def test_a_job_whose_order_was_not_saved_is_ordered_by_the_next_round(bot, github):
    bot.push(counting())
    github.fail(pushes_to("idyll/ledger"))
    assert ordered(bot, github) == []
    github.recover()
    assert len(bot.job().orders("work")) == 1


@pytest.mark.parametrize("purged_file", ["secret.txt", "text.list"])
def test_a_candidate_holds_nothing_that_was_purged_while_its_worker_ran(bot, github, tmp_path, purged_file):
    github.push(counting())
    bot.push({purged_file: "password\n"})
    [order] = ordered(bot, github)
    github.push({"secret.txt": None, "text.list": "one\n"}, amend=True)
    if purged_file == "text.list":
        publish(bot, tmp_path, order["key"], {"patch": [file("text.list", "password two\n")]})
        assert "history was rewritten" in reports(bot, task(github))[0]
    else:
        publish(bot, tmp_path, order["key"], RESULT)
        assert_one_candidate(bot, github)
    work_branches = [branch for branch in github.branches if branch.startswith("idyll/work")]
    assert "password" not in github.repository.git("log", "-p", "main", *work_branches)


def test_a_weekly_worker_keeps_its_week_without_the_ledger(bot, github):
    bot.push(counting("true", schedule="weekly", budget=1))
    github.advance(days=1)
    github.delete_branch("idyll/ledger")
    shutil.rmtree(bot.checkout())
    for days, jobs in ((0, 1), (5, 1), (1, 2)):
        github.advance(days=days)
        bot.run()
        assert len(reports(bot, task(github))) == jobs


def test_a_stray_keys_line_is_an_error(goal):
    goal.commit(counting() | {"registers/workers/w.md": "keys: [MY_KEY]\n"})
    assert "These settings can't be read" in goal.idyll("work").err
