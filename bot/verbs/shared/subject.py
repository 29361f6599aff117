"""Finds a worker's task when its subject isn't a criterion, but an entry, a step, an item or somebody's issue."""

from dataclasses import replace

from bot.core import paths
from bot.core.snapshot import Snapshot
from bot.sync.branch_state import branch_state
from bot.threads.overview import read_overview
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import Session
from bot.work.brief import brief_of
from bot.work.issue_brief import with_issue
from bot.work.listed_tasks import item_task, planned_tasks
from bot.work.planned_files import with_drafted_lists, with_ticks
from bot.work.tasks import Task, task_for
from bot.work.thread_brief import with_entry


def planned(session: Session) -> Snapshot:
    """Return the session's files, with the plans that wait on the standing branch."""
    repository = session.git()
    files = session.snapshot
    if not repository:
        return files
    base = repository.resolve("HEAD")
    if session.request:
        base = session.request.base
    is_open = any(pull.branch == paths.STATE_BRANCH and not pull.fork for pull in session.github.pulls)
    if base and (is_open or not session.request):
        files = with_drafted_lists(files, base, branch_state(repository, base, paths.STATE_BRANCH, ()), repository)
    return with_ticks(files, session.ledger)


def subject_task(session: Session, task_id: str | None) -> Task | None:
    """Return the task for the entry, the step, the item or the issue that was meant, if one was."""
    files = planned(session)
    if session.entry or paths.has_threads_or_inbox(files, session.idyll.folder):
        if name := current_entry(session):
            return _entry_task(session, name, task_id)
        if task := listed_task(session, files, task_id):
            return task
    return _issue_task(session, task_id)


def _bare_task(session: Session, title: str, criterion_id: str | None) -> Task:
    """Return the task of a criterion if one is named, and otherwise one with no gap."""
    if criterion_id:
        return task_for(session.idyll.find(criterion_id), session.progress, session.snapshot)
    return Task("", title, brief_of(session.scope))


def _entry_task(session: Session, name: str, criterion_id: str | None) -> Task:
    task = _bare_task(session, name, criterion_id)
    asked = ""
    if session.request:
        asked = " ".join(session.request.typed.arguments)
    brief = with_entry(task.brief, name, session.scope, session.github, session.verifier.clock.now, asked)
    return replace(task, brief=brief)


def listed_task(session: Session, files: Snapshot, task_id: str | None) -> Task | None:
    """Return the step's or the item's task with this id or, without an id, the one whose issue the comment is on."""
    ideas = read_overview(files, session.idyll.folder).open_ideas
    if not task_id and not session.issue_key.startswith("task:"):
        return None
    progress = session.progress
    for task in (*planned_tasks(progress, files), *(item_task(idea, progress, files) for idea in ideas)):
        if task.id == task_id or (not task_id and task.key == session.issue_key):
            return task
    return None


def _issue_task(session: Session, criterion_id: str | None) -> Task | None:
    """Return a task for the issue that the comment is on, if that isn't one of the bot's."""
    request = session.request
    if not request or session.issue_key or session.pull:
        return None
    task = _bare_task(session, "", criterion_id)
    if brief := with_issue(task.brief, request.comment, session.github.api, session.idyll):
        return replace(task, title=brief.subject, brief=brief)
    return None
