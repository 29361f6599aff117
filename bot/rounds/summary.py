"""What a round did, or would do."""

from collections.abc import Sequence
from typing import Any

from bot.core.doc import Doc, Line, Strong, titled
from bot.core.idyll import Broken
from bot.core.paths import STATE_BRANCH
from bot.progress.progress import Progress
from bot.render.report import tally
from bot.render.terminal import terminal
from bot.sync.writer import LoggedWrite


def plan(
    progress: Sequence[Progress],
    broken: Sequence[Broken],
    steps: Sequence[LoggedWrite],
    problems: Sequence[str],
    local: bool = False,
    proposed: bool = False,
) -> Doc:
    lines: list[Line] = [(Strong(f"{one.idyll.title}:"), f" {tally(one.checked).lower()}.") for one in progress]
    accept = f"To accept the new state: `git merge {STATE_BRANCH}`" if proposed else ""
    return [*lines, *(str(one.error) for one in broken), *steps_doc(steps, problems, local), accept]


def steps_doc(steps: Sequence[LoggedWrite], problems: Sequence[str], local: bool = False) -> Doc:
    would = "With a GitHub token, a round would also" if local else "Would do"
    return [
        *titled("Done", [step.what for step in steps if step.done]),
        *titled(would, [step.what for step in steps if not step.done]),
        *titled("Left undone", problems),
    ] or ["Nothing had changed, so nothing was written."]


def plan_data(steps: Sequence[LoggedWrite], problems: Sequence[str]) -> dict[str, Any]:
    return {
        "plan": [{"where": step.where, "what": terminal([step.what]), "done": step.done} for step in steps],
        "problems": list(problems),
    }
