"""Failures that the users of other bots have reported."""

from pathlib import Path

import pytest
import yaml

from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights


@pytest.mark.parametrize("id", ["- id: c1\n", ""])
def test_the_same_gap_reworded_has_one_task(bot, github, id):
    goal = ideal(WEIGHT).replace("- id: c1\n", id)
    bot.push(weight_goal() | {"IDEAL.md": goal})
    bot.push({"IDEAL.md": goal.replace("Criterion 1", "I weigh little")})
    assert len([issue for issue in github.issues if issue.state == "open" and issue is not bot.status]) == 1


def test_a_week_without_rounds_spoils_no_rate(bot, github):
    goal = {"IDEAL.md": ideal("measure: rate of weight over 28 days; target: <= -0.5 kg")}
    bot.push(goal | weights(**{f"d{day}": 90 - day / 10 for day in range(1, 11)}))
    github.advance(days=8)
    bot.push(weights(**{f"d{day}": 90 - day / 10 for day in range(1, 19)}))
    assert "-0.7" in github.checks[-1].title


@pytest.mark.parametrize("verb", ["why", "reopen", "override", "select", "verify --in", "work --for", "lock x --pin"])
def test_an_argument_reaches_no_other_endpoint(bot, github, verb):
    bot.push(weight_goal())
    github.forget()
    reply = bot.say(f"/idyll {verb} ../../../user?x=1 because")
    assert bot.token not in reply
    paths = {request.path for request in github.requests} - {"/graphql"}
    assert all(path.startswith("/repos/owner/goal") and ".." not in path for path in paths)


def test_a_comment_that_starts_no_round_takes_no_place_in_the_queue():
    """GitHub keeps one waiting run, so such a comment would cancel a command's."""
    workflow = yaml.safe_load((Path(__file__).parents[2] / "templates/workflows/idyll.yml").read_text())
    runs, group = (
        " ".join(text.split()) for text in (workflow["jobs"]["round"]["if"], workflow["concurrency"]["group"])
    )
    assert group.startswith(f"${{{{ {runs} && 'idyll' || format('idyll-ignored-{{0}}', github.run_id) }}}}")
