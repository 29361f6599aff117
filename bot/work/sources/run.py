"""Run one source on this machine, in a shell or in the `work` job."""

from collections.abc import Mapping, Sequence

from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.scope import Scope
from bot.core.secrets import redacted
from bot.core.text import listing
from bot.core.worker_runner import WorkerRunner
from bot.gate.checks.contract import MAX_BYTES
from bot.goal.source import Source
from bot.records.library import Library
from bot.verify.output import clean_output
from bot.work import job_messages
from bot.work.sources.checks import quoted, require_fit


class MissingSecrets(IdyllError):
    """A source names secrets that aren't set. Whoever runs it says where to set them."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"It has no value for {listing([f'`{name}`' for name in names])}.")
        self.names = names


def run_source(source: Source, scope: Scope, library: Library, runner: WorkerRunner) -> bytes:
    """Return the new content of a source's file, or raise IdyllError. Neither holds a secret."""
    given = runner.variables(source.keys)
    if missing := [key for key in source.keys if not given.get(key)]:
        raise MissingSecrets(missing)
    secrets = {**runner.secrets, **given}
    setup = scope.idyll.settings.setup
    order = Order(source.run, source.folder, source.timeout, scope.snapshot, setup=setup)
    try:
        outcome, changes = runner.fetch(order, source.file, source.keys, MAX_BYTES)
        if not changes:
            raise IdyllError(_failure(source, outcome, secrets))
        require_fit(source, changes, scope, library, secrets)
    except IdyllError as error:
        raise IdyllError(redacted(str(error), secrets)) from None
    return scope.snapshot.with_changes(changes).read(source.file)


def _failure(source: Source, outcome: Outcome, secrets: Mapping[str, str]) -> str:
    """Say why a command failed, with the end of its errors. What it printed may be private, so that is left out."""
    if outcome.fault:
        return job_messages.SETUP_FAILED
    if outcome.exit_code is None:
        return job_messages.command_failed(None, source.worker)
    errors = redacted(clean_output(outcome.stderr), secrets).strip()
    if not errors:
        return f"It exited with {outcome.exit_code}."
    return f"It exited with {outcome.exit_code}: {quoted(errors.splitlines()[-1])}."
