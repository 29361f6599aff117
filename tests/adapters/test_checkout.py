"""A write in a shell is whole, safe beside another, and says what became of it."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from bot.adapters.checkout import Checkout
from bot.adapters.worktree import read_worktree
from bot.core.errors import IdyllError
from tests.folder import ideal

GOAL = {"IDEAL.md": ideal("measure: latest of weight; target: <= 78 kg")}
PIECES = GOAL | {"registers/pieces/README.md": "---\nstages: [idea, draft]\n---\n"}


def start(goal, *arguments, limit=None, **env):
    def restrict():
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    # Without -B, a limit on the size of files would leave Python's cached bytecode cut short for every later test.
    command = [sys.executable, "-B", "-c", "from bot.cli import main; main()", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=goal.path, env=os.environ | env, preexec_fn=restrict, **streams)


def test_verbs_at_once_each_keep_their_words(goal):
    goal.commit(GOAL)
    verbs = [("log", f"weight=7{n}") for n in range(3)] + [("send", ".", f"note {n}") for n in range(3)]
    for process in [start(goal, *verb) for verb in verbs]:
        assert "Committed" in process.communicate()[0]
    assert len(list((goal.path / "contact").iterdir())) == goal.read("INBOX.md").count(": note ") == 3
    assert goal.git("status", "--porcelain") == ""


def test_a_full_disk_leaves_a_note_whole_and_nothing_beside_it(goal):
    draft = "---\nstage: idea\n---\n" + "A line.\n" * 1000
    goal.commit(PIECES | {"registers/pieces/a.md": draft})
    said = start(goal, "set", "pieces/a", "stage=draft", limit=(resource.RLIMIT_FSIZE, 4096)).communicate()[0]
    assert "can't be written" in said
    assert (goal.read("registers/pieces/a.md"), goal.git("status", "--porcelain")) == (draft, "")


def test_no_room_at_all_gets_a_message(goal):
    goal.commit(GOAL)
    process = start(goal, "round", limit=(resource.RLIMIT_FSIZE, 0))
    said = process.communicate()[0]
    assert (process.returncode, "Traceback" in said, "disk" in said) == (2, False, True)


def test_no_memory_gets_a_message(goal):
    goal.write(GOAL | {"contact/big.csv": "date,weight\n" + "2027-01-09,77\n" * 5_000_000})
    process = start(goal, "verify", limit=(resource.RLIMIT_AS, 200 * 2**20))
    said = process.communicate()[0]
    assert (process.returncode, "Traceback" in said, "memory" in said) == (2, False, True)


@pytest.mark.parametrize("meanwhile", [{"a.md": "a person's edit"}, {"b.md": "a person's file"}])
def test_a_file_that_changed_since_the_verb_read_it_is_not_replaced(goal, meanwhile):
    seen = read_worktree(goal.write({"a.md": "old"}).path)
    seen.text("a.md")
    goal.write(meanwhile)
    with pytest.raises(IdyllError, match="changed while the verb ran"):
        Checkout(goal.path, seen).write({"a.md": "ours", "b.md": "ours"})
    assert "ours" not in [path.read_text() for path in goal.path.iterdir()]


def test_a_rewritten_file_keeps_its_permissions(goal):
    (goal.write({"a.md": "old"}).path / "a.md").chmod(0o600)
    Checkout(goal.path, read_worktree(goal.path)).write({"a.md": "new"})
    assert ((goal.path / "a.md").stat().st_mode & 0o777, goal.read("a.md")) == (0o600, "new")


def test_a_record_is_not_written_through_a_link(goal):
    (goal.write(GOAL | {"data/a.md": ""}).path / "contact").symlink_to("data")
    assert "a link" in goal.idyll("log", "weight=77").err
    assert os.listdir(goal.path / "data") == ["a.md"]  # noqa: PTH208


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_a_record_outlasts_the_abort_of_what_was_under_way(goal, operation):
    goal.commit(GOAL | {"a": "1"})
    goal.git("switch", "-qc", "other")
    goal.commit({"a": "2"})
    goal.git("switch", "-q", "main")
    goal.commit({"a": "3"})
    subprocess.run(["git", operation, "other"], cwd=goal.path, capture_output=True)
    assert f"a {operation} is under way" in goal.json("log", "weight=77")["commit_warning"]
    goal.git(operation, "--abort")
    assert goal.criteria()[0]["value"] == 77


def test_a_commit_on_no_branch_says_so(goal):
    goal.commit(GOAL)
    goal.git("switch", "-q", "--detach")
    assert "HEAD is detached" in goal.idyll("log", "weight=77").out


def test_a_hook_is_quoted_without_gits_warnings(goal):
    goal.commit(GOAL)
    goal.git("config", "core.autocrlf", "true")
    goal.write({".git/hooks/pre-commit": "#!/bin/sh\necho Not today >&2; exit 1\n"})
    (goal.path / ".git/hooks/pre-commit").chmod(0o755)
    assert goal.json("log", "weight=77")["commit_warning"] == "Git didn't commit it: Not today"


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_loop_that_is_ended_keeps_its_best_and_leaves_no_copy(goal, tmp_path, ending):
    (scratch := tmp_path / "scratch").mkdir()
    script = f"[ $IDYLL_TRY = 2 ] && touch {tmp_path}/second && sleep 60; echo 2 > n"
    goal.commit(
        {
            "IDEAL.md": ideal("run: cat n; target: >= 9"),
            "n": "1",
            "w.sh": script,
            "registers/workers/w.md": "---\nrun: sh w.sh\n---\n",
        }
    )
    process = start(goal, "loop", TMPDIR=str(scratch))
    while not (tmp_path / "second").exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(ending)
    process.communicate()
    assert goal.git("show", goal.git("branch", "--list", "idyll/work/*") + ":n") == "2"
    assert not list(scratch.iterdir())
