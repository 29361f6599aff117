"""Under `steward: work`, each round gives the first task that can be worked on to its worker.

All is worked out anew from the open candidates, the attempts and the queue of jobs, so a lost round loses nothing.
"""

from dataclasses import replace

from bot.core.effects import SetRow
from bot.core.errors import IdyllError
from bot.core.paths import WORK_BRANCHES
from bot.core.repository import Interrupted
from bot.core.text import digest
from bot.gate.checks.unmeasured import is_broken
from bot.goal.worker import Worker
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.work import turn_messages
from bot.work.candidates import WorkersPull
from bot.work.daily_jobs import why_no_job_today
from bot.work.hosted_turns import obstacle_of
from bot.work.job import Job
from bot.work.order import due_tasks
from bot.work.own_pulls import OwnPull, bring_along, give_up_if_hopeless, own_pulls
from bot.work.pauses import Pauses
from bot.work.planned_files import planned_files
from bot.work.queue import JobQueue
from bot.work.redo import redo_conflicting
from bot.work.revisions import repair_job
from bot.work.rows import known_job_keys, queue_jobs
from bot.work.task_issues import is_dismissed
from bot.work.tasks import STEP_PREFIX, Task
from bot.work.turn_jobs import MOST_FAILURES, attempts_at, failures_in_a_row, is_taken, turn_job, worker_for
from bot.work.turn_messages import Obstacle
from bot.work.unasked import awaits_verdict, can_loop, keys_in, keys_of, queued_keys
from bot.work.work_state import WORK_TABLE, WorkState, work_state_of

MOST_CANDIDATES = 3
MOST_TASKS_IN_ONE = 5
"""A candidate takes on no more tasks than a person can review at once."""


def take_turns(context: Context) -> None:
    """Take a turn for each idyll that asks for that, and note where its work stands."""
    for progress in context.verified.progress:
        folder = progress.idyll.folder
        if progress.idyll.settings.steward != "work":
            context.ledger.stage(SetRow(WORK_TABLE, folder, None))
        elif not progress.measuring:
            with context.writer.recording_failures():
                redo_conflicting(context, progress)
                context.ledger.stage(SetRow(WORK_TABLE, folder, Turn(context, progress).take()))
        elif context.options.last:
            state = replace(work_state_of(context.ledger, progress.idyll), sentence=turn_messages.BASE_UNMEASURED)
            context.ledger.stage(SetRow(WORK_TABLE, folder, state))


