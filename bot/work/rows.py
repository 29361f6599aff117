"""What the ledger remembers of each job. A stored format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.core.effects import SetRow
from bot.sync.ledger import Ledger
from bot.work.job import Job, JobResult

JOBS, DONE = "jobs", "jobs-done"


@dataclass(frozen=True)
class JobRow:
    """Each stage is saved before the step that it allows, so no cut starts a worker twice."""

    job: Job
    start: str
    """The commit that the worker is given."""
    when: datetime
    """When it reached its stage."""
    stage: Literal["asked", "ordered", "back"] = "asked"
    handed: JobResult | None = None
    """Without its patch, which is on the job's branch by now."""
    pushed: bool = False
    pull: int = 0
    """Its number, or -1 if GitHub wouldn't open one."""
    run: int = 0
    """A hosted agent's workflow run."""


@dataclass(frozen=True)
class WorkOrder:
    """An entry of the `work` job's matrix."""

    key: str
    name: str
    commits: tuple[str, ...]
    job: Job


def known(ledger: Ledger) -> set[str]:
    return {*ledger.table(JOBS, object), *ledger.table(DONE, object)}


def queue_jobs(ledger: Ledger, jobs: Iterable[Job], start: str, now: datetime) -> Iterator[SetRow]:
    """Asks for each job that hasn't been asked for before."""
    seen = known(ledger)
    return (SetRow(JOBS, job.key, JobRow(job, start, now)) for job in jobs if job.key not in seen)
