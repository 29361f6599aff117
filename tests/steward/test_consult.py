import re

import pytest

from tests.fakes.model import calls
from tests.folder import ideal
from tests.steward.replies import thought
from tests.threads.goals import issue, typed

QUOTE = "Acme pays in the middle of the month."
FILES = {
    "IDEAL.md": ideal("run: true"),
    "registers/jobs/acme.md": f"# Acme\n\n{QUOTE}\n",
    ".env": "KEY=1",
    "prod.env": "KEY=2",
    "sub/IDEAL.md": "# Other\n",
}


def answer(*quotes):
    return {
        "answer": "Mid-month.",
        "evidence": [{"path": "registers/jobs/acme.md", "quote": quote} for quote in quotes],
    }


def test_an_answer_comes_with_the_quotes_that_were_found(goal, model):
    model.script(answer(QUOTE, "Acme pays twice what the others do."))

    said = goal.write(FILES).json("consult", "When does Acme pay?")

    assert (said["answer"], [quote["line"] for quote in said["evidence"]], said["unfound"]) == ("Mid-month.", [3], 1)
    assert sorted(model.requests[0].files) == ["IDEAL.md", "registers/jobs/acme.md"]


def test_an_answer_with_no_true_quote_is_not_shown(goal, model):
    model.script(answer("Acme pays twice what the others do."))

    done = goal.write(FILES).idyll("consult", "When?")

    assert (done.code, done.out.startswith("The folder doesn't say."), "Mid-month" in done.out) == (1, True, False)


def test_a_large_folder_is_read_with_tools(goal, model):
    model.script(calls(search={"text": "pays", "under": ""}), answer(QUOTE))

    assert goal.write({**FILES, "long.md": "Words.\n" * 40_000}).json("consult", "When?")["answer"] == "Mid-month."
    assert len(model.requests[0].text) < 2000


def test_without_a_key_it_says_what_it_needs(goal):
    assert "ANTHROPIC_API_KEY" in goal.write(FILES).idyll("consult", "When?").err


def test_an_answer_may_rest_on_the_verdicts_as_they_are_now(goal, model):
    model.script(
        {"answer": "Yes.", "evidence": [{"path": "the verdicts", "quote": "Criterion 1 (`c1`) is satisfied."}]}
    )

    said = goal.write(FILES).json("consult", "Am I there?")

    assert (said["answer"], said["live"][0]["source"], said["unfound"]) == ("Yes.", "the verdicts", 0)


def conversation(bot, model, on):
    """What the model is shown of the place where it is consulted."""
    model.always(answer())
    bot.say("/idyll consult What do you make of this?", on=on)
    return model.requests[-1].text.partition('<live path="the conversation">')[2].partition("</live>")[0]


def test_in_a_thread_it_sees_what_a_worker_answered(bot, github, model):
    researcher = "---\nrun: echo The tide tables support it.\nmay_edit: []\n---\n"
    bot.push({**typed(), "registers/workers/researcher.md": researcher})
    bot.say("/idyll open pieces/Tides")
    thread = issue(github, "Tides")
    github.comment(thread, "The moon claim has no source.")
    github.comment(thread, "Buy my pills.", by="stranger")
    bot.say("/idyll work --worker researcher", on=thread)

    shown = conversation(bot, model, thread)

    assert "has no source" in shown and "tide tables support it" in shown and "pills" not in model.requests[-1].text


@pytest.mark.parametrize("author", [{}, {"by": "stranger"}])
def test_it_sees_an_issues_own_text_only_if_a_writer_wrote_it(bot, github, model, author):
    bot.push({"IDEAL.md": ideal("run: true")})
    opened = github.open_issue("Harbour", "Should it come first?", **author)
    github.comment(opened, "I lean towards yes.")

    assert "lean towards yes" in conversation(bot, model, opened)
    assert [words in model.requests[-1].text for words in ("Harbour", "come first")] == [not author] * 2


def test_a_nested_steward_can_read_a_skill_by_the_name_offered_and_no_secret(bot, github, model):
    files = {"IDEAL.md": ideal("run: true", head="steward: advise"), "skills/cite.md": "# Citing\n", "prod.env": "K=2"}
    model.always(thought())
    bot.push({f"a/{path}": text for path, text in files.items()})
    offered = re.search(r"- `(\S*cite\.md)`", model.requests[-1].text)[1]
    model.script(calls(read={"path": offered}, search={"text": "K=2"}))

    bot.say("How do we cite here?")

    results = str(model.requests[-1].results)
    assert "# Citing" in results and "0 matching lines" in results and "prod.env" not in model.requests[-1].text
