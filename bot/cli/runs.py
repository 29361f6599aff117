"""What follows a round in the Action: the jobs of its own run, and further runs of the workflow.

Runs take turns, so a worker in an ordinary run would hold up every round for as long as it worked. With the input
`workers: apart`, an ordinary run leaves workers to a workers' run, and those take turns only with each other.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from bot.cli import workflow
from bot.core.effects import Dispatch
from bot.core.errors import IdyllError
from bot.sync.context import Context
from bot.sync.orders import MeasureOrder
from bot.work.queue import JobQueue
from bot.work.rows import WorkOrder

MAX_DEPTH = 3
"""How many runs in a row the bot may start by itself. A workers' run doesn't count, and a waiting job gets one more."""


@dataclass(frozen=True)
class Orders:
    """The matrices of the `measure` and `work` jobs."""

    measure: Sequence[MeasureOrder] = ()
    work: Sequence[WorkOrder] = ()


def has_workers() -> bool:
    """Return whether this run is one in which workers work."""
    setting = os.environ.get("IDYLL_WORKERS", "").strip() or "here"
    if setting not in ("here", "apart"):
        raise IdyllError(f"The `workers` input is `here` or `apart`, not `{setting}`.")
    return setting == "here" or _is_workers_run()


def after_round(context: Context) -> Orders:
    """Return the orders for this run's jobs. If there are any, its `publish` job carries on from them."""
    orders = Orders(measure=context.measurements.orders)
    if _is_workers_run():  # Commands are left to the ordinary runs, where they wait for no worker.
        orders = Orders(work=_order_workers(context))
    elif has_workers():
        orders = Orders(orders.measure, _order_workers(context))
    elif _has_waiting_workers(context):
        _dispatch(context, {"depth": str(workflow.depth()), "work": "true"})
    if _has_work_left(context) and not orders.measure and not orders.work:
        _start_another_run(context)
    return orders


def after_publishing(context: Context) -> Orders:
    """Start another run if anything remains, since no job follows this one. Return the commands that remain."""
    if _has_work_left(context) or _has_waiting_workers(context):
        _start_another_run(context)
    return Orders(measure=context.measurements.orders)


def _order_workers(context: Context) -> list[WorkOrder]:
    return JobQueue(context).order_jobs(os.environ.get("GITHUB_SHA", ""))


def _is_workers_run() -> bool:
    return bool((workflow.event().get("inputs") or {}).get("work"))


def _has_work_left(context: Context) -> bool:
    """Return whether another round has something to do. A hosted agent that is still `asked` wasn't started."""
    unstarted = [row for row in JobQueue(context).rows("asked") if has_workers() or row.job.worker.hosted]
    return bool(context.measurements.orders or context.unfinished or unstarted)


def _has_waiting_workers(context: Context) -> bool:
    return bool(JobQueue(context).waiting_rows())


def _start_another_run(context: Context) -> None:
    depth = workflow.depth()
    if depth < MAX_DEPTH or (depth == MAX_DEPTH and _has_waiting_workers(context)):
        _dispatch(context, {"depth": str(depth + 1)})


def _dispatch(context: Context, inputs: dict[str, str]) -> None:
    context.writer.budget = 1  # this write is made even if the round has used up its own
    context.reconciler.apply_plan([[Dispatch(workflow.file_name(), inputs)]])
