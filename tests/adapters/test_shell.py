import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot.adapters.runner import LocalRunner
from bot.adapters.shell import MAX_OUTPUT_BYTES, execute, export, secrets
from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.snapshot import EXECUTABLE, SYMLINK, Blob, Snapshot

LINGER = "(trap '' TERM; exec sleep 60) & echo $! > pid.tmp; mv pid.tmp pid"


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def has_ended(pid_file):
    try:
        os.kill(pid := int(pid_file.read_text()), 0)
        return Path(f"/proc/{pid}").exists() and " Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("echo out; echo err >&2; exit 3", Outcome(3, "out\n", "err\n")),
        ("cat", Outcome(0)),
        ("printf '\\377'", Outcome(0, "\ufffd")),
        ("kill -9 $$", Outcome(137)),
        ("exec >&- 2>&-; sleep 0.1; exit 4", Outcome(4)),
    ],
)
def test_reports_the_exit_code_and_both_streams(tmp_path, command, outcome):
    assert execute(command, tmp_path, 20) == outcome


def test_a_missing_program_or_folder_cannot_run(tmp_path):
    assert execute("no-such-tool-here", tmp_path, 20).exit_code == 127
    assert execute("true", tmp_path / "gone", 20).exit_code == 126


def test_a_large_input_goes_in_and_only_the_end_of_the_output_is_kept(tmp_path):
    outcome = execute("cat", tmp_path, 20, stdin=b"x" * 1_000_000 + b"end")
    assert outcome.stdout == "…" + "x" * (MAX_OUTPUT_BYTES - 3) + "end"


def test_a_timeout_ends_the_whole_process_group(tmp_path):
    assert execute(f"{LINGER}; echo begun; sleep 60", tmp_path, 1) == Outcome(None, "begun\n")
    assert soon(lambda: has_ended(tmp_path / "pid"))


def test_a_child_in_the_background_is_not_waited_for(tmp_path):
    assert execute(f"{LINGER}; echo done", tmp_path, 30) == Outcome(0, "done\n")
    assert soon(lambda: has_ended(tmp_path / "pid"))


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_the_command_ends_when_we_are_stopped(tmp_path, sent):
    script = "import signal, sys; from bot.adapters.shell import execute; signal.signal(2, signal.default_int_handler); execute(*sys.argv[1:], 60)"
    arguments = [sys.executable, "-c", script, f"sleep 0.2; {LINGER}; wait", tmp_path]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, cwd=Path(__file__).parents[2]) as caller:
        assert soon((tmp_path / "pid").exists)
        caller.send_signal(sent)
    assert soon(lambda: has_ended(tmp_path / "pid"))


def test_which_variables_are_secret():
    withheld = "GITHUB_TOKEN GH_TOKEN ANTHROPIC_API_KEY ANTHROPIC_CUSTOM_HEADERS AWS_SECRET_ACCESS_KEY PGPASSWORD npm_token SSH_AUTH_SOCK GITHUB_OUTPUT GITHUB_ENV GITHUB_PATH ACTIONS_RUNTIME_URL INPUT_PATH"
    passed = "PATH HOME PWD CI GITHUB_SHA GIT_AUTHOR_NAME TOKENIZERS_PARALLELISM KEYBOARD ANTHROPIC_BASE_URL"
    by_value = {"DATABASE_URL": "postgres://me:made-up@localhost/db", "MINE": "ghp_" + "x" * 36}
    environ = dict.fromkeys(f"{withheld} {passed}".split(), "x") | by_value
    assert secrets(environ) == dict.fromkeys(withheld.split(), "x") | by_value


def test_a_command_gets_only_the_secrets_that_are_kept_for_it(tmp_path, monkeypatch):
    for name in ("A_TOKEN", "B_TOKEN", "COLOUR"):
        monkeypatch.setenv(name, name)
    assert execute("echo $A_TOKEN $B_TOKEN $COLOUR", tmp_path, 20, keep=["B_TOKEN"]).stdout == "B_TOKEN COLOUR\n"


def run(order):
    with LocalRunner(Path()) as runner:
        return runner(order)


def test_a_working_tree_is_measured_in_place(tmp_path):
    (tmp_path / "app").mkdir()
    run(Order("touch here", "app", 20, Snapshot(directory=str(tmp_path))))
    assert (tmp_path / "app/here").exists()


def test_anything_else_is_measured_in_a_copy_that_is_then_removed():
    files = {
        "app/go": Blob.of("#!/bin/sh\ncat link; pwd", EXECUTABLE),
        "app/link": Blob.of("../a", SYMLINK),
        "a": "A\n",
    }
    said, where = run(Order("./go", "app", 20, Snapshot().with_changes(files))).stdout.splitlines()
    assert said == "A"
    assert not Path(where).parent.exists()


def test_a_script_stops_at_its_first_failure():
    assert run(Order("false\ntrue", ".", 20, Snapshot())).exit_code == 1


@pytest.mark.parametrize("path", ["../outside/x", "link/x", ".git/config", "{outside}/x"])
def test_an_export_writes_nothing_outside_its_directory(tmp_path, path):
    (outside := tmp_path / "outside").mkdir()
    files = {"link": Blob.of(str(outside), SYMLINK), path.format(outside=outside): "x"}
    with pytest.raises(IdyllError, match="leads out of the copy"):
        export(Snapshot().with_changes(files), tmp_path / "copy")
    assert not list(outside.iterdir())
