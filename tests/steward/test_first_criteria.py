import pytest
from inline_snapshot import snapshot

from bot.steward.starter import EXAMPLE_SENTENCE
from tests.conversation import Bot
from tests.fakes.model import error
from tests.threads.goals import settle, starter

PARAGRAPH = "I want to raise $1M for the bakery. It has to close by the end of June."
GOAL = {"IDEAL.md": f"---\nsteward: advise\n---\n# Raise a seed round\n\n{PARAGRAPH}\n"}
LINES = {"measure": "sum of amount", "from": "registers/investors/", "where": "stage = committed", "target": ">= $1M"}
INVESTORS = {
    "name": "investors",
    "stages": ["contacted", "met", "committed", "passed"],
    "final": ["committed", "passed"],
    "fields": [{"name": "amount", "kind": "number"}],
}
DRAFT = {
    "registers": [INVESTORS],
    "criteria": [
        {"title": "$1M is committed", "id": "raised", "lines": [{"key": k, "value": v} for k, v in LINES.items()]}
    ],
    "deadline_quote": "It has to close by the end of June.",
    "deadline": "2027-06-30",
    "note": "I counted promises, not money in the bank.",
}


@pytest.fixture
def bot(github, model, tmp_path):
    model.always(DRAFT)
    return Bot(github, tmp_path / "jobs")


def drafts(bot, state="open"):
    return bot.pulls("idyll/sharpen/", state)


def asked(model):
    return sum("This goal has no criteria" in request.text for request in model.requests)


@pytest.mark.quick
def test_a_paragraph_in_the_blank_starter_becomes_a_goal_that_can_be_kept(bot, github, model):
    blank = starter("blank")["IDEAL.md"]
    bot.push({"IDEAL.md": blank})
    assert (asked(model), drafts(bot)) == (0, [])

    bot.push({"IDEAL.md": blank.replace(EXAMPLE_SENTENCE, PARAGRAPH)})
    [pull] = drafts(bot)
    assert bot.read(pull) == snapshot("""\
A model read your goal, and drafted how to tell when it is reached. Nothing changes until you merge this.

### The goal is reached when

- **\\$1M is committed.** Worked out as the sum of amount, from `registers/investors/`, where stage is committed. The target is at least \\$1M. Today it is not satisfied. The total of amount is \\$0, \\$1,000,000 below the target of \\$1,000,000.

**The deadline is 30 June 2027.** You wrote: “It has to close by the end of June.”

**A list of investors is kept for you.** Its stages are contacted, met, committed and passed. An entry is finished at committed or passed. Each can have `amount`.

**The model's note:** I counted promises, not money in the bank.

<details><summary>The exact lines</summary>

```text
- $1M is committed
  - id: raised
  - measure: sum of amount
  - from: registers/investors/
  - where: stage = committed
  - target: >= $1M
```

</details>

### What to do

- **If it says what you mean,** merge it. From then on, tell the status issue what happens, in your own words.
- **If not,** close it and say more in `IDEAL.md`, or edit it on this branch.\
""")
    assert [s.state for s in github.statuses if s.sha == github.tip(pull.branch)][-1] == "success"
    github.merge(pull)
    assert github.read("IDEAL.md") == snapshot("""\
---
steward: advise
deadline: 2027-06-30
---
# My goal

I want to raise $1M for the bakery. It has to close by the end of June.

## Acceptance criteria

- $1M is committed
  - id: raised
  - measure: sum of amount
  - from: registers/investors/
  - where: stage = committed
  - target: >= $1M
""")
    assert "0 to \\$900,000" in bot.say("/idyll set investors/tom stage=committed amount=900k")
    assert asked(model) == 1


def test_one_wording_is_asked_about_once_and_a_closed_draft_stays_closed(bot, github, model):
    bot.push(GOAL)
    bot.push({"notes.txt": "Flour.\n", "IDEAL.md": GOAL["IDEAL.md"].replace("advise", "advise\ntimezone: UTC")})
    assert "timezone: UTC" in github.read("IDEAL.md", drafts(bot)[0].branch)
    github.close(drafts(bot)[0].number)
    settle(bot, github)
    bot.run()
    assert github.writes == []
    github.delete_branch("idyll/ledger")
    bot.run()
    assert (asked(model), drafts(bot)) == (1, [])

    bot.push({"IDEAL.md": GOAL["IDEAL.md"] + "Only from people who bake.\n"})
    assert (asked(model), len(drafts(bot))) == (2, 1)
    bot.push({"IDEAL.md": GOAL["IDEAL.md"] + "\n## Criteria\n- Mine\n  - ask: Is it done?\n"})
    assert drafts(bot) == []


