"""Words that weren't read are never passed off as read."""

from tests.fakes.model import BAD
from tests.rounds.goals import weight_goal
from tests.steward.replies import new_words, thought
from tests.sync.test_listening import ON


def test_both_ends_of_a_long_remark_are_shown_and_the_cut_is_told(bot, model):
    model.always(thought())
    bot.push(weight_goal(head=ON))
    model.script(thought("log weight=77.3", quote="I weighed 77.3 this morning"))
    mail = "Some words of a long thread of mail.\n" * 400
    reply = bot.say(f"Here it is:\n{mail}The very middle.\n{mail}Anyway, I weighed 77.3 this morning")
    [request] = filter(new_words, model.requests)
    [shown] = [request.files[path] for path in new_words(request)]
    assert shown.startswith("Here it is:") and shown.endswith("77.3 this morning")
    assert "[The middle is left out.]" in shown and "The very middle." not in shown
    assert "Logged `weight=77.3`" in reply and "their middle may not have been read" in reply


def test_words_that_git_ignores_are_an_error_and_cost_nothing(goal, model):
    goal.commit(weight_goal(head=ON) | {".gitignore": "contact/\n"})
    model.always(thought("log weight=77.4"))
    path = goal.json("say", "77.4 this morning")["path"]
    done = goal.idyll("steward")
    assert (done.code, model.requests) == (2, [])
    assert path in done.err and ".gitignore" in done.err
    goal.commit({".gitignore": "\n"})
    assert "Logged `weight=77.4`" in goal.idyll("steward").out


def test_the_status_stops_waiting_for_words_that_are_too_old(bot, github, model):
    model.always(thought())
    bot.push(weight_goal(head=ON))
    model.always(BAD["bad request"])
    bot.say("79 this morning")
    assert "hasn't caught up" in bot.read(bot.status)
    github.advance(days=65)
    model.always(thought())
    bot.run()
    assert "hasn't caught up" not in bot.read(bot.status)
