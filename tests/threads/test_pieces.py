import pytest

from bot.threads.thanks import is_acknowledgement
from tests.fakes.model import verdict
from tests.threads.goals import action, issue, posts, records, starter, typed

TIDES = "registers/pieces/tides.md"


@pytest.mark.parametrize(
    "text", ["Thanks!", "thank you so much 🙏", "👍🏽", ":+1:", "OK, got it.", "Great work @idyll"]
)
def test_bare_thanks_is_an_acknowledgement(text):
    assert is_acknowledgement(text)


@pytest.mark.parametrize("text", ["Thanks, but cut the end.", "ok?", "👎", "No", "yes", "Again", "81.4", "Not good"])
def test_anything_more_is_not(text):
    assert not is_acknowledgement(text)


@pytest.mark.parametrize(
    "text",
    [
        "> Is the moon claim sourced?\n\n{}",
        "{}\r\n\r\nOn Mon, 10 Jan 2027, github-actions[bot] wrote:\r\n> researcher answered",
        "On Mon, Jan 10, 2027 at 9:00 AM github-actions[bot] <\n***@***.***> wrote:\n> researcher answered\n\n{}",
        "drafts/tides.md: {}",
        "{}\n\nSent from my iPhone",
        "{}\n\n-- \nAnn Lee, editor",
        "{}\n\n-----Original Message-----\nFrom: github-actions\n\nresearcher answered",
    ],
)
def test_only_the_writers_own_words_count(text):
    said = ("Thanks!", "Thanks!\nCut the end.", "")
    assert [is_acknowledgement(text.format(words)) for words in said] == [True, False, False]


@pytest.mark.parametrize(
    ("state", "words", "reactions"),
    [("COMMENTED", "Thanks!", 0), ("COMMENTED", "Cut the end.", 1), ("APPROVED", "Thanks!", 1)],
)
def test_a_review_that_only_thanks_starts_nothing(bot, github, state, words, reactions):
    bot.push(typed("reactions: {review: log reviewed=yes}"))
    bot.say("/idyll open pieces/Tides")
    thread = issue(github, "Tides")
    github.advance(minutes=1)
    github.review(github.open_pull({"a.md": "x"}, body=f"Thread: #{thread.number}"), state, words)
    bot.run()

    assert (len(records(github)), bool(posts(bot, thread))) == (reactions, bool(reactions))


@pytest.mark.parametrize("steward", ["off", "advise"])
def test_each_critique_reacts_once_and_leaves_one_wait(bot, github, steward):
    files = typed("reactions: {comment: critique}")
    files["IDEAL.md"] = f"---\nsteward: {steward}\n---\n{files['IDEAL.md']}"
    bot.push({**files, "registers/actions/critique.md": action("log heard=yes", "wait: review", "set stage=draft")})
    bot.say("/idyll open pieces/Tides")
    thread = issue(github, "Tides")
    for words in ("The start is slow.", "Thanks!", "So is the end."):
        bot.say(words, on=thread)
    bot.run()

    assert sum("heard: yes" in record for record in records(github)) == 2
    assert ["its earlier wait" in post for post in posts(bot, thread)] == [False, True]
    assert "Set `stage=draft`" in bot.say("/idyll resume", on=thread)
    assert "No action is waiting" in bot.say("/idyll resume", on=thread)


@pytest.mark.parametrize("words", ["verify --entry pieces/tides", "check --entry pieces/tides"])
def test_a_piece_is_judged_in_place_of_the_essay(goal, model, words):
    piece = {TIDES: "# Tides\n\nThe moon alone makes the tides.\n"}
    goal.commit({**starter("essay"), **piece, "registers/actions/check.md": action("verify --entry")})
    model.always(verdict("satisfied"))

    done = goal.idyll(*words.split())

    assert done.code == 0 and "Tides (pieces/tides)" in done.out and "`length` and `reader`" in done.out
    assert [list(request.files) for request in model.requests] == [[TIDES]] * 3
    assert not any("essay.md" in request.criterion for request in model.requests)


def test_in_its_thread_a_piece_needs_no_name(bot, github):
    bot.push({**typed(), "IDEAL.md": "# G\n\n## Criteria\n- It makes one claim\n"})
    bot.say("/idyll open pieces/Tides")

    assert "Tides (pieces/tides)" in bot.say("/idyll verify --entry", on=issue(github, "Tides"))
    assert "name the entry" in bot.say("/idyll verify --entry")
