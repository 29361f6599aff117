"""`reopen` on a pull request that a lock blocks."""

import pytest

from tests.gate.goals import BASE, ESSAY, LOCK, state

REWRITE = {"essay.md": ESSAY.replace("Settled", "New")}
REOPEN = "/idyll reopen opening Two readers got lost"


def records(github, branch):
    return {path: github.read(path, branch) for path in github.files(branch) if "-reopen-" in path}


@pytest.mark.parametrize("older_than_the_lock", [False, True])
def test_one_merge_lifts_the_lock_and_records_why(bot, github, older_than_the_lock):
    github.push({path: text for path, text in BASE.items() if path != LOCK or not older_than_the_lock})
    pull = github.open_pull(REWRITE)
    bot.push({LOCK: BASE[LOCK], "README.md": "Hello\n"})
    assert state(github, pull) == "failure"
    bot.say(REOPEN, on=pull)
    assert (state(github, pull), bot.pulls("idyll/reopen"), records(github, "main")) == ("success", [], {})
    github.merge(pull)
    [record] = records(github, "main").values()
    assert LOCK not in github.files() and "Two readers got lost" in record


def test_a_copy_of_the_record_lifts_nothing_in_another_pull_request(bot, github):
    bot.push(BASE)
    pull = github.open_pull(REWRITE)
    bot.say(REOPEN, on=pull)
    copy = github.open_pull(REWRITE | records(github, pull.branch) | {LOCK: None}, by="stranger", fork=True)
    bot.run()
    assert (state(github, pull), state(github, copy)) == ("success", "failure")
