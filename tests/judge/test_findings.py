"""The judge's findings, and how they decide whether a change to prose is better."""

import pytest

from tests.fakes.findings import earlier_findings, finding, finds, follow_up
from tests.fakes.model import BAD, verdict
from tests.folder import ideal
from tests.gate.goals import kinds, propose

VAGUE = "Many people say many things."
BOAST = "This is the best essay ever."
CLICHE = "At the end of the day it rains."
PLAIN = "The tide turns twice a day."
FLAWS = {VAGUE: "It names nobody.", BOAST: "It praises itself.", CLICHE: "It is a stock phrase."}


def draft(*sentences):
    return {"essay.md": "# Tides\n\n" + "\n\n".join(sentences) + "\n"}


def change(goal, before, after):
    propose(goal, {"IDEAL.md": ideal("from: essay.md")} | draft(*before), draft(*after))


def gate(goal):
    return goal.json("gate", "--base", "main", "--head", "candidate")


def move(goal):
    return "".join(each["move"] for each in gate(goal)["changes"]) or "same"


def judging(flaws, comparing):
    """Judge truly by `flaws`, and answer the comparing request with `comparing`."""
    return lambda request: comparing if earlier_findings(request) else finds(flaws)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([BOAST, PLAIN], "better"),
        ([PLAIN], "better"),
        ([VAGUE, BOAST, CLICHE], "worse"),
        ([BOAST, CLICHE], "unclear"),
        ([PLAIN, BOAST, VAGUE], "same"),
    ],
)
def test_what_is_resolved_and_what_is_added_decide_the_move(goal, model, after, expected):
    model.always(finds(FLAWS))
    change(goal, [VAGUE, BOAST], after)
    assert move(goal) == expected
    assert [bool(earlier_findings(request)) for request in model.requests] == [False, False, True]
    assert move(goal) == expected
    assert len(model.requests) == 3


def test_a_judge_that_lists_no_findings_is_not_asked_to_compare(goal, model):
    model.always(verdict("not_satisfied"))
    change(goal, [VAGUE], [BOAST])
    assert (move(goal), len(model.requests)) == ("same", 2)


@pytest.mark.parametrize(
    ("reason", "cause", "expected"),
    [
        ("", PLAIN, "same"),
        ("It is now backed up.", "", "same"),
        ("It is now backed up.", "Words that nobody wrote", "same"),
        ("It is now backed up.", VAGUE, "same"),
        ("It is now backed up.", PLAIN, "better"),
    ],
)
def test_words_that_still_stand_are_resolved_only_for_a_reason_in_the_change(goal, model, reason, cause, expected):
    change(goal, [VAGUE], [VAGUE, PLAIN, BOAST])
    new = [finding("essay.md", "# Tides", "The title is dull.")]
    model.script(finds({VAGUE: "It names nobody."}), finds({"# Tides": "The title is dull."}))
    model.script(follow_up("resolved", new, reason=reason, cause=cause))
    assert move(goal) == expected


def test_a_finding_that_the_fresh_judgement_repeats_is_not_resolved(goal, model):
    model.always(judging(FLAWS, follow_up("resolved", reason="It is backed up.", cause=PLAIN)))
    change(goal, [VAGUE], [VAGUE, PLAIN])
    assert move(goal) == "same"


@pytest.mark.parametrize(("cause", "expected"), [("", "same"), (BOAST, "same"), (PLAIN, "worse")])
def test_a_new_finding_in_untouched_words_counts_only_if_the_change_caused_it(goal, model, cause, expected):
    new = [finding("essay.md", BOAST, "Nothing supports it.", "missing", cause=cause)]
    model.always(judging({VAGUE: "It names nobody."}, follow_up("remains", new)))
    change(goal, [VAGUE, BOAST, PLAIN], [VAGUE, BOAST])
    assert move(goal) == expected


