"""With `workers: apart`, workers have runs of their own, and other rounds go on while they work."""

import pytest

from tests.gate.goals import state
from tests.work.workers import counting, reports, task


@pytest.fixture
def bot(bot):
    bot.inputs = {"IDYLL_WORKERS": "apart"}
    bot.push(counting())
    return bot


def ask_for_work(bot, github):
    """Runs the round that hears the command, and gives the event of the run that it starts."""
    comment = github.comment(task(github), "/idyll work")
    assert bot.job(event=github.events.issue_comment(comment)).orders("work") == []
    assert github.dispatches[-1].inputs == {"depth": "0", "work": "true"}
    return github.events.workflow_dispatch(github.dispatches[-1].inputs)


def test_commands_are_answered_and_gates_decided_while_a_worker_works(bot, github):
    workers_run = ask_for_work(bot, github)
    job, meanwhile = bot.job, []

    def slow(mode="round", *rest, **env):
        if mode == "work":
            bot.job = job
            github.advance(minutes=50)
            pull = github.open_pull({"text.list": "one two\n"})
            meanwhile.extend([bot.say("/idyll status"), state(github, pull), reports(bot, task(github))])
            job("prepare", rest[0], bot.checkout("matrix"), IDYLL_ORDER=env["IDYLL_ORDER"])
        return job(mode, *rest, **env)

    bot.job = slow
    bot.run(workers_run)

    reply, gate, reported = meanwhile
    assert reply and gate == "success" and reported == []
    [candidate] = bot.pulls("idyll/work/")
    assert state(github, candidate) == "success" and reports(bot, task(github)) == []


def test_a_workers_run_measures_nothing_and_a_second_one_starts_no_worker_again(bot, github):
    workers_run = ask_for_work(bot, github)
    github.open_pull({"text.list": "one two\n"})
    first = bot.job(event=workers_run)
    assert (len(first.orders("work")), first.orders("measure")) == (1, [])
    assert bot.job(event=workers_run).orders("work") == []


def test_a_worker_that_its_own_run_does_not_bring_back_is_reported(bot, github, tmp_path):
    workers_run = ask_for_work(bot, github)
    bot.job(event=workers_run)
    bot.job(event=workers_run, IDYLL_RESULTS=str(tmp_path / "empty"))
    assert len(reports(bot, task(github))) == 1 and not bot.pulls("idyll/work/")


def test_a_workers_run_that_never_starts_is_asked_for_again(bot, github):
    ask_for_work(bot, github)
    bot.run()
    assert len(bot.pulls("idyll/work/")) == 1


def test_a_mistyped_setting_is_named(bot):
    job = bot.job(IDYLL_WORKERS="away")
    assert job.code == 2 and "`here` or `apart`" in job.log
