"""Tasks that no criterion gives: what was planned in the inbox, and an idea when nothing else is waiting."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import paths
from bot.core.result import Report
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line
from bot.threads.inbox import Item
from bot.threads.overview import read_overview
from bot.work.brief import brief_of, without_hidden_ids
from bot.work.editions import edition_of, old_item_edition
from bot.work.tasks import Task, task_title


def with_listed_tasks(gap_tasks: Sequence[Task], report: Report, snapshot: Snapshot) -> list[Task]:
    """Put the tasks of the planned items before those of the gaps. Add the first idea if nothing else is waiting."""
    scope = Scope(report.idyll, snapshot, report.today)
    overview = read_overview(snapshot, report.idyll.folder)
    items = list(overview.planned)
    has_active_gap = any(not task.paused for task in gap_tasks)
    awaits_verdict = any(result.transient for _, result in report)
    if not (items or has_active_gap or awaits_verdict):
        items = list(overview.open_ideas[:1])
    return [*(task_for_item(item, scope) for item in items), *gap_tasks]


def task_for_item(item: Item, scope: Scope) -> Task:
    """Return the task for an item of the inbox or an idea."""
    if item.path.endswith(paths.IDEAS):
        task_id = f"idea-{item.id}"
        label = "Idea"
        source = f"An idea, number {item.number} in IDEAS.md"
    else:
        task_id = f"inbox-{item.id}"
        label = "Task"
        source = f"Item {item.number} of the inbox"
    brief = brief_of(scope).with_part(source, without_hidden_ids(scope.idyll, item.text))
    brief = brief.with_part("Why it was chosen", item.why)
    task = Task(
        task_id,
        task_title(label, one_line(item.unsigned_text, 80), scope.idyll),
        brief,
        kind=digest(item.id, item.end - item.line),  # An item that is planned again gains a line, so its task is new.
        edition=edition_of(brief),
        old_edition=old_item_edition(brief),
    )
    return replace(task, brief=replace(brief, topic=task.key))
