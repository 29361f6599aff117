"""Tasks that no criterion gives: a step of the plan, an item that was planned in the inbox, and an idea."""

from contextlib import suppress
from dataclasses import replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line
from bot.progress.attempts import stalled
from bot.progress.progress import Progress
from bot.threads.inbox import Item
from bot.threads.overview import read_overview
from bot.threads.plans import PlanStep
from bot.work.brief import Brief, brief_of, latest_attempts, without_hidden_ids
from bot.work.editions import edition_of, old_item_edition
from bot.work.tasks import STEP_PREFIX, Task, task_for, task_title

MOST_LISTED = 50
"""Of a longer list, only the first so many are tasks yet."""


def planned_tasks(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """Return the tasks of the open steps in PLANS.md, and then those of the inbox's planned items.

    A step for a hidden criterion has none, since its words may give that away.
    """
    overview = read_overview(snapshot, progress.idyll.folder)
    hidden = {criterion.id.casefold() for criterion in progress.idyll.criteria if criterion.hidden}
    shown = [step for step in overview.open_steps(progress.report) if step.criterion.casefold() not in hidden]
    steps = [_step_task(step, progress, snapshot) for step in shown[:MOST_LISTED]]
    return [*steps, *(item_task(item, progress, snapshot) for item in overview.planned[:MOST_LISTED])]


def task_id_of(listed: PlanStep | Item) -> str:
    if isinstance(listed, PlanStep):
        return f"{STEP_PREFIX}{listed.id}"
    if listed.path.endswith(paths.IDEAS):
        return f"idea-{listed.id}"
    return f"inbox-{listed.id}"


def kind_of(listed: PlanStep | Item) -> str:
    """Return the `kind` of its task. An item that is planned again gains a line, so its task is new."""
    if isinstance(listed, PlanStep):
        return digest(listed.id)
    return digest(listed.id, listed.end - listed.line)


def item_task(item: Item, progress: Progress, snapshot: Snapshot) -> Task:
    """Return the task for an item of the inbox or an idea."""
    idyll = progress.idyll
    label = "Task"
    source = f"Item {item.number} of the inbox"
    if item.path.endswith(paths.IDEAS):
        label = "Idea"
        source = f"An idea, number {item.number} in IDEAS.md"
    brief = brief_of(Scope(idyll, snapshot, progress.report.today))
    brief = brief.with_part(source, without_hidden_ids(idyll, item.text)).with_part("Why it was chosen", item.why)
    task = _listed_task(item, label, item.unsigned_text, brief, progress)
    return replace(task, old_edition=old_item_edition(brief))


def _step_task(step: PlanStep, progress: Progress, snapshot: Snapshot) -> Task:
    """Return a step's task. A step for a gap that only a person can move is a person's, unless it names a worker."""
    idyll = progress.idyll
    served = Task("", "", brief_of(Scope(idyll, snapshot, progress.report.today)))
    if step.criterion:
        with suppress(IdyllError):  # The criterion is unknown, or has no task just now.
            served = task_for(idyll.find(step.criterion), progress, snapshot)
    text = without_hidden_ids(idyll, f"{step.text}\n{step.details}")
    brief = served.brief.with_part(f"Do this step of {paths.PLANS}, and no other", text)
    task = _listed_task(step, "Task", text.partition("\n")[0], brief, progress)
    personal = served.personal and not step.worker
    return replace(task, personal=personal, worker=step.worker, edition=digest(task.edition, served.edition, personal))


def _listed_task(listed: PlanStep | Item, label: str, subject: str, brief: Brief, progress: Progress) -> Task:
    task_id = task_id_of(listed)
    subject = one_line(subject, 80)
    own_attempts = latest_attempts(progress.idyll, [task_id], progress.attempts)
    brief = replace(brief, attempts=(*brief.attempts, *own_attempts), subject=subject)
    task = Task(
        task_id,
        task_title(label, subject, progress.idyll),
        brief,
        paused=stalled(progress.attempts, task_id),
        kind=kind_of(listed),
        edition=edition_of(brief),
    )
    return replace(task, brief=replace(brief, topic=task.key))
