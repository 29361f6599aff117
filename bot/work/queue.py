"""A round's dealings with workers: it takes back what they handed in, reports on it, and orders what was asked for."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import msgspec

from bot.core.doc import Doc
from bot.core.effects import EnsureComment, Offer, SetRow
from bot.core.errors import IdyllError
from bot.core.repository import Interrupted
from bot.core.secrets import redacted
from bot.core.text import one_line
from bot.gate import schedule as gated
from bot.gate.checks.contract import contract_breaches, rejection
from bot.goal.find import idyll_folders
from bot.goal.worker import MOST_TRIES
from bot.sync.context import Context
from bot.work import messages as words
from bot.work.commits import already_pushed, commit_candidate
from bot.work.findings import file_findings
from bot.work.job import Job, JobResult
from bot.work.rows import DONE, JOBS, JobRow, WorkOrder
from bot.work.run import LONGEST_MESSAGE

MOST_ORDERS = 10
LONGEST_JOB = timedelta(hours=7)
"""GitHub ends a job after six."""
PATIENCE = timedelta(days=2)
NOTE = "work:"


def read_job_results(files: Mapping[str, bytes]) -> dict[str, JobResult]:
    """A job ran a worker before it wrote these, so whatever isn't well formed is passed over."""
    found = {}
    for key, data in files.items():
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            found[key] = replace(msgspec.json.decode(data, type=JobResult), key=key)
    return found


