"""What `idyll steward` prints."""

from tests.rounds.goals import weight_goal
from tests.steward.replies import thought
from tests.sync.test_listening import ON


def test_a_dry_run_gives_no_verdict_that_its_readings_contradict(goal, model):
    goal.commit(weight_goal(head=ON))
    model.always(thought("log weight=77.4"))
    assert "Not there yet" in goal.idyll("steward", "--dry-run").out
    goal.idyll("say", "77.4 this morning")
    out = goal.idyll("steward", "--dry-run").out
    assert "✓ Criterion 1" in out and "Next step: Weigh yourself" in out
    assert "Not there yet" not in out
