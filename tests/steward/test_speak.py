"""The steward's daily comment."""

import pytest

from bot.rounds import round as rounds
from tests.folder import ideal
from tests.rounds.goals import WEIGHT, weight_goal, weights
from tests.steward.replies import thought
from tests.threads.goals import settle, typed

ADVISE = "steward: advise"


def said(bot):
    return [bot.read(comment) for comment in bot.status.comments if "key=speak:" in comment.body]


def wait(bot, github, days):
    github.advance(days=days)
    bot.run()


@pytest.mark.quick
def test_a_deadline_is_told_three_times_though_days_are_missed_and_the_ledger_is_lost(bot, github):
    bot.push(weight_goal(head=f"{ADVISE}\ndeadline: 2027-01-30"))
    for days in (8, 1, 9, 4):
        wait(bot, github, days)
        github.delete_branch("idyll/ledger")
    wait(bot, github, 1)
    assert [text.split("**")[1] for text in said(bot)] == [
        "The deadline is in 12 days, on 30 January.",
        "The deadline is in 2 days, on 30 January.",
        "The deadline passed on 30 January.",
    ]
    assert all("\n\n**Next step:** Close the gap of 2 kg" in text for text in said(bot))


def test_a_slip_is_told_again_only_after_a_steady_time(bot, github):
    bot.push({"IDEAL.md": ideal(WEIGHT, head=ADVISE), **weights(d10=77)})
    for days, kg, comments in [(1, 79, 1), (1, 77, 1), (2, 79, 1), (1, 77, 1), (20, 79, 2)]:
        github.advance(days=days)
        bot.push({f"contact/{github.now.date()}.md": f"weight: {kg} kg\n"})
        assert len(said(bot)) == comments
    assert said(bot)[0].startswith("**“Criterion 1” no longer holds.** The latest weight is 79 kg")


def test_a_slip_is_not_told_twice_when_the_round_that_told_it_saved_nothing(bot, github, monkeypatch):
    bot.push({"IDEAL.md": ideal(f"{WEIGHT}; fresh: 20 days", head=ADVISE), **weights(d10=77)})
    with monkeypatch.context() as crash:
        crash.setattr(rounds, "_save_ledger", lambda context: None)
        wait(bot, github, 22)
    wait(bot, github, 1)
    [text] = said(bot)
    assert "`/idyll log weight=...`" in text.partition("**Next step:**")[2]


@pytest.mark.parametrize(
    ("head", "change"),
    [
        ("deadline: 2027-01-12", weights(d10=80)),
        (ADVISE, {"IDEAL.md": ideal(WEIGHT.replace("78", "70"), head=ADVISE)}),
        (f"{ADVISE}\ndeadline: 2027-01-12", weights(d10=76)),
    ],
    ids=["off", "tightened", "met"],
)
def test_it_is_silent(bot, github, head, change):
    bot.push({"IDEAL.md": ideal(WEIGHT, head=head), **weights(d10=77)})
    bot.push(change)
    wait(bot, github, 3)
    assert said(bot) == []


def test_news_is_gathered_and_later_news_waits_for_the_next_day(bot, github):
    def stuck(*names):
        return {f"registers/pieces/{name}.md": f"---\nsince: 2026-12-01\n---\n# {name}\n" for name in names}

    goal = typed()
    bot.push(goal | {"IDEAL.md": f"---\n{ADVISE}\n---\n{goal['IDEAL.md']}"} | stuck("Ash", "Birch"))
    bot.push(stuck("Cedar"))
    [first] = said(bot)
    assert first.count("is stuck.** It has been at idea for 40 days.") == 2
    wait(bot, github, 1)
    assert said(bot)[1].startswith("**Cedar is stuck.**")
    wait(bot, github, 1)
    assert len(said(bot)) == 2


def test_the_models_advice_opens_the_status_and_each_notice_is_said_once(bot, github, model):
    fact = {"date": "2027-01-09", "text": "The scale is new.", "path": "contact/scale.csv", "quote": "2027-01-09,80"}
    model.always(thought(facts=[fact], next_step="Weigh daily.", reason="It swings.", question="Try a walk?"))
    bot.push(weight_goal(head=ADVISE))
    wait(bot, github, 1)
    assert said(bot) == ["Try a walk?\n\n**Next step:** Weigh daily. It swings."]
    _, facts, step, _, waiting, *_ = bot.read(bot.status).split("\n\n")
    assert facts.startswith("- 9 January: The scale is new. [`contact/scale.csv:3`]")
    assert (step, waiting) == ("**Next step:** Weigh daily. It swings.", "- Try a walk?")


def test_a_locked_issue_loses_no_warning_and_what_was_told_costs_nothing(bot, github):
    bot.push(weight_goal(head=f"{ADVISE}\ndeadline: 2027-01-30"))
    github.edit(bot.status, locked=True)
    wait(bot, github, 7)
    github.edit(bot.status, locked=False)
    wait(bot, github, 1)
    assert len(said(bot)) == 1
    settle(bot, github)
    bot.run()
    assert not [request for request in github.requests if request.path.endswith(f"/{bot.status.number}/comments")]
    assert github.writes == []


