"""Where each idyll stands, once its report is set in its history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Broken, Idyll
from bot.core.repository import Repository
from bot.core.result import Report
from bot.core.snapshot import Changes, Snapshot
from bot.progress.advice import Advice
from bot.progress.attempts import Attempt, read_attempts
from bot.progress.lineage import Lineage
from bot.progress.progress import Progress, assess, with_advice
from bot.progress.trailers import merged_attempts
from bot.records.library import Library
from bot.sync.branch_state import BranchState
from bot.sync.cursor import has_read_github
from bot.sync.ledger import Ledger

ATTEMPTS_TABLE = "attempts"
ADVICE_TABLE = "advice"
REMEMBERED = timedelta(days=120)


@dataclass(frozen=True)
class PendingAttempt:
    """A row of the ledger's `attempts` table: an attempt on its way to an idyll's ATTEMPTS.md."""

    idyll: str
    attempt: Attempt


@dataclass(frozen=True)
class Verified:
    """Where every idyll stands on one commit of the default branch."""

    base: Snapshot
    progress: Sequence[Progress]
    broken: Sequence[Broken]
    state: BranchState
    """The standing pull request's branch."""
    drafts: Changes = field(default_factory=dict)
    """The plans, memory, triage and readings that the standing pull request is to carry, beside the state."""

    @cached_property
    def drafted(self) -> Snapshot:
        """The files as merging the drafts would leave them. Plans take effect from here, and verdicts never do."""
        if not self.drafts:
            return self.state.start
        return self.state.start.with_changes(self.drafts)

    @property
    def sha(self) -> str:
        return self.base.commits[0]

    @property
    def reports(self) -> list[Report | Broken]:
        return [*(progress.checked for progress in self.progress), *self.broken]


def checked_for_writing(idyll: Idyll | Broken, base: Snapshot, state: BranchState) -> Idyll | Broken:
    """Return the idyll, or a broken one if something else stands where its STATE.md or ATTEMPTS.md must."""
    try:
        for name in (paths.STATE, paths.ATTEMPTS):
            path = paths.resolve(idyll.folder, name)
            _require_usable(base, path)
            if state.has_peoples_commits and state.pending:
                _require_usable(state.pending, path)
    except IdyllError as error:
        return Broken(idyll.folder, error)
    return idyll


def _require_usable(snapshot: Snapshot, path: str) -> None:
    if snapshot.under(path):
        raise IdyllError("This is a folder, and the bot needs the name for a file. Rename it.", path)
    if path in snapshot:
        snapshot.read(path)  # raises if it can't be read


def _head_commit(snapshot: Snapshot, repository: Repository | None) -> str | None:
    if snapshot.commits:
        return snapshot.commits[0]
    if repository:
        return repository.resolve("HEAD")
    return None


def progress_of(
    reports: Sequence[Report],
    snapshot: Snapshot,
    library: Library,
    ledger: Ledger,
    repository: Repository | None,
    proposed: Snapshot | None = None,
    on_github: bool = False,
) -> list[Progress]:
    """Set each report in its history. `proposed` is the standing branch, which outlasts a deleted ledger."""
    if not reports:
        return []
    head = _head_commit(snapshot, repository)
    today = min(report.today for report in reports)
    past_verdicts = ledger.past_verdicts(today - REMEMBERED)
    lineage = Lineage.read(repository, head, today)
    merged = []
    # Where rounds read GitHub, an attempt comes from its pull request and not from a commit's trailer.
    if repository and head and not on_github and not has_read_github(ledger):
        merged = list(merged_attempts(repository, head))
    graded = pending_attempts(ledger, lineage).values()

    def pending(report: Report) -> Iterable[Attempt]:
        yield from (row.attempt for row in graded if row.idyll == report.idyll.folder)
        yield from (attempt for folder, attempt in merged if lineage.folder(folder) == report.idyll.folder)
        if proposed:
            yield from attempts_in(proposed, report.idyll.folder, lineage)

    advice = {lineage.folder(folder): row for folder, row in ledger.table(ADVICE_TABLE, Advice).items()}
    assessed = [assess(report, snapshot, library, lineage, past_verdicts, pending(report)) for report in reports]
    return [with_advice(progress, advice.get(progress.idyll.folder), snapshot) for progress in assessed]


def pending_attempts(ledger: Ledger, lineage: Lineage) -> dict[str, PendingAttempt]:
    """Return the rows of the ledger's `attempts` table, each with its idyll's present folder."""
    rows = ledger.table(ATTEMPTS_TABLE, PendingAttempt)
    return {key: replace(row, idyll=lineage.folder(row.idyll)) for key, row in rows.items()}


def attempts_in(snapshot: Snapshot, folder: str, lineage: Lineage) -> list[Attempt]:
    """Return the attempts in an idyll's ATTEMPTS.md. The snapshot may be from before the idyll moved."""
    for place in lineage.folders_of(folder):
        path = paths.resolve(place, paths.ATTEMPTS)
        if path in snapshot:
            return read_attempts(snapshot.text(path))
    return []
