"""Times whole commands, against a baseline that moves with the machine."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

IDYLL = str(Path(sys.executable).with_name("idyll"))
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), cpu, file=open(sys.argv[1], "w"))
"""
"""A process's peak memory starts at its parent's, so a small one stands between the benchmark and the command."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """Peak resident memory."""
    exit_code: int
    stdout: str
    cpu: float
    """Seconds of processor time, which other work on the machine disturbs less."""


def run(argv: Sequence[str], cwd: Path | str | None = None, env: dict[str, str] | None = None) -> Timing:
    """The command gets no credential and no cache of an earlier run, only what `env` adds."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as out:
        clean = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", **(env or {})}
        figures = Path(home, "figures")
        launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, str(figures), *argv]
        subprocess.run(launch, cwd=cwd, env=clean, stdout=out, stdin=subprocess.DEVNULL, check=True)
        seconds, peak, exit_code, cpu = map(float, figures.read_text().split())
        out.seek(0)
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        return Timing(seconds, megabytes, int(exit_code), out.read(), cpu)


def best(argv: Sequence[str], cwd: Path | str | None = None, times: int = 3) -> Timing:
    return min((run(argv, cwd) for _ in range(times)), key=lambda timing: timing.seconds)


def baseline(times: int = 3) -> Timing:
    """`import anthropic`: what any tool that calls the model pays before it starts."""
    return best([sys.executable, "-c", "import anthropic"], times=times)


def report(rows: Sequence[tuple[str, str, str, bool]]) -> int:
    """Prints rows of (what, measured, bound, whether it holds), and gives the exit code."""
    lines = [("", "measured", "bound", ""), *((*row[:3], "" if row[3] else "MISSED") for row in rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(4)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    return 0 if all(row[3] for row in rows) else 1
