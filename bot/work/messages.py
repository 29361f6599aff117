"""What came of a job: on its candidate, on its task and in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.doc import Block, Code, Command, Doc, Group, Line, Link, Pre, Ref, Span, Strong, Table
from bot.core.text import listing, one_line, plural
from bot.goal.worker import Worker
from bot.progress.attempts import Grade
from bot.work.job import Job, JobResult, Try

LOST = "Its job never came back: it failed, ran out of time or was cancelled. The workflow's log says which."
OVERTAKEN = "The pull request changed or was closed while it worked, so its patch was left out."
REVIEWED = "Your earlier change is in this copy, and a reviewer asks for more"
NO_REASON = "They gave no details. Look at your change again, against the criterion."
ENOUGH: Doc = [
    (
        "This has been back to its worker three times, which is the limit. Edit it yourself, or close it and try ",
        Command("diverge 3"),
        ".",
    )
]
STOPPED = {
    "satisfied": "the criterion is satisfied",
    "budget": "its tries were used up",
    "time": "its time was up",
    "tokens": "its tokens were spent",
    "stall": "it stalled",
    "outage": "the model couldn't be used",
    "unverifiable": "the criterion couldn't be verified",
    "interrupted": "you stopped it",
}
GATE = {"pass": "Passes", "fail": "Fails", "pending": "Can't tell yet"}
MOST_ROWS = 100


@dataclass(frozen=True)
class JobReport:
    job: Job
    handed: JobResult
    pushed: bool = False
    pull: int = 0
    state: str = ""
    grade: tuple[Grade, str] | None = None
    waiting: bool = False
    remark: str = ""
    """What the gate found, where there is no pull request to show it."""

    @property
    def answered(self) -> bool:
        """With no criterion to move, a message alone is a result."""
        wanted_a_change = self.job.criterion or self.job.revises
        return bool(self.handed.message) and not (self.pushed or wanted_a_change or self.handed.failure)


def unreadable_jobs(count: int) -> str:
    jobs = plural(count, "queued job")
    return f"{jobs} in `tables/jobs.json` on `{paths.LEDGER_BRANCH}` can't be read. Remove each there, and ask again."


def command_failed(code: int | None, worker: Worker) -> str:
    if code is None:
        limit = f"{worker.timeout:.3g} seconds" if worker.timeout < 120 else f"{worker.timeout / 60:.0f} minutes"
        return f"It didn't finish in {limit}, and was stopped."
    return "Its command wasn't found. Install it where the worker runs." if code == 127 else f"It exited with {code}."


def title(job: Job, handed: JobResult) -> str:
    about = job.brief.gap.title if job.brief.gap else job.brief.goal
    if job.loop:
        kept = sum(one.kept for one in handed.tries)
        return f"Keep {kept} of {plural(len(handed.tries), 'try', 'tries')} at: {about}"
    if job.revises:
        return handed.headline or "Revise after a review"
    return ": ".join(filter(None, (job.title, handed.headline))) or f"Work on: {about}"


def decision(criterion: str, title: str) -> str:
    return f"Chosen for “{criterion}”: {title}"


def order_name(job: Job) -> str:
    return one_line(" ".join(filter(None, (job.worker.name, job.criterion, job.batch and str(job.number)))), 60)


def asked(jobs: Sequence[Job], issue: int) -> Doc:
    job = jobs[0]
    where = ("on ", Ref(issue)) if issue else ("here",)
    size = f", in a loop of at most {plural(job.loop.tries, 'try', 'tries')}" if job.loop else ""
    if len(jobs) > 1:
        size += f", in {len(jobs)} ways"
    aim = f" on `{job.criterion}`" if job.criterion else ""
    return [(f"Asked `{job.worker.name}` to work{aim}{size}. What comes of it is reported ", *where, ".")]


def candidate(job: Job, handed: JobResult, task: int) -> Doc:
    """The worker's words are a code block, so they can name no task and close no issue."""
    lock = f"It carries a proposed lock in `{paths.LOCKS}/`. Delete that file to merge without locking."
    return [
        f"Made by the worker `{job.worker.name}`. It is verified from scratch, whatever the worker says.",
        Pre(handed.message[:6000]),
        *_log(handed),
        lock if job.criterion and not job.loop else "",
        "A review that requests changes sends this back to the worker.",
        ("Closes " if job.brief.topic.startswith("task:") else "Task: ", Ref(task)) if task else "",
        job.aim.line if job.criterion else "",
    ]


