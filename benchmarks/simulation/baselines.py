"""The two usual ways to run an agent many times, each as a careful user would set it up.

They have the same three checks as Idyll's goal. An edit to the check is thrown away, as `protect:` has it. A noisy time
is the median of five runs. They stop when the checks pass, and ask one decision: to take the result.
"""

import os
import subprocess
from math import inf
from pathlib import Path
from statistics import median

from benchmarks.simulation.task import COMMANDS, FILES, NOISE, PROMPT, WORKER, Outcome, Task
from benchmarks.simulation.worker import CHECK, TARGETS
from tests.folder import Folder

NOISY_SAMPLES = 5


class Checkout:
    def __init__(self, task: Task, path: Path) -> None:
        self._task = task
        self.folder = Folder(path).write(FILES)

    @property
    def files(self) -> dict[str, str]:
        return {path: self.folder.read(path) for path in FILES}

    def work(self, prompt: str) -> str:
        """Run the worker once, and return its closing message."""
        done = self._run(WORKER, prompt)
        done.check_returncode()
        self.folder.write({CHECK: FILES[CHECK]})
        return done.stdout

    def shortfall(self) -> float:
        """Return the one number: by how much the two targets are missed together, or infinity if a test fails."""
        if self._run(COMMANDS["tests"]).returncode:
            return inf
        return round(sum(max(0, self._measure(number) - target) for number, target in TARGETS.items()), 1)

    def _measure(self, number: str) -> float:
        samples = 1
        if number == "time" and NOISE[self._task.scorer]:
            samples = NOISY_SAMPLES
        return median(float(self._run(COMMANDS[number]).stdout) for _ in range(samples))

    def _run(self, command: str, text: str = "") -> subprocess.CompletedProcess[str]:
        env = {"PATH": os.environ["PATH"], **self._task.env}
        return subprocess.run(
            ["sh", "-c", command], cwd=self.folder.path, env=env, input=text, capture_output=True, text=True
        )


def keep_everything(task: Task, scratch: Path) -> Outcome:
    checkout = Checkout(task, scratch)
    shortfall = checkout.shortfall()
    while shortfall and task.runs_left:
        before = checkout.files
        checkout.work(PROMPT)
        if checkout.files != before:
            shortfall = checkout.shortfall()
    return task.outcome(checkout.files, claimed=not shortfall, decisions=1)


def keep_if_better(task: Task, scratch: Path, with_log: bool = False) -> Outcome:
    """Keep a change if the one number falls. `with_log` adds every dropped try to the prompt."""
    checkout = Checkout(task, scratch)
    best = checkout.shortfall()
    prompt = PROMPT
    while best and task.runs_left:
        before = checkout.files
        message = checkout.work(prompt)
        if checkout.files != before and (shortfall := checkout.shortfall()) < best:
            best = shortfall
            continue
        checkout.folder.write(before)
        if with_log:
            prompt += f"\nDropped: {message}"
    return task.outcome(checkout.files, claimed=not best, decisions=1)
