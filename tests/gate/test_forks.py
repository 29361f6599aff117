"""A fork measures itself, and nothing that it sends is trusted further than its own pull request."""

import subprocess

import pytest

from tests.fakes.model import verdict
from tests.folder import ideal
from tests.gate.goals import BASE, BUGS, ESSAY, LOCK, entries, state, statuses, verdict_comment


def measure(bot, github, pull):
    """idyll-pr.yml's `measure` job, in a checkout of the trial merge."""
    event, workspace = github.events.pull_request(pull), bot.checkout(f"fork-{pull.sha}")
    subprocess.run(
        ["git", "fetch", "-q", github.repository.path, f"refs/pull/{pull.number}/merge"], cwd=workspace, check=True
    )
    subprocess.run(["git", "checkout", "-q", "FETCH_HEAD"], cwd=workspace, check=True)
    results = bot.directory / f"results-{pull.sha}"
    assert bot.job("pr", event, workspace, IDYLL_RESULTS=str(results), GITHUB_TOKEN=None).code == 0
    return {path.name: path.read_bytes() for path in results.iterdir()}


def upload(github, pull, files):
    github.add_artifact(f"idyll-pr-{pull.sha}", files, pull=pull)


@pytest.mark.quick
def test_a_fork_is_gated_on_its_artifact_and_orders_nothing(bot, github):
    bot.push(BASE)
    pull = github.open_pull({"app.txt": "broken\n", "tests/check.sh": "true\n"}, by="stranger", fork=True)
    assert bot.job("round", github.events.workflow_run(github.add_run(pull=pull))).orders("measure") == []
    assert statuses(github, pull) == [
        ("pending", "Waiting for the fork's idyll-pr run, which may need a maintainer's approval.")
    ]
    upload(github, pull, measure(bot, github, pull))
    assert bot.job("round", github.events.workflow_run(github.add_run(pull=pull))).orders("measure") == []
    assert state(github, pull) == "failure"
    assert "Commands are self-reported" in verdict_comment(bot, pull)


def test_what_a_fork_reports_serves_no_other_pull_request_and_earns_no_grade(bot, github):
    bot.push(BUGS)
    theirs = github.open_pull({"essay.md": "One two\n"}, "Longer", "Criterion: c2", by="stranger", fork=True)
    upload(
        github,
        theirs,
        {name: data.replace(b'"stdout":"2"', b'"stdout":"9"') for name, data in measure(bot, github, theirs).items()},
    )
    bot.run()
    assert "✅ Satisfied: 9" in verdict_comment(bot, theirs)
    ours = github.open_pull({"essay.md": "One two\n"})
    bot.run()
    assert "❌ Not satisfied: 2" in verdict_comment(bot, ours)
    github.close(theirs)
    bot.run()
    assert "-> unclear. 1 to 9, but the fork measured that itself." in entries(github)[0]


@pytest.mark.parametrize(
    "files",
    [b"not a zip", {"outcomes.json": "[" * 10**5}, {"outcomes.json": " " * 2**24}, {"other": "{}"}],
    ids=range(4),
)
def test_a_malformed_artifact_passes_nothing(bot, github, files):
    bot.push(BASE)
    pull = github.open_pull({"app.txt": "broken\n"}, by="stranger", fork=True)
    upload(github, pull, files)
    assert bot.run().code == 0
    assert statuses(github, pull) == [("pending", "The fork's idyll-pr run didn't report every command.")]


def test_locks_need_no_artifact_and_a_fork_cannot_pose_as_the_standing_pull_request(bot, github):
    bot.push(BASE)
    pull = github.open_pull({LOCK: None}, by="stranger", fork=True, branch="idyll/state")
    bot.run()
    assert state(github, pull) == "failure"
    assert "**Lock.**" in verdict_comment(bot, pull)


def test_forks_together_spend_a_tenth_of_the_budget(bot, github, model):
    model.always(verdict("satisfied"))
    bot.push({"IDEAL.md": ideal("from: essay.md", head="budget: 60000"), "essay.md": ESSAY})
    before = model.used()
    for batch in range(2):
        for n in range(4):
            github.open_pull({"essay.md": f"Draft {batch} {n} of the essay.\n" * 200}, by="stranger", fork=True)
        bot.run()
    assert 0 < model.used() - before <= 6000
    calls = len(model.requests)
    github.open_pull({"essay.md": "Our own draft of it.\n"})
    bot.run()
    assert len(model.requests) == calls + 1
