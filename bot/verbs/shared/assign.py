"""What `work`, `diverge` and `loop` share. A shell does a job at once; a comment leaves it to the `work` job."""

from collections.abc import Sequence
from dataclasses import replace

import click

from bot.core.errors import IdyllError
from bot.core.paths import has_threads_or_inbox
from bot.core.text import Plain, digest
from bot.goal.worker import Worker, default_worker, find_worker
from bot.progress.aim import Aim
from bot.verbs.next import why_none
from bot.verbs.shared.session import Reply, Session
from bot.verbs.shared.subject import subject
from bot.verbs.shared.work_here import do_here
from bot.work import messages as words
from bot.work.job import Job
from bot.work.rows import queue_jobs
from bot.work.task_issues import all_tasks, is_dismissed
from bot.work.tasks import Task, task_for

FOR = click.option("--for", "id", metavar="ID", help="The criterion. By default this task's, or the first open one.")
WORKER = click.option("--worker", "name", metavar="NAME", help="A file in registers/workers/, or `built-in`.")


def committed(session: Session) -> Session:
    """A candidate is built on HEAD, so that is what a worker is given and briefed on."""
    if session.request:
        return session
    if session.idyll.path() not in session.committed:
        raise IdyllError("Workers start from the last commit, and this isn't in it. Commit it.", session.idyll.path())
    return replace(session, snapshot=session.committed, worktree=session.snapshot)


def assignment(session: Session, id: str | None, name: str | None, stalled_too: bool = False) -> tuple[Task, Worker]:
    idyll = session.idyll
    snapshot = session.snapshot
    worker = find_worker(snapshot, idyll.folder, name) if name else None
    key = session.issue_key
    if other := _subject(session, id, key):
        task = other
    elif named := id or _discussed(session, key) or (worker and worker.criterion):
        task = task_for(idyll.find(named), session.progress, snapshot)
    else:
        task = _first(session, stalled_too)
    if task.paused and not stalled_too:
        way = f"Try other ways with `idyll diverge 3 --for {task.id}`."
        raise IdyllError(f"Work on `{task.id}` is paused: its last three attempts had the same result. {way}")
    worker = worker or default_worker(snapshot, idyll, task.id)
    _require_usable(session, worker)
    return task, worker


def key_of(session: Session, *parts: Plain) -> str:
    """A comment that is answered again, after a cut, asks for the same jobs."""
    if request := session.request:
        return digest(request.comment.id, request.typed.verb, tuple(request.typed.arguments), session.step, *parts)
    return digest(session.verifier.clock.now.isoformat(), session.step, *parts)


def _require_usable(session: Session, worker: Worker) -> None:
    model_client = session.verifier.judge.model_client
    if not (worker.run or worker.hosted or model_client.available):
        other_way = "commit a worker with a `run:` line to registers/workers/"
        if worker.path in session.snapshot:
            other_way = f"give `{worker.path}` a `run:` line"
        raise IdyllError(f"The built-in worker needs ANTHROPIC_API_KEY, which isn't set. Set it, or {other_way}.")
    if session.worker_runner and worker.hosted:
        raise IdyllError(f"`{worker.name}` is a hosted agent. Ask for it on GitHub, in a comment on the task.")


def start_jobs(session: Session, jobs: Sequence[Job]) -> Reply:
    """Do the jobs at once in a shell, and queue them in a comment."""
    return do_here(session, session.worker_runner, jobs) if session.worker_runner else _later(session, jobs)


def _discussed(session: Session, key: str) -> str:
    """The criterion of the task or the candidate that the comment is on. `key` is that issue's."""
    idyll = session.idyll
    if pull := session.pull:
        return next((aim.id for aim in session.github.aims(pull, idyll)), "")
    return next((c.id for c in idyll.criteria if Aim(idyll.folder, c.id).task == key), "")


def _subject(session: Session, id: str | None, key: str) -> Task | None:
    if not (session.entry or has_threads_or_inbox(session.snapshot, session.idyll.folder)):
        return None
    return subject(session, id, key)


def _first(session: Session, stalled_too: bool) -> Task:
    if not (tasks := all_tasks(session.progress, session.snapshot)):
        raise IdyllError(why_none(session.progress))
    topics = session.github.issues
    if open := [task for task in tasks if not task.personal and not is_dismissed(task, topics)]:
        return next((task for task in open if stalled_too or not task.paused), open[0])
    said = "Each open gap is closed as a task, or is one that only a person can move. `idyll next` says what it needs."
    raise IdyllError(f"{said} To set a worker on one anyway, add `--for {tasks[0].id}`.")


def _later(session: Session, jobs: Sequence[Job]) -> Reply:
    assert session.request
    here = session.request.comment.number
    issue = jobs[0].issue or session.github.open_issue(jobs[0].topic) or here
    jobs = [replace(job, issue=issue) for job in jobs]
    effects = list(queue_jobs(session.ledger, jobs, session.request.base, session.request.now))
    return Reply(words.asked(jobs, 0 if issue == here else issue), {"branches": [job.branch for job in jobs]}, effects)
