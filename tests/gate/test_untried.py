"""A plan that was never put to the test is no failed attempt."""

from tests.folder import ideal
from tests.gate.goals import LATEST, entries

WEIGHT = {"IDEAL.md": ideal(LATEST), "contact/2027-01-09.md": "weight: 81\n"}


def test_plans_that_are_closed_or_merged_fail_nothing_and_pause_no_work(bot, github):
    bot.push(WEIGHT)
    pulls = [github.open_pull({f"plans/{n}.md": "Walk daily.\n"}, "Plan to walk", "Criterion: c1") for n in range(3)]
    bot.run()
    github.comment(pulls[0], "Not in winter.")
    github.close(pulls[0])
    github.close(pulls[1])
    github.merge(pulls[2])
    bot.run()
    recorded = entries(github)
    assert len(recorded) == 3 and all("-> unclear. Not tried: " in entry for entry in recorded)
    assert "Not in winter." in recorded[0]
    assert "paused" not in bot.read(bot.status)
    assert "no rule to propose" in bot.say("/idyll distill")


def test_a_plan_that_a_person_grades_counts(goal):
    lines = "".join(f"- 2027-01-0{n} Plan {n} -> unclear. Not tried. (for `c1`, `pr-{n}`)\n" for n in (1, 2, 3))
    goal.commit(WEIGHT | {"ATTEMPTS.md": lines})
    assert goal.json("status")["stalled"] == []
    for number in "123":
        goal.idyll("grade", number, "did-not-work", "I followed it for a month")
    assert goal.json("status")["stalled"] == ["c1"]
