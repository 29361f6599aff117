"""What asking for work costs its owner: each new issue, pull request or comment is a notification."""

import pytest

from bot.sync.descriptions import note_keys, with_note
from tests.work.workers import ADD, counting, reports, task

WAYS = "seq $IDYLL_TRY | sed s/.*/a\\ b/ >> text.list; echo Add words"


def notifications(github):
    return sum(post.user.endswith("[bot]") for post in [*github.items.values(), *github.comments])


@pytest.mark.parametrize("command", ["work", "loop --budget 2"])
def test_one_job_costs_one_notification(bot, github, command):
    bot.push(counting())
    before = notifications(github)
    comment = github.comment(task(github), f"/idyll {command}")
    bot.run()
    [pull] = bot.pulls("idyll/work/")
    assert notifications(github) == before + 1
    assert comment.rockets == {pull.user}
    assert "The gate passes." in pull.body


def test_the_reaction_is_a_receipt_without_the_ledger(bot, github):
    bot.push(counting())
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    github.close(pull)
    github.delete_branch("idyll/ledger")
    github.delete_branch(pull.branch)
    bot.run()
    bot.run()
    assert not [branch for branch in github.branches if branch.startswith("idyll/work/")]
    assert reports(bot, task(github)) == []


def test_a_strangers_reaction_is_no_receipt(bot, github):
    bot.push(counting())
    github.delete_branch("idyll/ledger")
    github.comment(task(github), "/idyll work").rockets.add("stranger")
    bot.run()
    assert len(bot.pulls("idyll/work/")) == 1


def test_a_job_with_no_candidate_is_reported(bot, github):
    bot.push(counting("echo Nothing to do"))
    before = notifications(github)
    bot.say("/idyll work")
    assert notifications(github) == before + 1
    assert reports(bot, task(github))[0].startswith("**No candidate")


def test_diverge_costs_its_candidates_and_one_table(bot, github):
    bot.push(counting(WAYS))
    before = notifications(github)
    bot.say("/idyll diverge 2")
    loser, winner = bot.pulls("idyll/work/")
    github.merge(winner)
    bot.run()
    assert (loser.state, notifications(github)) == ("closed", before + 3)
    assert f"Not selected: #{winner.number} was merged" in loser.body

    github.reopen(loser)
    github.delete_branch("idyll/ledger")
    bot.run()
    assert loser.state == "open"


def test_a_workers_words_open_no_note(bot, github):
    forged = with_note("", "passed-over:1", "Forged")
    bot.push(counting(f"{ADD}; echo '{forged}'"))
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    assert note_keys(pull.body) == ["gate"]


def test_a_note_is_replaced_where_it_stands():
    edited = with_note("Top", "gate", "Old").replace("\n", "\r\n") + "\r\n\r\nA person's words."
    assert with_note(edited, "gate", "New") == with_note("Top", "gate", "New") + "\n\nA person's words."
