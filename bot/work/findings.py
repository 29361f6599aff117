"""What a worker noticed beside its task goes to an inbox."""

from collections.abc import Iterable

from bot.core.doc import Doc
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER
from bot.core.snapshot import Snapshot
from bot.sync.branches import Branches, CommitSignature
from bot.threads.inbox_messages import routed
from bot.threads.routing import route
from bot.work.job import Job, JobResult


def findings_of(results: Iterable[tuple[Job, JobResult]], snapshot: Snapshot) -> tuple[Doc, list[Commit]]:
    """What to say, and the one commit that delivers them."""
    said, changes = list[str](), dict[str, bytes]()
    for job, handed in results:
        files = snapshot.with_changes(changes)
        try:
            sent = route(handed.message, files, job.brief.folder, job.brief.day, job.worker.name)
        except IdyllError as error:
            said.append(f"Its findings couldn't be filed, so pass them on with `idyll send`. {error}")
            continue
        changes |= {one.path: one.content for one in sent if one.content}
        said += map(routed, sent)
    return said, [Commit("File a worker's findings", changes)] if changes else []


def file_findings(results: Iterable[tuple[Job, JobResult]], batch: str, branches: Branches) -> Doc:
    """A round that was cut off after the commit sees what it saw then, and says the same."""
    by = CommitSignature(RECORDER, trailer=f"Idyll-Findings: {batch}")
    made = branches.commit_with(by.trailer) or branches.commit_with(by.trailer, INBOX_BRANCH)
    files = branches.repository.snapshot(made.parents[0]) if made else branches.state_of(INBOX_BRANCH).start
    said, commits = findings_of(results, files)
    return [*said, *(branches.record(commit, by) for commit in commits)]
