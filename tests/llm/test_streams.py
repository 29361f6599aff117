"""Streamed replies: when the other calls start, and what a stream that goes wrong costs."""

import threading

import pytest

from bot.adapters import model as adapter
from tests.fakes.model import BAD, calls, damaged, error_event, verdict
from tests.fakes.model_stream import event
from tests.judge.essay import ESSAY, essay, verdicts, warnings

LONG = {"essay.md": ESSAY * 200}


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(adapter, "sleep", lambda seconds: None)


def test_the_other_calls_start_while_the_first_reply_is_still_coming(goal, model):
    everyone = threading.Barrier(6, timeout=60)
    model.before_end = lambda request: everyone.wait()
    assert verdicts(essay(goal, *["from: essay.md"] * 6, **LONG)) == ["satisfied"] * 6
    assert [bool(request.usage["cache_read_input_tokens"]) for request in model.requests] == [False] + [True] * 5


def test_a_server_that_answers_in_one_piece_is_read_and_paid_once_for_the_document(goal, model):
    model.streams = False
    model.script(verdict("not_satisfied"))
    assert sorted(verdicts(essay(goal, *["from: essay.md"] * 3, **LONG))) == ["not_satisfied", "satisfied", "satisfied"]
    assert [bool(request.usage["cache_read_input_tokens"]) for request in model.requests] == [False, True, True]


@pytest.mark.parametrize("name", ["refusal", "max_tokens", "broken JSON", "stream that loses its connection"])
def test_a_bad_reply_in_one_piece_satisfies_nothing(goal, model, name):
    model.streams = False
    model.always(BAD[name])
    [result] = essay(goal).criteria()
    assert (result["verdict"], result["transient"]) == ("not_verifiable", True)


@pytest.mark.parametrize("name", ["error event", "stream cut off in the text", "stream that loses its connection"])
def test_a_broken_stream_is_tried_again_and_its_input_is_counted(goal, model, name):
    model.script(BAD[name])
    report = essay(goal).json("verify")
    assert report["idylls"][0]["criteria"][0]["verdict"] == "satisfied"
    unreported_output = model.requests[0].usage["output_tokens"] - 1
    assert report["tokens"]["total"] == model.used() - unreported_output


def test_an_error_about_one_request_is_quoted_and_stops_no_other(goal, model):
    model.script(error_event("invalid_request_error", "Output blocked."))
    [report] = essay(goal, *["from: essay.md"] * 3, **LONG).json("verify")["idylls"]
    assert sorted(result["verdict"] for result in report["criteria"]) == ["not_verifiable", "satisfied", "satisfied"]
    assert report["warnings"] == ["The model's API said: Output blocked."]


def test_comments_and_unknown_events_are_passed_over(goal, model):
    model.always(damaged(lambda sent: [": waiting\n\n", *sent[:-1], event("news"), sent[-1]]))
    assert verdicts(essay(goal)) == ["satisfied"]


def test_a_stream_that_outlasts_its_time_is_given_up_on(goal, model, monkeypatch):
    monkeypatch.setattr(adapter, "LONGEST_STREAM", -1)
    assert "timed out" in warnings(essay(goal))[0]
    assert len(model.requests) == 1


def test_streamed_thinking_and_tool_calls_go_back_as_they_were(goal, model):
    turn = calls(search={"text": "a phrase that is long enough to be sent in more than one piece"})
    turn.content[0]["thinking"] = "Where is it? " * 10
    model.script(turn)
    essay(goal, **{"essay.md": ESSAY * 3000}).criteria()
    thinking, call = model.requests[1]["messages"][1]["content"]
    assert [thinking, call] == [turn.content[0], turn.content[1] | {"id": call["id"]}]
