"""The real Idyll under `steward: work`, with no model, against the fake GitHub.

Its person does nothing but merge, once a day, each pull request that passes the gate. Each merge is a decision.
"""

import os
from pathlib import Path
from unittest.mock import patch

from benchmarks.simulation.task import COMMANDS, FILES, PROMPT, Outcome, Task
from benchmarks.simulation.worker import TARGETS
from tests.conftest import GIT_CONFIG
from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.fakes.github.state import Pull

GOAL = f"""\
---
steward: work
---
# A quick, small program

{PROMPT}

## Acceptance criteria

### It is quick
- id: time
- run: `{COMMANDS["time"]}`
- target: <= {TARGETS["time"]}
- protect: checks/

### It is small
- id: size
- run: `{COMMANDS["size"]}`
- target: <= {TARGETS["size"]}
- protect: checks/

### The tests pass
- id: tests
- run: `{COMMANDS["tests"]}`
- protect: checks/
"""
WORKER_FILE = '---\nrun: eval "$SIMULATED_WORKER"\n---\n'
MOST_DAYS = 10


class RationedBot(Bot):
    """Starts no `work` job once the task's worker runs are used up."""

    def __init__(self, github, directory, task):
        super().__init__(github, directory)
        self._task = task

    def job(self, *arguments, **options):
        job = super().job(*arguments, **options)
        if not self._task.runs_left:
            job.outputs.pop("work", None)
        return job


def steward(task: Task, scratch: Path) -> Outcome:
    scratch.mkdir()
    (scratch / ".gitconfig").write_text(GIT_CONFIG)
    env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC", **task.env}
    with patch.dict(os.environ, env, clear=True), FakeGitHub(scratch / "github") as github:
        return live(task, RationedBot(github, scratch / "runner", task))


def live(task: Task, bot: Bot) -> Outcome:
    """Go on day by day, until the default branch's checks pass or a day brings no work."""
    github = bot.github
    bot.push(FILES | {"IDEAL.md": GOAL, "registers/workers/coder.md": WORKER_FILE})
    decisions = 0
    for _ in range(MOST_DAYS):
        runs = task.runs
        github.advance(days=1)
        merged = _merge_what_passes(github)
        decisions += len(merged)
        bot.run()
        has_work = any(pull.branch.startswith("idyll/work/") for pull in github.pulls if pull.state == "open")
        if _checks_pass(bot) or (task.runs == runs and not has_work):
            break
    return task.outcome({path: github.read(path) for path in FILES}, _checks_pass(bot), decisions)


def _merge_what_passes(github: FakeGitHub) -> list[int]:
    merged = []
    for pull in github.pulls:
        if pull.state == "open" and _can_merge(github, pull):
            github.merge(pull.number)
            merged.append(pull.number)
    return merged


def _can_merge(github: FakeGitHub, pull: Pull) -> bool:
    states = [status.state for status in github.statuses if status.sha == pull.sha and status.context == "idyll/gate"]
    return states[-1:] == ["success"] and bool(github.repository.merged_tree(github.tip(), pull.sha))


def _checks_pass(bot: Bot) -> bool:
    checks = bot.checks()
    return all(checks.get(f"idyll: {name}") == "success" for name in COMMANDS)
