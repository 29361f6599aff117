"""The built-in worker keeps its edits when it is cut short."""

from itertools import chain, repeat

import pytest

from bot.work import builtin_worker
from tests.fakes.model import BAD, calls
from tests.work.workers import counting

EDIT = calls(write={"path": "text.list", "text": "one two three\n"})
READ = calls(read={"path": "text.list"})


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("tokens", "token budget"), ("turns", "turns ran out"), ("time", "ran out of time"), ("outage", "HTTP 529")],
)
def test_the_edits_so_far_become_a_candidate(goal, model, monkeypatch, limit, reason):
    files = counting()
    model.script(EDIT)
    model.always(READ)
    if limit == "tokens":
        files["IDEAL.md"] = "---\nbudget: 6000\n---\n" + files["IDEAL.md"]
    if limit == "turns":
        monkeypatch.setattr(builtin_worker, "MOST_TURNS", 2)
    if limit == "time":
        monkeypatch.setattr(builtin_worker, "monotonic", chain([0], repeat(float("inf"))).__next__)
    if limit == "outage":
        model.always(BAD["overloaded"])
    goal.commit(files)
    done = goal.json("work", "--worker", "built-in")
    assert goal.git("show", f"{done['branch']}:text.list").split() == ["one", "two", "three"]
    assert done["message"].startswith("Unfinished work")
    assert reason in done["message"]
