"""The workflows that release 0.1.0 wrote, with today's action."""

from tests.act.runner import PUBLISHED
from tests.gate.goals import state
from tests.install.released import released_workflows
from tests.work.workers import counting, task


def test_every_job_of_the_released_workflows_still_works(act, bot, github):
    sha = github.push(counting() | released_workflows(PUBLISHED))

    pushed = act.run(github.events.push())

    assert pushed.jobs == [("round", "success"), ("measure", "success"), ("publish", "success")]
    assert bot.checks(sha) == {"idyll: c1": "neutral"}

    asked = act.run(github.events.issue_comment(github.comment(task(github), "/idyll work")))

    assert asked.jobs == [("round", "success"), ("work", "success"), ("publish", "success")]
    [candidate] = bot.pulls("idyll/work/")
    assert github.read("text.list", candidate.sha) == "one\nword\n"

    fork = github.open_pull({"text.list": "one two three four five\n"}, by="stranger", fork=True)
    measured = act.run(github.events.pull_request(fork))

    assert measured.jobs == [("measure", "success")]
    [(name, files)] = measured.artifacts.items()
    bot.run(github.events.workflow_run(github.add_artifact(name, files, pull=fork).run))
    assert state(github, fork) == "success"
