"""Repeated disputes become a rule for the judge, if it does no worse on the corrections that were held out."""

import pytest

from tests.fakes.model import BAD, verdict
from tests.folder import ideal
from tests.gate.goals import gated

RULE = "A topic is not a claim."
GOAL = {"IDEAL.md": ideal("from: essay.md", "from: other.md"), "other.md": "Another piece of writing.\n"}
RULE_FILE = {"registers/rules/claims.md": f"---\nfor: judge\ncriterion: c1\n---\n{RULE}\n"}


def dispute(goal, *cases):
    for day, (criterion, right) in enumerate(cases, 1):
        goal.commit(GOAL | dict.fromkeys(["essay.md", "other.md"], f"This is draft number {day}.\n"))
        goal.idyll("dispute", criterion, right, f"it states only topic {day}", today=f"2027-01-0{day}")
    goal.commit(GOAL | {"essay.md": "This is the newest draft.\n"})


def judge(with_rule, without_rule):
    def reply(request):
        if not request.text.endswith("</criterion>"):
            return {"rules": [{"rule": RULE, "numbers": [1, 2, 3]}]}
        return with_rule if RULE in request.text else without_rule

    return reply


LEARNS = judge(verdict("not_satisfied"), verdict("satisfied"))
FIVE = [("c1", "not_satisfied")] * 5


def test_a_rule_that_helps_is_proposed_and_once_merged_its_criterion_alone_is_judged_again(goal, model):
    dispute(goal, *FIVE)
    model.always(LEARNS)
    assert [each["verdict"] for each in goal.criteria()] == ["satisfied", "satisfied"]
    model.requests.clear()
    [rule] = goal.json("distill")["rules"]
    assert rule["held_out"] == {
        "without": {"agreed": 0, "false_satisfied": 2, "answered": 2},
        "with": {"agreed": 2, "false_satisfied": 0, "answered": 2},
    }
    assert not any("topic 4" in request.text or "topic 5" in request.text for request in model.requests)

    goal.git("merge", "-q", rule["branch"])
    model.requests.clear()
    assert [each["verdict"] for each in goal.criteria()] == ["not_satisfied", "satisfied"]
    assert len(model.requests) == 1
    assert goal.json("calibrate")["groups"]["held_out"]["agreed"] == 2
    assert goal.json("distill")["rules"] == []


@pytest.mark.parametrize(
    ("reply", "why", "code"),
    [
        (judge(verdict("satisfied"), verdict("not_satisfied")), "2 more cases that should not pass", 0),
        (judge(verdict("not_verifiable"), verdict("not_satisfied")), "2 more cases wrong", 0),
        (judge(BAD["refusal"], verdict("satisfied")), "couldn't be tried", 2),
    ],
)
def test_a_rule_that_does_worse_or_gets_no_verdict_is_not_proposed(goal, model, reply, why, code):
    dispute(goal, *FIVE)
    model.always(reply)
    done = goal.idyll("distill")
    assert why in " ".join(done.out.split()) and done.code == code
    assert ("Without the rule" in done.out and "With the rule" in done.out) == (code == 0)
    assert not goal.git("branch", "--list", "idyll/rule/*")


def test_a_rule_that_no_held_out_correction_can_test_is_not_proposed(goal, model):
    dispute(goal, *FIVE[:3], *[("c2", "not_satisfied")] * 2)
    model.always(LEARNS)
    done = goal.json("distill")
    assert done["rules"] == [] and "can't be tried" in done["withheld"][0]["why"]


def test_disputes_about_several_criteria_make_a_rule_for_all(goal, model):
    dispute(goal, ("c2", "not_satisfied"), *FIVE[:4])
    model.always(LEARNS)
    goal.git("merge", "-q", goal.json("distill")["rules"][0]["branch"])
    assert [each["verdict"] for each in goal.criteria()] == ["not_satisfied"] * 2


def test_without_a_key_a_rule_for_the_judge_is_not_proposed_untried(goal):
    dispute(goal, *FIVE)
    done = goal.json("distill")
    assert done["rules"] == [] and "ANTHROPIC_API_KEY" in done["withheld"][0]["why"]


def test_a_rule_for_workers_never_reaches_the_judge(goal, model):
    goal.commit(GOAL | {"essay.md": "The first draft.\n"})
    goal.criteria()
    asked = {request.text for request in model.requests}
    goal.commit({"registers/rules/short.md": "Write short sentences.\n"})
    goal.criteria()
    assert len(model.requests) == len(asked) == 2
    goal.commit({"essay.md": "The second draft.\n"})
    goal.criteria()
    assert "short sentences" not in model.requests[-1].text and "adopted" not in model.requests[-1].text


def test_a_candidate_is_not_judged_by_a_rule_that_it_brings(goal, model):
    gated(goal, GOAL | {"essay.md": "The first draft.\n"}, RULE_FILE | {"essay.md": "The second draft.\n"})
    assert any("second draft" in request.text for request in model.requests)
    assert not any(RULE in request.text for request in model.requests)


def test_a_rule_about_a_hidden_criterion_stays_out_of_briefs(goal):
    goal.commit({"IDEAL.md": ideal("from: essay.md; hidden: true", "run: false"), "essay.md": "Words.\n"} | RULE_FILE)
    assert goal.json("next")["task"]["rules"] == []
