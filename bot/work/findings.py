"""File in an inbox what a worker noticed beside its task, in the `Finding:` lines of its message."""

from collections.abc import Iterable

from bot.core.doc import Doc
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER
from bot.core.snapshot import Snapshot
from bot.sync.branches import Branches, CommitSignature
from bot.sync.recording import record
from bot.threads.inbox_messages import routed
from bot.threads.routing import route
from bot.work.job import Job, JobResult


def route_findings(results: Iterable[tuple[Job, JobResult]], snapshot: Snapshot) -> tuple[Doc, list[Commit]]:
    """Return what to say about the workers' findings, and the one commit that delivers them, if any."""
    notes: list[str] = []
    changes: dict[str, bytes] = {}
    for job, result in results:
        files = snapshot.with_changes(changes)
        try:
            deliveries = route(result.message, files, job.brief.folder, job.brief.day, job.worker.name)
        except IdyllError as error:
            notes.append(f"Its findings couldn't be filed, so pass them on with `idyll send`. {error}")
            continue
        for delivery in deliveries:
            notes.append(routed(delivery))
            if delivery.content:
                changes[delivery.path] = delivery.content
    if not changes:
        return notes, []
    return notes, [Commit("File a worker's findings", changes)]


def file_findings(results: Iterable[tuple[Job, JobResult]], batch: str, branches: Branches) -> Doc:
    """Commit a batch's findings, and return what to say about them.

    If a round was cut off after the commit, start from the files that it saw, so as to say the same.
    """
    signature = CommitSignature(RECORDER, trailer=f"Idyll-Findings: {batch}")
    earlier = branches.commit_with(signature.trailer) or branches.commit_with(signature.trailer, INBOX_BRANCH)
    if earlier:
        files = branches.repository.snapshot(earlier.parents[0])
    else:
        files = branches.state_of(INBOX_BRANCH).start
    notes, commits = route_findings(results, files)
    commit_notes = [record(branches, commit, signature) for commit in commits]
    return [*notes, *commit_notes]
