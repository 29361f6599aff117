"""What several verbs decide, they decide alike: the inbox, branch names, fields, paths and saving a file."""

import subprocess

import pytest

from bot.core.words import split_fields, split_words
from tests.folder import ideal

WEIGHT = ideal("measure: latest of weight; target: <= 78 kg")
PIECES = {"IDEAL.md": WEIGHT, "registers/pieces/README.md": "---\nstages: [idea, draft, final]\n---\n"}


def action(name, *steps):
    return {f"registers/actions/{name}.md": "---\ndo:\n" + "".join(f"  - {step}\n" for step in steps) + "---\n"}


def test_an_action_within_an_action_sees_an_entry_that_waits_in_the_inbox(bot, github):
    bot.push(PIECES | action("inner", "set stage=draft") | action("outer", "inner"))
    github.protected = True
    bot.say("/idyll open pieces/tides")
    bot.say("/idyll outer --entry pieces/tides")
    assert "stage: draft" in github.read("registers/pieces/tides.md", "idyll/inbox")


def test_an_action_asks_the_model_once_while_the_inbox_waits(bot, github, model):
    model.always({"answer": "It doesn't say.", "evidence": []})
    bot.push(PIECES | action("both", "consult How is it going?", "log asked=yes"))
    github.protected = True
    bot.say("/idyll log weight=80")
    assert "asked=yes" in bot.say("/idyll both")
    assert len(model.requests) == 1


def test_diverge_refuses_a_hosted_worker_before_it_asks_the_model(goal, model):
    goal.commit({"IDEAL.md": ideal("run: false"), "registers/workers/far.md": "---\ndispatch: agent.yml\n---\n"})
    assert "is a hosted agent" in goal.idyll("diverge", "2").err
    assert model.requests == []


@pytest.mark.parametrize("verb", [("select", "draft:e.md"), ("lock", "It stays", "--pin", "e.md")])
def test_no_two_idylls_share_a_proposals_branch(goal, verb):
    folders = ["a b", "a-b", "."]
    goal.commit({f"{folder}/IDEAL.md": ideal("run: true") for folder in folders})
    goal.commit({f"{folder}/e.md": "old\n" for folder in folders})
    goal.git("switch", "-qc", "draft")
    goal.commit({f"{folder}/e.md": "new\n" for folder in folders})
    goal.git("switch", "-q", "main")
    assert len({goal.json(*verb, "--in", folder)["branch"] for folder in folders}) == 3


@pytest.mark.parametrize(
    ("typed", "leading", "fields"),
    [
        ("a=1 b=2", [], [("a", ["1"]), ("b", ["2"])]),
        ("slept well a = 1 kg", ["slept", "well"], [("a", ["1", "kg"])]),
        ("a= 1 b =2", [], [("a", ["1"]), ("b", ["2"])]),
        ("see=this https://example.com/?q=1", [], [("see", ["this", "https://example.com/?q=1"])]),
        ("1 = 1 and 2+2=4", ["1", "=", "1", "and", "2+2=4"], []),
    ],
)
def test_fields_are_split_from_other_words(typed, leading, fields):
    before, found = split_fields(split_words(typed))
    assert (before, [(field.name, field.words) for field in found]) == (leading, fields)


def test_audit_reads_a_stage_as_set_does(goal):
    goal.commit(PIECES | action("move", "set stage = drift"))
    assert "No type has the stage `drift`" in goal.idyll("audit").out


@pytest.mark.parametrize("verb", ["records", "verify"])
def test_a_path_is_read_inside_the_idyll_that_in_names(goal, verb):
    goal.commit({"IDEAL.md": WEIGHT, "contact/w.csv": "date,weight\n2027-01-01,80\n"})
    goal.commit({"sub/IDEAL.md": WEIGHT, "sub/contact/w.csv": "date,weight\n2027-01-01,61\n"})
    assert "61" in goal.idyll(verb, "contact/w.csv", "--in", "sub").out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_state_and_the_attempts_keep_a_persons_bytes(goal, encoding):
    old = "# Notes\r\n\r\n- 2027-01-02 Café fasting -> unclear\r\n".encode(encoding)
    goal.commit({"IDEAL.md": WEIGHT, "ATTEMPTS.md": old, "STATE.md": old})
    goal.idyll("try", "散歩", "--for", "c1", "--until", "2w")
    goal.idyll("round")
    for name in ("ATTEMPTS.md", "STATE.md"):
        new = subprocess.check_output(["git", "show", f"idyll/state:{name}"], cwd=goal.path)
        assert new.startswith(old) and new != old
    goal.git("merge", "idyll/state")
    assert [attempt["what"] for attempt in goal.json("status")["attempts"]] == ["Café fasting", "散歩"]


def worker(name, script, criterion):
    return {f"registers/workers/{name}.md": f"---\nrun: {script}\nfor: {criterion}\n---\n"}


def test_a_workers_for_line_names_a_criterion_as_the_option_does(goal):
    goals = ideal("run: test -e a", "run: test -e b").replace("c1", "tests").replace("c2", "tests-fast")
    goal.commit({"IDEAL.md": goals} | worker("one", "touch a", "tests") | worker("two", "touch b", "FAST"))
    assert [goal.json("work", "--for", name)["worker"] for name in ("tests", "tests-fast")] == ["one", "two"]


def test_a_gain_is_shown_with_enough_decimals_to_see_it(goal):
    goals = ideal("run: cat score; target: >= 0.99")
    goal.commit({"IDEAL.md": goals, "score": "0.91211\n"} | worker("w", "echo 0.91214 > score", "c1"))
    assert "0.91211 to 0.91214" in goal.idyll("work").out


def test_a_loop_drops_a_try_that_helps_only_another_criterion(goal):
    goals = ideal("run: cat a; target: >= 9", "run: cat b; target: >= 9")
    goal.commit({"IDEAL.md": goals, "a": "1\n", "b": "1\n"} | worker("w", "echo 2 > b", "c1"))
    [only] = goal.json("loop", "--for", "c1", "--budget", "1")["tries"]
    assert (only["kept"], only["why"]) == (False, "`c1` didn't improve.")
