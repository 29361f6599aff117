"""Finds what is broken or stale in an idyll's folder, or named there but never defined. No model is asked."""

from collections.abc import Iterator

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.scope import Scope
from bot.core.text import listing, plural
from bot.goal.worker import Worker, read_worker, worker_names
from bot.install.doctor_sources import source_problems
from bot.locks.lock import lock_paths, read_lock
from bot.locks.pins import missing_pins
from bot.records.names import key
from bot.threads.overview import Overview
from bot.verbs.shared.audit_actions import action_problems
from bot.verbs.shared.audit_agents import wrong_file_lists
from bot.verbs.shared.audit_links import broken_links
from bot.verbs.shared.session import Session

LONGEST_WAIT_DAYS = 14


def find_problems(session: Session, overview: Overview) -> list[IdyllError]:
    """Run every check of the audit, for `audit` and `done`."""
    scope = session.scope
    return [
        *overview.errors,
        *_missing_sources(scope),
        *_broken_locks(scope),
        *_broken_workers(scope),
        *source_problems(scope.snapshot, scope.idyll.folder),
        *_entry_problems(scope, overview),
        *_long_waits(scope, overview),
        *broken_links(scope),
        *wrong_file_lists(scope),
        *action_problems(session, overview),
    ]


def _missing_sources(scope: Scope) -> Iterator[IdyllError]:
    idyll = scope.idyll
    for criterion in idyll.criteria:
        for source in (*criterion.sources, *criterion.protect):
            pattern, _ = paths.split_section(source)
            if not paths.select(scope.snapshot, idyll.folder, [pattern]):
                message = f"`{criterion.id}` names `{source}`, and nothing is there. Add it, or correct the line."
                yield IdyllError(message, idyll.path(), criterion.line)


def _broken_locks(scope: Scope) -> Iterator[IdyllError]:
    for path in lock_paths(scope.snapshot, scope.idyll.folder):
        try:
            lock = read_lock(scope.snapshot, scope.idyll.folder, path)
            if lost := missing_pins(lock, scope.snapshot):
                yield IdyllError(f"This lock pins {listing(lost)}, which is gone. Reopen it, or restore that.", path)
        except IdyllError as error:
            yield error


def _broken_workers(scope: Scope) -> Iterator[IdyllError]:
    for name in worker_names(scope.snapshot, scope.idyll.folder):
        try:
            worker = read_worker(scope.snapshot, scope.idyll.folder, name)
            if worker.criterion:
                scope.idyll.find(worker.criterion)
        except IdyllError as error:
            yield IdyllError(error.message, Worker(scope.idyll.folder, name).path, error.line)


def _entry_problems(scope: Scope, overview: Overview) -> Iterator[IdyllError]:
    """Find the values that an entry's type doesn't accept, and the entries that are stuck in a stage."""
    for entry in overview.entries:
        for name, kind in entry.type.fields.items():
            try:
                kind.accept(entry.values.get(key(name), ""), name, scope.today)
            except IdyllError as error:
                yield IdyllError(error.message, entry.path)
        if days := entry.stuck_for(scope.today):
            fix = f"Move it on with `idyll set {entry.name} stage=...`, or raise `stuck:` in `{entry.type.path}`."
            yield IdyllError(f"This has stood still for {plural(days, 'day')}. {fix}", entry.path)


def _long_waits(scope: Scope, overview: Overview) -> Iterator[IdyllError]:
    for path, wait in overview.waiting.items():
        days = (scope.today - wait.since.date()).days
        if days > LONGEST_WAIT_DAYS:
            fix = "Let it go on with `idyll resume`, or end it with `idyll resume --drop`."
            yield IdyllError(f"`{wait.action}` has waited {days} days for a review. {fix}", path)
