"""Say on GitHub what came of the jobs that are back."""

from collections import defaultdict
from dataclasses import replace

from bot.core.doc import Doc
from bot.core.effects import EnsureComment
from bot.sync.context import Context
from bot.work import messages
from bot.work.findings import file_findings
from bot.work.fruitless import record_fruitless
from bot.work.job import Job, JobResult
from bot.work.job_messages import OVERTAKEN
from bot.work.messages import JobReport
from bot.work.own_pulls import final_gate
from bot.work.queue import LONGEST_WAIT, REPORT_KEY_PREFIX, JobQueue, issue_to_report_on
from bot.work.repair import REPAIR_PREFIX
from bot.work.rival_drafts import read_draft
from bot.work.rows import JobRow


def report_batches(context: Context, quiet: bool = False) -> bool:
    """Post one comment for each batch whose jobs are all back, unless a new pull request is all there is to say.

    With `quiet`, end the steward's jobs instead. Return whether any batch was back.
    """
    batches: dict[str, list[JobRow]] = defaultdict(list)
    for row in JobQueue(context).unhosted_rows():
        if row.job.quiet == quiet:
            batches[row.job.batch or row.job.key].append(row)
    back = {batch: rows for batch, rows in batches.items() if all(row.stage == "back" for row in rows)}
    for batch, rows in back.items():
        _report_batch(context, batch, rows)
    return bool(back)


def _report_batch(context: Context, batch: str, rows: list[JobRow]) -> None:
    """Report a batch and finish its jobs, once its candidates are verified or have waited too long.

    Until then, the last round of each run reports the batch as it stands.
    """
    reports = [_job_report(context, row) for row in sorted(rows, key=lambda row: row.job.number)]
    overdue = rows[0].when < context.now - LONGEST_WAIT
    final = overdue or not any(report.waiting for report in reports)
    with context.writer.recording_failures():
        about_findings = _file_findings(context, batch, reports)
        issue = issue_to_report_on(context, rows[0].job)
        if pull := _lone_new_pull(reports):
            if about_findings:
                context.reconciler.apply(EnsureComment(pull, REPORT_KEY_PREFIX + batch, about_findings, quiet=True))
        elif issue and (final or context.options.last) and _is_worth_a_comment(reports[0]):
            if len(reports) > 1:
                reports = [_with_draft(context, report) for report in reports]
            comment = [*messages.reports_doc(reports), *about_findings]
            context.reconciler.apply(EnsureComment(issue, REPORT_KEY_PREFIX + batch, comment))
        if final:
            for row in rows:
                _record_if_fruitless(context, row)
                JobQueue(context).finish(row.job)


def _is_worth_a_comment(report: JobReport) -> bool:
    """Return whether nothing else shows what came of a job. The gate shows a repair, and ATTEMPTS.md a failed turn."""
    job = report.job
    if job.quiet:
        return _is_an_answer(job, report.result) or (report.pushed and not report.pull)
    return not (job.batch.startswith(REPAIR_PREFIX) and report.pushed)


def _is_an_answer(job: Job, result: JobResult) -> bool:
    """Return whether a step's worker may change no file, and has given the message that it was asked for."""
    return job.task_id != job.criterion and not job.worker.may_edit and bool(result.message) and not result.failure


def _lone_new_pull(reports: list[JobReport]) -> int:
    """Return the number of the pull request that a single job opened, or 0."""
    if len(reports) > 1 or reports[0].job.revises:
        return 0
    return reports[0].pull


def _with_draft(context: Context, report: JobReport) -> JobReport:
    pull = context.branches.pull_of(report.job.branch)
    if not pull:
        return report
    draft = read_draft(context.repository, context.verifier, context.branches.base, pull.head, report.job.aim)
    return replace(report, draft=draft)


def _record_if_fruitless(context: Context, row: JobRow) -> None:
    if row.pushed or not row.result or _is_an_answer(row.job, row.result):
        return
    if row.job.revises and (row.job.turn is None or row.result.failure == OVERTAKEN):
        return
    record_fruitless(context, row.job, row.result)


def _job_report(context: Context, row: JobRow) -> JobReport:
    """Combine what a job handed back with what the gate says of its candidate."""
    job = row.job
    report = JobReport(job, row.result or JobResult(job.key), row.pushed, max(row.pull, 0))
    pull = context.branches.pull_of(job.branch)
    if not (row.pushed and pull):
        return replace(report, waiting=row.pushed and not row.pull)
    gate = final_gate(context, pull)
    if not gate:
        return replace(report, waiting=True)
    return replace(report, state=gate.state, unchecked=gate.unchecked, grade=gate.grades.get(job.aim.task_key))


def _file_findings(context: Context, batch: str, reports: list[JobReport]) -> Doc:
    if not any(report.result.has_findings for report in reports):
        return ()
    base_before = context.branches.base
    notes = file_findings([(report.job, report.result) for report in reports], batch, context.branches)
    if context.branches.base != base_before:
        context.left_work = True  # This round has read the inboxes already.
    return notes
