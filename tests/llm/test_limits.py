"""The API's own limits and prices: workspaces, rate limits, spending caps and the cache."""

import pytest

from bot.adapters import model as adapter
from bot.adapters import model_pace
from tests.fakes.model import Http, error, spending_cap, verdict
from tests.judge.essay import ESSAY, essay, verdicts, warnings


@pytest.fixture
def pauses(monkeypatch):
    waited = []
    monkeypatch.setattr(adapter, "sleep", waited.append)
    return waited


def topics(count):
    return [f"from: essay.md; topic {number}" for number in range(count)]


def test_a_key_that_needs_a_workspace_says_so_and_works_with_one(goal, model, monkeypatch):
    model.workspace = "wrkspc_mine"
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "")  # how a workflow's unset variable arrives
    [warning] = warnings(essay(goal))
    assert "Set ANTHROPIC_WORKSPACE_ID" in warning
    assert "anthropic-workspace-id" not in model.requests[0].headers
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_mine\n")
    assert verdicts(goal) == ["satisfied"]


def test_calls_at_once_slow_down_to_the_rate_that_is_allowed(goal, model, pauses):
    answered = []

    def one_call_for_each_pause(request):
        if len(answered) > len(pauses):
            return error(429, retry_after="1")
        answered.append(request)
        return verdict()

    model.always(one_call_for_each_pause)
    assert verdicts(essay(goal, *topics(12))) == ["satisfied"] * 12
    assert set(pauses) == {1}
    assert len(model.requests) <= 24


def test_a_long_pause_is_made_once_and_the_next_calls_follow_steadily(pauses):
    pace = model_pace.Pace(pauses.append)
    pace.wait_for_turn()
    assert pace.slow_down(40)
    for _ in range(3):
        pace.wait_for_turn()
    assert pauses == [40, 1, 1]


@pytest.mark.parametrize("reply", [error(429, retry_after="1"), error(429, retry_after="60"), Http(429)])
def test_a_rate_limit_that_never_lifts_is_given_up_on(goal, model, pauses, reply):
    model.always(reply)
    assert verdicts(essay(goal)) == ["not_verifiable"]
    assert 3 < len(pauses) <= model_pace.MOST_REFUSED_TURNS
    assert sum(pauses) <= model_pace.MOST_SECONDS_WAITED


@pytest.mark.parametrize(
    "reply",
    [spending_cap(), error(400, "You have reached your specified API usage limits. Access returns on 2027-02-01.")],
    ids=["monthly", "the owner's"],
)
def test_a_spending_cap_is_quoted_and_not_retried(goal, model, pauses, reply):
    model.always(reply)
    results = essay(goal, *topics(3), **{"essay.md": ESSAY * 100}).criteria()
    assert ["2027-02-01" in result["explanation"] for result in results] == [True] * 3
    assert (len(model.requests), pauses) == (1, [])


def test_the_budget_counts_the_cache_as_it_is_billed(goal, model):
    essay(goal, *topics(12), **{"essay.md": ESSAY + "Some more words.\n" * 4000})
    goal.write({"IDEAL.md": "---\nbudget: 90k\n---\n" + (goal.path / "IDEAL.md").read_text()})
    report = goal.json("verify")
    assert [result["verdict"] for result in report["idylls"][0]["criteria"]] == ["satisfied"] * 12
    assert report["tokens"]["total"] == model.used() > 300_000
    assert report["tokens"]["billed"] == pytest.approx(model.billed, abs=1)
    assert model.billed <= 90_000
