"""What a person sees, and can stop, while workers run."""

import os
import pty
import signal
import subprocess
import sys
import time

from tests.folder import ideal

IDYLL = [sys.executable, "-c", "from bot.cli import main; main()"]


def files(script):
    worker = "---\nrun: sh w.sh\ntimeout: 60s\n---\n"
    return {"IDEAL.md": ideal("run: test -e done"), "w.sh": script, "registers/workers/w.md": worker}


def test_a_workers_output_is_shown_while_it_runs_without_its_key(goal, tmp_path):
    goal.commit(
        files(f"echo Thinking with $OPENAI_API_KEY; until [ -e {tmp_path}/seen ]; do sleep 0.05; done; touch done")
    )
    screen, terminal = pty.openpty()
    env = os.environ | {"OPENAI_API_KEY": "a-dummy-key-for-this-test"}
    with subprocess.Popen(
        [*IDYLL, "work"], cwd=goal.path, env=env, stdout=subprocess.DEVNULL, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        while b"***" not in shown:
            shown += os.read(screen, 1000)
        (tmp_path / "seen").touch()
    os.close(screen)
    assert (process.returncode, b"1 | Thinking with ***" in shown) == (0, True)


def test_ctrl_c_stops_the_workers_of_a_diverge(goal, tmp_path):
    goal.commit(files(f"touch {tmp_path}/started$IDYLL_TRY; sleep 50; touch {tmp_path}/finished"))
    with subprocess.Popen([*IDYLL, "diverge", "2"], cwd=goal.path) as process:
        while len(list(tmp_path.glob("started*"))) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, (tmp_path / "finished").exists()) == (130, False)
