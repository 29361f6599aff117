"""Chooses a task and a worker for `work`, `diverge` and `loop`, and starts their jobs."""

from collections.abc import Sequence
from dataclasses import replace

import click

from bot.core.errors import IdyllError
from bot.core.said import said_paths
from bot.core.snapshot import Snapshot
from bot.core.text import Plain, digest
from bot.goal.worker import Worker, default_worker, find_worker, worker_names
from bot.progress.aim import Aim
from bot.sync.request import CommandRequest
from bot.verbs.shared.no_task import why_no_task
from bot.verbs.shared.session import Reply, Session
from bot.verbs.shared.subject import planned, subject_task
from bot.verbs.shared.work_here import run_jobs_here
from bot.work import job_messages, messages
from bot.work.brief import Brief
from bot.work.candidates import read_candidate, revision_brief
from bot.work.contact import with_contact
from bot.work.conversation import informed
from bot.work.job import Job
from bot.work.order import all_tasks
from bot.work.rows import queue_jobs
from bot.work.task_issues import is_dismissed
from bot.work.tasks import Task, task_for
from bot.work.worker_copy import copy_for

NOT_COMMITTED = "Workers start from the last commit, and this isn't in it. Commit it."

for_option = click.option(
    "--for", "task_id", metavar="ID", help="The criterion. By default this task's, or the first open one."
)
worker_option = click.option(
    "--worker", "worker_name", metavar="NAME", help="A file in registers/workers/, or `built-in`."
)


def at_last_commit(session: Session) -> Session:
    """Return the session with HEAD's files. A candidate is built on HEAD, so a worker is given and briefed on that."""
    if session.request:
        return session
    if session.idyll.path() not in session.committed:
        raise IdyllError(NOT_COMMITTED, session.idyll.path())
    return replace(session, snapshot=session.committed, worktree=session.snapshot)


def choose_task_and_worker(
    session: Session, task_id: str | None, worker_name: str | None, stalled_too: bool = False
) -> tuple[Task, Worker]:
    """Return the task and the worker that were named, or else the default ones."""
    idyll = session.idyll
    worker = None
    if worker_name:
        worker = find_worker(session.snapshot, idyll.folder, worker_name)

    task = _choose_task(session, task_id, worker, stalled_too)
    if task.paused and not stalled_too:
        advice = f"Try other ways with `idyll diverge 3 --for {task.id}`."
        raise IdyllError(f"Work on `{task.id}` is paused: its last three attempts had the same result. {advice}")

    if not worker and task.worker:
        worker = find_worker(session.snapshot, idyll.folder, task.worker)
    worker = worker or default_worker(session.snapshot, idyll, task.criterion, _has_key(session))
    _require_usable(session, worker)
    return _informed(session, task), worker


def revision_here(session: Session, task_id: str | None, worker_name: str | None) -> Job | None:
    """Return a job that adds to the worker's candidate that the comment is on, if it is on one."""
    if not session.request or not session.pull:
        return None
    candidate = read_candidate(session.repository, session.pull, session.request.base)
    if not candidate:
        return None
    session = replace(session, here=candidate.folder)
    worker = find_worker(session.snapshot, candidate.folder, worker_name or candidate.worker)
    if worker.hosted:
        return None
    _require_usable(session, worker)
    now = session.verifier.clock.now
    brief = revision_brief(candidate, session.progress, planned(session), session.github, now, task_id)
    brief = brief.with_part(job_messages.REVISE_TITLE, candidate.pull.title)
    return candidate.revision(job_key(session), worker, brief)


def _informed(session: Session, task: Task) -> Task:
    brief = informed(task, session.progress, session.github, session.verifier.clock.now, session.pull)
    return replace(task, brief=brief)


def job_key(session: Session, *parts: Plain) -> str:
    """Return a job's key. A comment that is answered again, after a round was cut short, gets the same keys."""
    if request := session.request:
        return digest(request.comment.id, request.typed.verb, tuple(request.typed.arguments), session.step, *parts)
    return digest(session.verifier.clock.now.isoformat(), session.step, *parts)


def start_jobs(session: Session, jobs: Sequence[Job]) -> Reply:
    """Run the jobs at once in a shell. From a comment, queue them for the workflow's `work` job."""
    if session.worker_runner:
        return run_jobs_here(session, session.worker_runner, jobs)
    assert session.request
    return _queue(session, session.request, jobs)


