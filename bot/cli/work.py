"""The `work` job. It holds the worker's key and no token, and hands back a file."""

from datetime import UTC, datetime

import click

from bot.adapters.model import connect
from bot.adapters.runner import LocalRunner
from bot.adapters.worker_sandbox import SandboxRunner
from bot.cli import workflow
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.scope import Clock
from bot.goal.find import read_idyll
from bot.verify.verifier import Verifier
from bot.work.job import JobResult
from bot.work.rows import WorkOrder
from bot.work.run import run_job


def work() -> None:
    """Run one worker's job. A worker's failure is a result like any other, so the `work` job stays green."""
    order = workflow.order(WorkOrder)
    job = order.job
    root = workflow.workspace()
    snapshot = origin(root).snapshot(order.commits[0])
    runner = click.get_current_context().with_resource(LocalRunner(root, head=order.commits[0]))
    verifier = Verifier.build(Clock(datetime.now(UTC), job.brief.day), runner, connect(), {})
    try:
        scope = verifier.scope(read_idyll(snapshot, job.brief.folder), snapshot)
        result = run_job(job, scope, verifier, SandboxRunner(root, lambda progress: show([progress])))
    except IdyllError as error:
        result = JobResult(job.key, failure=str(error))
    workflow.leave_result(f"work-{order.key}.json", result)
    show([Pre(result.message), result.failure or f"Files changed: {len(result.patch)}."])
