import click

from bot.core.doc import Heading
from bot.core.idyll import Nested
from bot.progress.progress import Progress
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.brief_text import task_data, task_doc
from bot.work.task_issues import all_tasks
from bot.work.tasks import task_for


@click.command(cls=Verb)
@click.option("--for", "id", metavar="ID", help="This criterion's brief, instead of the first.")
@pass_session
def command(session: Session, id: str | None) -> Reply:
    """Print the brief for the most important gap."""
    progress, snapshot = session.progress, session.snapshot
    tasks = [task_for(session.idyll.find(id), progress, snapshot)] if id else all_tasks(progress, snapshot)
    if not tasks:
        why = why_none(progress)
        return Reply([why], {"task": None, "why": why, "later": []})
    first, *later = sorted(tasks, key=lambda task: task.paused)
    rest = [{"id": task.id, "for": task_data(task)["for"], "paused": task.paused} for task in later]
    after = f"After this: {', '.join(f'`{task.id}`' for task in later[:5])}." if later else ""
    return Reply([Heading(first.title), *task_doc(first), after], {"task": task_data(first), "later": rest})


def why_none(progress: Progress) -> str:
    open = [(criterion, result) for criterion, result in progress.report if not result.satisfied]
    for criterion, result in open:
        if isinstance(criterion.procedure, Nested) and not criterion.hidden:
            return f"The next gap is in another idyll. Add `--in /{criterion.procedure.folder}`."
        if result.transient and not criterion.hidden:
            return f"There is no task yet: `{criterion.id}` has no verdict just now. {result.explanation}"
    if open:
        return "There is no task: only held-out criteria are open, and those get no brief."
    if not progress.report.results:
        return "There is no task, as the goal has no criteria yet. `idyll sharpen` drafts some."
    return "There is no task: every criterion is satisfied."
