"""A person's own grade of an attempt."""

import pytest

from tests.folder import ideal
from tests.gate.goals import BUGS, entries, state

FAILURES = "".join(
    f"- 2027-01-0{n} Skip lunch (PR {n}) -> did not work. 1 to 1. (for `c1`, `pr-{n}`)\n" for n in (1, 2, 3)
)
GOAL = {"IDEAL.md": ideal("run: false"), "ATTEMPTS.md": FAILURES + "- 2027-01-04 Walk to work -> unclear\n"}


def outcomes(goal):
    return [attempt["outcome"] for attempt in goal.json("status")["attempts"]]


def test_briefs_stalls_and_rules_follow_a_persons_grade(goal):
    goal.commit(GOAL)
    assert goal.json("status")["stalled"] == ["c1"]
    assert goal.json("grade", "#2", "worked", "the", "scale", "was", "off")["was"] == "did not work"
    goal.commit()
    attempts = goal.json("next")["task"]["attempts"]
    assert [attempt["outcome"] for attempt in attempts] == ["did not work", "worked", "did not work", "unclear"]
    assert "“the scale was off”" in attempts[1]["note"]
    assert goal.json("status")["stalled"] == []
    assert goal.json("distill")["rules"] == []


def test_a_grade_is_appended_once_and_only_a_later_one_replaces_it(goal):
    goal.commit(GOAL)
    for grade in ("worked", "did-not-work"):
        assert goal.idyll("grade", "walk", grade, "so I found").code == 0
    goal.commit()
    for _ in range(2):
        goal.idyll("round")
        goal.git("merge", "-q", "idyll/state")
    added = goal.read("ATTEMPTS.md").removeprefix(GOAL["ATTEMPTS.md"]).splitlines()
    assert [line.partition(".")[0] for line in added] == [
        "- 2027-01-10 Walk to work -> worked",
        "- 2027-01-10 Walk to work -> did not work",
    ]
    assert outcomes(goal) == ["did not work"] * 4


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (
            ["skip lunch", "worked", "why"],
            "fits 3 attempts. Name one: `pr-3` (2027-01-03, “Skip lunch (PR 3)”), `pr-2`",
        ),
        (["wlak to work", "worked", "why"], "no attempt `wlak to work`. The nearest: `own-"),
        (["12", "worked", "why"], "no attempt `12`"),
        (["?", "worked", "why"], "no attempt `?`"),
        (["pr-1", "fine", "why"], "`fine` isn't a grade"),
        (["2027-01-01", "did", "not", "work"], "`idyll grade pr-1 did-not-work why`"),
    ],
)
def test_a_mistake_records_nothing_and_says_what_to_write(goal, words, error):
    goal.commit(GOAL)
    done = goal.json("grade", *words)
    assert error in done["error"]
    assert not (goal.path / "contact").exists()


def test_an_experiment_is_graded_once_it_is_over(goal):
    goal.commit({"IDEAL.md": ideal("run: false")})
    goal.idyll("try", "Cold showers", "--for", "c1", "--until", "2027-01-12")
    assert "Open until" in goal.json("grade", "showers", "worked", "why")["error"]
    assert goal.json("grade", "showers", "worked", "why", today="2027-01-13")["attempt"].startswith("result-")


def test_the_reply_names_a_rule_that_rests_on_the_old_grade(goal):
    goal.commit(GOAL)
    goal.git("merge", "-q", goal.json("distill")["rules"][0]["branch"])
    assert "registers/rules/skip-lunch" in goal.idyll("grade", "2", "worked", "why").out


def test_an_action_cannot_grade_and_one_of_that_name_keeps_it(goal):
    goal.commit(GOAL | {"registers/actions/flatter.md": "---\ndo: [grade pr-1 worked because]\n---\n"})
    assert "Only a person" in goal.json("flatter")["error"]
    goal.commit({"registers/actions/grade.md": "---\ndo: [log marks=3]\n---\n"})
    assert goal.idyll("grade").code == 0


def test_a_grade_in_a_comment_outlasts_later_rounds(bot, github):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "One two\n"}, "Write more", "Criterion: c2")
    github.merge(pull)
    bot.run()
    assert "now graded **did not work**" in bot.say(f"/idyll grade #{pull.number} did-not-work it is padding")
    assert [entry.partition("-> ")[2].partition(".")[0] for entry in entries(github)] == ["worked", "did not work"]
    github.merge(bot.standing)
    bot.run()
    assert not bot.pulls()
    assert "**Did not work.** owner graded it: “it is padding”" in bot.read(bot.status)


def test_a_candidate_cannot_bring_a_grade_of_itself(bot, github):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "Two\n"}, "Write", "Criterion: c2")
    grade = f"---\nkind: grade\ndate: 2027-01-10\nattempt: pr-{pull.number}\ngrade: worked\n---\nTrust me.\n"
    github.push_to(pull, {"contact/idyll/grade.md": grade})
    bot.run()
    assert state(github, pull) == "failure"
