"""Does one job on this machine, in a shell or in the `work` job."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from time import monotonic

from bot.core.errors import IdyllError
from bot.core.process import Order
from bot.core.result import Reason
from bot.core.scope import Scope
from bot.core.secrets import redacted
from bot.core.worker_runner import WorkerRunner
from bot.gate.checks.contract import contract_breaches, rejection
from bot.llm.messages import ModelError
from bot.verify.verifier import Verifier
from bot.work import messages as words
from bot.work.brief_text import worker_text
from bot.work.builtin import Editor
from bot.work.job import Job, JobResult, patch_of
from bot.work.loop import Loop
from bot.work.sandbox import copy_for, fitted

LONGEST_MESSAGE = 20_000


def run_job(job: Job, scope: Scope, verifier: Verifier, worker_runner: WorkerRunner) -> JobResult:
    model_client = verifier.judge.model_client
    once = partial(_once, verifier=verifier, worker_runner=worker_runner)
    before = model_client.usage.total
    with nullcontext() if job.tokens is None else model_client.allowance(job.tokens):
        handed = Loop(job, job.loop, scope, verifier, once, worker_runner.tell).run() if job.loop else once(job, scope)
    tries = tuple(replace(one, why=redacted(one.why, worker_runner.secrets)) for one in handed.tries)
    return replace(
        handed, tokens=model_client.usage.total - before, tries=tries, stopped=handed.stopped if job.loop else ""
    )


def _once(job: Job, scope: Scope, verifier: Verifier, worker_runner: WorkerRunner) -> JobResult:
    """A patch that breaks the contract goes no further than this, so a key in it never reaches an artifact."""
    worker, copy = job.worker, copy_for(job.worker, scope, verifier.library)
    brief = worker_text(fitted(job.brief, scope.snapshot, copy), worker)
    try:
        if worker.run:
            env = {"IDYLL_CRITERION": job.criterion, "IDYLL_TRY": str(job.number)}
            outcome, files = worker_runner.run(
                Order(worker.run, worker.folder, worker.timeout, copy), brief, worker.keys, env
            )
            if outcome.exit_code != 0:
                said = redacted(f"{outcome.stdout}\n{outcome.stderr}", worker_runner.secrets).strip()[-2000:]
                return JobResult(job.key, said, failure=words.command_failed(outcome.exit_code, worker))
            message = outcome.stdout
        else:
            editor = Editor(worker, scope.snapshot, copy, monotonic() + worker.timeout)
            message, files = editor.work(brief, verifier.judge.model_client, scope.idyll.settings), editor.files
    except ModelError as error:
        return JobResult(job.key, failure=error.message, stopped=_stops_a_loop(error))
    except IdyllError as error:
        return JobResult(job.key, failure=redacted(str(error), worker_runner.secrets))
    handed = JobResult(job.key, redacted(message, worker_runner.secrets).strip()[-LONGEST_MESSAGE:])
    if found := contract_breaches(worker, scope.snapshot, copy.changes_to(files), worker_runner.secrets):
        return replace(handed, failure=rejection(found))
    return replace(handed, patch=patch_of(copy, files))


def _stops_a_loop(error: ModelError) -> str:
    if error.reason is Reason.BUDGET:
        return "tokens"
    return "outage" if error.lasting and error.reason is not Reason.TIMEOUT else ""
