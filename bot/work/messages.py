"""What the bot says when a job is asked for and when it is over, on GitHub and in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.core.doc import Block, Code, Command, Doc, Group, Line, Link, Pre, Ref, Span, Strong, Table
from bot.core.text import listing, plural
from bot.gate.headline import state_sentence
from bot.progress.attempts import Grade
from bot.work.job import Job, JobResult, Try
from bot.work.job_messages import NO_CHANGE
from bot.work.loop_messages import count_tries, tries_table
from bot.work.rival_drafts import Draft
from bot.work.rival_messages import select_line, side_by_side

GATE_WORDS = {"pass": "Passes", "fail": "Fails", "pending": "Can't tell yet"}


@dataclass(frozen=True)
class JobReport:
    """What came of a job: what its worker handed back, and what the gate says of its candidate."""

    job: Job
    result: JobResult
    pushed: bool = False
    """Whether the job's branch holds a candidate."""
    pull: int = 0
    state: str = ""
    """The gate's state, once the candidate is verified."""
    unchecked: Sequence[str] = ()
    """The names of what the gate couldn't check."""
    grade: tuple[Grade, str] | None = None
    """The candidate's grade, and the reason for it."""
    waiting: bool = False
    """Whether the gate has yet to finish."""
    remark: str = ""
    """What the gate found, where there is no pull request to show it."""
    draft: Draft = field(default_factory=Draft)
    """What it wrote, if it has rivals."""

    @property
    def answered(self) -> bool:
        """Whether the worker's message is the whole result, as it may be when there is no criterion to move."""
        wanted_a_change = self.job.criterion or self.job.revises
        return bool(self.result.message) and not (self.pushed or wanted_a_change or self.result.failure)


def jobs_queued(jobs: Sequence[Job], issue: int) -> Doc:
    """Confirm that jobs are queued, and say on which issue they will be reported. 0 means here."""
    job = jobs[0]
    sentence = f"Asked `{job.worker.name}` to work"
    if job.criterion:
        sentence += f" on `{job.criterion}`"
    if job.loop:
        sentence += f", in a loop of at most {count_tries(job.loop.tries)}"
    if len(jobs) > 1:
        sentence += f", in {len(jobs)} ways"
    lead = f"{sentence}. What comes of it is reported "
    if issue:
        return [(lead, "on ", Ref(issue), ".")]
    return [(lead, "here", ".")]


def candidate_title(job: Job, result: JobResult) -> str:
    """Return the title of a job's candidate."""
    subject = job.brief.goal
    if job.brief.gap:
        subject = job.brief.gap.title
    subject = job.brief.subject or subject
    if job.turn is not None and not job.revises:  # Later turns add to it, so its title names only the task.
        if job.title:
            return f"Work on: {subject} ({job.title})"
        return f"Work on: {subject}"
    if job.loop:
        kept = sum(try_.kept for try_ in result.tries)
        return f"Keep {kept} of {count_tries(len(result.tries))} at: {subject}"
    if job.revises:
        return result.headline or "Revise after a review"
    return ": ".join(filter(None, (job.title, result.headline))) or f"Work on: {subject}"


def dropped(result: JobResult) -> str:
    """List the changes that a loop dropped. This goes on the record, so that the next loop doesn't try the same."""
    changes = dict.fromkeys(try_.what.rstrip(".") for try_ in result.tries if not try_.kept and try_.what)
    if not changes:
        return ""
    return f"The loop tried and dropped: {listing(list(changes), most=7)}."


def reports_doc(reports: Sequence[JobReport]) -> Doc:
    """Say what came of one job, or of a batch."""
    if len(reports) > 1:
        return _batch_doc(reports)
    return [*_summary(reports[0]), *_details(reports[0])]


