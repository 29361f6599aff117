"""A writer's edit of their own remark replaces it."""

import pytest

from tests.rounds.goals import weight_goal
from tests.steward.replies import new_words, thought
from tests.sync.test_hearing import delete_ledger, records
from tests.sync.test_listening import ON, kept
from tests.threads.goals import settle


def remark(bot, github, body="8.12 this morning"):
    comment = github.comment(bot.status, body)
    bot.run()
    return comment


def test_the_model_corrects_the_reading_for_its_own_day(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ON))
    model.script(thought("log weight=8.12"))
    comment = remark(bot, github)
    [wrong] = [path for path in github.files() if path.startswith("contact/2")]
    github.advance(days=2)
    bot.say("/idyll log km=5")
    github.edit(comment, body="81.2 this morning")
    model.script(thought(f"undo {wrong}", "log weight=81.2"))
    bot.run()
    first, second = kept(github)
    request = list(filter(new_words, model.requests))[-1]
    assert new_words(request) == [second.path]
    assert f'path="(Replaced)">\n{first.path}\n' in request.text
    assert "8.12" not in "".join(records(github))
    assert "Logged `weight=81.2` for 10 January." in bot.read(bot.status.comments[-1])
    assert "Logged `weight=8.12`" in bot.reply_to(comment)


@pytest.mark.parametrize("protected", [False, True])
def test_each_wording_is_kept_once(bot, github, protected):
    bot.push(weight_goal(head=ON))
    github.protected = protected
    comment = remark(bot, github, "79")
    for body in ("78", "78 ", "79", "79\n/idyll status"):
        github.edit(comment, body=body)
        bot.run()
    delete_ledger(bot)
    bot.run()
    settle(bot, github)
    bot.run()
    assert github.writes == []
    assert [said.text for said in kept(github, "idyll/inbox" if protected else None)] == ["79", "78", "79"]


def test_anothers_edit_never_counts(bot, github):
    bot.push(weight_goal(head=ON))
    github.users["friend"] = "write"
    for editor in ("stranger", "friend", "summary[bot]"):
        github.edit(remark(bot, github), by=editor, body="60 this morning")
    stranger = github.comment(bot.status, "61", by="stranger")
    bot.run()
    github.edit(stranger, body="62")
    bot.run()
    assert [said.text for said in kept(github)] == ["8.12 this morning"] * 3


def test_words_that_were_taken_back_stay_so_until_they_are_edited(bot, github):
    bot.push(weight_goal(head=ON))
    comment = remark(bot, github)
    bot.say("/idyll undo")
    github.edit(comment)  # GitHub dates it anew, and its words are the same.
    bot.run()
    assert kept(github) == []
    github.edit(comment, body="81.2 this morning")
    bot.run()
    assert [said.text for said in kept(github)] == ["81.2 this morning"]
