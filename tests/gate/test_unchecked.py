"""What the gate couldn't check is in its headline, and the headline never contradicts itself."""

import pytest

from tests.fakes.model import BAD, verdict
from tests.folder import ideal
from tests.gate.goals import BASE, BUGS, ESSAY, gated, propose, state, statuses, verdict_comment
from tests.gate.test_judged import DATABASE, JUDGED, PROSE, WORSE
from tests.work.workers import counting

GATE = ("gate", "--base", "main", "--head", "candidate")


def with_settings(files, *lines):
    return files | {"IDEAL.md": "---\n" + "\n".join(lines) + "\n---\n" + files["IDEAL.md"]}


def headline(goal):
    return goal.idyll(*GATE).out.partition("\n")[0].replace("`", "")


@pytest.mark.parametrize("checks", ["quiet", "strict"])
@pytest.mark.parametrize(
    ("base", "candidate", "budget", "name"),
    [
        (JUDGED, WORSE, 50_000, "c1"),
        (JUDGED, WORSE, 10, "c1"),
        (PROSE, DATABASE, 50_000, "the lock storage"),
        (PROSE, {"data.txt": "a long line of data\n" * 5000}, 50_000, "the lock storage"),
        (PROSE, {"app.py": "a database\0\n"}, 50_000, "the lock storage"),
        (PROSE, {"schema.pdf": "a database\n"}, 50_000, "the lock storage"),
    ],
    ids=["outage", "budget", "lock", "too large", "binary", "document"],
)
def test_what_is_unchecked_is_named_and_waits_only_under_strict(goal, model, checks, base, candidate, budget, name):
    model.always(BAD["bad request"])
    found = gated(goal, with_settings(base, f"checks: {checks}", f"budget: {budget}"), candidate)
    assert found["unchecked"] == [name]
    if checks == "strict":
        assert (found["state"], headline(goal)) == ("pending", f"The gate can't tell yet: it left {name} unchecked.")
    else:
        assert (found["state"], headline(goal)) == ("pass", f"The gate passes, but it left {name} unchecked.")


def test_a_strict_idyll_waits_for_what_its_nested_idyll_left_unchecked(goal):
    parent = with_settings({"IDEAL.md": ideal("idyll: part")}, "checks: strict")
    base = parent | {"part/IDEAL.md": JUDGED["IDEAL.md"], "part/essay.md": ESSAY}
    assert gated(goal, base, {"part/essay.md": WORSE["essay.md"]})["state"] == "pending"


def test_an_override_passes_what_is_unchecked(goal):
    sha = propose(goal, with_settings(JUDGED, "checks: strict"), WORSE)
    assert goal.idyll(*GATE).code == 2
    goal.idyll("override", sha, "I read it myself")
    assert (goal.idyll(*GATE).code, headline(goal)) == (0, "The gate is overridden.")


def test_the_commit_status_opens_with_what_is_unchecked(bot, github):
    bot.push(JUDGED)
    pull = github.open_pull(WORSE)
    bot.run()
    [(answer, description)] = statuses(github, pull)
    assert answer == "success"
    assert description.startswith("Unchecked: c1. c1 wasn't judged.")


def test_a_waiting_gate_is_decided_once_there_is_a_key(bot, github, request):
    bot.push(with_settings(JUDGED, "checks: strict"))
    pull = github.open_pull(WORSE)
    bot.run()
    assert state(github, pull) == "pending"
    assert "Under `checks: strict`, nothing passes unchecked." in verdict_comment(bot, pull)
    request.getfixturevalue("model").always(verdict("satisfied"))
    bot.run()
    assert state(github, pull) == "success"


def test_a_waiting_gate_is_decided_the_day_after_a_long_outage(bot, github, model):
    model.always(BAD["bad request"])
    bot.push(with_settings(JUDGED, "checks: strict"))
    pull = github.open_pull(WORSE)
    for _ in range(5):
        bot.run()
    assert state(github, pull) == "pending"
    model.always(verdict("satisfied"))
    github.advance(days=1)
    bot.run()
    assert state(github, pull) == "success"


@pytest.mark.parametrize(
    ("base", "candidate", "setback"),
    [
        (BUGS, {"essay.md": "\n"}, "It widens the gap of 1 criterion that didn't hold before."),
        (BASE, {"contact/2027-01-09.md": "weight: 82\n"}, "It records bad news for 1 criterion."),
    ],
    ids=["wider gap", "bad news"],
)
def test_a_pass_says_what_kind_of_setback_it_allows(goal, base, candidate, setback):
    propose(goal, base, candidate)
    assert headline(goal) == f"The gate passes, with a warning. {setback}"


def test_nobody_is_invited_to_merge_a_candidate_that_fails(goal):
    goal.commit(counting("echo a b c > text.list", "run: grep -q one text.list"))
    done = goal.idyll("work", "--for", "c1")
    assert "The gate fails." in done.out
    assert "It is kept on the branch" in done.out
    assert "To accept" not in done.out