def _choose_task(session: Session, task_id: str | None, worker: Worker | None, stalled_too: bool) -> Task:
    if task := subject_task(session, task_id):
        return task
    criterion_id = task_id or _criterion_under_discussion(session)
    if worker and not criterion_id:
        criterion_id = worker.criterion
    if criterion_id:
        return task_for(session.idyll.find(criterion_id), session.progress, session.snapshot)
    return _first_task(session, stalled_too)


def _criterion_under_discussion(session: Session) -> str:
    """Return the id of the criterion whose task or candidate the comment is on, or ''."""
    idyll = session.idyll
    if pull := session.pull:
        return next((aim.id for aim in session.github.aims(pull, idyll)), "")
    for criterion in idyll.criteria:
        if Aim(idyll.folder, criterion.id).task_key == session.issue_key:
            return criterion.id
    return ""


def _first_task(session: Session, stalled_too: bool) -> Task:
    """Return the first task that a worker can do. One that is paused comes last, unless `stalled_too`."""
    tasks = all_tasks(session.progress, planned(session))
    if not tasks:
        raise IdyllError(why_no_task(session.progress))

    issues = session.github.issues
    available = [task for task in tasks if not task.personal and not is_dismissed(task, issues)]
    if not available:
        raise IdyllError(
            "Each open gap is closed as a task, or is one that only a person can move. "
            f"`idyll next` says what it needs. To set a worker on one anyway, add `--for {tasks[0].id}`."
        )
    for task in available:
        if stalled_too or not task.paused:
            return task
    return available[0]


def _has_key(session: Session) -> bool:
    return session.verifier.judge.model_client.available


def _uncommitted_workers(session: Session) -> list[str]:
    """Return the files of the workers that are new or edited since the last commit."""
    if not session.worktree:
        return []
    folder = session.idyll.folder
    files = [Worker(folder, name).path for name in worker_names(session.worktree, folder)]
    committed = {path: session.snapshot.text(path) for path in files if path in session.snapshot}
    return [path for path in files if committed.get(path) != session.worktree.text(path)]


def _require_usable(session: Session, worker: Worker) -> None:
    if not worker.can_work(_has_key(session)):
        if uncommitted := _uncommitted_workers(session):
            raise IdyllError(NOT_COMMITTED, uncommitted[0])
        other_way = "commit a worker with a `run:` line to registers/workers/"
        if worker.path in session.snapshot:
            other_way = f"give `{worker.path}` a `run:` line"
        raise IdyllError(f"The built-in worker needs ANTHROPIC_API_KEY, which isn't set. Set it, or {other_way}.")
    if session.worker_runner and worker.hosted:
        raise IdyllError(f"`{worker.name}` is a hosted agent. Ask for it on GitHub, in a comment on the task.")


def _queue(session: Session, request: CommandRequest, jobs: Sequence[Job]) -> Reply:
    """Queue the jobs. They report on their task's issue, or else on the one where they were asked for."""
    issue = jobs[0].issue or session.github.open_issue(jobs[0].issue_key) or request.comment.number
    jobs = [replace(job, issue=issue, brief=_with_waiting_words(job, session, request)) for job in jobs]
    start = request.base
    if jobs[0].revises and session.pull:
        start = session.pull.head
    effects = list(queue_jobs(session.ledger, jobs, start, request.now))

    data = {"branches": [job.branch for job in jobs]}
    if not session.in_action:  # The comment gets a reaction, so that only the result notifies anyone.
        return Reply((), data, effects)
    other_issue = 0
    if issue != request.comment.number:
        other_issue = issue
    return Reply(messages.jobs_queued(jobs, other_issue), data, effects)


def _with_waiting_words(job: Job, session: Session, request: CommandRequest) -> Brief:
    """Return a job's brief with the kept words that wait in the inbox's pull request, and so aren't in its copy."""
    files = request.with_inbox()
    merged = session.repository.snapshot(request.base)
    waiting = [path for path in said_paths(files, job.brief.folder) if path not in merged]
    if not waiting:
        return job.brief
    scope = replace(session, here=job.brief.folder, snapshot=files).scope
    copy = copy_for(job.worker, scope, session.verifier.library)
    return with_contact(job.brief, Snapshot({path: copy.files[path] for path in waiting if path in copy}), scope.idyll)
