"""A candidate that moves an idyll is checked as if the base had the idyll in its new folder already."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from bot.core import paths
from bot.core.idyll import Criterion
from bot.core.scope import Scope
from bot.core.snapshot import Blob, Snapshot
from bot.gate.change import Candidate, Change
from bot.gate.findings import Finding, FindingKind
from bot.progress.lineage import moved_path
from bot.progress.renames import moved_folders


@dataclass(frozen=True)
class MovedChange(Change):
    """What a candidate does to an idyll, besides moving it. A move can break a command, so all is verified again."""

    origin: Change
    """The change to the old folder, on the real base."""

    def changed_evidence(self, criterion: Criterion) -> frozenset[str]:
        return super().changed_evidence(criterion) or frozenset([self.idyll.path()])

    @property
    def scope_before(self) -> Scope:
        return self.origin.scope_before

    def _protected_patterns(self, criterion: Criterion) -> tuple[str, ...]:
        """Leave out what is untouched. A job restores files from the real base, which has none in the new folder."""
        patterns = super()._protected_patterns(criterion)
        return tuple(pattern for pattern in patterns if self.changed_matching([pattern]))


def changes_with_moves(candidate: Candidate, folders: Collection[str]) -> list[Change]:
    """Return a change for each of the folders. The two folders of an idyll that moves share one."""
    gone = _goals_only_in(candidate.base, candidate.merged, folders)
    added = _goals_only_in(candidate.merged, candidate.base, folders)
    moves = moved_folders(gone, added)
    changes = [candidate.change_to(folder) for folder in folders if folder not in {*moves, *moves.values()}]
    for old, new in moves.items():
        moved = replace(candidate, base=_moved_base(candidate, old, new))
        changes.append(MovedChange(moved, new, candidate.change_to(old)))
    return changes


def moved_goal(change: Change) -> Iterator[Finding]:
    if isinstance(change, MovedChange):
        message = f"This moves the goal from `{change.origin.idyll.path()}` to `{change.idyll.path()}`."
        yield Finding(FindingKind.GOAL, message, change.idyll.path())


def _goals_only_in(snapshot: Snapshot, other: Snapshot, folders: Iterable[str]) -> dict[str, Blob]:
    goals = {folder: paths.resolve(folder, paths.IDEAL) for folder in folders}
    return {folder: snapshot.files[path] for folder, path in goals.items() if path in snapshot and path not in other}


def _moved_base(candidate: Candidate, old: str, new: str) -> Snapshot:
    """Return the base with all of the old folder in the new one, so that a lock left behind shows as removed."""
    base = candidate.base
    files = base.under(old)
    if paths.inside(new, old):
        files = [path for path in files if not paths.inside(path, new)]
    vacated = dict.fromkeys(path for path in files if path not in candidate.merged)
    return base.with_changes({**vacated, **{moved_path(path, old, new): base.files[path] for path in files}})
