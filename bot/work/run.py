"""Do one job on this machine, in a shell or in the `work` job."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from time import monotonic

from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.result import Reason
from bot.core.scope import Scope
from bot.core.secrets import redacted
from bot.core.snapshot import Snapshot
from bot.core.worker_runner import WorkerRunner
from bot.gate.checks.contract import contract_breaches, rejection_message
from bot.llm.messages import ModelError
from bot.verify.verifier import Verifier
from bot.work import job_messages
from bot.work.brief_text import worker_text
from bot.work.builtin_worker import BuiltInWorker
from bot.work.counted import counted_lines
from bot.work.job import LONGEST_MESSAGE, Job, JobResult, patch_of
from bot.work.loop import Loop
from bot.work.worker_copy import brief_for_worker, copy_for


def run_job(job: Job, scope: Scope, verifier: Verifier, worker_runner: WorkerRunner) -> JobResult:
    """Run a job's worker, once or in a loop, within the job's tokens."""
    model_client = verifier.judge.model_client
    run_worker = partial(_run_worker, verifier=verifier, worker_runner=worker_runner)
    tokens_before = model_client.usage.billed
    with ExitStack() as stack:
        if job.tokens is not None:
            stack.enter_context(model_client.allowance(job.tokens))
        if job.loop:
            result = Loop(job, job.loop, scope, verifier, run_worker, worker_runner.tell).run()
        else:
            result = replace(run_worker(job, scope), stopped="")
    tries = tuple(replace(try_, why=redacted(try_.why, worker_runner.secrets)) for try_ in result.tries)
    return replace(result, tokens=model_client.usage.billed - tokens_before, tries=tries)


def _run_worker(job: Job, scope: Scope, verifier: Verifier, worker_runner: WorkerRunner) -> JobResult:
    """Run a worker once, on its copy of the files.

    A patch that breaks the contract is dropped here, so that a key in it never reaches an artifact.
    """
    worker = job.worker
    secrets = worker_runner.secrets
    copy = copy_for(worker, scope, verifier.library)
    full_brief = job.brief.with_output(*counted_lines([job.criterion, *job.brief.broke], scope, verifier))
    brief = redacted(worker_text(brief_for_worker(full_brief, scope, copy), worker), secrets)
    try:
        if worker.run:
            outcome, edited = _run_command(job, brief, copy, scope.idyll.settings.setup, worker_runner)
            if outcome.exit_code != 0:
                return _command_failure(job, outcome, secrets)
            message = outcome.stdout
        else:
            built_in = BuiltInWorker(worker, scope.snapshot, copy, monotonic() + worker.timeout)
            message = built_in.work(brief, verifier.judge.model_client, scope.idyll.settings)
            edited = built_in.files
    except ModelError as error:
        return JobResult(job.key, failure=error.message, stopped=_reason_to_stop_loop(error))
    except IdyllError as error:
        return JobResult(job.key, failure=redacted(str(error), secrets))

    message = redacted(message, secrets).strip()[-LONGEST_MESSAGE:]
    if breaches := contract_breaches(worker, scope.snapshot, copy.changes_to(edited), secrets):
        return JobResult(job.key, message, failure=rejection_message(breaches))
    return JobResult(job.key, message, patch=patch_of(copy, edited))


def _run_command(
    job: Job, brief: str, copy: Snapshot, setup: str, worker_runner: WorkerRunner
) -> tuple[Outcome, Snapshot]:
    """Run a worker's `run:` command, and return its outcome and the files that it left."""
    worker = job.worker
    order = Order(worker.run, worker.folder, worker.timeout, copy, setup=setup, setup_timeout=worker.timeout)
    env = {"IDYLL_CRITERION": job.criterion, "IDYLL_TRY": str(job.number)}
    return worker_runner.run(order, brief, worker.keys, env)


def _command_failure(job: Job, outcome: Outcome, secrets: Mapping[str, str]) -> JobResult:
    output = redacted(f"{outcome.stdout}\n{outcome.stderr}", secrets).strip()[-2000:]
    if outcome.fault:
        return JobResult(job.key, output, failure=job_messages.SETUP_FAILED)
    return JobResult(job.key, output, failure=job_messages.command_failed(outcome.exit_code, job.worker))


def _reason_to_stop_loop(error: ModelError) -> str:
    """Return why a loop should stop after this error, or an empty string if the next try may do better."""
    if error.reason is Reason.BUDGET:
        return "tokens"
    if error.lasting and error.reason is not Reason.TIMEOUT:
        return "outage"
    return ""
