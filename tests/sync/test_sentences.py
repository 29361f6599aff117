"""A sentence after `/idyll` may begin with the name of a verb."""

import pytest

from tests.rounds.goals import weight_goal
from tests.steward.replies import thought
from tests.sync.test_listening import ON, kept

SENTENCES = [
    "why is the total so low?",
    "next week I meet Tom",
    "help me write to Tom\nHe is in a hurry.",
    "diverge from the plan",
    "doctor says I must rest",
    "status of Tom? --in /",
]


def test_it_goes_to_the_steward(bot, github, model):
    model.always(thought(answer="I see."))
    bot.push(weight_goal(head=ON))
    assert {bot.say(f"/idyll {words}") for words in SENTENCES} == {"I see."}
    assert [(said.text, said.addressed) for said in kept(github)] == [(words, True) for words in SENTENCES]


def test_a_mistake_keeps_its_error(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ON))
    errors = {
        "why": "Missing argument",
        "why c1 --fully": "No such option",
        "status -v now": "No such option",
        "status weight=79": "unexpected extra argument",
        "verify --only c1 . now": "unexpected extra argument",
        "diverge many": "Invalid value",
        "doctor": "works only in a shell",
    }
    for words, error in errors.items():
        assert error in bot.say(f"/idyll {words}")
    assert kept(github) == []


@pytest.mark.parametrize("head", ["steward: off", ON])
def test_with_nobody_to_read_it_the_error_stays(bot, github, request, head):
    if head != ON:
        request.getfixturevalue("model")
    bot.push(weight_goal(head=head))
    assert "unexpected extra arguments" in bot.say(f"/idyll {SENTENCES[0]}")
    assert kept(github) == []
