"""The order of an idyll's tasks: what people planned, then the gaps by urgency, and an idea if nothing else waits."""

from datetime import date

from bot.core import paths
from bot.core.snapshot import Snapshot
from bot.progress.progress import Progress
from bot.progress.slips import ended_holds
from bot.threads.overview import read_overview
from bot.work.listed_tasks import item_task, planned_tasks
from bot.work.tasks import Task, tasks_of


def all_tasks(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """Return every task, in order. Take the snapshot from `planned_files`, so that plans count while they wait."""
    tasks = due_tasks(progress, snapshot)
    awaits_verdict = any(result.transient for _, result in progress.checked)
    if awaits_verdict or any(not task.paused for task in tasks) or progress.idyll.path(paths.IDEAS) not in snapshot:
        return tasks
    ideas = read_overview(snapshot, progress.idyll.folder).open_ideas[:1]
    return [*(item_task(idea, progress, snapshot) for idea in ideas), *tasks]


def due_tasks(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """Return the tasks that the goal asks for, in order. An idea is only offered, so it isn't among them."""
    gaps = sorted(tasks_of(progress, snapshot), key=lambda task: _urgency(task, progress))
    if not any(progress.idyll.path(name) in snapshot for name in paths.LISTS):
        return gaps
    return [*planned_tasks(progress, snapshot), *gaps]


def _urgency(task: Task, progress: Progress) -> tuple[bool, date, bool]:
    """Return a gap's place: by its deadline, and then whether it has slipped. A target with no end is last."""
    criterion = progress.idyll.find(task.id)
    deadline = criterion.by or progress.idyll.settings.deadline or date.max
    return progress.report.results[task.id].satisfied, deadline, not ended_holds(criterion, progress)
