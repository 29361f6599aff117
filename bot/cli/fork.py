"""`idyll action pr`: runs a fork's commands in the fork's own job, and leaves the outcomes for the round to read."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bot.adapters.runner import LocalRunner
from bot.adapters.saved_files import SavedFiles
from bot.cli import workflow
from bot.cli.jobs import lay_out
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.cli.sampling import sample_until
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.gate import forks
from bot.gate.run import run_gate
from bot.goal.find import find_idylls
from bot.sync.orders import JOB_SECONDS
from bot.verify.verifier import Verifier


def pr() -> None:
    """Measure the pull request. Never fail for what it shows, since `idyll/gate` is the one answer."""
    pull = workflow.event().get("pull_request")
    root = workflow.workspace()
    if not pull:
        raise IdyllError("The `pr` mode measures a pull request, so it needs a `pull_request` event.")
    repository = origin(root)
    path, exclude = workflow.scope()
    base = repository.resolve(f"refs/remotes/origin/{pull['base']['ref']}") or repository.resolve(pull["base"]["sha"])
    head = repository.resolve(pull["head"]["sha"])
    start = repository.resolve("HEAD")
    if not (base and head and start):
        raise IdyllError("The pull request's commits aren't here. Check it out with `fetch-depth: 0`.")

    context = click.get_current_context()
    runner = context.with_resource(LocalRunner(root, disposable=True))
    store = context.with_resource(TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True))
    as_found = cache(partial(SavedFiles, root, Path(store)))

    @lru_cache(maxsize=1)
    def workspace_with(commits: tuple[str, ...], protect: tuple[str, ...], setup: str) -> Snapshot:
        """Lay the files out, unless the last order had the same. The runner sets up each new snapshot once."""
        if setup:  # it expects a fresh clone, without what it made for the other side
            as_found().restore()
        lay_out(repository, commits, protect)
        return Snapshot(directory=str(root))

    def run(order: Order) -> Outcome:
        """Run an order in the workspace, where the set-up steps have left what the commands need."""
        workspace = workspace_with(order.snapshot.commits, order.protect, order.setup)
        outcome = runner(replace(order, snapshot=workspace))
        side = "the base"
        if len(order.snapshot.commits) > 1:
            side = "the pull request"
        show([f"On {side}:", Pre(f"$ {order.command}"), Pre(outcome.stdout), Pre(outcome.stderr)])
        return outcome

    recording = forks.RecordingRunner(run, partial(sample_until, time.monotonic() + JOB_SECONDS, runner))
    verifier = Verifier.build(Clock(datetime.now(UTC)), recording, None, {})
    verifier = replace(verifier, sampler=recording.sample)
    try:
        gate = partial(run_gate, verifier, repository, base, head, partial(find_idylls, path=path, exclude=exclude))
        gate()
        gate(reviewer=lambda: "A writer")  # one may yet approve its changes to protected files
    finally:
        repository.run("checkout", "--quiet", "--force", "--detach", start)
    workflow.leave_result(forks.OUTCOMES_FILE, recording.outcomes)
