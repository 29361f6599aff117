"""A loop on prose keeps the tries that resolve findings and add none."""

from tests.fakes.findings import earlier_findings, finds, follow_up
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
