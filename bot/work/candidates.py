"""What the commits of a worker's pull request tell about it, and the brief for adding to it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.paths import IDEAL, has_threads_or_inbox, resolve
from bot.core.repository import Repository, Revision
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.goal.worker import Worker
from bot.progress import trailers
from bot.progress.lineage import Lineage
from bot.progress.progress import Progress
from bot.sync.view import GitHubView
from bot.work import job_messages
from bot.work.brief import Brief, brief_of
from bot.work.conversation import informed
from bot.work.issue_brief import with_source_issue
from bot.work.job import Job
from bot.work.listed_tasks import planned_tasks
from bot.work.repair import REPAIR_PREFIX
from bot.work.tasks import Task, task_for
from bot.work.thread_brief import with_source_thread


@dataclass(frozen=True)
class WorkersPull:
    """An open pull request that a worker made."""

    pull: Pull
    folder: str
    """Where its idyll is now."""
    worker: str
    """The name of the worker that last worked on it."""
    commits: tuple[Revision, ...]
    """The workers' commits, newest first."""
    taken_over: bool
    """Whether a person has committed to it."""
    left_behind: bool
    """Whether its branch still has the idyll in a folder that it has moved from."""

    @property
    def task_ids(self) -> list[str]:
        """The steps and items that it works on and, if it is the steward's, the criteria too."""
        return list(dict.fromkeys(aim.id for aim in trailers.tasks_of_commits(self.commits)))

    @property
    def is_stewards(self) -> bool:
        return bool(trailers.read_trailer(self.commits[-1], trailers.TURN))

    @property
    def repairs(self) -> int:
        """How many times its latest change has been repaired. Commits count that, so deleting the ledger adds none."""
        batches = (trailers.read_trailer(commit, trailers.BATCH) for commit in self.commits)
        return len(list(takewhile(lambda batch: batch.startswith(REPAIR_PREFIX), batches)))

    def attempts_before_gain(self, task_id: str) -> int:
        """Return how many attempts had been made at a task when this last moved it on."""
        for commit in self.commits:
            turn = trailers.read_trailer(commit, trailers.TURN)
            if turn.isdecimal() and trailers.read_trailer(commit, trailers.FOR) == task_id:
                return int(turn)
        return 0

    def revision(self, key: str, worker: Worker, brief: Brief, batch: str = "") -> Job:
        """Return a job that adds to it."""
        if self.left_behind:
            raise IdyllError(job_messages.LEFT_BEHIND)
        pull = self.pull
        return Job(key, worker, brief, pull.number, pull.title, batch, len(self.commits) + 1, revises=pull.branch)


def read_candidate(repository: Repository, pull: Pull, base: str) -> WorkersPull | None:
    """Return what a pull request's commits tell, if a worker made it."""
    if not pull.by_a_worker:
        return None
    repository.fetch(commits=[pull.head])
    commits = repository.log(pull.head, exclude=base)
    by_workers = tuple(commit for commit in commits if trailers.author_of(commit))
    author = by_workers and trailers.author_of(by_workers[0])
    if not author:
        return None
    folder, worker = author
    left_behind = False
    if resolve(folder, IDEAL) not in repository.snapshot(base):
        folder = Lineage.read(repository, base, by_workers[0].when.date()).folder(folder)
        left_behind = resolve(folder, IDEAL) not in repository.snapshot(pull.head)
    return WorkersPull(pull, folder, worker, by_workers, not all(map(repository.sealed, commits)), left_behind)


def revision_brief(
    candidate: WorkersPull,
    progress: Progress,
    files: Snapshot,
    github: GitHubView,
    now: datetime,
    criterion_id: str | None = None,
) -> Brief:
    """Return the brief of a criterion if one is named, and otherwise of the task that a candidate last worked on."""
    pull = candidate.pull
    scope = Scope(progress.idyll, files, progress.report.today)
    if criterion_id:
        task = task_for(progress.idyll.find(criterion_id), progress, files)
    else:
        task = _last_task(candidate, progress, files, github) or Task("", pull.title, brief_of(scope))
    brief = replace(informed(task, progress, github, now, pull), topic="")  # What comes of it is told on the candidate.
    brief = with_source_issue(brief, pull, github, progress.idyll, now)
    if not has_threads_or_inbox(files, brief.folder):
        return brief
    return with_source_thread(brief, pull, scope, github, now)


def _last_task(candidate: WorkersPull, progress: Progress, files: Snapshot, github: GitHubView) -> Task | None:
    """Return the task that a candidate last worked on, unless that is gone."""
    named = (trailers.read_trailer(commit, trailers.FOR) for commit in candidate.commits)
    aimed = (aim.id for aim in github.aims(candidate.pull, progress.idyll))
    task_id = next(filter(None, [*named, *aimed]), "")
    if criterion := progress.idyll.get(task_id):
        with suppress(IdyllError):
            return task_for(criterion, progress, files)
    return next((task for task in planned_tasks(progress, files) if task.id == task_id), None)
