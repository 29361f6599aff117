"""Jobs that no command asks for: a review that requests changes, and a worker's `schedule:`."""

from contextlib import suppress
from datetime import date

from bot.core.effects import EnsureComment, SetRow
from bot.core.errors import IdyllError
from bot.core.github import Pull, Review
from bot.core.paths import WORK_BRANCHES, has_threads_or_inbox
from bot.core.scope import Scope
from bot.core.text import digest
from bot.goal.worker import Worker, find_worker, read_worker, worker_names
from bot.progress.progress import Progress
from bot.progress.trailers import author_of
from bot.sync.markers import trusted_marker
from bot.work import messages as words
from bot.work.brief import Brief, brief_of, shortened
from bot.work.job import Job, LoopLimits
from bot.work.loop import why_no_loop
from bot.work.queue import NOTE, JobQueue
from bot.work.rows import known, queue_jobs
from bot.work.task_issues import is_dismissed
from bot.work.tasks import task_for, tasks_of
from bot.work.thread_brief import for_revision

MOST_REVISIONS = 3
REVIEW, SCHEDULED = "review-", "scheduled"


def send_back(queue: JobQueue) -> None:
    """Queue a revision of each candidate on which a writer has requested changes."""
    context = queue.context
    busy = {row.job.branch for row in queue.rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        if not pull.branch.startswith(WORK_BRANCHES) or pull.fork:
            continue
        if not pull.updated or pull.updated < context.cursor.since:
            continue
        if pull.branch in busy:
            context.cursor.hold(pull.updated)
            continue
        with context.retrying_from(pull.updated):
            _review(queue, pull)


def run_schedules(queue: JobQueue) -> None:
    """A worker's file that can't be read is named in the status issue, whether or not it has a schedule."""
    for progress in queue.context.verified.progress:
        today = progress.report.today
        for name in worker_names(queue.context.verified.base, progress.idyll.folder):
            try:
                worker = read_worker(queue.context.verified.base, progress.idyll.folder, name)
                last = queue.ledger.table(SCHEDULED, date).get(worker.path, date.min)
                if 0 < worker.schedule <= (today - last).days and (job := _scheduled(queue, progress, worker)):
                    queue.ledger.note(*queue_jobs(queue.ledger, [job], queue.context.verified.sha, queue.now))
                    queue.ledger.note(SetRow(SCHEDULED, worker.path, today))
            except IdyllError as error:
                queue.writer.refuse(str(error if error.path else f"The worker `{name}` can't run. {error}"))


def _scheduled(queue: JobQueue, progress: Progress, worker: Worker) -> Job | None:
    """It waits while a candidate for the same criterion does, so unread work never piles up."""
    wanted = progress.idyll.find(worker.criterion).id if worker.criterion else ""
    taken = {aim.task for pull in queue.branches.pulls if not pull.fork for aim in queue.context.aims(pull)}
    taken |= {row.job.aim.task for row in queue.rows()}
    for task in tasks_of(progress, queue.context.verified.base):
        free = not (task.paused or task.key in taken or is_dismissed(task, queue.context.issues))
        known_now = task.id in progress.checked.results and not progress.checked.results[task.id].transient
        if free and known_now and task.brief.gap and (task.id == wanted if wanted else not task.personal):
            single = worker.hosted or why_no_loop(task.brief.gap)
            key = digest(SCHEDULED, worker.path, progress.report.today)
            return Job(key, worker, task.brief, loop=None if single else LoopLimits(worker.budget))
    return None


def _review(queue: JobQueue, pull: Pull) -> None:
    """The reports on the pull request are the count, so deleting the ledger sends nothing back again."""
    github, repository = queue.writer.github, queue.branches.repository
    if not (reviews := _requests(queue, pull)):
        return
    key, batch = digest(REVIEW, reviews[-1].id), f"{REVIEW}{reviews[-1].id}"
    if key in known(queue.ledger):
        return
    markers = filter(None, (trusted_marker(comment, github) for comment in github.comments(None, pull.number)))
    earlier = {marker.key for marker in markers if marker.key.startswith(NOTE + REVIEW)}
    if NOTE + batch in earlier:
        return
    if len(earlier) >= MOST_REVISIONS:
        queue.reconciler.apply(EnsureComment(pull.number, f"{NOTE}enough", words.ENOUGH))
        return
    repository.fetch(commits=[pull.head])
    author = next(filter(None, map(author_of, repository.log(pull.head, exclude=queue.context.verified.sha))), None)
    if not author or not (
        progress := next((p for p in queue.context.verified.progress if p.idyll.folder == author[0]), None)
    ):
        return
    try:
        worker = find_worker(queue.context.verified.base, *author)
    except IdyllError as error:
        queue.reconciler.apply(EnsureComment(pull.number, NOTE + batch, [f"This can't go back to its worker. {error}"]))
        return
    asked = shortened("\n\n".join(review.body for review in reviews)) or words.NO_REASON
    brief = _brief_for(queue, progress, pull).with_part(words.REVIEWED, asked)
    job = Job(key, worker, brief, pull.number, pull.title, batch, number=len(earlier) + 2, revises=pull.branch)
    queue.ledger.note(*queue_jobs(queue.ledger, [job], pull.head, queue.now))


def _brief_for(queue: JobQueue, progress: Progress, pull: Pull) -> Brief:
    """That of the task which it names, while there is such a task."""
    scope = Scope(progress.idyll, queue.context.verified.base, progress.report.today)
    brief, aimed = brief_of(scope), queue.context.aims(pull)
    if aimed and aimed[0].folder == brief.folder:
        with suppress(IdyllError):
            brief = task_for(progress.idyll.find(aimed[0].id), progress, queue.context.verified.base).brief
    if not has_threads_or_inbox(queue.context.verified.base, brief.folder):
        return brief
    return for_revision(brief, pull, scope, queue.context.view, queue.now)


def _requests(queue: JobQueue, pull: Pull) -> list[Review]:
    """Each writer's last word, where that asks for changes to this very commit."""
    last = {review.author: review for review in queue.writer.github.reviews(pull.number) if review.state != "COMMENTED"}
    asking = [r for r in last.values() if r.state == "CHANGES_REQUESTED" and r.sha == pull.head and not r.author.bot]
    return sorted((review for review in asking if queue.writer.github.can_write(review.author)), key=lambda r: r.id)
