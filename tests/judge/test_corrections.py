import json

import pytest

from tests.fakes.model import BAD, verdict
from tests.judge.essay import ESSAY, essay, verdicts, warnings
from tests.llm.test_quotes import CONTRACTS, needs_contracts


def dispute_drafts(goal, count):
    for n in range(count):
        goal.write({"essay.md": f"{ESSAY}\n~~~\nDraft {n}\n~~~\n"})
        goal.idyll("dispute", "c1", "not_satisfied", f"lesson-{n}", today=f"2027-01-0{n + 1}")


def case(criterion, expected):
    return json.dumps(
        {"id": criterion, "criterion": criterion, "evidence": [{"path": "a.md", "text": ESSAY}], "expected": expected}
    )


def test_a_dispute_stands_until_the_evidence_changes(goal, model):
    essay(goal).commit()
    done = goal.idyll("dispute", "c1", "not", "satisfied", "it", "names", "no", "source")
    assert "Owner overruled the judge on 10 January, until the evidence changes: “it names no source”" in done.out
    assert goal.git("show", "--name-only", "--format=").startswith("registers/corrections/2027-01-10-")
    assert (verdicts(goal, today="2027-06-01"), model.requests) == (["not_satisfied"], [])
    assert verdicts(goal.write({"essay.md": ESSAY + "A source.\n"})) == ["satisfied"]


def test_the_last_dispute_stands_and_needs_no_key(goal):
    essay(goal, "reads well").idyll("dispute", "c1", "not_satisfied", "dull")
    goal.idyll("dispute", "c1", "satisfied", "better on a second reading")
    assert verdicts(goal) == ["satisfied"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["c1", "wrong", "why"], "isn't a verdict"),
        (["c1", "satisfied"], "Say why"),
        (["c2", "satisfied", "why"], "`run:` line"),
        (["c3", "satisfied", "why"], "idyll attest c3"),
    ],
)
def test_a_mistaken_dispute_is_explained_and_records_nothing(goal, arguments, says):
    done = essay(goal, "from: essay.md", "run: false", "ask: Good?").idyll("dispute", *arguments)
    assert done.code == 2 and says in done.err
    assert not (goal.path / "registers").exists()


def test_older_corrections_guide_the_judge_and_the_newest_do_not(goal, model):
    dispute_drafts(essay(goal), 3)
    goal.write({"essay.md": ESSAY}).criteria()
    assert [f"lesson-{n}" in model.requests[0].text for n in range(3)] == [True, True, False]


def test_a_correction_does_not_rejudge_other_criteria(goal, model):
    essay(goal, "from: essay.md", "from: other.md", **{"other.md": ESSAY}).criteria()
    dispute_drafts(goal, 3)
    assert (verdicts(goal), len(model.requests)) == (["not_satisfied", "satisfied"], 2)


def test_a_hidden_criterions_corrections_are_shown_to_no_other(goal, model):
    dispute_drafts(essay(goal, "from: essay.md; hidden: true", "from: essay.md"), 3)
    goal.criteria()
    assert ["lesson" in request.text for request in model.requests] == [False]


def test_a_correction_survives_an_editor(goal):
    path = essay(goal).json("dispute", "c1", "not_satisfied", "dull")["record"]
    assert verdicts(goal.write({path: "\ufeff" + goal.read(path).replace("\n", "  \r\n")})) == ["not_satisfied"]


def test_a_broken_correction_is_named(goal, model):
    essay(goal, **{"registers/corrections/a.md": "---\nverdict: perhaps\n---\n"})
    assert verdicts(goal) == ["satisfied"]
    assert "`registers/corrections/a.md` can't be read" in warnings(goal)[0]


def test_calibrate_replays_each_case_as_it_stood_and_never_shows_it_its_answer(goal, model):
    dispute_drafts(essay(goal), 3)
    model.always(lambda request: verdict("satisfied" if "Draft 2" in request.text else "not_satisfied"))
    groups = goal.write({"essay.md": None}).json("calibrate")["groups"]
    assert [(name, g["false_satisfied"], g["agreed"], g["answered"]) for name, g in groups.items()] == [
        ("held_out", 1, 0, 1),
        ("older", 0, 2, 2),
    ]
    for n in range(3):
        [request] = [r for r in model.requests if r.files == {"essay.md": f"{ESSAY}\n~~~\nDraft {n}\n~~~\n"}]
        assert f"2027-01-0{n + 1}" in request.text and "lesson-" in request.text
        assert f"lesson-{n}" not in request.text and "lesson-2" not in request.text


def test_evidence_too_large_to_copy_is_replayed_only_while_it_is_there(goal, model):
    essay(goal, **{"essay.md": ESSAY * 3000}).idyll("dispute", "c1", "not_verifiable", "too long")
    model.always(verdict("not_verifiable"))
    assert goal.json("calibrate")["agreed"] == 1
    assert "was left out" in goal.write({"essay.md": ESSAY}).json("calibrate")["warnings"][0]


def test_calibrate_leads_with_false_passes_and_counts_no_failure_as_a_verdict(goal, model):
    cases = [case("a", "satisfied"), case("b", "not_satisfied"), case("refused", "not_verifiable")]
    model.always(lambda request: BAD["refusal"] if request.criterion == "refused" else verdict())
    done = goal.write({"cases.jsonl": "\r\n".join(cases)}).idyll("calibrate", "--cases", "cases.jsonl")
    assert done.code == 2
    assert done.out.startswith("""\
False “satisfied”: 1 of 1 case that should not pass. Right verdicts: 1 of 2. Judged by `claude-sonnet-5-6`.

Right verdict   Judged satisfied  Judged not satisfied  Judged not verifiable
not satisfied   1                 0                     0
not verifiable  0                 0                     0
satisfied       1                 0                     0

Mistakes
- b is not satisfied, judged satisfied: The evidence says so.

No verdict on 1 case. Run this again to ask only for what is missing.
- 1 case: The model declined to answer.
""")


@pytest.mark.parametrize("line", ["{", "[]", case("a", "maybe"), case("", "satisfied"), '{"criterion": "a"}'])
def test_a_bad_case_is_refused_by_line_before_any_call(goal, model, line):
    done = goal.write({"cases.jsonl": f"{case('a', 'satisfied')}\n\n{line}\n"}).idyll(
        "calibrate", "--cases", "cases.jsonl"
    )
    assert (done.code, model.requests) == (2, [])
    assert "cases.jsonl:3" in done.err


def test_calibrate_says_what_it_lacks(goal):
    assert "no cases to replay" in essay(goal).idyll("calibrate").out
    dispute_drafts(goal, 1)
    assert "ANTHROPIC_API_KEY" in goal.idyll("calibrate").err


@needs_contracts
def test_calibrate_reads_the_contracts_within_the_default_budget(goal, model):
    report = goal.json("calibrate", "--cases", CONTRACTS)
    assert (report["answered"], report["false_satisfied"], report["agreed"]) == (90, 60, 30)
    assert not any("gold_quotes" in request.text for request in model.requests)
