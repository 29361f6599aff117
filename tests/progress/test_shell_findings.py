"""In a shell, the verbs that say where a goal stands follow the findings that a round recorded."""

from tests.fakes.findings import earlier_findings, finds, follow_up
from tests.folder import ideal

VAGUE = "Many people say many things."
REWORDED = "Lots of folk say lots of things."


def test_a_reworded_flaw_stays_open_in_status_and_done(goal, model):
    fresh = finds({VAGUE: "It names nobody."})
    remains = follow_up("remains", path="essay.md", quote=REWORDED)
    model.always(lambda request: remains(request) if earlier_findings(request) else fresh(request))
    goal.commit({"IDEAL.md": ideal("from: essay.md"), "essay.md": f"# Tides\n\n{VAGUE}\n"})
    goal.idyll("round")
    goal.commit({"essay.md": f"# Tides\n\n{REWORDED}\n"})
    assert "Not satisfied" in goal.idyll("status").out
    assert goal.json("done")["conditions"]["criteria"] is False
