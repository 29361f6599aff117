"""What the bot says while a job is under way: why it failed, a revision's request, a candidate's description."""

from collections.abc import Sequence

from bot.core import paths
from bot.core.doc import Block, Command, Doc, Pre, Ref
from bot.core.errors import IdyllError
from bot.core.text import plural
from bot.goal.worker import Worker
from bot.locks.lock import Lock
from bot.locks.messages import carried_lock
from bot.work.issue_brief import TOPIC_PREFIX
from bot.work.job import Job, JobResult
from bot.work.loop_messages import tries_table

COMMAND_NOT_FOUND = 127
"""The exit code of a shell that can't find a command."""

LOST = "Its job never came back: it failed, ran out of time or was cancelled. The workflow's log says which."
OVERTAKEN = "The pull request changed or was closed while it worked, so its patch was left out."
LEFT_BEHIND = "The goal's folder has moved. Merge the default branch into this pull request, and ask again."
NO_CHANGE = "It changed nothing."
REVIEW_TITLE = "Your earlier change is in this copy, and a reviewer asks for more"
REVISE_TITLE = "Your earlier change is in this copy. Revise it"
REVIEW_WITHOUT_DETAILS = "They gave no details. Look at your change again, against the criterion."
TOO_MANY_REVISIONS: Doc = [
    (
        "This has been back to its worker three times, which is the limit. Edit it yourself, or close it and try ",
        Command("diverge 3"),
        ".",
    )
]


def unreadable_jobs(count: int) -> str:
    jobs = plural(count, "queued job")
    return f"{jobs} in `tables/jobs.json` on `{paths.LEDGER_BRANCH}` can't be read. Remove each there, and ask again."


def worker_cannot_run(name: str, error: IdyllError) -> str:
    if error.path:  # The error names the file already.
        return str(error)
    return f"The worker `{name}` can't run. {error}"


def cannot_revise(error: IdyllError) -> Doc:
    return [f"This can't go back to its worker. {error}"]


SETUP_FAILED = "It didn't start, because `setup:` failed in its copy. Make that work in a fresh clone."


def command_failed(exit_code: int | None, worker: Worker) -> str:
    """Say why a worker's command failed. It has no exit code if it ran out of time."""
    if exit_code is None:
        return f"It didn't finish in {_duration(worker.timeout)}, and was stopped."
    if exit_code == COMMAND_NOT_FOUND:
        return "Its command wasn't found. Install it where the worker runs."
    return f"It exited with {exit_code}."


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.3g} seconds"
    return f"{seconds / 60:.0f} minutes"


def candidate_description(job: Job, result: JobResult, task_number: int, locks: Sequence[Lock]) -> Doc:
    """Describe a candidate. The worker's words go in a code block, so they can name no task and close no issue."""
    blocks: list[Block] = [
        f"Made by the worker `{job.worker.name}`. It is verified from scratch, whatever the worker says.",
        Pre(result.message[:6000]),
        *tries_table(result),
    ]
    for lock in locks:
        blocks += carried_lock(lock)
    send_back = Command("work WHAT TO CHANGE")
    blocks.append(("To send this back, request changes in a review, or say ", send_back, ". A plain comment won't."))
    resolves_issue = job.brief.topic.startswith(TOPIC_PREFIX) and not job.criterion
    if task_number and (job.brief.topic.startswith("task:") or resolves_issue):
        blocks.append(("Closes ", Ref(task_number)))
    elif task_number:
        blocks.append(("Task: ", Ref(task_number)))
    if job.criterion:
        blocks.append(job.aim.line)
    return blocks
