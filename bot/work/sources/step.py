"""The sources' step of a round: commit what came back, and queue the sources that are due."""

from dataclasses import replace
from datetime import date

from msgspec import structs

from bot.core import paths
from bot.core.effects import Commit, SetRow
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.install import WORKFLOWS
from bot.core.repository import Interrupted
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.goal.source import Source, files_run_by, read_sources
from bot.sync.branches import CommitSignature
from bot.sync.context import Context
from bot.work.brief import Brief
from bot.work.collect import handed_back, keep_patch
from bot.work.job import Job, JobResult, Refresh
from bot.work.queue import LONGEST_WAIT, JobQueue
from bot.work.rows import JobRow
from bot.work.schedules import SCHEDULED_TABLE, is_due, scheduled_key
from bot.work.sources.checks import require_fit
from bot.work.sources.state import SOURCES_TABLE, SourceState, failing_sources, failure_sentences, source_states

TRAILER = "Idyll-Source"
"""It holds the key of the job whose output a commit records. A stored format."""


def refresh_sources(context: Context) -> None:
    """Only the default branch's sources are ever read here, so no other version of one gets a job."""
    if not context.github.connected:
        return
    queue = JobQueue(context)
    rows = {row.job.refresh.source.path: row for row in queue.source_rows() if row.job.refresh}
    for idyll in context.idylls:
        sources, errors = read_sources(context.base, idyll.folder)
        for error in errors:
            context.writer.refuse(str(error))
        for source in sources:
            with context.writer.recording_failures():
                _advance(context, idyll, source, rows.pop(source.path, None))
        for source, state in failing_sources(context.ledger, context.base, idyll):
            context.writer.refuse(failure_sentences(source, state))
    for path, row in rows.items():
        queue.drop(row.job)
        context.ledger.stage(SetRow(SOURCES_TABLE, path, None), SetRow(SCHEDULED_TABLE, path, None))
    for path in source_states(context.ledger).keys() - context.base.files.keys():
        context.ledger.stage(SetRow(SOURCES_TABLE, path, None), SetRow(SCHEDULED_TABLE, path, None))


def _advance(context: Context, idyll: Idyll, source: Source, row: JobRow | None) -> None:
    queue = JobQueue(context)
    today = context.verifier.scope(idyll, context.base).today
    if row and row.stage == "asked":  # The source or its file may have changed while the job waited.
        queue.save(structs.replace(row, job=_job(context, source, row.job.key, row.job.brief.day)))
        _note_start(context, source)
        return
    if row and not _take_back(context, idyll, source, row):
        return
    if key := _key_if_due(context, source, today):
        queue.save(JobRow(_job(context, source, key, today), context.branches.base, context.now))
        context.ledger.stage(SetRow(SCHEDULED_TABLE, source.path, today))
        _note_start(context, source)


def _key_if_due(context: Context, source: Source, today: date) -> str:
    """Return the key of the job that a source should have now, or an empty string. A failing one runs daily."""
    state = source_states(context.ledger).get(source.path)
    period = source.schedule
    if state and state.failure:
        period = 1
    key = scheduled_key(source.path, today)
    if is_due(context, source.path, period, today, _is_recorded):
        return key
    if not state:
        return ""
    present = _with_versions(state, source, context.base)
    if present.command != state.command or (state.failure and present != state):
        return digest(key, context.branches.base, context.repository.tip(paths.INBOX_BRANCH) or "")
    return ""


def _note_start(context: Context, source: Source) -> None:
    state = source_states(context.ledger).get(source.path, SourceState())
    context.ledger.stage(SetRow(SOURCES_TABLE, source.path, _with_versions(state, source, context.base)))


def _with_versions(state: SourceState, source: Source, base: Snapshot) -> SourceState:
    files = sorted({source.path, source.file, *files_run_by(source, base), *base.under(WORKFLOWS)} & base.files.keys())
    setting = digest(*(f"{base.files[path].mode} {base.files[path].digest}" for path in files))
    return replace(state, command=digest(source.run, source.file), setting=setting)


def _job(context: Context, source: Source, key: str, day: date) -> Job:
    """Return a job that starts from the file's newest version, as a command may add to it."""
    old = _version(_with_waiting_records(context), source)
    waiting = ""
    if old != _version(context.base, source):
        waiting = context.repository.tip(paths.INBOX_BRANCH) or ""
    refresh = Refresh(source, old, waiting)
    return Job(key, source.worker, Brief(source.folder, "", "", day), scheduled=True, refresh=refresh)


def _with_waiting_records(context: Context) -> Snapshot:
    return context.branches.state_of(paths.INBOX_BRANCH).start


def _version(snapshot: Snapshot, source: Source) -> str:
    if blob := snapshot.files.get(source.file):
        return blob.digest
    return ""


def _is_recorded(context: Context, key: str) -> bool:
    trailer = f"{TRAILER}: {key}"
    return bool(context.branches.commit_with(trailer) or context.branches.commit_with(trailer, paths.INBOX_BRANCH))


def _take_back(context: Context, idyll: Idyll, source: Source, row: JobRow) -> bool:
    """Commit a job's output or note its failure, and end the job. Return False while it may still come back."""
    recorded = _is_recorded(context, row.job.key)
    result = row.result or handed_back(context, row, recorded)
    if not result:
        return False
    state = source_states(context.ledger).get(source.path, SourceState())
    if recorded:
        state = replace(state, failure="")
    elif _is_overtaken(context, source, row.job):
        state = replace(state, command="")
    else:
        failure = result.failure or _record(context, idyll, source, row, result)
        if failure and not state.failure:
            state = replace(state, since=context.verifier.scope(idyll, context.base).today)
        state = replace(state, failure=failure)
    JobQueue(context).drop(row.job)
    context.ledger.stage(SetRow(SOURCES_TABLE, source.path, state))
    with context.writer.recording_failures():  # Only this run has the result, and a later write may be cut off.
        context.reconciler.save_ledger()
    return True


def _is_overtaken(context: Context, source: Source, job: Job) -> bool:
    """Return whether a person changed the command or the file while the job ran. The source then runs again."""
    assert job.refresh
    ran = job.refresh.source
    same_command = (ran.run, ran.file) == (source.run, source.file)
    return not same_command or job.refresh.old != _version(_with_waiting_records(context), source)


def _record(context: Context, idyll: Idyll, source: Source, row: JobRow, result: JobResult) -> str:
    """Commit an output that differs from the file. Return why it was refused, or an empty string."""
    before = _with_waiting_records(context)
    scope = context.verifier.scope(idyll, before)
    try:
        require_fit(source, result.changes, scope, context.verifier.library, context.options.secrets)
        changes = {source.file: before.with_changes(result.changes).read(source.file)}
        if before.changes_to(before.with_changes(changes)):
            commit = Commit(f"Refresh {source.file} from the source {source.name}", changes)
            context.reconciler.apply(commit, CommitSignature(trailer=f"{TRAILER}: {row.job.key}"))
    except Interrupted as error:
        if row.result and row.when < context.now - LONGEST_WAIT:
            return str(error)
        keep_patch(context, row, result)
        raise
    except IdyllError as error:
        return str(error)
    return ""