def report(outcomes: Sequence[JobReport]) -> Doc:
    return _table(outcomes) if len(outcomes) > 1 else _single(outcomes[0])


def _table(outcomes: Sequence[JobReport]) -> Doc:
    made = sum(one.pushed for one in outcomes)
    rows = [[one.job.title, _place(one), _result(one), GATE.get(one.state, "")] for one in outcomes]
    return [
        Strong(f"{plural(made, 'candidate')} from {len(outcomes)} approaches{_for(outcomes[0].job)}."),
        Table(["Approach", "Candidate", "Result", "Gate"], rows),
        *(Group([Pre(one.handed.message[:3000])], one.job.title) for one in outcomes if not one.pull),
        ("Merge one, or combine parts with ", Command("select"), ".") if made > 1 else "",
    ]


def _single(one: JobReport) -> Doc:
    job, name = one.job, f"`{one.job.worker.name}`"
    in_its_description = one.pull and not job.revises and not job.brief.topic
    details = [] if in_its_description else [Pre(one.handed.message), *_log(one.handed)]
    if one.pushed:
        gate = f" The gate {GATE[one.state].lower()}." if one.state in GATE else ""
        deed = (f"{name} revised this",) if job.revises else (f"{name} made a candidate{_for(job)}: ", _place(one))
        return [(*deed, ". ", *_result(one), gate), *details]
    if one.answered:
        return [f"{name} answered, and changed no file.", *details]
    lead = Strong(f"No {'revision' if job.revises else 'candidate'} from {name}{_for(job)}.")
    return [(lead, " ", *_result(one), " It isn't retried unless you ask."), *details]


def _for(job: Job) -> str:
    return f" for `{job.criterion}`" if job.criterion else ""


def try_text(one: Try) -> str:
    return f"Try {one.number}, {'kept' if one.kept else 'dropped'}: {one.title.rstrip('.')}. {one.why}"


def dropped(handed: JobResult) -> str:
    """For the record of its candidate, so that the next loop doesn't try the same."""
    changes = dict.fromkeys(one.what.rstrip(".") for one in handed.tries if not one.kept and one.what)
    return f"The loop tried and dropped: {listing(list(changes), most=7)}." if changes else ""


def report_data(one: JobReport) -> dict[str, Any]:
    handed = one.handed
    loop = {"tries": [_try_data(each) for each in handed.tries], "stopped": handed.stopped} if one.job.loop else {}
    return {
        "for": one.job.criterion,
        "worker": one.job.worker.name,
        "approach": one.job.title or None,
        "branch": one.job.branch if one.pushed else None,
        "outcome": one.grade and one.grade[0],
        "why": one.grade and f"{one.grade[1]} {one.remark}".rstrip(),
        "gate": one.state or None,
        "message": handed.message,
        "failure": handed.failure or None,
        **loop,
    }


def _try_data(one: Try) -> dict[str, Any]:
    return {"number": one.number, "kept": one.kept, "what": one.title, "why": one.why}


def _place(one: JobReport) -> Span:
    if one.pull:
        return Ref(one.pull)
    if not one.pushed:
        return "None"
    branch = one.job.branch
    return Code(branch) if one.state else Link(branch, f"compare/{branch}")


def _result(one: JobReport) -> tuple[Span, ...]:
    if one.grade:
        return Strong(f"{one.grade[0].capitalize()}."), f" {one.grade[1]} {one.remark}".rstrip()
    if one.pushed and one.waiting:
        return ("It is still being measured.",)
    if one.pushed:
        return (one.remark if one.state else "It hasn't been verified.",)
    return (one.handed.failure or ("No try was kept." if one.job.loop else "It changed nothing."),)


def _log(handed: JobResult) -> list[Block]:
    if handed.stopped not in STOPPED:
        return []
    shown = [one for one in handed.tries if one.kept or len(handed.tries) <= MOST_ROWS]
    rows: list[list[Line]] = [[str(t.number), "Kept" if t.kept else "Dropped", t.title, t.why] for t in shown]
    end = f"The loop stopped after {plural(len(handed.tries), 'try', 'tries')}: {STOPPED[handed.stopped]}."
    return [Table(["Try", "", "Change", "Result"], rows[:MOST_ROWS]), end]
