"""Attempts in the world, stalls, rungs and trends, as `idyll status` gives them."""

from datetime import date, timedelta

import pytest

from bot.progress.attempts import read_attempts
from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights


def wobbling_then(last):
    rows = [f"{date(2026, 12, 1) + timedelta(n)},{80 + (n % 2) / 2}" for n in range(41)]
    return {"contact/scale.csv": "\n".join(["date,weight", *rows, f"2027-01-17,{last}"]) + "\n"}


def outcomes(goal, today="2027-01-20"):
    return [
        (a["outcome"], a["note"])
        for a in goal.json("status", today=today)["attempts"]
        if not a["note"].startswith("Open until")
    ]


@pytest.mark.parametrize(
    ("last", "result"),
    [
        (79, ("worked", "80 kg to 79 kg.")),
        (79.6, ("unclear", "80 kg to 79.6 kg, but that is within the usual swing of 0.5 kg over 7 days.")),
        (81, ("did not work", "80 kg to 81 kg.")),
    ],
)
def test_a_try_is_graded_on_its_date_against_the_usual_swing(goal, last, result):
    goal.write({"IDEAL.md": ideal(WEIGHT)} | wobbling_then(last)).idyll("try", "Walk", "--for", "c1", "--until", "1w")
    assert outcomes(goal, "2027-01-16") == []
    assert outcomes(goal) == [result]


def test_a_try_is_unclear_when_it_overlaps_or_the_criterion_changed_or_the_evidence_stopped(goal):
    goal.write({"IDEAL.md": ideal(WEIGHT, WEIGHT, WEIGHT + "; fresh: 2 days")} | weights(d10=80, d12=79))
    said = [
        goal.idyll("try", what, "--for", id, "--until", "1w").out
        for what, id in (("A", "c1"), ("B", "c1"), ("C", "c2"), ("D", "c3"))
    ]
    goal.write({"IDEAL.md": ideal(WEIGHT, WEIGHT.replace("78", "79"), WEIGHT + "; fresh: 2 days")})
    assert "It overlaps “A”" in said[1]
    assert outcomes(goal) == [
        ("unclear", "80 kg to 79 kg, but another attempt overlapped it."),
        ("unclear", "80 kg to 79 kg, but another attempt overlapped it."),
        ("unclear", "The criterion changed meanwhile."),
        ("unclear", "Not satisfied to not verifiable."),
    ]


def test_a_try_at_a_command_is_graded_from_the_ledger(goal):
    goal.commit({"IDEAL.md": ideal("run: test -f done")})
    goal.idyll("try", "Finish", "--for", "c1", "--until", "1w")
    goal.idyll("round")
    goal.commit({"done": ""})
    goal.idyll("round", today="2027-01-15")
    assert outcomes(goal) == [("worked", "Not satisfied to satisfied.")]


@pytest.mark.parametrize(
    ("results", "stalled"),
    [
        (["did not work"] * 3, ["c1"]),
        (["unclear"] * 3, ["c1"]),
        (["worked"] * 3, []),
        (["unclear", "did not work", "did not work"], []),
    ],
)
def test_three_attempts_with_the_same_result_are_a_stall(goal, results, stalled):
    goal.write(
        weight_goal()
        | {
            "ATTEMPTS.md": "".join(
                f"- 2027-01-0{n} Way {n} -> {result} (for `c1`)\n" for n, result in enumerate(results, 1)
            )
        }
    )
    assert goal.json("status")["stalled"] == stalled
    assert ("`idyll diverge 3 --for c1`" in goal.idyll("status").out) == bool(stalled)


@pytest.mark.parametrize(
    "line",
    [
        "- 2027-01-01 Skipped lunch -> did not work",
        "* **2027-01-01**: Skipped lunch → Didn’t work. Hungry.",
        "  - 2027-01-01 Skipped lunch->**did not work**",
    ],
)
def test_a_person_s_own_entries_are_read(line):
    [attempt] = read_attempts(f"# Attempts\n\nSome prose -> worked\n{line}\n- 2027-13-01 No date -> worked\n")
    assert (attempt.what, attempt.outcome) == ("Skipped lunch", "did not work")


@pytest.mark.parametrize(
    ("lines", "rung"),
    [
        ("I feel rested", "measure"),
        ("measure: latest of sleep; target: >= 7", "evidence"),
        ("run: false", "gap"),
        (WEIGHT, "change"),
    ],
)
def test_the_next_question_stands_on_one_rung(goal, lines, rung):
    goal.write({"IDEAL.md": ideal("run: true", lines)} | weights(d9=80))
    question = goal.json("status")["question"]
    assert (question["for"], question["rung"]) == ("c2", rung)


def test_the_question_narrows_when_evidence_arrives(goal):
    goal.commit({"IDEAL.md": ideal(WEIGHT)})
    goal.idyll("round")
    goal.commit(weights(d11=80))
    assert goal.json("status", today="2027-01-11")["trends"]["question"] == "narrower"


def test_the_goal_s_own_changes_come_from_git(goal, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2027-01-05 12:00")

    def criteria(*items):
        return {
            "IDEAL.md": "# Goal\n\n## Criteria\n\n"
            + "".join(f"### {title}\n- {lines.replace('; ', chr(10) + '- ')}\n" for title, lines in items)
        }

    goal.commit(
        criteria(("Weigh 78 kg", WEIGHT), ("Old", "run: false"), ("Count", "run: echo 3; target: >= 1"))
        | weights(d9=80)
    )
    goal.commit(
        criteria(
            ("Weigh 81 kg", WEIGHT.replace("78", "81")), ("New", "run: true"), ("Count", "run: echo 3; target: > 1")
        )
    )
    trends = goal.json("status")["trends"]
    assert [(shift["id"], shift["change"], shift["only_because"]) for shift in trends["goal"]] == [
        ("weigh-81-kg", "eased", True),
        ("new", "added", False),
        ("count", "tightened", False),
        ("old", "removed", False),
    ]


def test_why_tells_the_history_across_months(goal):
    for today, kg in (("2027-01-10", 80), ("2027-02-10", 79), ("2027-09-10", 77)):
        goal.commit({"IDEAL.md": ideal(WEIGHT), f"contact/{today}.md": f"weight: {kg}\n"})
        goal.idyll("round", today=today)
    assert goal.idyll("why", "1", today="2027-09-11").out.endswith(
        "History\n- ✗ From 10 January: not satisfied, 80 kg to 79 kg.\n- ✓ From 10 September: satisfied, 77 kg.\n"
    )


def test_rewording_a_criterion_ends_its_stall_until_three_more_attempts_fail(goal):
    def failed(count):
        return {
            "ATTEMPTS.md": "".join(f"- 2027-01-0{n + 1} Way {n} -> did not work (for `c1`)\n" for n in range(count))
        }

    reworded = {"IDEAL.md": ideal(WEIGHT.replace("78", "79"))}
    for files, stalled in [(weight_goal() | failed(3), ["c1"]), (reworded, []), (failed(5), []), (failed(6), ["c1"])]:
        goal.commit(files)
        goal.idyll("round")
        assert goal.json("status")["stalled"] == stalled
