"""A pull request whose `measure` job fails or is cancelled."""

import json

from tests.folder import ideal
from tests.gate.goals import state, statuses, verdict_comment

BASE = {"IDEAL.md": ideal("run: sh check.sh"), "check.sh": "test ! -e bad\n"}


class MeasureJobs:
    """Makes the `measure` jobs fail while `fails` says so of their commits, and counts those."""

    def __init__(self, bot, fails=lambda commits: len(commits) > 1):
        self.fails, self.failed, self._job = fails, 0, bot.job
        bot.job = self._run

    def _run(self, mode="round", *rest, **env):
        if mode == "measure" and self.fails(json.loads(env["IDYLL_ORDER"])["commits"]):
            self.failed += 1
            return None
        return self._job(mode, *rest, **env)

    def mend(self):
        self.fails = lambda commits: False


def test_the_gate_says_that_the_job_failed_and_tries_again_each_day(bot, github):
    bot.push(BASE)
    jobs = MeasureJobs(bot)
    pull = github.open_pull({"bad": ""})
    bot.run()
    assert statuses(github, pull)[-1] == (
        "pending",
        "Unchecked: c1. The measure job for c1 failed or was cancelled. It is tried again daily, and after a push.",
    )
    assert "The workflow's log says why" in verdict_comment(bot, pull)
    assert "still being measured" not in verdict_comment(bot, pull)
    bot.run()
    assert jobs.failed == 3
    github.advance(days=1)
    bot.run()
    assert (jobs.failed, len(statuses(github, pull))) == (4, 2)

    jobs.mend()
    github.advance(days=1)
    bot.run()
    assert state(github, pull) == "failure" and "cancelled" not in verdict_comment(bot, pull)


def test_a_job_that_fails_once_is_run_again_without_a_word(bot, github):
    bot.push(BASE)
    jobs = MeasureJobs(bot, lambda commits: not jobs.failed)
    pull = github.open_pull({"good": ""})
    bot.run()
    assert [name for name, _ in statuses(github, pull)] == ["pending", "success"] and not pull.comments


def test_a_push_that_mends_the_base_is_measured_at_once(bot, github):
    bot.push(BASE)
    broken = github.tip()
    MeasureJobs(bot, lambda commits: broken in commits)
    pull = github.open_pull({"good": ""})
    bot.run()
    bot.push({"requirements.txt": "mended\n"})
    assert state(github, pull) == "success"
