"""The `work` job. It holds the keys of workers and sources and no token, and hands back a file."""

from contextlib import suppress
from datetime import UTC, datetime

import click

from bot.adapters import shell
from bot.adapters.model import connect
from bot.adapters.runner import LocalRunner
from bot.adapters.worker_sandbox import SandboxRunner
from bot.cli import workflow
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.goal.find import idyll_folders, read_idyll
from bot.goal.source import keys_of_sources
from bot.goal.worker import read_worker, worker_names
from bot.verify.verifier import Verifier
from bot.work.job import Job, JobResult, PatchFile, Refresh
from bot.work.rows import WorkOrder
from bot.work.run import run_job
from bot.work.sources.run import MissingSecrets, run_source
from bot.work.sources.state import pass_secrets


def work() -> None:
    """Run one worker or source. Its failure is a result like any other, so the `work` job stays green."""
    order = workflow.order(WorkOrder)
    job = order.job
    root = workflow.workspace()
    repository = origin(root)
    snapshot = repository.snapshot(order.commits[0])
    runner = click.get_current_context().with_resource(LocalRunner(root, head=order.commits[0]))
    verifier = Verifier.build(Clock(datetime.now(UTC), job.brief.day), runner, connect(), {})
    sandbox = SandboxRunner(root, lambda progress: show([progress]))
    try:
        idyll = read_idyll(snapshot, job.brief.folder)
        with shell.withholding(_others_keys(job, snapshot)):
            if job.refresh:
                scope = verifier.scope(idyll, _with_waiting_file(repository, snapshot, job.refresh))
                content = run_source(job.refresh.source, scope, verifier.library, sandbox)
                result = JobResult(job.key, patch=(PatchFile(job.refresh.source.file, content),))
            else:
                result = run_job(job, verifier.scope(idyll, snapshot), verifier, sandbox)
    except MissingSecrets as error:
        result = JobResult(job.key, failure=f"{error} {pass_secrets(error.names[0])}")
    except IdyllError as error:
        result = JobResult(job.key, failure=str(error))
    workflow.leave_result(f"work-{order.key}.json", result)
    show([Pre(result.message), result.failure or f"Files changed: {len(result.patch)}."])


def _others_keys(job: Job, snapshot: Snapshot) -> set[str]:
    """Return the secrets that the step has for others. No worker gets a source's, and no source a worker's."""
    keys = keys_of_sources(snapshot)
    if job.refresh:
        for folder in idyll_folders(snapshot):
            for name in worker_names(snapshot, folder):
                with suppress(IdyllError):
                    keys.update(read_worker(snapshot, folder, name).keys)
    return keys - set(job.worker.keys)


def _with_waiting_file(repository: Repository, snapshot: Snapshot, refresh: Refresh) -> Snapshot:
    """Return the files with the version of a source's file that waits on the inbox branch, and nothing else of it."""
    if not refresh.waiting:
        return snapshot
    if not repository.resolve(refresh.waiting):
        raise IdyllError("Its job lacks the inbox branch. Give the checkout of the job `work` a `fetch-depth` of 0.")
    waiting = repository.merge(refresh.waiting, snapshot.commits[0]) or repository.snapshot(refresh.waiting)
    return snapshot.with_changes({refresh.source.file: waiting.files.get(refresh.source.file)})
