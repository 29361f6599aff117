from datetime import date

import pytest

from bot.core.snapshot import Snapshot
from bot.threads.routing import route
from tests.folder import ideal
from tests.threads.goals import issue

HOLDS = ideal("run: true")
TWO = {"a/IDEAL.md": HOLDS, "b/IDEAL.md": HOLDS}


def items(goal, **options):
    return [(item["number"], item["state"]) for item in goal.json("triage", **options)["items"]]


@pytest.mark.parametrize("to", ["../b", "/b", "b", "../b/INBOX.md"])
def test_send_appends_once(goal, to):
    goal.commit(TWO)

    for _ in range(2):
        assert goal.json("send", to, "Look\n- declined", "<!-- at [this]", cwd="a")["number"] == 1

    assert (
        goal.json("triage", cwd="b")["items"][0]["text"]
        == "2027-01-10, from Owner in /a: Look - declined <!-- at [this]"
    )
    assert items(goal, cwd="b") == [(1, "untriaged")]


@pytest.mark.parametrize(
    ("to", "says"), [("../../b", "leaves the repository"), ("../c", "The idylls are `/a` and `/b`.")]
)
def test_send_needs_an_idyll(goal, to, says):
    goal.commit(TWO)

    assert says in goal.idyll("send", to, "Hello", cwd="a").err


def test_an_inbox_written_by_hand_is_triaged_and_keeps_its_lines(goal):
    goal.write(
        {
            "IDEAL.md": HOLDS,
            "INBOX.md": "\ufeff# In\r\n\r\n* [x] Old\r\n* Buy ink,\r\n  the blue one\r\n* Call Bo\r\n*\xa0Paint\r\n  - done wrong last time",
        }
    )

    assert items(goal) == [(2, "untriaged"), (3, "untriaged"), (4, "untriaged")]
    for words in ("2 defer later", "3 plan", "4 decline no time"):
        goal.idyll("triage", *words.split())

    assert items(goal) == [(3, "planned")]
    assert (
        b"  the blue one\r\n  - deferred 2027-01-10 by Owner: later\r\n* Call Bo\r\n"
        in (goal.path / "INBOX.md").read_bytes()
    )
    assert goal.read("IDEAS.md").endswith("1. Buy ink, the blue one\n")
    assert "Open: 3." in goal.idyll("triage", "9", "plan").err


def test_an_idea_is_offered_only_when_nothing_else_is_waiting(goal):
    goal.write(
        {
            "IDEAL.md": ideal("run: test -f made"),
            "IDEAS.md": "- [x] Done already\n- Add a chart\n",
            "INBOX.md": "- Call Bo\n",
        }
    )
    assert goal.json("next")["task"]["id"] == "c1"

    goal.write({"made": ""}).idyll("triage", "1", "plan")
    assert goal.json("next")["task"]["title"] == "Task: Call Bo"
    assert goal.idyll("done").code == 1

    goal.idyll("triage", "1", "done")
    assert goal.json("next")["task"]["title"] == "Idea: Add a chart"
    assert goal.json("done")["state"] == "done"


def test_closing_an_ideas_issue_offers_the_next(bot, github):
    bot.push({"IDEAL.md": HOLDS, "IDEAS.md": "- One\n- Two\n"})

    github.close(issue(github, "Idea: One"))
    bot.run()

    assert [each.title for each in github.issues if each.state == "open" and "Idea" in each.title] == ["Idea: Two"]


def test_no_finding_is_dropped():
    message = "Fixed it.\n\n- **Finding for `/b`:** One,\n  in two lines.\n- Finding: Two.\nFinding for ../../x: Three.\n\nMy findings: none."

    sent = route(message, Snapshot().with_changes(TWO), "a", date(2027, 1, 10), "fixer")

    assert [(one.path, one.number, one.text) for one in sent] == [
        ("b/INBOX.md", 1, "One, in two lines."),
        ("a/INBOX.md", 1, "Two."),
        ("a/INBOX.md", 2, "(for `../../x`, which it couldn't reach) Three."),
    ]


def test_in_a_shell_a_finding_joins_the_inbox_as_it_is_on_the_disk(goal):
    worker = "---\nrun: \"grep -q 'PATH is' && echo 'Finding for /b: Dust.'\"\n---\n"
    goal.commit({**TWO, "a/IDEAL.md": ideal("run: false"), "a/registers/workers/w.md": worker})

    goal.write({"b/INBOX.md": "1. Not yet committed\n"}).idyll("work", cwd="a")

    assert goal.read("b/INBOX.md") == "1. Not yet committed\n2. 2027-01-10, from w in /a: Dust.\n"


def test_memory_is_only_appended_to(goal):
    base = goal.commit({"IDEAL.md": HOLDS, "MEMORY.md": "Rain helps.\n"})
    goal.commit({"MEMORY.md": "Rain helps.\nSo does wind.\n"})
    assert goal.json("gate", "--base", base)["pass"]

    goal.commit({"MEMORY.md": "So does wind.\n"})
    assert [finding["kind"] for finding in goal.json("gate", "--base", base)["findings"]] == ["history"]


def test_an_item_without_a_full_stop_does_not_run_into_the_next_sentence(goal):
    goal.commit({"IDEAL.md": ideal("run: true")})
    goal.idyll("send", ".", "Buy milk")
    assert "“Buy milk”. It becomes a task" in goal.idyll("triage", "1", "plan").out