@pytest.mark.parametrize("after", [[VAGUE], [VAGUE, PLAIN, "The tide never turns."]], ids=["cut", "contradicted"])
def test_a_satisfied_criterion_that_now_fails_in_untouched_words_blocks(goal, model, after):
    change(goal, [VAGUE, PLAIN], after)
    model.script(finds({}))
    model.always(finds(FLAWS))
    assert kinds(gate(goal)) == "REGRESSION"


def test_a_fresh_satisfied_does_not_close_a_finding_that_remains(goal, model):
    reworded = "Lots of folk say lots of things."
    model.always(judging(FLAWS, follow_up("remains", path="essay.md", quote=reworded)))
    change(goal, [VAGUE], [reworded])
    assert move(goal) == "same"


def test_resolving_the_whole_list_does_not_satisfy_a_fresh_judgement(goal, model):
    model.always(judging(FLAWS, follow_up("resolved")))
    change(goal, [VAGUE], [BOAST])
    [moved] = gate(goal)["changes"]
    assert (moved["after"], moved["move"]) == ("not_satisfied", "unclear")
    assert FLAWS[VAGUE] not in model.requests[1].text


def test_a_flaw_in_new_words_counts_though_only_the_fresh_judgement_saw_it(goal, model):
    model.always(judging(FLAWS, lambda request: finds(FLAWS)(request) | {"new": []}))
    change(goal, [VAGUE, BOAST], [BOAST, CLICHE])
    [moved] = gate(goal)["changes"]
    assert moved["move"] == "unclear"
    assert [each["problem"] for each in moved["added"]] == [FLAWS[CLICHE]]


@pytest.mark.parametrize("quote", ["Lots of folk say lots of things.", "Lots of folk say lots", "of folk say lots", ""])
def test_a_finding_that_remains_in_new_words_is_not_also_added(goal, model, quote):
    flaws = FLAWS | {"folk say lots of things.": "Who does?"}
    model.always(judging(flaws, follow_up("remains", path="essay.md", quote=quote)))
    change(goal, [VAGUE], ["Lots of folk say lots of things."])
    assert move(goal) == "same"


def test_what_is_still_missing_is_not_added_for_having_a_nearer_passage(goal, model):
    change(goal, [VAGUE], [VAGUE, PLAIN])
    for nearest in (VAGUE, PLAIN):
        model.script(verdict("not_satisfied", findings=[finding("essay.md", nearest, "It has no end.", "missing")]))
    model.script(follow_up("remains"))
    assert move(goal) == "same"


BAD_COMPARISONS = {
    **{name: BAD[name] for name in ("refusal", "broken JSON", "prose", "bad request")},
    "a verdict": verdict("satisfied"),
    "no answer for a finding": {"earlier": [], "new": [], "next": ""},
    "unknown status": follow_up("nearly"),
    "a false quote": follow_up("resolved", [finding("essay.md", "Words that nobody wrote")]),
}


@pytest.mark.parametrize("name", BAD_COMPARISONS)
def test_a_failed_comparison_is_an_outage_and_is_not_remembered(goal, model, name):
    model.always(judging(FLAWS, BAD_COMPARISONS[name]))
    change(goal, [VAGUE], [PLAIN])
    checked = gate(goal)
    assert (kinds(checked), checked["unchecked"]) == ("outage", ["c1"])
    assert "satisfied" not in [each["after"] for each in checked["changes"]]
    model.always(finds(FLAWS))
    assert move(goal) == "better"


@pytest.mark.parametrize(
    ("quote", "expected"), [(VAGUE, "not_satisfied"), ("Words that nobody wrote", "not_verifiable")]
)
def test_a_satisfied_that_lists_a_finding_satisfies_nothing(goal, model, quote, expected):
    model.always(verdict("satisfied", findings=[finding("essay.md", quote)]))
    [result] = goal.write({"IDEAL.md": ideal("from: essay.md")} | draft(VAGUE)).criteria()
    assert result["verdict"] == expected