@pytest.mark.parametrize(
    ("lines", "on_sunday", "on_monday", "comments"),
    [
        ("measure: sum of km this week; target: >= 10", 12, 3, 0),
        ("measure: sum of km this week; empty: zero; target: >= 10", 12, 3, 0),
        ("measure: sum of km this week; target: <= 10", 3, 12, 1),
    ],
)
def test_a_new_week_is_no_slip_but_a_broken_limit_is(bot, github, lines, on_sunday, on_monday, comments):
    bot.push({"IDEAL.md": ideal(lines, head=ADVISE), "contact/runs.csv": f"date,km\n2027-01-10,{on_sunday}\n"})
    wait(bot, github, 1)
    assert not said(bot)
    bot.push({"contact/runs.csv": f"date,km\n2027-01-10,{on_sunday}\n2027-01-11,{on_monday}\n"})
    assert len(said(bot)) == comments


@pytest.mark.parametrize("how", ["verb", "remark", "elsewhere"])
def test_a_slip_that_a_reply_has_shown_is_not_told_again(bot, github, model, how):
    model.always(thought())
    bot.push({"IDEAL.md": ideal(WEIGHT, "ask: Fit?", head=ADVISE), **weights(d10=77)})
    wait(bot, github, 1)
    [task] = [issue for issue in github.issues if "key=task:" in issue.body]
    if how == "remark":
        model.script(thought("log weight=79"))
        reply = bot.say("It said 79 this morning.")
    else:
        reply = bot.say("/idyll log weight=79", on=task if how == "elsewhere" else None)
    assert "❌ **Criterion 1:**" in reply
    github.delete_branch("idyll/ledger")
    wait(bot, github, 1)
    assert said(bot) == []


def test_a_reply_about_an_earlier_gap_hides_no_slip(bot, github):
    bot.push(weight_goal(head=ADVISE))
    bot.say("/idyll log weight=79 --on yesterday")
    bot.push(weights(d10=77))
    github.advance(days=1)
    bot.push(weights(d10=77, d11=79))
    assert len(said(bot)) == 1


def runs(*days):
    return {"contact/runs.csv": "date,distance\n" + "".join(f"2027-01-{day:02},5\n" for day in days)}


WEEKLY = {"IDEAL.md": ideal("measure: days of distance this week; target: >= 3", head=ADVISE)}


@pytest.mark.parametrize("second_week", [(), (12,)])
def test_a_missed_week_is_told_once_when_it_is_over(bot, github, second_week):
    bot.push(WEEKLY | runs(5, 7, 9))
    wait(bot, github, 1)
    github.advance(days=6)
    bot.push(runs(5, 7, 9, *second_week))
    assert said(bot) == []
    for days in (1, 1, 6):
        wait(bot, github, days)
        [text] = said(bot)
    assert text.startswith("**“Criterion 1” didn't hold in the week to 17 January.**")


def test_a_week_that_is_missed_after_a_good_one_is_news_again(bot, github):
    bot.push(WEEKLY | runs(5, 7, 9))
    for days in (1, 7):
        wait(bot, github, days)
    github.advance(days=3)
    bot.push(runs(5, 7, 9, 19, 20, 21))
    for days in (4, 7):
        wait(bot, github, days)
    assert [text.split("week to ")[1][:10] for text in said(bot)] == ["17 January", "31 January"]


def test_a_week_whose_records_come_late_was_not_missed(bot, github):
    bot.push(WEEKLY | runs(5, 7, 9))
    wait(bot, github, 1)
    github.advance(days=7)
    bot.push(runs(5, 7, 9, 12, 14, 16))
    wait(bot, github, 1)
    assert said(bot) == []


def test_a_missed_month_is_told_like_a_missed_week(bot, github):
    bot.push({"IDEAL.md": ideal("measure: days of distance this month; target: >= 3", head=ADVISE)} | runs(5, 7, 9))
    for days in (22, 27):
        wait(bot, github, days)
    assert said(bot) == []
    wait(bot, github, 1)
    [text] = said(bot)
    assert text.startswith("**“Criterion 1” didn't hold in the month to 28 February.**")


@pytest.mark.parametrize("how", [WEIGHT, "ask: Fit?"])
@pytest.mark.parametrize(("fresh", "is_told"), [(3, True), (11, False)])
def test_a_deadline_is_missed_by_what_went_stale_before_it_with_no_round_to_see(bot, github, how, fresh, is_told):
    head = f"{ADVISE}\ndeadline: 2027-01-20"
    bot.push({"IDEAL.md": ideal(f"{how}; fresh: {fresh} days", head=head), **weights(d10=77)})
    if how != WEIGHT:
        bot.say("/idyll attest c1 yes")
    wait(bot, github, 13)
    assert "no longer holds" in said(bot)[-1]
    assert ("The deadline passed on 20 January." in said(bot)[-1]) == is_told


def test_a_deadline_that_was_met_is_not_missed_by_a_later_change(bot, github):
    goal = ideal(
        "measure: sum of amount; from: registers/investors/; target: >= 10", head=f"{ADVISE}\ndeadline: 2027-01-20"
    )
    bot.push({"IDEAL.md": goal, "registers/investors/tom.md": "---\namount: 10\n---\n"})
    github.advance(days=13)
    bot.push({"registers/investors/tom.md": "---\namount: 5\n---\n"})
    [text] = said(bot)
    assert text.startswith("**“Criterion 1” no longer holds.**")
