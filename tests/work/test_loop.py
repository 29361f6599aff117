import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.fakes.model import calls, verdict
from tests.folder import ideal
from tests.install.tools import ROOT
from tests.work.workers import ADD, counting, worker


def test_the_example_drops_the_change_that_overfits_and_ends_in_one_candidate(goal):
    shutil.copytree(ROOT / "examples/loop", goal.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    (goal.path / "IDEAL.starter.md").rename(goal.path / "IDEAL.md")
    head = goal.commit()
    done = goal.json("loop", "--for", "known", "--worker", "tuner", "--budget", "8")
    assert [(one["what"], one["kept"]) for one in done["tries"]] == [
        ("Add “friday”", False),
        ("Add “prize”", True),
        ("Add “casino”", True),
        ("Add “pills”", True),
    ]
    assert (done["tries"][0]["why"], done["stopped"], done["gate"]) == ("`held-out` got worse.", "satisfied", "pass")
    assert goal.git("branch", "--list", "idyll/*") == done["branch"]
    assert "Try 1, dropped" in goal.git("log", "-1", done["branch"])
    assert (goal.git("rev-parse", "HEAD"), goal.git("status", "--short", "--ignored")) == (head, "")
    goal.git("merge", "-q", done["branch"])
    assert goal.idyll("verify").code == 0


@pytest.mark.parametrize(
    ("script", "options", "kept", "stopped"),
    [
        (ADD, ["--budget", "2"], [True, True], "budget"),
        ("true", ["--budget", "50"], [False] * 3, "stall"),
        ("exit $IDYLL_TRY", ["--stall", "2"], [False] * 2, "stall"),
        ("sleep 30", ["--time", "1s"], [False], "time"),
        (f"{ADD}; test $IDYLL_TRY = 2 || echo 'echo 9' > check/score.sh", ["--budget", "2"], [False, True], "budget"),
    ],
)
def test_a_loop_stops_at_its_limits(goal, script, options, kept, stopped):
    goal.commit(counting(script))
    done = goal.json("loop", *options)
    assert ([one["kept"] for one in done["tries"]], done["stopped"], bool(done["branch"])) == (kept, stopped, any(kept))


def test_a_loop_stops_when_its_tokens_are_spent(goal, model):
    goal.commit(counting())
    model.always(calls(read={"path": "text.list"}))
    done = goal.json("loop", "--worker", "built-in", "--tokens", "6000")
    assert (done["stopped"], 0 < done["tokens"]["billed"] <= 6000) == ("tokens", True)


def test_a_change_that_breaks_a_lock_is_dropped(goal):
    goal.commit(counting() | {"registers/locks/a.md": "---\npin: [text.list]\n---\nIt stays.\n"})
    [one] = goal.json("loop", "--budget", "1")["tries"]
    assert (one["kept"], one["why"].startswith("This breaks the lock `a`")) == (False, True)


def test_the_candidate_of_a_loop_is_judged_afresh(goal, model):
    goal.commit({"IDEAL.md": ideal("from: text.list"), "text.list": "A first line.\n"} | worker(ADD))
    model.script(verdict("not_satisfied"), verdict("satisfied"), verdict("not_satisfied"))
    done = goal.json("loop")
    assert (done["tries"][0]["kept"], done["outcome"]) == (True, "did not work")


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("run: no-such-tool", "is not verifiable. `no-such-tool` needs a program"),
        ("from: text.list", "ANTHROPIC_API_KEY"),
        ("ask: Good?", "only a person's answer"),
        ("measure: latest of x; target: >= 1", "records, which no worker may touch"),
        ("run: true", "is satisfied"),
        ("run: false; hidden: true", "is held out"),
    ],
)
def test_a_loop_refuses_what_it_cannot_measure(goal, lines, why):
    goal.commit(counting(ADD, lines))
    done = goal.idyll("loop", "--for", "c2")
    assert (done.code, why in done.err) == (2, True), done.err


def test_ctrl_c_keeps_the_best_so_far(goal, tmp_path):
    waiting = tmp_path / "waiting"
    goal.commit(counting(f"if [ $IDYLL_TRY = 3 ]; then touch {waiting}; sleep 60; fi; {ADD}"))
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); from bot.cli import main; main()"
    command = [sys.executable, "-c", start, "loop", "--json"]
    with subprocess.Popen(command, cwd=goal.path, stdout=subprocess.PIPE, start_new_session=True) as loop:
        while not waiting.exists() and loop.poll() is None:
            time.sleep(0.05)
        os.killpg(loop.pid, signal.SIGINT)  # as a terminal does, to Git's helpers too
        done = json.loads(loop.communicate()[0])
    assert (done["stopped"], done["gate"]) == ("interrupted", "pass")
    assert goal.git("show", f"{done['branch']}:text.list").split() == ["one", "word", "word"]
