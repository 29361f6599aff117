"""Jobs that no command asks for: a review that requests changes, and a worker's `schedule:`."""

from contextlib import suppress
from datetime import date

from bot.core.effects import Note, Remember
from bot.core.errors import IdyllError
from bot.core.github import Pull, Review
from bot.core.paths import BRANCHES, grown
from bot.core.scope import Scope
from bot.core.text import digest
from bot.goal.worker import Worker, find_worker, read_worker, worker_names
from bot.progress.progress import Progress
from bot.progress.trailers import author_of
from bot.sync.markers import trusted_marker
from bot.work import messages as words
from bot.work.brief import Brief, brief_of, shortened
from bot.work.job import Job, Limits
from bot.work.loop import unmeasurable
from bot.work.queue import NOTE, Desk
from bot.work.rows import enlist, known
from bot.work.task_issues import dismissed
from bot.work.tasks import task_for, tasks_of
from bot.work.thread_brief import for_revision

MOST_REVISIONS = 3
REVIEW, SCHEDULED = "review-", "scheduled"


def send_back(desk: Desk) -> None:
    """Queue a revision of each candidate on which a writer has requested changes."""
    context = desk.context
    busy = {row.job.branch for row in desk.rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        if not pull.branch.startswith(BRANCHES) or pull.fork:
            continue
        if not pull.updated or pull.updated < context.cursor.since:
            continue
        if pull.branch in busy:
            context.cursor.hold(pull.updated)
            continue
        with context.retrying_from(pull.updated):
            _review(desk, pull)


def run_schedules(desk: Desk) -> None:
    """A worker's file that can't be read is named in the status issue, whether or not it has a schedule."""
    for progress in desk.context.verified.progress:
        today = progress.report.today
        for name in worker_names(desk.context.verified.base, progress.idyll.folder):
            try:
                worker = read_worker(desk.context.verified.base, progress.idyll.folder, name)
                last = desk.ledger.table(SCHEDULED, date).get(worker.path, date.min)
                if 0 < worker.schedule <= (today - last).days and (job := _scheduled(desk, progress, worker)):
                    desk.ledger.note(*enlist(desk.ledger, [job], desk.context.verified.sha, desk.now))
                    desk.ledger.note(Remember(SCHEDULED, worker.path, today))
            except IdyllError as error:
                desk.writer.refuse(str(error if error.path else f"The worker `{name}` can't run. {error}"))


def _scheduled(desk: Desk, progress: Progress, worker: Worker) -> Job | None:
    """It waits while a candidate for the same criterion does, so unread work never piles up."""
    wanted = progress.idyll.find(worker.criterion).id if worker.criterion else ""
    taken = {aim.task for pull in desk.branches.pulls if not pull.fork for aim in desk.context.aims(pull)}
    taken |= {row.job.aim.task for row in desk.rows()}
    for task in tasks_of(progress, desk.context.verified.base):
        free = not (task.paused or task.key in taken or dismissed(task, desk.context.topics))
        known_now = task.id in progress.checked.results and not progress.checked.results[task.id].transient
        if free and known_now and task.brief.gap and (task.id == wanted if wanted else not task.personal):
            single = worker.hosted or unmeasurable(task.brief.gap)
            key = digest(SCHEDULED, worker.path, progress.report.today)
            return Job(key, worker, task.brief, loop=None if single else Limits(worker.budget))
    return None


def _review(desk: Desk, pull: Pull) -> None:
    """The reports on the pull request are the count, so deleting the ledger sends nothing back again."""
    hub, repository = desk.writer.hub, desk.branches.repository
    if not (reviews := _requests(desk, pull)):
        return
    key, batch = digest(REVIEW, reviews[-1].id), f"{REVIEW}{reviews[-1].id}"
    if key in known(desk.ledger):
        return
    markers = filter(None, (trusted_marker(comment, hub) for comment in hub.comments(None, pull.number)))
    earlier = {marker.key for marker in markers if marker.key.startswith(NOTE + REVIEW)}
    if NOTE + batch in earlier:
        return
    if len(earlier) >= MOST_REVISIONS:
        desk.reconciler.apply(Note(pull.number, f"{NOTE}enough", words.ENOUGH))
        return
    repository.fetch(commits=[pull.head])
    author = next(filter(None, map(author_of, repository.log(pull.head, exclude=desk.context.verified.sha))), None)
    if not author or not (
        progress := next((p for p in desk.context.verified.progress if p.idyll.folder == author[0]), None)
    ):
        return
    try:
        worker = find_worker(desk.context.verified.base, *author)
    except IdyllError as error:
        desk.reconciler.apply(Note(pull.number, NOTE + batch, [f"This can't go back to its worker. {error}"]))
        return
    asked = shortened("\n\n".join(review.body for review in reviews)) or words.NO_REASON
    brief = _brief_for(desk, progress, pull).asking(words.REVIEWED, asked)
    job = Job(key, worker, brief, pull.number, pull.title, batch, number=len(earlier) + 2, revises=pull.branch)
    desk.ledger.note(*enlist(desk.ledger, [job], pull.head, desk.now))


def _brief_for(desk: Desk, progress: Progress, pull: Pull) -> Brief:
    """That of the task which it names, while there is such a task."""
    scope = Scope(progress.idyll, desk.context.verified.base, progress.report.today)
    brief, aimed = brief_of(scope), desk.context.aims(pull)
    if aimed and aimed[0].folder == brief.folder:
        with suppress(IdyllError):
            brief = task_for(progress.idyll.find(aimed[0].id), progress, desk.context.verified.base).brief
    if not grown(desk.context.verified.base, brief.folder):
        return brief
    return for_revision(brief, pull, scope, desk.context.view, desk.now)


def _requests(desk: Desk, pull: Pull) -> list[Review]:
    """Each writer's last word, where that asks for changes to this very commit."""
    last = {review.author: review for review in desk.writer.hub.reviews(pull.number) if review.state != "COMMENTED"}
    asking = [r for r in last.values() if r.state == "CHANGES_REQUESTED" and r.sha == pull.head and not r.author.bot]
    return sorted((review for review in asking if desk.writer.hub.can_write(review.author)), key=lambda r: r.id)
