"""The workflows of `init --agent`, with a stand-in for each vendor's action."""

import pytest

from tests.act.runner import PUBLISHED
from tests.gate.goals import state
from tests.work.workers import counting, reports, task


@pytest.mark.parametrize(("agent", "key"), [("claude", "ANTHROPIC_API_KEY"), ("codex", "OPENAI_API_KEY")])
def test_an_agents_edits_become_a_gated_pull_request_for_the_task(act, bot, github, agent, key):
    act.secrets[key] = "made-up"
    act.install(counting(), "--action", PUBLISHED, "--agent", agent)
    bot.run()
    bot.say(f'/idyll work --worker {agent} "keep $(this) as text"', on=task(github))
    [asked] = [dispatch for dispatch in github.dispatches if dispatch.workflow == f"idyll-{agent}.yml"]

    run = act.run(github.events.workflow_dispatch(asked.inputs, asked.workflow), asked.workflow)

    assert run.jobs == [("work", "success"), ("propose", "success")]
    [pull] = [pull for pull in github.pulls if pull.branch.startswith(f"{agent}/")]
    assert pull.body == "Criterion: `c1`"
    assert "keep $(this) as text" in github.read("prompt.txt", pull.sha)
    assert github.dispatches[-1].workflow == "idyll.yml"
    bot.run()
    assert state(github, pull) == "success"
    assert reports(bot, task(github))[0].startswith(f"**Started.** `{agent}` opened #{pull.number}")
