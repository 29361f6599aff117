"""Explains why an idyll has no task."""

from bot.core.idyll import Nested
from bot.progress.progress import Progress


def why_no_task(progress: Progress) -> str:
    gaps = [(criterion, result) for criterion, result in progress.report if not result.satisfied]
    for criterion, result in gaps:
        if criterion.hidden:
            continue
        if isinstance(criterion.procedure, Nested):
            return f"The next gap is in another idyll. Add `--in /{criterion.procedure.folder}`."
        if result.transient:
            return f"There is no task yet: `{criterion.id}` has no verdict just now. {result.explanation}"
    if gaps:
        return "There is no task: only held-out criteria are open, and those get no brief."
    if not progress.report.results:
        return "There is no task, as the goal has no criteria yet. `idyll sharpen` drafts some."
    return "There is no task: every criterion is satisfied."
