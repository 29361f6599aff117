"""No words are lost, read twice or left with a false reply, whatever happens around them."""

import pytest

from tests.fakes.model import BAD
from tests.folder import ideal
from tests.rounds.goals import weight_goal, weights
from tests.steward.replies import is_for_steward, new_words, thought
from tests.threads.goals import typed

ADVISE = "steward: advise"
OUTAGE = BAD["bad request"]


@pytest.fixture
def steward(bot, model):
    model.always(thought())
    bot.push(weight_goal(head=ADVISE))
    model.requests.clear()
    return bot


def heard(model):
    return [request.files[path] for request in model.requests for path in new_words(request)]


def test_words_from_a_shell_are_answered_before_there_is_a_status_issue_and_once_it_is_closed(bot, github, model):
    def kept(day):
        return {f"contact/said/2027-01-{day}-080000-said.md": f"---\ndate: 2027-01-{day}\nby: me\n---\nHow is it?\n"}

    model.always(thought(answer="It goes well."))
    bot.push(weight_goal(head=ADVISE) | kept("09"))
    assert "Not there yet" in bot.status.body
    github.close(bot.status.number)
    bot.push(kept("10"))
    assert [bot.read(comment) for comment in bot.status.comments] == ["It goes well."] * 2
    assert bot.status.state == "closed"


def test_a_name_that_holds_no_time_is_no_kept_words(steward, model):
    model.always(thought("log weight=79"))
    assert steward.push({"contact/said/2027-01-09-990000-said.md": "---\ndate: 2027-01-09\n---\n79 today\n"}).code == 0


def test_the_answer_doesnt_overwrite_the_reply_to_a_command_in_the_same_comment(steward, model):
    model.always(thought(answer="It goes well."))
    assert "Logged `weight=79`" in steward.say("/idyll log weight=79\n/idyll how does it go now?")
    assert steward.read(steward.status.comments[-1]) == "It goes well."


def test_two_idylls_each_hear_what_one_comment_tells_them(bot, github, model):
    model.always(thought("log weight=79"))
    goal = weight_goal(head=ADVISE)
    bot.push({f"{folder}/{path}": text for folder in "ab" for path, text in goal.items()})
    bot.say("/idyll say --in /a 79 for me\n/idyll say --in /b 79 for her", on=github.issues[0])
    assert sorted(path[0] for path in github.files() if "/contact/2027" in path) == ["a", "b"]


def test_no_reply_goes_on_saying_that_words_wait(steward, github, model):
    model.always(OUTAGE)
    for words in ("Thanks!", "79 this morning"):
        assert "A later round will try again" in steward.say(words)
    model.always(thought("log weight=79"))
    steward.run()
    first, second = [steward.read(comment) for comment in steward.status.comments if "key=reply:" in comment.body]
    assert first == "Your words have been read now." and "Logged `weight=79`" in second


def test_new_words_get_their_own_three_tries(steward, model):
    model.always(BAD["prose"])
    steward.push(weights(d10=79))
    steward.run()
    assert "A later round will try again" in steward.say("78.5 this morning")


def test_without_its_key_the_status_drops_a_stale_next_step(steward, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    steward.run()
    assert "Weigh yourself tomorrow." in steward.status.body
    steward.say("I gave the scale away.")
    assert "hasn't caught up" in steward.status.body and "Weigh yourself tomorrow." not in steward.status.body


def test_an_outage_while_a_saved_reply_is_carried_out_stops_no_round(steward, github, model):
    def reply(request):
        if is_for_steward(request):
            return thought("consult What is the target?")(request)
        return {"answer": "It is 78 kg.", "evidence": []}

    model.always(reply)
    comment = github.comment(steward.status, "Look up the target")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.steward.thinking.answer", lambda *_: None)  # The round is cut off once it has saved.
        steward.job()
    model.always(OUTAGE)
    assert steward.job().code == 0 and "couldn't be done" in steward.reply_to(comment)


def test_a_deleted_ledger_rereads_nothing_of_what_was_answered_together(steward, github, model):
    def both(request):
        return thought(responses=[{"path": path, "answer": "Yes."} for path in new_words(request)])(request)

    model.always(both)
    github.comment(steward.status, "Is it the weight?")
    steward.say("Is it in kilos?")
    github.delete_branch("idyll/ledger")
    steward.run()
    assert heard(model) == ["Is it the weight?", "Is it in kilos?"]


def test_its_undo_takes_back_the_reading_and_not_the_request(steward, github, model):
    model.script(thought("log weight=97"), thought("undo"))
    steward.say("97 this morning")
    assert "Took back “Log weight=97”" in steward.say("No, take that back")


def test_a_persons_undo_is_news(steward, model):
    model.script(thought("log weight=79"))
    steward.say("79 this morning")
    steward.say("/idyll undo")
    assert len(model.requests) == 2


def test_one_reply_cant_start_more_jobs_than_the_day_allows(bot, github, model):
    model.always(thought())
    worker = {"registers/workers/w.md": "---\nrun: echo more >> notes.md\n---\n"}
    bot.push(weight_goal("run: false", head=ADVISE) | worker)
    model.always(thought(*(f"work --for c2 Try number {number}" for number in range(11))))
    comment = github.comment(bot.status, "/idyll please get it done")
    bot.job(event=github.events.issue_comment(comment))
    assert "nothing was recorded" in bot.reply_to(comment) and "11 jobs" in model.requests[-1].text


def test_a_bot_that_answers_every_reply_is_not_paid_for_all_day(bot, github, model):
    model.always(thought(answer="I disagree."))
    bot.push(typed() | {"IDEAL.md": ideal("ask: Done?", head=f"{ADVISE}\nlisten_to: critic")})
    bot.say("/idyll set pieces/essay stage=draft\n/idyll open pieces/essay")
    [thread] = [issue for issue in github.issues if "key=thread:" in issue.body]
    for number in range(7):
        github.comment(thread, f"It is still weak, part {number}", by="critic[bot]")
    bot.run()
    assert len(heard(model)) == 5

    github.advance(days=1)
    model.always(OUTAGE)
    assert bot.say("It is weak today too", on=thread, by="critic[bot]") is None


def test_words_that_wait_for_the_budget_get_no_advice_about_the_judge(bot, model):
    bot.push(weight_goal(head=f"{ADVISE}\nbudget: 10"))
    assert bot.say("79 this morning").endswith(
        "yet. Too little of the token budget is left. To allow more, raise `budget:` in IDEAL.md's frontmatter. "
        "A later round will try again."
    )
