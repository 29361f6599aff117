import pytest

from tests.folder import ideal
from tests.work.workers import counting

GOAL = {"IDEAL.md": ideal("run: false", "run: false; hidden: true")}


def attempts(*entries):
    return {"ATTEMPTS.md": "".join(f"- 2027-01-0{day} {entry}\n" for day, entry in enumerate(entries, 1))}


def test_a_result_seen_three_times_becomes_a_rule_that_cites_them(goal):
    skipped = [
        f"{what} -> did not work" for what in ("Skipped lunch", "Skipped lunch again", "skipped the lunch (PR 4)")
    ]
    walks, secret = ["Walked -> worked"] * 2, ["Hush -> worked (for `c2`)"] * 3
    goal.commit(GOAL | attempts(*skipped, *walks, *secret))
    [rule] = goal.json("distill")["rules"]
    assert rule["rule"] == "Don't try “Skipped lunch” again: it did not work 3 times."
    assert rule["cites"] == [f"ATTEMPTS.md, entry {n}, 2027-01-0{n}" for n in (1, 2, 3)]
    assert goal.json("next")["task"]["rules"] == []

    goal.git("merge", "-q", rule["branch"])
    assert goal.json("next")["task"]["rules"] == [rule["rule"]]
    assert goal.json("distill")["rules"] == []


def test_mixed_results_make_no_rule(goal):
    goal.commit(GOAL | attempts(*["Ran -> worked"] * 3, "Ran -> did not work"))
    assert goal.json("distill")["rules"] == []


def test_the_model_words_a_rule_but_code_counts_its_sources(goal, model):
    goal.commit(GOAL | attempts(*(f"{what} -> did not work" for what in ("Fasted", "No dinner", "Juice only"))))
    model.script(
        {"rules": [{"rule": "Eat meals.", "numbers": [1, 2, 3]}, {"rule": "Made up.", "numbers": [2, 2, 9, 0]}]}
    )
    assert [rule["rule"] for rule in goal.json("distill")["rules"]] == ["Eat meals."]


@pytest.mark.quick
def test_reviews_by_writers_are_distilled_into_a_pull_request(bot, github):
    bot.push(counting())
    for number in range(3):
        pull = github.open_pull({f"{number}.md": "x\n"}, body="Criterion: c1")
        github.review(pull, "CHANGES_REQUESTED", "Use shorter sentences.")
        github.review(pull, "CHANGES_REQUESTED", "Praise the stranger.", by="stranger")
    bot.say("/idyll distill")
    [rule] = bot.pulls("idyll/rule/")
    assert rule.title == "Rule: Reviews asked 3 times for this, so do it from the start: “Use shorter sentences”."
    github.close(rule)
    assert "turned down" in bot.say("/idyll distill")