class JobQueue:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.reconciler = context.reconciler
        self.ledger = context.ledger
        self.writer = context.writer
        self.branches = context.branches
        self.now = context.now

    def rows(self, stage: str = "") -> list[JobRow]:
        """Another workflow may watch other idylls on the same ledger. A job whose idyll is gone is anyone's."""
        if not (rows := self.ledger.table(JOBS, JobRow).values()):
            return []
        base = self.branches.repository.snapshot(self.branches.base)
        theirs = set(idyll_folders(base)) - {idyll.folder for idyll in self.context.find_idylls(base)}
        return [row for row in rows if row.job.brief.folder not in theirs and stage in ("", row.stage)]

    def save(self, row: JobRow) -> JobRow:
        self.ledger.note(SetRow(JOBS, row.job.key, row))
        return row

    def finish(self, job: Job) -> None:
        self.ledger.note(SetRow(JOBS, job.key, None), SetRow(DONE, job.key, self.now.date()))

    def issue_of(self, job: Job) -> int:
        """The one that it names, else its task, else the status issue."""
        topics = self.reconciler.issues.open
        if job.brief.topic in topics:  # an action may have opened it after asking for the job
            return topics[job.brief.topic].number
        keys = (job.aim.task, f"status:{job.brief.folder}")
        return job.issue or next((topics[key].number for key in keys if key in topics), 0)

    def order_jobs(self) -> list[WorkOrder]:
        """Only once the ledger says so, so that no job is ordered twice."""
        rows = [row for row in self._unhosted() if row.stage == "asked"][:MOST_ORDERS]
        # An action's earlier steps were committed after it asked for the job.
        rows = [row if row.job.revises else replace(row, start=self.branches.base) for row in rows]
        if not rows:
            return []
        spent = self.ledger.spent(self.now.date())
        budgets = {idyll.folder: idyll.settings.budget for idyll in self.context.idylls}
        orders = []
        for row in rows:  # they run at once, so each gets an even share of the tokens that the day has left
            share = max(0, budgets.get(row.job.brief.folder, 0) - spent) // len(rows)
            job = replace(row.job, tokens=min(share, row.job.tokens or share))
            self.save(replace(row, job=job, stage="ordered", when=self.now))
            orders.append(WorkOrder(job.key, words.order_name(job), (row.start,), job))
        with self.writer.recording_failures():
            self.reconciler.save_ledger()
            return orders
        return []

    def collect(self) -> None:
        """Take back the jobs that are done. After the `publish` job, nothing more will come."""
        files = self.context.options.job_results
        returns = None if files is None else read_job_results(files)
        if unreadable := self.ledger.table(JOBS, object).keys() - self.ledger.table(JOBS, JobRow).keys():
            self.writer.mistakes.append(words.unreadable_jobs(len(unreadable)))
        for row in self._unhosted():
            with self.writer.recording_failures():
                if row.stage == "ordered" and (back := self._take(row, returns)):
                    row = self.save(back)
                    self.reconciler.save_ledger()  # only this job has its message, and a later write may be cut off
                if row.pushed and not row.pull and row.handed:
                    self._open(row, row.handed)

    def report(self, last: bool) -> None:
        """One comment for each batch, once its candidates are verified."""
        batches: dict[str, list[JobRow]] = {}
        for row in self._unhosted():
            batches.setdefault(row.job.batch or row.job.key, []).append(row)
        for batch, rows in batches.items():
            if any(row.stage != "back" for row in rows):
                continue
            outcomes = [self._outcome(row) for row in sorted(rows, key=lambda row: row.job.number)]
            settled = not any(one.waiting for one in outcomes) or rows[0].when < self.now - PATIENCE
            with self.writer.recording_failures():
                filed = self._file_findings(batch, outcomes)
                if (settled or last) and (issue := self.issue_of(rows[0].job)):
                    self.reconciler.apply(EnsureComment(issue, NOTE + batch, [*words.report(outcomes), *filed]))
                if settled:
                    for row in rows:
                        self.finish(row.job)

    def _unhosted(self) -> list[JobRow]:
        return [row for row in self.rows() if not row.job.worker.hosted]

    def _file_findings(self, batch: str, outcomes: list[words.JobReport]) -> Doc:
        if not any(one.handed.has_findings for one in outcomes):
            return ()
        before = self.branches.base
        said = file_findings([(one.job, one.handed) for one in outcomes], batch, self.branches)
        self.context.left_work |= self.branches.base != before  # this round has read the inboxes already
        return said

    def _take(self, row: JobRow, returns: Mapping[str, JobResult] | None) -> JobRow | None:
        """The row once its job is back or lost. None while it may still come."""
        job = row.job
        pushed = already_pushed(self.branches.repository, job, self.branches.base)
        secrets = self.context.options.secrets
        if returns and job.key in returns:
            handed = _tidy(returns[job.key], secrets)
        elif pushed:
            handed = JobResult(job.key)
        elif returns is not None or row.when < self.now - LONGEST_JOB:
            handed = JobResult(job.key, failure=words.LOST)
        else:
            return None
        if handed.patch and not pushed:
            try:
                pushed = self._push(row, handed, secrets)
            except Interrupted:
                raise
            except IdyllError as error:
                handed = replace(handed, failure=str(error))
        self.ledger.spend(self.now.date(), max(0, min(handed.tokens, job.tokens or 0)))
        return replace(row, stage="back", when=self.now, handed=replace(handed, patch=()), pushed=pushed)

    def _push(self, row: JobRow, handed: JobResult, secrets: Mapping[str, str]) -> bool:
        job, repository, base = row.job, self.branches.repository, self.branches.base
        repository.fetch(commits=[row.start])
        if found := contract_breaches(job.worker, repository.snapshot(base), handed.changes, secrets):
            raise IdyllError(rejection(found))
        start = repository.snapshot(row.start)
        if not start.changes_to(start.with_changes(handed.changes)):
            return False
        if job.revises and (repository.tip(job.revises) != row.start or not self.branches.pull_of(job.revises)):
            raise IdyllError(words.OVERTAKEN)
        self.branches.put(job.branch, commit_candidate(repository, row.start, base, job, handed, self.now))
        return True

    def _open(self, row: JobRow, handed: JobResult) -> None:
        job = row.job
        pull = self.branches.pull_of(job.branch) or next(iter(self.writer.github.closed_pulls(branch=job.branch)), None)
        if not pull and (tip := self.branches.repository.tip(job.branch)):
            task = self.reconciler.issues.open.get(job.topic)
            body = words.candidate(job, handed, task.number if task else 0)
            self.reconciler.apply(Offer(job.branch, tip, words.title(job, handed), body))
            pull = self.branches.pull_of(job.branch)
        self.save(replace(row, pull=pull.number if pull else -1))

    def _outcome(self, row: JobRow) -> words.JobReport:
        job, pull = row.job, self.branches.pull_of(row.job.branch)
        outcome = words.JobReport(job, row.handed or JobResult(job.key), row.pushed, max(row.pull, 0))
        if not (row.pushed and pull):
            return replace(outcome, waiting=row.pushed and not row.pull)
        seen = self.ledger.table(gated.TABLE, gated.GateRow).get(str(pull.number))
        if not seen or seen.head != pull.head or seen.waiting:
            return replace(outcome, waiting=True)
        return replace(outcome, state=seen.state, grade=seen.grades.get(job.aim.task))


def _tidy(handed: JobResult, secrets: Mapping[str, str]) -> JobResult:
    def line(text: str) -> str:
        return one_line(redacted(text[:LONGEST_MESSAGE], secrets), 600)

    tries = tuple(replace(one, what=line(one.what), why=line(one.why)) for one in handed.tries[:MOST_TRIES])
    message = redacted(handed.message[-2 * LONGEST_MESSAGE :], secrets)[-LONGEST_MESSAGE:]
    patch = () if handed.failure else handed.patch
    stopped = handed.stopped if handed.stopped in words.STOPPED else ""
    return JobResult(handed.key, message, patch, line(handed.failure), handed.tokens, tries, stopped)
