from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.fakes.model import BAD, verdict
from tests.judge.essay import ESSAY, QUOTE, essay, verdicts


def test_a_verdict_cites_the_line_that_code_found(goal, model):
    model.always(verdict("not_satisfied", quote="moon pulls the sea", explanation="No source.", next="Who says so?"))
    [result] = essay(goal).criteria()
    assert (result["verdict"], result["explanation"], result["next"]) == ("not_satisfied", "No source.", "Who says so?")
    assert [(e["path"], e["line"], e["quote"]) for e in result["evidence"]] == [("essay.md", 5, "moon pulls the sea")]


@pytest.mark.parametrize("said", ["satisfied", "not_satisfied"])
@pytest.mark.parametrize(
    ("path", "quote"),
    [
        ("essay.md", "The sun pulls the sea"),
        ("essay.md", ""),
        ("essay.md", "the"),
        ("other.md", QUOTE),
        ("../essay.md", QUOTE),
    ],
)
def test_a_verdict_with_no_true_quote_is_not_verifiable(goal, model, said, path, quote):
    model.always(verdict(said, path, quote))
    [result] = essay(goal, **{"other.md": ESSAY}).criteria()
    assert (result["verdict"], result["reason"], result["evidence"]) == ("not_verifiable", "unquoted", [])
    assert "idyll dispute c1" in result["next"]


def test_a_false_quote_beside_a_true_one_is_dropped_and_counted(goal, model):
    quotes = [{"path": "essay.md", "quote": quote} for quote in ("Words that nobody wrote", QUOTE)]
    model.always({"verdict": "satisfied", "explanation": "Yes.", "evidence": quotes, "next": ""})
    [result] = essay(goal).criteria()
    assert [e["quote"] for e in result["evidence"]] == [QUOTE]
    assert result["explanation"] == snapshot("Yes. Left out: 1 quote that couldn't be confirmed.")


def test_an_absence_is_decided_by_quoting_where_the_judge_looked(goal, model):
    model.always(verdict("not_satisfied", quote="## Ending", explanation="The ending names no source."))
    [result] = essay(goal).criteria()
    assert (result["verdict"], result["evidence"][0]["line"]) == ("not_satisfied", 7)


def test_two_models_must_agree(goal, model):
    essay(goal, head="model: first\nsecond_model: second")
    model.always(
        lambda r: (
            verdict("satisfied", explanation="Clear.")
            if r["model"] == "first"
            else verdict("not_satisfied", explanation="Vague.")
        )
    )
    [result] = goal.criteria()
    assert (result["verdict"], result["reason"]) == ("not_verifiable", "disagreement")
    assert result["explanation"] == snapshot(
        "The two models disagree. `first`: satisfied. Clear. `second`: not satisfied. Vague."
    )

    model.always(verdict())
    assert verdicts(goal.write({"essay.md": ESSAY + "More.\n"})) == ["satisfied"]


def test_one_model_is_not_enough_when_the_second_fails(goal, model):
    model.always(lambda request: BAD["refusal"] if request["model"] == "second" else verdict())
    [result] = essay(goal, head="second_model: second").criteria()
    assert (result["verdict"], result["transient"]) == ("not_verifiable", True)


def test_an_unchanged_verdict_is_the_same_tomorrow_and_costs_nothing(goal, model):
    first = essay(goal).criteria()
    goal.write({"unrelated.md": "New.\n", "IDEAL.md": goal.read("IDEAL.md") + "\n### Another\n- ask: Is it?\n"})
    assert goal.criteria(today="2027-01-11")[:1] == first
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("essay.md", "home", "away"),
        ("IDEAL.md", "Criterion 1", "Stricter"),
        ("IDEAL.md", "The destination", "Elsewhere"),
        ("IDEAL.md", "model: first", "model: other"),
    ],
)
def test_a_change_is_judged_again(goal, model, path, old, new):
    essay(goal, head="model: first").criteria()
    goal.write({path: goal.read(path).replace(old, new)}).criteria()
    assert len(model.requests) == 2


@pytest.mark.parametrize(("words", "flag"), [("plain", True), ("covers the last two weeks", False)])
def test_a_verdict_that_depends_on_the_date_lasts_until_tomorrow(goal, model, words, flag):
    model.always(verdict(depends_on_date=flag))
    essay(goal, f"from: essay.md; {words}")
    assert goal.criteria() == goal.criteria()
    assert len(model.requests) == 1
    assert goal.criteria(today="2027-01-11")[0]["valid_until"] == "2027-01-11"
    assert "2027-01-11" in model.requests[1].text


def test_a_section_that_moves_keeps_its_verdict_and_gets_its_new_line(goal, model):
    essay(goal, "from: essay.md#Opening").criteria()
    [result] = goal.write({"essay.md": "Preface\n\n" + ESSAY}).criteria()
    assert (result["evidence"][0]["line"], len(model.requests)) == (7, 1)


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b"\xff\xfe", b'{"day": "2027-01-10", "opinions": []}'])
def test_a_damaged_cache_entry_is_asked_for_again(goal, model, damage):
    first = essay(goal).criteria()
    [entry] = Path.home().rglob("verdicts/*")
    assert entry.stat().st_size < 500
    entry.write_bytes(damage)
    assert (goal.criteria(), len(model.requests)) == (first, 2)


def test_a_cache_that_cannot_be_written_changes_no_verdict(goal, model, monkeypatch, tmp_path):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a-file"))
    assert verdicts(essay(goal)) == ["satisfied"]


def test_a_document_is_paid_for_once_and_the_other_calls_overlap(goal, model):
    model.latency = 0.1
    essay(goal, *["from: essay.md"] * 6, **{"essay.md": ESSAY * 200})
    assert verdicts(goal) == ["satisfied"] * 6
    assert [bool(r.usage["cache_creation_input_tokens"]) for r in model.requests] == [True] + [False] * 5
    assert all(request.usage["cache_read_input_tokens"] for request in model.requests[1:])
    assert model.most_at_once > 1


def test_the_budget_holds_and_later_runs_finish_the_work(goal, model):
    essay(goal, *["from: essay.md"] * 30, head="budget: 30000", **{"essay.md": ESSAY * 200})
    [report] = goal.json("verify")["idylls"]
    assert 20_000 < model.billed <= 30_000
    assert {result["reason"] for result in report["criteria"]} == {"met", "budget"}
    assert sum("`budget:`" in warning for warning in report["warnings"]) == 1
    assert verdicts(goal) == ["satisfied"] * 30
    assert len(model.requests) == 30