class Turn:
    """One round's look at one idyll. It starts one job at most."""

    def __init__(self, context: Context, progress: Progress) -> None:
        self._context = context
        self._progress = progress
        self._folder = progress.idyll.folder
        self._own = own_pulls(context, self._folder)
        own_numbers = {own.candidate.pull.number for own in self._own}
        others = [pull for pull in context.branches.pulls if pull.number not in own_numbers]
        self._in_other_pulls = {key for pull in others for key in keys_in(context, pull)}
        self._queued = queued_keys(context)
        self._rows = [row for row in JobQueue(context).rows() if row.job.brief.folder == self._folder]
        self._waits = {row.job.key: wait for row in self._rows if (wait := obstacle_of(context, row))}
        self._jobs = [row.job for row in self._rows if row.job.key not in self._waits]
        self._no_job_today = why_no_job_today(context.ledger, progress.idyll, context.now.date())
        self._broken = _broken_commands(progress)
        self._pauses = Pauses(context.verified.base, self._folder, work_state_of(context.ledger, progress.idyll).paused)

    def take(self) -> WorkState:
        return replace(self._take(), paused=self._pauses.tried_under)

    def _take(self) -> WorkState:
        context = self._context
        if [own for own in self._own if bring_along(context, own) or give_up_if_hopeless(context, own)]:
            context.left_work = True  # The next round gates them, or puts them on record and so into the brief.
            return WorkState(turn_messages.WORKING)
        failing = [own for own in self._own if own.fails and not own.busy]
        obstacles = [self._repair(own) for own in failing[:1]]
        obstacles += [turn_messages.unmeasured(own.candidate.pull) for own in self._own if own.is_unmeasured]
        obstacles += self._waits.values()
        files = planned_files(context)
        for task in due_tasks(self._progress, files):
            if turn_messages.STARTED in obstacles:
                break
            obstacles.append(self._work_on(task))
        working = turn_messages.STARTED in obstacles or bool(self._jobs) or any(not own.gate for own in self._own)
        return turn_messages.work_state(working, obstacles, self._progress, files)

    def _repair(self, own: OwnPull) -> Obstacle:
        if self._no_job_today:
            return turn_messages.until_tomorrow(self._no_job_today)
        try:
            job = own.gate and repair_job(self._context, own.candidate, own.gate)
        except Interrupted:
            raise
        except IdyllError as error:
            return turn_messages.cannot_start(error)
        if not job:
            return turn_messages.FOR_REVIEW
        return self._start(replace(job, quiet=True), own.candidate)

    def _work_on(self, task: Task) -> Obstacle:
        """Start a job on a task, or return what is in the way."""
        if obstacle := self._why_not_free(task):
            return obstacle
        onto = None
        if own := self._pull_to_continue(task):
            if obstacle := self._why_not_continue(task, own):
                return obstacle
            onto = own.candidate
        failures = failures_in_a_row(self._context, self._progress, task, onto)
        if failures >= MOST_FAILURES and self._pauses.holds(task.id):
            return turn_messages.paused(task, attempts_at(task, self._progress)[-1])
        try:
            worker = worker_for(self._context, self._progress, task, failures)
        except IdyllError as error:
            return turn_messages.cannot_start(error)
        if any(row.refusal and row.job.worker == worker for row in self._rows):
            return turn_messages.UNDER_WAY

        if not worker.may_edit:  # Only its message comes back, so it needs no candidate.
            onto = None
        elif onto or not self._has_room():
            onto = onto or self._candidate_with_room()
            if not onto or not self._can_add(task, worker, onto):
                return turn_messages.FOR_REVIEW
        return self._start_once(task, worker, failures, onto)

    def _start_once(self, task: Task, worker: Worker, failures: int, onto: WorkersPull | None) -> Obstacle:
        """Start a job, unless the same was done and left neither an attempt nor a change."""
        head = ""
        if onto:
            head = onto.pull.head
        key = digest("turn", task.key, task.kind, len(attempts_at(task, self._progress)), head)
        if key in known_job_keys(self._context.ledger):
            return turn_messages.no_candidate_came(task, worker)
        if self._no_job_today:
            return turn_messages.until_tomorrow(self._no_job_today)
        self._pauses.note_try(task.id)
        return self._start(turn_job(self._context, self._progress, task, worker, key, failures, onto), onto)

    def _why_not_free(self, task: Task) -> Obstacle | None:
        keys = keys_of(task)
        if task.personal:
            return turn_messages.for_a_person(task)
        if is_dismissed(task, self._context.issues):
            return turn_messages.dismissed(task)
        step_is_out = any(row.job.task_id.startswith(STEP_PREFIX) for row in self._rows)
        if keys & self._queued or (task.is_step and step_is_out):
            return turn_messages.UNDER_WAY
        if task.id in self._broken and any(job.task_id in self._broken for job in self._jobs):
            return turn_messages.UNDER_WAY
        if keys & self._in_other_pulls or any(keys.intersection(own.closes) for own in self._own):
            return turn_messages.FOR_REVIEW
        if is_taken(self._context, self._progress, task):
            return turn_messages.assigned(task)
        if awaits_verdict(task, self._progress):
            return turn_messages.no_verdict(task)
        has_no_end = bool(task.criterion) and self._progress.report.results[task.criterion].satisfied
        if has_no_end and not task.is_step and self._jobs:  # It comes last, so it takes no turn from the others.
            return turn_messages.UNDER_WAY
        return None

    def _pull_to_continue(self, task: Task) -> OwnPull | None:
        """Return the candidate that has this task or its gap. A step follows the earlier steps, as it may need them."""
        if task.id in self._broken and (own := self._pull_to_mend_in(task)):
            return own
        for own in self._own:
            if keys_of(task) & own.keys:
                return own
        return next((own for own in self._own if task.is_step and own.has_steps), None)

    def _pull_to_mend_in(self, task: Task) -> OwnPull | None:
        """Return the candidate that mends the broken commands. With no room for one, any that is held will do."""
        found = [own for own in self._own if self._broken.intersection(own.candidate.task_ids)]
        if not found and not self._has_room():
            found = [own for own in self._own if own.is_held_for(task.key)]
        return next(iter(found), None)

    def _why_not_continue(self, task: Task, own: OwnPull) -> Obstacle | None:
        task_ids = own.candidate.task_ids
        if own.busy or own.fails or not own.gate or own.is_unmeasured:
            return turn_messages.UNDER_WAY
        if task.id in self._broken and own.is_held_for(task.key):
            return None
        is_done = task.brief.topic and task.key in own.keys
        is_full = task.id not in task_ids and len(task_ids) >= MOST_TASKS_IN_ONE
        if is_done or is_full or not own.passes:
            return turn_messages.FOR_REVIEW
        return None

    def _has_room(self) -> bool:
        """Return whether another candidate may be opened. A hosted agent's counts, and so does one on its way."""
        context = self._context
        opened = {row.pull for row in self._rows}
        branches = {row.job.branch for row in self._rows if not row.pull and not row.refusal}
        for pull in context.branches.pulls:
            by_an_agent = pull.number in opened or (pull.author.bot and context.aims(pull))
            if (by_an_agent or pull.branch.startswith(WORK_BRANCHES)) and not pull.fork:
                branches.add(pull.branch)
        return len(branches) < MOST_CANDIDATES

    def _candidate_with_room(self) -> WorkersPull | None:
        """Return the smallest candidate that another task can be added to."""
        free = [own.candidate for own in self._own if own.passes and not own.busy]
        small = [candidate for candidate in free if len(candidate.task_ids) < MOST_TASKS_IN_ONE]
        return min(small, key=lambda candidate: len(candidate.task_ids), default=None)

    def _can_add(self, task: Task, worker: Worker, onto: WorkersPull) -> bool:
        """Return whether a job may add to a candidate. At a gap only a loop may, since it keeps nothing but gains.

        A broken command may have no verdict to loop on, and gets one try.
        """
        is_first_mend = task.id in self._broken and task.id not in onto.task_ids
        return not worker.hosted and (bool(task.brief.topic) or can_loop(task, worker) or is_first_mend)

    def _start(self, job: Job, onto: WorkersPull | None) -> Obstacle:
        context = self._context
        start = context.verified.sha
        if onto:
            start = onto.pull.head
        context.ledger.stage(*queue_jobs(context.ledger, [job], start, context.now))
        return turn_messages.STARTED


def _broken_commands(progress: Progress) -> set[str]:
    """Return the ids of the commands that hold up every candidate under `checks: strict`, and so are mended in one."""
    if progress.idyll.settings.checks != "strict":
        return set()
    commands = [(criterion, result) for criterion, result in progress.report if criterion.procedure.method == "run"]
    return {criterion.id for criterion, result in commands if is_broken(result)}
