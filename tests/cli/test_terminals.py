"""The command among pipes, encodings and programs that read its JSON."""

import os
import subprocess
import sys

import pytest

from tests.folder import ideal

IDYLL = [sys.executable, "-c", "from bot.cli import main; main()"]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_reader_that_has_left_changes_no_exit_code(goal, flags):
    goal.write({"IDEAL.md": ideal("run: true")})
    reading, writing = os.pipe()
    os.close(reading)

    done = subprocess.run([*IDYLL, "verify", *flags], cwd=goal.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)

    assert (done.returncode, done.stderr) == (0, b"")


def test_it_runs_with_its_output_closed(goal):
    goal.write({"IDEAL.md": ideal("run: true")})

    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *IDYLL, "verify"], cwd=goal.path, capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")


def test_an_argument_in_another_encoding_is_refused(goal):
    goal.commit({"IDEAL.md": ideal("run: true")})

    done = goal.idyll("log", "caf\udce9")

    assert (done.code, goal.git("status", "--porcelain")) == (2, "")
    assert "Use UTF-8" in done.err


def test_a_missing_argument_is_an_error_in_the_json_too(goal):
    assert goal.json("why") == {"version": 1, "error": "Missing argument 'ID'."}


def test_a_job_with_no_order_is_told_so(goal):
    done = goal.idyll("action", "measure", today=None)

    assert done.code == 2
    assert "needs the `order` input" in done.out
