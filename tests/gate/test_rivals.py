"""Which open pull requests a merge closes, and what stays on record when the ledger is deleted."""

import pytest

from tests.folder import ideal
from tests.gate.goals import ATTEMPTS, BUGS, entries

AIM = "Criterion: c1"
GOAL = {"IDEAL.md": ideal("measure: count; from: bugs.csv; where: state = open; target: = 0")}


def bugs(count):
    return {"bugs.csv": "name,state\nold,closed\n" + "".join(f"b{number},open\n" for number in range(count))}


def without_ledger(bot, github):
    github.delete_branch("idyll/ledger")
    bot.run()


@pytest.mark.parametrize(("before", "after", "ends"), [(2, 1, "open"), (2, 0, "closed"), (0, 0, "open")])
def test_a_colleagues_pull_request_is_closed_only_when_the_merge_closes_the_gap(bot, github, before, after, ends):
    bot.push(GOAL | bugs(before))
    mine = github.open_pull(bugs(after) | {"a.txt": "x\n"}, body=AIM)
    theirs = github.open_pull({"b.txt": "x\n"}, body=AIM)
    github.merge(mine, "squash")
    bot.run()
    assert theirs.state == ends


def test_the_other_approaches_of_one_diverge_are_closed_while_the_gap_is_open(bot, github):
    bot.push(GOAL | bugs(2))
    pulls = []
    for name, batch in [("a", "one"), ("b", "one"), ("c", "two")]:
        github.push({f"{name}.txt": "x\n"}, name, message=f"Try\n\nIdyll-Batch: {batch}")
        pulls.append(github.open_pull(None, body=AIM, branch=name))
    github.merge(pulls[0])
    bot.run()
    assert [pull.state for pull in pulls[1:]] == ["closed", "open"]


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_selection_closes_the_approaches_of_each_diverge_that_it_draws_on(bot, github, how):
    bot.push(GOAL | bugs(2))
    pulls = {}
    for name, batch in [("a", "one"), ("b", "one"), ("c", "two"), ("d", "three"), ("e", "review-7")]:
        github.push({f"{name}.txt": "x\n"}, name, message=f"Try\n\nIdyll-Batch: {batch}")
        pulls[name] = github.open_pull(None, body=AIM, branch=name)
    github.push({"a.txt": "y\n"}, "a", message="Revise\n\nIdyll-Batch: review-8")
    bot.say(f"/idyll select {pulls['a'].number}:a.txt {pulls['c'].number} {pulls['e'].number}")
    [selection] = bot.pulls("idyll/select/")
    github.merge(selection, how)
    bot.run()
    assert [name for name, pull in pulls.items() if pull.state == "open"] == ["d", "e"]


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_pull_request_that_builds_on_the_winner_stays_open(bot, github, how):
    bot.push(GOAL | bugs(1))
    lower = github.open_pull(bugs(0), body=AIM)
    upper = github.open_pull({"b.txt": "x\n"}, body=AIM, base=lower.branch)
    github.push_to(lower, {"later.txt": "x\n"})
    github.merge(lower, how)
    github.edit(upper, base="main")
    bot.run()
    assert upper.state == "open"


@pytest.mark.parametrize("branches", [["idyll/ledger"], ["idyll/ledger", "idyll/state"]])
def test_a_reopened_rival_stays_open_without_the_ledger(bot, github, branches):
    bot.push(GOAL | bugs(1))
    winner, rival = (github.open_pull(files, body=AIM) for files in (bugs(0), {"b.txt": "x\n"}))
    github.merge(winner)
    bot.run()
    assert rival.state == "closed"
    github.advance(minutes=1)
    github.reopen(rival)
    for branch in branches:
        github.delete_branch(branch)
    bot.run()
    assert rival.state == "open"


@pytest.mark.parametrize("proposed", [True, False])
def test_a_closed_pull_request_keeps_its_grade_without_the_ledger(bot, github, proposed):
    bot.push(BUGS)
    pull = github.open_pull({"essay.md": "One two\n"}, "More", "Criterion: c2")
    bot.run()
    github.close(pull)
    if proposed:
        bot.run()
    without_ledger(bot, github)
    [line] = entries(github)
    assert "-> worked. 1 to 2. Closed unmerged" in line


def test_a_merge_after_a_closing_gets_its_own_attempt_without_the_ledger(bot, github):
    bot.push(GOAL | bugs(2))
    pull = github.open_pull(bugs(1), body=AIM)
    github.close(pull)
    bot.run()
    github.advance(minutes=1)
    github.reopen(pull)
    github.merge(pull)
    for _ in range(2):
        without_ledger(bot, github)
        assert ["-merged" in line for line in entries(github)] == [False, True]


@pytest.mark.parametrize("day", ["2026-06-01", "2027-01-10"])
def test_an_inherited_line_with_the_same_number_hides_no_attempt(bot, github, day):
    inherited = f"- {day} Theirs (PR 4) -> worked. (for `c1`, `pr-4`)\n"
    bot.push(GOAL | bugs(2) | {"ATTEMPTS.md": ATTEMPTS + inherited})
    pull = github.open_pull(bugs(1), "Mine", AIM)
    assert pull.number == 4
    github.merge(pull)
    bot.run()
    github.merge(bot.standing)
    without_ledger(bot, github)
    assert github.read("ATTEMPTS.md").count("Mine") == 1
    assert not bot.pulls()


@pytest.mark.parametrize("loses_ledger", [False, True])
def test_a_fork_that_is_closed_before_it_reports_is_on_record_at_once(bot, github, loses_ledger):
    bot.push({"IDEAL.md": ideal("run: test -f done.txt")})
    pull = github.open_pull({"done.txt": "x\n"}, body=AIM, by="stranger", fork=True)
    bot.run(github.events.schedule())
    github.close(pull)
    if loses_ledger:
        github.delete_branch("idyll/ledger")
    bot.run(github.events.schedule())
    [entry] = entries(github)
    assert "-> unclear" in entry
