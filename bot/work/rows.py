"""What the ledger remembers of each job, and the order that starts one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import msgspec

from bot.core.effects import SetRow
from bot.sync.ledger import Ledger
from bot.work.job import Job, JobResult

JOBS_TABLE = "jobs"
DONE_TABLE = "jobs-done"
PULL_REFUSED = -1


class JobRow(msgspec.Struct, frozen=True):
    """A queued job, and how far it has come. It is stored in the ledger by field name: a new field needs a default.

    Each stage is saved before what it allows is done, so a round that is cut off never starts a worker twice.
    """

    job: Job
    start: str
    """The commit that the worker is given."""
    when: datetime
    """When the job reached its stage."""
    stage: Literal["asked", "ordered", "back"] = "asked"
    result: JobResult | None = msgspec.field(default=None, name="handed")
    """What the worker handed back. It holds the patch only while that has yet to reach the job's branch."""
    pushed: bool = False
    pull: int = 0
    """The number of the candidate's pull request, or `PULL_REFUSED` if GitHub wouldn't open one."""
    run: int = 0
    """The id of a hosted agent's workflow run."""
    run_commit: str = ""
    """The commit of the workflow run that ordered the job. Only that commit's runs are trusted for its result."""
    head: str = ""
    """The head of a hosted agent's pull request, when the steward first saw it."""

    @property
    def refusal(self) -> str:
        """Why it couldn't be handed to its hosted agent, if it couldn't."""
        if self.result and self.job.worker.hosted:
            return self.result.failure
        return ""


@dataclass(frozen=True)
class WorkOrder:
    """One element of the `work` job's matrix."""

    key: str
    name: str
    commits: tuple[str, ...]
    job: Job


def known_job_keys(ledger: Ledger) -> set[str]:
    """Return the keys of the jobs that are queued or finished."""
    return {*ledger.table(JOBS_TABLE, object), *ledger.table(DONE_TABLE, object)}


def queue_jobs(ledger: Ledger, jobs: Iterable[Job], start: str, now: datetime) -> Iterator[SetRow]:
    """Return the effects that queue each job which hasn't been asked for before."""
    known = known_job_keys(ledger)
    return (SetRow(JOBS_TABLE, job.key, JobRow(job, start, now)) for job in jobs if job.key not in known)
