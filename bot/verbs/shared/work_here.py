"""Jobs in a shell: each is done at once, put on a branch and verified."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.doc import Doc
from bot.core.effects import Commit, Offer
from bot.core.worker_runner import WorkerRunner
from bot.gate.findings import FindingKind, GateState
from bot.gate.grading import grade_candidate
from bot.gate.run import run_gate
from bot.progress.attempts import Attempt
from bot.progress.comparison import Comparison
from bot.verbs.shared.session import Reply, Session
from bot.work import messages as words
from bot.work.commits import commit_candidate
from bot.work.findings import findings_of
from bot.work.job import Job, JobResult
from bot.work.messages import JobReport
from bot.work.run import run_job


def do_here(session: Session, worker_runner: WorkerRunner, jobs: Sequence[Job]) -> Reply:
    outcomes: list[JobReport] = []
    offers: list[Offer] = []
    for job in jobs:
        worker_runner.tell(
            f"{job.worker.name} is working" + (f": {job.number} of {len(jobs)}" if len(jobs) > 1 else "")
        )
        try:
            handed = run_job(job, session.scope, session.verifier, worker_runner)
        except KeyboardInterrupt:
            if not offers:
                raise
            break
        finally:
            session.repository.close()  # Ctrl-C also ends the process through which Git's files are read
        if twin := next((one for one in outcomes if one.pushed and one.handed.patch == handed.patch), None):
            handed = replace(handed, patch=(), failure=f"It made the same change as “{twin.job.title}”.")
        if not handed.patch:
            outcomes.append(JobReport(job, handed))
            continue
        worker_runner.tell("Verifying the candidate")
        outcomes.append(outcome := _verified(session, job, handed))
        offers.append(Offer(job.branch, _commit(session, job, handed, _attempt(outcome)), words.title(job, handed)))
    data = [words.report_data(one) for one in outcomes]
    summary = data[0] if len(data) == 1 else {"candidates": data}
    succeeded = any(one.state == GateState.PASS or one.answered for one in outcomes)
    said, filed = _findings(session, outcomes)
    return Reply([*words.report(outcomes), *said], summary, [*offers, *filed], exit_code=0 if succeeded else 1)


def _commit(session: Session, job: Job, handed: JobResult, attempt: Attempt | None = None) -> str:
    [head] = session.snapshot.commits  # not HEAD, which a person may have moved while the worker ran
    return commit_candidate(session.repository, head, head, job, handed, session.verifier.clock.now, attempt)


def _verified(session: Session, job: Job, handed: JobResult) -> JobReport:
    try:
        found = run_gate(
            session.verifier, session.repository, session.snapshot.commits[0], _commit(session, job, handed)
        )
    except KeyboardInterrupt:  # the work is done, and is worth more than its grade
        session.repository.close()
        return JobReport(job, handed, pushed=True, state=GateState.PENDING)
    remarks = (f.text for f in found.blocking if f.kind != FindingKind.REGRESSION)  # the grade names a regression
    outcome = JobReport(job, handed, pushed=True, state=found.state, remark=next(remarks, ""))
    if not (criterion := session.idyll.get(job.criterion)):
        return outcome
    result = session.report.results[criterion.id]
    compared = found.comparison(job.brief.folder, criterion.id) or Comparison(criterion, result, result)
    return replace(outcome, grade=grade_candidate(found, job.brief.folder, compared))


def _attempt(outcome: JobReport) -> Attempt | None:
    """What goes on the record if a person merges the branch. Its commit carries it until then."""
    if not outcome.grade:
        return None
    job, handed, (result, why) = outcome.job, outcome.handed, outcome.grade
    note = f"{why} {words.dropped(handed)}".strip()
    return Attempt(job.brief.day, words.title(job, handed), result, note, job.criterion, f"job-{job.key[:8]}")


def _findings(session: Session, outcomes: Sequence[JobReport]) -> tuple[Doc, Sequence[Commit]]:
    if not any(one.handed.has_findings for one in outcomes):
        return (), ()
    return findings_of(((one.job, one.handed) for one in outcomes), session.worktree or session.snapshot)
