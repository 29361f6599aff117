"""Make the job of one of the steward's turns: choose its worker, and tell it what came before."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from bot.core.errors import IdyllError
from bot.gate.pull_messages import CONFLICTS, GIVEN_UP
from bot.gate.recorded import UNMERGED_TABLE
from bot.goal.worker import BUILT_IN, Worker, find_worker, is_for, read_worker, worker_names
from bot.progress import trailers
from bot.progress.attempts import STALL_LENGTH, Attempt
from bot.progress.progress import Progress
from bot.progress.stalls import attempts_before_last_move
from bot.sync.context import Context
from bot.work import turn_messages
from bot.work.brief import shortened, without_hidden_ids
from bot.work.candidates import WorkersPull
from bot.work.job import Job
from bot.work.stances import STANCES, with_approach
from bot.work.tasks import Task
from bot.work.unasked import unasked_job

MOST_FAILURES = 2 * STALL_LENGTH
"""After a stall, as many other approaches are tried. Then the task is paused."""


def attempts_at(task: Task, progress: Progress) -> list[Attempt]:
    return [attempt for attempt in progress.attempts if attempt.criterion == task.id and attempt.counts_towards_stall]


def failures_in_a_row(context: Context, progress: Progress, task: Task, candidate: WorkersPull | None) -> int:
    """Count the attempts since a task last moved, on the default branch or in its candidate.

    A gain that was closed unmerged is a failure too, unless it was closed only because it conflicted.
    """
    since = 0
    if criterion := progress.idyll.get(task.id):
        since = attempts_before_last_move(criterion, progress.history)
    if candidate:
        since = max(since, candidate.attempts_before_gain(task.id))
    unmerged = {f"pr-{number}" for number in context.ledger.table(UNMERGED_TABLE, bool)}
    conflicted = GIVEN_UP[CONFLICTS]
    newest_first = [each for each in reversed(attempts_at(task, progress)[since:]) if conflicted not in each.note]
    return len(list(takewhile(lambda attempt: not attempt.made_progress or attempt.key in unmerged, newest_first)))


def worker_for(context: Context, progress: Progress, task: Task, failures: int) -> Worker:
    """Return the worker that a task names, or else one that fits it. Those that fit take turns when one fails."""
    idyll = progress.idyll
    if task.worker:
        fitting = [find_worker(context.verified.base, idyll.folder, task.worker)]
    else:
        fitting = _fitting(_workers(context, idyll.folder), progress, task) or [Worker(idyll.folder, BUILT_IN)]
    has_key = context.verifier.judge.model_client.available
    usable = [worker for worker in fitting if worker.can_work(has_key)]
    if not usable:
        raise IdyllError(turn_messages.NO_WORKER)
    free = [worker for worker in usable if not _logins(worker) & _assignees(context, task)]
    if not free:  # To assign an agent again doesn't wake it.
        raise IdyllError(turn_messages.still_assigned(task, usable[0]))
    return free[failures % len(free)]


def is_taken(context: Context, progress: Progress, task: Task) -> bool:
    """Return whether a task is assigned to anyone but a hosted agent that has had its try."""
    assignees = _assignees(context, task)
    if assignees and attempts_at(task, progress):
        with suppress(IdyllError):  # The status issue names a worker that can't be read.
            assignees = assignees.difference(*map(_logins, _workers(context, progress.idyll.folder)))
    return bool(assignees)


def _assignees(context: Context, task: Task) -> set[str]:
    if issue := context.issues.open.get(task.key):
        return {login.lower() for login in issue.assignees}
    return set()


def _logins(worker: Worker) -> set[str]:
    """Return the names under which GitHub may list an agent. It has `Copilot` for `copilot-swe-agent[bot]`."""
    login = worker.assign.lower()
    return {login, login.removesuffix("-swe-agent[bot]")}


def _workers(context: Context, folder: str) -> list[Worker]:
    base = context.verified.base
    return [read_worker(base, folder, name) for name in worker_names(base, folder)]


def _fitting(workers: Sequence[Worker], progress: Progress, task: Task) -> list[Worker]:
    """Return the workers that are `for:` a task's criterion, or else those for none, or else the only one."""
    editors = [worker for worker in workers if worker.may_edit]
    named = [worker for worker in editors if is_for(worker, progress.idyll, task.criterion)]
    general = [worker for worker in editors if not worker.criterion]
    if len(editors) == 1:
        return editors
    return named or general


def turn_job(
    context: Context, progress: Progress, task: Task, worker: Worker, key: str, failures: int, onto: WorkersPull | None
) -> Job:
    """Return the job. It adds to the candidate `onto` if there is one, and takes a new approach after a stall."""
    job = unasked_job(context, progress, task, worker, key)
    turn = len(attempts_at(task, progress))
    job = replace(job, turn=turn, quiet=True)
    if failures >= STALL_LENGTH:
        approach = STANCES[turn % len(STANCES)]
        job = replace(job, brief=with_approach(job.brief, approach, turn_messages.STALLED), title=approach.title)
    if not onto:
        return job
    so_far = without_hidden_ids(progress.idyll, shortened("\n".join(_work_so_far(onto))))
    brief = job.brief.with_part(turn_messages.SO_FAR, so_far)
    pull = onto.pull
    return replace(job, brief=brief, issue=pull.number, title=pull.title, revises=pull.branch)


def _work_so_far(candidate: WorkersPull) -> list[str]:
    """Return a line for each of a candidate's commits, newest first: what it did, and what its loop dropped."""
    lines = []
    for commit in candidate.commits:
        did = trailers.read_trailer(commit, trailers.DID).partition(" ")[2] or commit.message.partition("\n")[0]
        lines.append(f"{did.rstrip('.')}. {trailers.read_trailer(commit, trailers.DROPPED)}".strip())
    return list(dict.fromkeys(lines))
