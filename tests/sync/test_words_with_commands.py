"""Plain words are heard though their comment holds a command too."""

import pytest

from tests.rounds.goals import weight_goal
from tests.steward.replies import new_words, thought
from tests.sync.test_hearing import delete_ledger, records
from tests.sync.test_listening import ON, kept

BOTH = "79 this morning\n/idyll log weight=79"


def test_only_what_no_command_takes_is_kept(bot, github):
    bot.push(weight_goal(head=ON))
    expected = {
        "Tom pulled out.\r\n\r\n/idyll status": ["Tom pulled out."],
        "Hm.\n/idyll try walks --for c1 --until 3w\nMy knee hurts.": ["Hm.\n\nMy knee hurts."],
        "Up early.\n/idyll log weight=79\nA note.": ["Up early."],
        "/idyll log weight=78\nA note.": [],
        "/idyll lgo weight=78\nA note.": [],
        "> Logged `weight=78`.\n\n/idyll status": [],
        "First.\n/idyll say second\nthird": ["second\nthird", "First."],
        "Tom passed.\n/idyll what now then?": ["Tom passed.\n/idyll what now then?"],
        "Ann too.\n/idyll status\n/idyll what now then?\nTell me.": ["what now then?\nTell me.", "Ann too."],
    }
    comments = {body: github.comment(bot.status, body) for body in expected}
    bot.run()
    delete_ledger(bot)
    bot.run()
    words = kept(github)
    for body, comment in comments.items():
        assert [said.text for said in words if said.comment == comment.id] == expected[body]
        assert "wasn't used or kept" not in bot.reply_to(comment)
    assert not any("replaces:" in github.read(said.path) for said in words)


def test_they_are_not_kept_where_nobody_listens_or_from_a_stranger(bot, github):
    bot.push(weight_goal(head=ON))
    bot.say(BOTH, by="stranger")
    reply = bot.say("Hm.\n/idyll try walks --for c1 --until 3w\nDaily.", on=github.open_issue())
    assert "wasn't used or kept" in reply
    assert kept(github) == []


def test_undo_takes_the_record_and_not_the_words_beside_it(bot, github):
    bot.push(weight_goal(head=ON))
    bot.say("/idyll log weight=7.9")
    assert bot.say("The scale was broken.\n/idyll undo").startswith("Took back “Log weight=7.9”")
    assert [said.text for said in kept(github)] == ["The scale was broken."]


def test_the_model_is_told_of_the_command_and_cannot_repeat_it(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ON))
    model.script(thought("log weight=79"), thought(answer="Well done."))
    assert bot.say(BOTH).startswith("Logged `weight=79`")
    first, second = filter(new_words, model.requests)
    assert 'path="(Commands)">\n- log weight=79\n' in first.text
    assert "Don't run it again" in second.text
    assert len(records(github)) == 1
    assert bot.read(bot.status.comments[-1]) == "Well done."


@pytest.mark.parametrize("failing", ["/comments", "/graphql"])
def test_a_crash_repeats_neither(bot, github, failing):
    bot.push(weight_goal(head=ON))
    comment = github.comment(bot.status, BOTH)
    github.fail(lambda request: request.method == "POST" and request.path.endswith(failing))
    bot.job()
    github.recover()
    assert not comment.rockets
    bot.run()
    assert bot.reply_to(comment).startswith("Logged `weight=79`")
    assert (len(records(github)), len(kept(github)), len(comment.rockets)) == (1, 1, 1)
