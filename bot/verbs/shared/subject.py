"""Finds a worker's task when its subject isn't a criterion, but an entry, a planned item or an idea."""

from dataclasses import replace

from bot.core.paths import has_threads_or_inbox
from bot.threads.overview import read_overview
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import Session
from bot.work.brief import brief_of
from bot.work.listed_tasks import task_for_item
from bot.work.tasks import Task, task_for
from bot.work.thread_brief import with_entry


def entry_or_item_task(session: Session, task_id: str | None) -> Task | None:
    """Return the task for the current entry, or for the item that was meant, if there is one."""
    if not (session.entry or has_threads_or_inbox(session.snapshot, session.idyll.folder)):
        return None
    if name := current_entry(session):
        return _entry_task(session, name, task_id)
    return _item_task(session, task_id)


def _entry_task(session: Session, name: str, criterion_id: str | None) -> Task:
    """Return a task whose brief is about an entry, and about a criterion too if one is named."""
    scope = session.scope
    if criterion_id:
        task = task_for(scope.idyll.find(criterion_id), session.progress, scope.snapshot)
    else:
        task = Task("", name, brief_of(scope))

    asked = ""
    if session.request:
        asked = " ".join(session.request.typed.arguments)
    brief = with_entry(task.brief, name, scope, session.github, session.verifier.clock.now, asked)
    return replace(task, brief=brief)


def _item_task(session: Session, task_id: str | None) -> Task | None:
    """Return the task of the item with this id or, without an id, of the item whose issue the comment is on."""
    scope = session.scope
    overview = read_overview(scope.snapshot, scope.idyll.folder)
    for item in (*overview.planned, *overview.open_ideas):
        task = task_for_item(item, scope)
        if task_id and task.id == task_id:
            return task
        if not task_id and task.key == session.issue_key:
            return task
    return None