def _batch_doc(reports: Sequence[JobReport]) -> Doc:
    candidates = sum(report.pushed for report in reports)
    blocks: list[Block] = [
        Strong(f"{plural(candidates, 'candidate')} from {len(reports)} approaches{_for_criterion(reports[0].job)}."),
        Table(["Approach", "Candidate", "Result", "Gate"], [_table_row(report) for report in reports]),
    ]
    for report in reports:
        if not report.pull:
            blocks.append(Group([Pre(report.result.message[:3000])], report.job.title))
    drafts = {str(report.pull or report.job.branch): report.draft for report in reports if report.draft.changes_prose}
    if len(drafts) > 1:
        blocks += [*side_by_side(drafts), *select_line(drafts)]
    elif candidates > 1:
        blocks.append(("Merge one, or combine parts with ", Command("select"), "."))
    return blocks


def _table_row(report: JobReport) -> list[Line]:
    return [report.job.title, _candidate_link(report), _assessment(report), _gate_cell(report)]


def _gate_cell(report: JobReport) -> str:
    words = GATE_WORDS.get(report.state, "")
    if report.unchecked:
        return f"{words}, with {listing(report.unchecked, most=3)} unchecked"
    return words


def _summary(report: JobReport) -> Doc:
    job = report.job
    worker = f"`{job.worker.name}`"
    if report.pushed:
        gate = ""
        if report.state in GATE_WORDS:
            gate = f" {state_sentence(report.state, report.unchecked)}"
        if job.revises:
            return [(f"{worker} revised this", ". ", *_assessment(report), gate)]
        lead = f"{worker} made a candidate{_for_criterion(job)}: "
        return [(lead, _candidate_link(report), ". ", *_assessment(report), gate)]
    only_answers = not job.worker.may_edit and report.result.message and not report.result.failure
    if report.answered or only_answers:
        return [f"{worker} answered, and changed no file."]
    wanted = "candidate"
    if job.revises:
        wanted = "revision"
    lead = f"No {wanted} from {worker}{_for_criterion(job)}."
    return [(Strong(lead), " ", *_assessment(report), " It isn't retried unless you ask.")]


def _details(report: JobReport) -> Doc:
    """Show the worker's message and its tries, unless the new pull request's description is the place for them."""
    if report.pull and not report.job.revises and not report.job.brief.topic:
        return []
    return [Pre(report.result.message), *tries_table(report.result)]


def _for_criterion(job: Job) -> str:
    if not job.criterion:
        return ""
    return f" for `{job.criterion}`"


def _candidate_link(report: JobReport) -> Span:
    if report.pull:
        return Ref(report.pull)
    if not report.pushed:
        return "None"
    branch = report.job.branch
    if report.state:
        return Code(branch)
    return Link(branch, f"compare/{branch}")


def _assessment(report: JobReport) -> tuple[Span, ...]:
    """Say how the candidate did, or why there is none."""
    if report.grade:
        grade, why = report.grade
        return Strong(f"{grade.capitalize()}."), f" {why} {report.remark}".rstrip()
    if report.pushed:
        if report.waiting:
            return ("It is still being measured.",)
        if report.state:
            return (report.remark,)
        return ("It hasn't been verified.",)
    if report.result.failure:
        return (report.result.failure,)
    if report.job.loop:
        return ("No try was kept.",)
    return (NO_CHANGE,)


def report_data(report: JobReport) -> dict[str, Any]:
    """Return a job's report for `--json`."""
    job = report.job
    result = report.result
    data: dict[str, Any] = {
        "for": job.criterion,
        "worker": job.worker.name,
        "approach": job.title or None,
        "branch": None,
        "outcome": None,
        "why": None,
        "gate": report.state or None,
        "message": result.message,
        "failure": result.failure or None,
    }
    if report.pushed:
        data["branch"] = job.branch
    if report.grade:
        grade, why = report.grade
        data["outcome"] = grade
        data["why"] = f"{why} {report.remark}".rstrip()
    if job.loop:
        data["tries"] = [_try_data(try_) for try_ in result.tries]
        data["stopped"] = result.stopped
    return data


def _try_data(try_: Try) -> dict[str, Any]:
    return {"number": try_.number, "kept": try_.kept, "what": try_.title, "why": try_.why}
