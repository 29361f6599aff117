"""The queue of jobs, which is kept in the ledger."""

from dataclasses import replace
from datetime import timedelta

from msgspec import structs

from bot.core.effects import SetRow
from bot.core.text import one_line
from bot.goal.find import idyll_folders
from bot.sync.context import Context
from bot.work.job import Job
from bot.work.rows import DONE_TABLE, JOBS_TABLE, JobRow, WorkOrder

MOST_ORDERS = 10
LONGEST_WAIT = timedelta(days=2)
"""How long a job's report waits for the gate, or for a hosted agent to show some work."""
REPORT_KEY_PREFIX = "work:"
"""The start of the key in the marker of a comment that reports on a job."""


class JobQueue:
    """The jobs that have been asked for and are not yet finished."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def rows(self, stage: str = "") -> list[JobRow]:
        """Return the rows of the workers' jobs, at one stage or at any."""
        return [row for row in self._own_rows() if not row.job.refresh and stage in ("", row.stage)]

    def source_rows(self) -> list[JobRow]:
        return [row for row in self._own_rows() if row.job.refresh]

    def waiting_rows(self) -> list[JobRow]:
        """Return the rows of the workers and sources that wait for a `work` job."""
        return [row for row in self._own_rows() if row.stage == "asked" and not row.job.worker.hosted]

    def _own_rows(self) -> list[JobRow]:
        """Return the rows of this workflow's jobs.

        Another workflow may watch other idylls on the same ledger. A job whose idyll is gone belongs to every workflow.
        """
        rows = self._context.ledger.table(JOBS_TABLE, JobRow).values()
        if not rows:
            return []
        base = self._context.base
        watched = {idyll.folder for idyll in self._context.find_idylls(base)}
        unwatched = set(idyll_folders(base)) - watched
        return [row for row in rows if row.job.brief.folder not in unwatched]

    def hosted_rows(self) -> list[JobRow]:
        """Return the rows of the jobs that hosted agents do."""
        return [row for row in self.rows() if row.job.worker.hosted]

    def unhosted_rows(self) -> list[JobRow]:
        """Return the rows of the jobs that the workflow's `work` job does."""
        return [row for row in self.rows() if not row.job.worker.hosted]

    def save(self, row: JobRow) -> None:
        self._context.ledger.stage(SetRow(JOBS_TABLE, row.job.key, row))

    def finish(self, job: Job) -> None:
        """Take a job off the queue. Its key is remembered, so that it isn't queued again."""
        today = self._context.now.date()
        self._context.ledger.stage(SetRow(JOBS_TABLE, job.key, None), SetRow(DONE_TABLE, job.key, today))

    def drop(self, job: Job) -> None:
        """Take a job off the queue, and forget it."""
        self._context.ledger.stage(SetRow(JOBS_TABLE, job.key, None))

    def order_jobs(self, run_commit: str) -> list[WorkOrder]:
        """Return the orders that start the queued jobs. Save the ledger first, so that no job is ordered twice.

        `run_commit` is the commit of this workflow run, by which its artifacts are known.
        """
        rows = self.waiting_rows()[:MOST_ORDERS]
        if not rows:
            return []
        tokens_left = self._tokens_left()
        workers = max(1, sum(not row.job.refresh for row in rows))
        orders = []
        for row in rows:
            # The jobs run at once, so each gets an even share of the tokens that the day has left.
            share = tokens_left.get(row.job.brief.folder, 0) // workers
            orders.append(self._order(structs.replace(row, run_commit=run_commit), share))
        with self._context.writer.recording_failures():
            self._context.reconciler.save_ledger()
            return orders
        for row in rows:  # No job starts, so each is still to be ordered.
            self.save(row)
        return []

    def _tokens_left(self) -> dict[str, int]:
        """Return what is left of today's budget, by each idyll's folder."""
        spent = self._context.ledger.spent(self._context.now.date())
        return {idyll.folder: max(0, idyll.settings.budget - spent) for idyll in self._context.idylls}

    def _order(self, row: JobRow, most_tokens: int) -> WorkOrder:
        if row.job.tokens is not None:
            most_tokens = min(most_tokens, row.job.tokens)
        job = replace(row.job, tokens=most_tokens)
        start = row.start
        if not job.revises:
            # Start from the tip, because an action's earlier steps were committed after it asked for the job.
            start = self._context.branches.base
        self.save(structs.replace(row, job=job, start=start, stage="ordered", when=self._context.now))
        return WorkOrder(job.key, _order_name(job), (start,), job)


def issue_to_report_on(context: Context, job: Job) -> int:
    """Return the number of the issue that a job names, else of its task, else of the status issue, else 0."""
    open_issues = context.issues.open
    if job.brief.topic in open_issues:  # An action may have opened it after asking for the job.
        return open_issues[job.brief.topic].number
    if job.issue:
        return job.issue
    for key in (job.aim.task_key, f"status:{job.brief.folder}"):
        if key in open_issues:
            return open_issues[key].number
    return 0


def _order_name(job: Job) -> str:
    """Return the name under which GitHub lists the job."""
    parts = [job.worker.name, job.criterion]
    if job.batch:
        parts.append(str(job.number))
    return one_line(" ".join(filter(None, parts)), 60)
