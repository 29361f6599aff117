"""`init --agent`, and Copilot's recipe. The other two workflows are run in tests/act/test_agents.py."""

import pytest

from tests.fakes.github import COPILOT
from tests.work.workers import counting, reports, task


@pytest.fixture
def installed(goal):
    goal.commit({"README.md": "Hello\n"})
    goal.idyll("init", "health", "--action", "acme/idyll@v1")
    return goal


@pytest.fixture
def with_copilot(installed, bot):
    [worker] = installed.json("init", "health", "--agent", "copilot")["written"]
    bot.push(counting() | {"registers/workers/copilot.md": installed.read(worker)})
    return bot


@pytest.mark.parametrize(("agent", "secret"), [("claude", "ANTHROPIC_API_KEY"), ("codex", "OPENAI_API_KEY")])
def test_a_recipe_is_a_worker_its_workflow_and_the_secret_to_add(installed, agent, secret):
    done = installed.idyll("init", "health", "--agent", agent)

    assert f"add `{secret}`" in done.out
    assert f"dispatch: idyll-{agent}.yml\n" in installed.read(f"health/registers/workers/{agent}.md")
    assert f"secrets.{secret}" in installed.read(f".github/workflows/idyll-{agent}.yml")


def test_a_persons_token_assigns_copilot_and_does_nothing_else(with_copilot, github):
    with_copilot.inputs["IDYLL_ASSIGN_TOKEN"] = github.personal_token("owner")
    seen = len(github.requests)

    with_copilot.say("/idyll work --worker copilot", on=task(github))

    assert task(github).assignees == [COPILOT]
    as_the_person = [request for request in github.requests[seen:] if request.user == "owner"]
    assert [(request.method, request.path.rpartition("/")[2]) for request in as_the_person] == [("POST", "assignees")]


@pytest.mark.parametrize("token", ["", "expired"])
def test_a_missing_or_refused_token_is_named_in_the_report(with_copilot, github, token):
    with_copilot.inputs["IDYLL_ASSIGN_TOKEN"] = token

    with_copilot.say("/idyll work --worker copilot", on=task(github))

    [report] = reports(with_copilot, task(github))
    assert report.startswith("**Not started.**")
    assert "`assign-token`" in report
    assert "GITHUB_TOKEN" not in report.replace("\\", "")
