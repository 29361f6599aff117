"""Which comments start a job, and what a day of plain words costs."""

import pytest
import yaml

from tests.conversation import WRITE
from tests.folder import ideal
from tests.install.conditions import started
from tests.install.released import MAIN, released_workflows
from tests.install.test_workflows import BOT, PULLS
from tests.rounds.goals import weight_goal
from tests.rounds.test_minutes import Costs
from tests.threads.goals import records

ON = "steward: advise"


@pytest.mark.parametrize(
    ("key", "wakers"),
    [
        ("status:.", ["owner"]),
        ("task:.:c1", ["owner"]),
        ("thread:.:jobs/acme", ["owner", "stranger", "critic[bot]"]),
        ("idyll/work/c1-1234", ["owner"]),
        ("idyll/state", []),
        ("", []),
    ],
)
def test_plain_words_start_a_round_only_where_the_bot_listens(github, key, wakers):
    github.push({"IDEAL.md": ideal()})
    body = f"<!-- idyll:1 key={key} basis= -->"
    if ":" in key:
        place = github.open_issue(body=body, labels=["idyll"])
    else:
        place = github.open_pull({"a.md": "A\n"}, body=key and body)

    def wakes(text, by):
        return started(BOT, github.events.issue_comment(github.comment(place, text, by=by)))

    assert [by for by in ("owner", "stranger", "critic[bot]") if wakes("Hello.", by)] == wakers
    assert wakes("/idyll status", "owner") == ["round"]
    assert wakes("<!-- idyll:1 key=reply:1 basis= -->\nTry `/idyll help`.", "owner") == []


def test_a_daily_comment_costs_two_jobs_a_day_even_with_a_token_whose_writes_are_events(bot, github):
    bot.token = github.token(WRITE, app="keeper")
    bot.push(weight_goal(head=ON))
    assert started(BOT, github.events.push()) == ["round"]
    costs = Costs(bot, github)
    for text in ("Slept badly.", "/idyll log weight=79"):
        jobs = costs.schedule() + costs.command(text)
        caused = started(BOT, github.events.push())
        synchronized = github.events.pull_request(bot.standing, "synchronize")
        assert synchronized.payload["sender"]["login"] == "keeper[bot]"
        assert (jobs, caused, started(PULLS, synchronized)) == ({"round": 2}, [], [])
    assert started(BOT, github.events.issue_comment()) == [], "the reply to the command"

    github.merge(bot.standing, "rebase")
    assert started(BOT, github.events.push()) == ["round"]
    assert started(PULLS, github.events.pull_request(github.pulls[-1], "closed")) == ["wake"]


def test_under_the_released_workflows_words_wait_for_the_next_round(bot, github, goal):
    files = weight_goal(head=ON) | released_workflows("someone/idyll@v1")
    bot.push(files)
    event = github.events.issue_comment(github.comment(bot.status, "Slept badly."))
    assert started(yaml.safe_load(files[MAIN]), event) == []
    Costs(bot, github).schedule()
    assert any("Slept badly." in text for text in records(github))

    goal.commit(files)
    notes = " ".join(goal.json("doctor")["notes"])
    assert "wait for the next round" in notes and "The steward is on" in notes
    goal.idyll("init", "--upgrade")
    assert started(yaml.safe_load(goal.read(MAIN)), event) == ["round"]
    assert "wait for the next round" not in " ".join(goal.json("doctor")["notes"])
