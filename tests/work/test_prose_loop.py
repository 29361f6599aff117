"""A loop on prose keeps the tries that resolve findings and add none."""

from tests.fakes.findings import earlier_findings, finding, finds, follow_up
from tests.fakes.model import verdict
from tests.progress.test_converging import CLAIMS, FLAWS, MEND_ONE, draft


def test_each_try_that_resolves_a_finding_is_kept(goal, model):
    model.always(finds(FLAWS))
    goal.commit(draft(3))
    done = goal.json("loop")
    assert [try_["kept"] for try_ in done["tries"]] == [True] * 3
    assert (done["stopped"], done["outcome"]) == ("satisfied", "worked")


def test_a_try_that_mends_one_flaw_and_adds_another_is_dropped_and_told_why(goal, model, tmp_path):
    model.always(finds(FLAWS))
    brief = tmp_path / "brief"
    goal.commit(draft(2, f"cat > {brief}; {MEND_ONE}; echo '{CLAIMS[6]}' >> essay.md"))
    done = goal.json("loop")
    assert ([try_["kept"] for try_ in done["tries"]], done["stopped"]) == ([False] * 3, "stall")
    assert "Added: Claim 7 has no source." in brief.read_text()
    assert "fall short" not in brief.read_text()


def test_a_loop_is_not_satisfied_while_a_finding_is_open(goal, model):
    def second_remains(request):
        reply = follow_up("remains")(request)
        for earlier, answer in zip(earlier_findings(request), reply["earlier"], strict=True):
            if "Claim 1" in earlier["problem"]:
                answer["status"] = "resolved"
        return reply

    model.always(lambda request: second_remains if earlier_findings(request) else finds(FLAWS))
    goal.commit(draft(2, "sed -i 's/Studies show/Experts agree/' essay.md; echo Reword both"))
    done = goal.json("loop", "--budget", "2")
    assert ([try_["kept"] for try_ in done["tries"]], done["stopped"]) == ([True, False], "budget")


ADD_A_SOURCE = "echo 'Source: a book.' >> essay.md; echo Add a source"


def wants_five_sources(request):
    problem = f"{5 - request.files['essay.md'].count('Source:')} sources are missing."
    if earlier_findings(request):
        return follow_up("narrowed", problem=problem, next="Which are they?")
    return verdict("not_satisfied", findings=[finding("essay.md", CLAIMS[0], problem, "missing")])


def test_a_try_that_narrows_a_finding_is_kept(goal, model):
    model.always(wants_five_sources)
    goal.commit(draft(1, ADD_A_SOURCE))
    done = goal.json("loop", "--budget", "3")
    assert [try_["kept"] for try_ in done["tries"]] == [True] * 3
    assert (done["stopped"], done["outcome"]) == ("budget", "unclear")


def test_work_that_keeps_narrowing_a_finding_neither_fails_nor_stalls(goal, model):
    model.always(wants_five_sources)
    goal.commit(draft(1, ADD_A_SOURCE))
    for _ in range(3):
        assert "Unclear. Narrowed: less is left of 1 of 1 finding" in goal.idyll("work").out
        goal.git("merge", goal.git("branch", "--no-merged", "main", "--list", "idyll/work*").strip())
    status = goal.idyll("status").out
    assert status.count("Narrowed:") == 3
    assert "Stalled" not in status


def work_after_a_dispute(goal, script):
    goal.commit(draft(3, script))
    assert goal.idyll("dispute", "c1", "not_satisfied", "It lacks sources").code == 0
    return goal.idyll("work").out


def test_work_after_a_dispute_is_compared_with_the_judges_own_findings(goal, model):
    model.always(finds(FLAWS))
    assert "Worked. 1 of 3 findings resolved." in work_after_a_dispute(goal, MEND_ONE)


def test_work_after_a_dispute_is_unclear_if_the_judge_had_found_nothing(goal, model):
    model.always(finds({"Lee (2020) found that": "It gives no page."}))
    assert "Unclear. Still not satisfied, and the disputed verdict" in work_after_a_dispute(goal, MEND_ONE)