def test_with_the_steward_off_only_sharpen_drafts(bot, github, model):
    bot.push({"IDEAL.md": GOAL["IDEAL.md"].replace("advise", "off")})
    assert asked(model) == 0
    bot.say("/idyll sharpen")
    assert "stages:" in github.read("registers/investors/README.md", drafts(bot)[0].branch)
    bot.push(GOAL)
    assert asked(model) == 1


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("cut", [1, 2, 3, 4])
def test_a_crash_repeats_no_call_whose_answer_was_saved(bot, github, model, cut, after):
    github.push(GOAL)
    fault = github.fail(cut, crash=True, after=after)
    bot.workflow(github.events.push())
    saved = "idyll/ledger" in github.branches
    github.recover()
    bot.run()
    assert fault.hits and (saved or cut == 1)
    assert (asked(model), len(drafts(bot, "all"))) == (2 - saved, 1)


def test_bad_replies_are_given_up_on_and_an_outage_is_no_try(bot, github, model):
    model.always(error(401))
    bot.push(GOAL)
    model.always("not JSON")
    for _ in range(3):
        assert "a later round will try again" in bot.read(bot.status)
        bot.run()
    calls = asked(model)
    model.always(DRAFT)
    bot.run()
    assert (asked(model), drafts(bot)) == (calls, [])
    assert "the last of 3 tries" in bot.read(bot.status)


def test_an_outage_is_caught_up_with(bot, model):
    model.always(error(529))
    bot.push(GOAL)
    model.always(DRAFT)
    bot.run()
    assert len(drafts(bot)) == 1
    assert "try again" not in bot.read(bot.status)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"deadline_quote": "It must be done by the end of June."}, "word for word"),
        ({"deadline": "2027-09-30"}, "that its quote names"),
        ({"deadline": "2026-06-30"}, "isn't ahead"),
        ({"registers": []}, "There is no register at"),
        ({"registers": [INVESTORS | {"stages": ["met", "in"], "final": []}]}, "can't be `committed`"),
        ({"registers": [INVESTORS | {"fields": [{"name": "cheque", "kind": "text"}]}]}, "no field `amount`"),
        ({"registers": [INVESTORS | {"name": "workers"}]}, "another name"),
    ],
)
def test_a_draft_that_does_not_hold_together_is_not_proposed(goal, model, change, told):
    goal.commit(GOAL)
    model.always(DRAFT | change)

    said = goal.json("sharpen")

    assert said["branch"] is None and told in said["problem"]


@pytest.mark.parametrize(
    ("title", "count"),
    [("I want to raise $1M by June", 1), ("Lose 5 kg", 1), ("My goal", 0), ("My goals for 2027", 0), ("Seed round", 0)],
)
def test_a_title_alone_is_drafted_from_unless_it_is_a_bare_name(bot, model, title, count):
    model.always(DRAFT | {"deadline": "", "deadline_quote": ""})
    bot.push({"IDEAL.md": f"---\nsteward: advise\n---\n# {title}\n"})
    assert (asked(model), len(drafts(bot))) == (count, count)


@pytest.mark.parametrize(
    ("written", "quote"),
    [
        ("It has to close\nby the end of **June**.", "It has to close by the end of June."),
        ("It has to *close\nby* the end of [June](plan.md).", "It has to close by the end of June."),
        ("It has to close by the end of __June__.", "It has to close by the end of __June__."),
        ("\n\n- **By June**\n", "By June"),
    ],
)
def test_a_deadline_may_be_quoted_with_or_without_its_markup(bot, github, model, written, quote):
    model.always(DRAFT | {"deadline_quote": quote})
    bot.push({"IDEAL.md": GOAL["IDEAL.md"].replace(DRAFT["deadline_quote"], written)})
    assert "deadline: 2027-06-30" in github.read("IDEAL.md", drafts(bot)[0].branch)
