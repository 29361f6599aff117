"""Takes samples inside one job, so that both sides are measured on one machine."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.adapters.saved_files import SavedFiles
from bot.cli.output import show
from bot.core.doc import Pre
from bot.core.process import Order, Outcome, Runner
from bot.core.quantity import show as show_number
from bot.core.text import listing
from bot.verify.sampler import SamplePlan, sample_with
from bot.verify.sampling import Samples

OUT_OF_TIME = Outcome(None)


def sample_until(deadline: float, runner: Runner, plan: SamplePlan, orders: Sequence[Order]) -> Samples:
    """Carry out a plan, and log its numbers. A job that is cut off uploads nothing, so give up at the deadline."""

    def run(order: Order) -> Outcome:
        seconds_left = deadline - time.monotonic()
        if seconds_left <= 0:
            return OUT_OF_TIME
        outcome = runner(replace(order, timeout=min(order.timeout, seconds_left))) or OUT_OF_TIME
        if outcome.exit_code != 0:
            show([Pre(outcome.stdout), Pre(outcome.stderr)])
        return outcome

    show([Pre(f"$ {plan.run.command}")])
    samples = sample_with(run, plan, orders)
    assert samples
    for first, values in zip(plan.first, samples.values, strict=True):
        again = listing([show_number(value) for value in values], most=len(values)) or "no number"
        show([f"Where it had printed {show_number(first, plan.unit)}, it printed {again}."])
    return samples


def sample_in_workspace(deadline: float, runner: Runner, plan: SamplePlan, order: Order) -> Samples:
    """Sample one side where the workflow's own set-up steps prepared it. Each run finds the files as they left them."""
    with TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True) as store:
        saved = SavedFiles(Path(order.snapshot.directory), Path(store))

        def run(order: Order) -> Outcome | None:
            try:
                saved.restore()
            except OSError as error:
                return Outcome(126, stderr=f"The files can't be put back: {error}.")
            return runner(order)

        return sample_until(deadline, run, plan, [order])
