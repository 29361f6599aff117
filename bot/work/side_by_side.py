"""Runs the jobs of one `diverge` at the same time, in a shell."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from bot.core.scope import Scope
from bot.core.worker_runner import WorkerRunner
from bot.verify.verifier import Verifier
from bot.work.job import Job, JobResult
from bot.work.run import run_job


def run_side_by_side(
    jobs: Sequence[Job], scope: Scope, verifier: Verifier, worker_runner: WorkerRunner
) -> list[tuple[Job, JobResult]]:
    """Return each job with its result. Ctrl-C stops those that still run, and is passed on only if none is done."""
    if len(jobs) == 1:  # it runs in this thread, where a loop can hear Ctrl-C and keep its best
        return [(jobs[0], run_job(jobs[0], scope, verifier, worker_runner))]
    with ThreadPoolExecutor(len(jobs)) as pool:
        runs = [pool.submit(run_job, job, scope, verifier, worker_runner) for job in jobs]
        try:
            while wait(runs, timeout=0.2).not_done:
                pass  # A signal that reaches another thread is handled only once this one wakes.
            finished = runs
        except KeyboardInterrupt:
            finished = [run for run in runs if run.done()]
            worker_runner.stop()
            if not finished:
                raise
    return [(job, run.result()) for job, run in zip(jobs, runs, strict=True) if run in finished]
