"""What the status opens with, as its owner reads it."""

import pytest

from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights
from tests.work.workers import counting

FALLING = weights(**{f"d{day}": 90 - day / 4 for day in range(1, 32)})


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (ideal(), "The goal has no criteria yet."),
        (ideal("run: true", head="deadline: 2027-01-01"), "Every criterion holds: 1 satisfied."),
        (ideal("ask: Done?"), "It can't be told whether the goal is met: 1 not verifiable."),
        (ideal("run: false; by: 2027-01-20"), "Not there yet, and the deadline for `c1` passed on 20 January: 1 not"),
        (ideal("run: false", head="deadline: 2027-02-01"), "Not there yet, and the deadline is 1 February: 1 not"),
        (ideal(WEIGHT, head="deadline: 2027-02-01"), "Not there yet, and at this pace you miss the deadline on 1 Feb"),
        (ideal(WEIGHT, head="deadline: 2027-06-01"), "Not there yet, and at this pace you make the deadline on 1 June"),
    ],
)
def test_the_state_is_one_sentence(goal, text, state):
    goal.commit({"IDEAL.md": text, **FALLING})
    assert goal.json("status", today="2027-01-31")["state"].startswith(state)


def test_the_next_step_follows_what_happens(goal):
    def step():
        return goal.json("status")["next_step"]["text"]

    goal.commit({"IDEAL.md": ideal(WEIGHT, "ask: Did the doctor agree?")})
    assert "idyll log weight=" in step()
    goal.idyll("log", "weight=80")
    assert step().startswith("Close the gap of 2 kg in “Criterion 1”.")
    goal.idyll("try", "Walk", "--for", "c1", "--until", "2w")
    assert step() == "Keep to “Walk” until 24 January, and go on recording."
    [question] = goal.json("status")["waiting_for_you"]
    assert question == "Did the doctor agree? Answer with `idyll attest c2 yes` or `no`."
    goal.idyll("log", "weight=77")
    assert step().startswith("Did the doctor agree?")
    assert goal.json("status")["waiting_for_you"] == []


def test_a_remark_of_every_verdict_is_said_once_and_the_steward_is_offered_while_it_is_off(goal):
    goal.commit({"IDEAL.md": ideal("from: a.md", "from: a.md"), "a.md": "Words.\n"})
    page = goal.idyll("status").out
    assert (page.count("ANTHROPIC_API_KEY isn't set"), page.count("`steward: advise`")) == (1, 1)
    goal.commit(weight_goal(head="steward: advise"))
    assert "steward" not in goal.idyll("status").out


@pytest.mark.quick
def test_what_passes_waits_for_a_merge_and_an_idle_round_writes_nothing(bot, github):
    bot.push(counting() | {"essay.md": "Words.\n"})
    assert "`/idyll work` gives it to a worker" in bot.read(bot.status)
    github.open_pull({"other.txt": "1\n"}, "Unrelated", "", branch="other")
    bot.say("/idyll work")
    bot.say("/idyll lock Keep it --pin essay.md")
    [work], [lock] = bot.pulls("idyll/work"), bot.pulls("idyll/lock")
    page = bot.read(bot.status)
    assert f"**Next step:** Merge or close #{work.number}," in page
    assert f"### Waiting for you\n\n- Merge or close #{lock.number}," in page
    assert "Unrelated" not in page
    github.advance(days=1)
    bot.run()
    assert bot.read(bot.status).partition("![")[0] == page.partition("![")[0]


def test_a_planned_item_comes_first(goal):
    goal.commit(weight_goal() | {"PLANS.md": "- [ ] Buy a scale\n"})
    assert goal.json("status")["next_step"] == {"text": "Buy a scale.", "reason": None}
