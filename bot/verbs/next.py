"""`next` shows the brief of the first task."""

from dataclasses import replace

import click

from bot.core.doc import Heading
from bot.verbs.shared.no_task import why_no_task
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verbs.shared.subject import listed_task, planned
from bot.work.brief_text import task_data, task_doc
from bot.work.contact import with_contact
from bot.work.conversation import informed
from bot.work.order import all_tasks
from bot.work.tasks import task_for

MOST_LATER_TASKS = 5


@click.command(cls=Verb)
@click.option("--for", "criterion_id", metavar="ID", help="This criterion's brief, instead of the first.")
@pass_session
def command(session: Session, criterion_id: str | None) -> Reply:
    """Print the brief for the most important gap."""
    progress = session.progress
    files = planned(session)
    if criterion_id:
        listed = listed_task(session, files, criterion_id)
        tasks = [listed or task_for(session.idyll.find(criterion_id), progress, files)]
    else:
        tasks = all_tasks(progress, files)
    if not tasks:
        why = why_no_task(progress)
        return Reply([why], {"task": None, "why": why, "later": []})

    first, *later = sorted(tasks, key=lambda task: task.paused)
    brief = informed(first, progress, session.github, session.verifier.clock.now)
    first = replace(first, brief=with_contact(brief, files, session.idyll))
    doc = [Heading(first.title), *task_doc(first)]
    if later:
        ids = ", ".join(f"`{task.id}`" for task in later[:MOST_LATER_TASKS])
        doc.append(f"After this: {ids}.")
    later_data = [{"id": task.id, "for": task_data(task)["for"], "paused": task.paused} for task in later]
    return Reply(doc, {"task": task_data(first), "later": later_data})
