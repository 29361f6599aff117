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
from bot.work.tasks import Task


def with_listed(gaps: Sequence[Task], report: Report, snapshot: Snapshot) -> list[Task]:
    """What a person has planned comes before the gaps."""
    scope, grown = Scope(report.idyll, snapshot, report.today), read_overview(snapshot, report.idyll.folder)
    busy = grown.planned or any(not task.paused for task in gaps) or any(result.transient for _, result in report)
    ideas = [] if busy else grown.open_ideas[:1]
    return [*(task_of(item, scope) for item in (*grown.planned, *ideas)), *gaps]


def task_of(item: Item, scope: Scope) -> Task:
    idyll, idea = scope.idyll, item.path.endswith(paths.IDEAS)
    source = f"An idea, number {item.number} in IDEAS.md" if idea else f"Item {item.number} of the inbox"
    brief = (
        brief_of(scope).with_part(source, without_hidden_ids(idyll, item.text)).with_part("Why it was chosen", item.why)
    )
    place = "" if idyll.folder == "." else f" ({idyll.folder})"
    title = f"{'Idea' if idea else 'Task'}: {one_line(item.said, 80)}{place}"
    kind = digest(item.id, item.end - item.line)  # planned once more, it is a new task
    name = f"{'idea' if idea else 'inbox'}-{item.id}"
    task = Task(name, title, brief, kind=kind, edition=edition_of(brief), old_edition=old_item_edition(brief))
    return replace(task, brief=replace(brief, topic=task.key))
