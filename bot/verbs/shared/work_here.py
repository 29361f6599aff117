"""Runs jobs in a shell: each is done at once, verified and put on a branch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from bot.core.effects import Effect, Offer
from bot.core.worker_runner import WorkerRunner
from bot.gate.feedback import worker_feedback, worse_criteria
from bot.gate.findings import FindingKind, Gate, GateState
from bot.gate.grading import grade_candidate
from bot.gate.run import run_gate
from bot.progress.attempts import Attempt
from bot.progress.comparison import Comparison
from bot.verbs.shared.session import Reply, Session
from bot.work import messages
from bot.work.commits import commit_candidate, commit_lock
from bot.work.findings import route_findings
from bot.work.fruitless import fruitless_attempt, propose_attempt
from bot.work.job import Job, JobResult, patch_of
from bot.work.messages import JobReport
from bot.work.repair import MOST_REPAIRS, with_failure
from bot.work.rival_drafts import read_draft
from bot.work.run import run_job
from bot.work.side_by_side import run_side_by_side


def run_jobs_here(session: Session, worker_runner: WorkerRunner, jobs: Sequence[Job]) -> Reply:
    """Run the jobs side by side, then verify each candidate. After Ctrl-C, those that are done are offered."""
    worker_runner.tell(f"{jobs[0].worker.name} is working")
    try:
        results = run_side_by_side(jobs, session.scope, session.verifier, worker_runner)
    finally:
        session.repository.close()  # Ctrl-C also ends the process through which Git's files are read
    reports: list[JobReport] = []
    offers: list[Offer] = []
    for job, result in results:
        result = _without_repeated_patch(result, reports)
        if not result.patch:
            reports.append(JobReport(job, result))
            continue
        report = _verify_and_repair(session, worker_runner, job, result)
        commit = _commit(session, job, report.result, _attempt(report))
        if report.grade or report.state != GateState.PENDING:  # Otherwise Ctrl-C may have cut its verification short.
            [base] = session.snapshot.commits
            commit = commit_lock(session.repository, session.verifier, commit, base, job, report.result)
            if job.batch:
                report = replace(report, draft=read_draft(session.repository, session.verifier, base, commit, job.aim))
        reports.append(report)
        title = messages.candidate_title(job, result)
        offers.append(Offer(job.branch, commit, title, fails_gate=report.state == GateState.FAIL))
    return _reply(session, reports, offers)


def _without_repeated_patch(result: JobResult, earlier: Sequence[JobReport]) -> JobResult:
    """Turn a result into a failure if an earlier job made the same change."""
    for report in earlier:
        if report.pushed and report.result.patch == result.patch:
            return replace(result, patch=(), failure=f"It made the same change as “{report.job.title}”.")
    return result


def _commit(session: Session, job: Job, result: JobResult, attempt: Attempt | None = None) -> str:
    [base] = session.snapshot.commits  # not HEAD, which a person may have moved while the worker ran
    return commit_candidate(session.repository, base, base, job, result, session.verifier.clock.now, attempt)


def _verify_and_repair(session: Session, worker_runner: WorkerRunner, job: Job, result: JobResult) -> JobReport:
    """Gate a job's candidate. While it fails, send it back to its worker, a few times at most."""
    report = JobReport(job, result, pushed=True, state=GateState.PENDING)
    try:
        for repairs in count():
            worker_runner.tell("Verifying the candidate")
            head = _commit(session, job, result)
            gate = run_gate(session.verifier, session.repository, session.snapshot.commits[0], head)
            report = _graded_report(session, job, result, gate)
            if gate.state is not GateState.FAIL or repairs == MOST_REPAIRS or job.loop:
                break
            worker_runner.tell(f"The gate fails, so {job.worker.name} is mending its change")
            repaired = _repaired(session, worker_runner, replace(job, number=job.number + repairs + 1), result, gate)
            if not repaired:
                break
            result = repaired
    except KeyboardInterrupt:  # the work is done, and is worth more than its grade
        session.repository.close()
    return report


def _repaired(
    session: Session, worker_runner: WorkerRunner, job: Job, result: JobResult, gate: Gate
) -> JobResult | None:
    """Run the worker on its own failing change. Return both changes as one, unless the second adds nothing."""
    brief = with_failure(job.brief, worker_feedback(gate), worse_criteria(gate, job.brief.folder))
    failing = session.snapshot.with_changes(result.changes)
    second = run_job(
        replace(job, brief=brief), replace(session.scope, snapshot=failing), session.verifier, worker_runner
    )
    patch = patch_of(session.snapshot, failing.with_changes(second.changes))
    if not second.patch or not patch:
        return None
    if not second.message.strip():
        return replace(result, patch=patch)
    # The first line names the attempt, so the last message leads.
    message = f"{second.message}\n\nThis mends a try that failed the gate: {result.message}"
    return replace(result, patch=patch, message=message)


def _graded_report(session: Session, job: Job, result: JobResult, gate: Gate) -> JobReport:
    report = JobReport(
        job, result, pushed=True, state=gate.state, unchecked=gate.unchecked, remark=_first_blocker(gate)
    )
    criterion = session.idyll.get(job.criterion)
    if not criterion:
        return report
    current = session.report.results[criterion.id]
    comparison = gate.comparison(job.brief.folder, criterion.id) or Comparison(criterion, current, current)
    return replace(report, grade=grade_candidate(gate, job.brief.folder, comparison))


def _first_blocker(gate: Gate) -> str:
    """Return the text of the first blocking finding. A regression is left out, since the grade names it."""
    for finding in gate.blocking:
        if finding.kind != FindingKind.REGRESSION:
            return finding.text
    return ""


def _attempt(report: JobReport) -> Attempt | None:
    """Return the attempt to record if a person merges the branch. The branch's commit carries it until then."""
    if not report.grade:
        return None
    job = report.job
    grade, why = report.grade
    title = messages.candidate_title(job, report.result)
    note = f"{why} {messages.dropped(report.result)}".strip()
    return Attempt(job.brief.day, title, grade, note, job.criterion, f"job-{job.key[:8]}")


def _reply(session: Session, reports: Sequence[JobReport], offers: Sequence[Offer]) -> Reply:
    doc = list(messages.reports_doc(reports))
    effects: list[Effect] = list(offers)
    if any(report.result.has_findings for report in reports):
        results = [(report.job, report.result) for report in reports]
        findings_doc, commits = route_findings(results, session.worktree or session.snapshot)
        doc += findings_doc
        effects += commits
    for report in reports:
        if not report.pushed and (attempt := fruitless_attempt(report.job, report.result)):
            doc.append("The next brief has these tries. A line for ATTEMPTS.md waits on a branch.")
            effects.append(propose_attempt(attempt, session.idyll.folder, session.snapshot, session.dropped_tries))
    succeeded = any(report.state == GateState.PASS or report.answered for report in reports)
    return Reply(doc, _data(reports), effects, exit_code=int(not succeeded))


def _data(reports: Sequence[JobReport]) -> Mapping[str, Any]:
    if len(reports) == 1:
        return messages.report_data(reports[0])
    return {"candidates": [messages.report_data(report) for report in reports]}
