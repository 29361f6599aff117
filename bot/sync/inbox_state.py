"""What waits on the inbox branch, laid over the default branch as it is now."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.core import paths
from bot.core.github import Pull
from bot.core.repository import Repository
from bot.core.snapshot import Blob, Snapshot, same_file
from bot.goal.find import idyll_folders
from bot.progress.renames import moved_folders
from bot.sync.branch_state import BranchState, unmerged_commits


def inbox_state(repository: Repository, base: str, closed_pulls: Callable[[], Sequence[Pull]]) -> BranchState:
    """Work out where the next record starts. `closed_pulls` costs a request, so it is called only when it matters."""
    tip = repository.tip(paths.INBOX_BRANCH)
    base_files = repository.snapshot(base)
    empty = BranchState(tip, (base,), base_files)
    if not tip:
        return empty
    commits = [commit.sha for commit in unmerged_commits(repository, base, tip)]
    if not commits:
        return empty
    merged = repository.merge(tip, base)
    if merged and not base_files.changes_to(merged):
        return empty

    # A record may be pushed just as the pull request is merged or closed. Only what came after its head still waits.
    closed_heads = {pull.head for pull in closed_pulls()}
    closed_head = next(filter(closed_heads.__contains__, commits), None)
    if closed_head == tip:
        return empty
    shared = repository.merge_base(tip, base)
    before = _files_before(repository, shared, closed_head)
    moves = _moves(before, base_files)
    pending = repository.snapshot(tip)
    state = BranchState(tip, (tip, base), merged or Snapshot(), pending, has_peoples_commits=True)
    if shared == base:
        state = replace(state, parents=(tip,))
    if merged and not closed_head and not moves:
        return state

    start, conflicts = _carry_over(repository, before, pending, base_files, moves)
    if conflicts:
        return replace(state, parents=(tip,), start=start, conflicts=conflicts)
    if not base_files.changes_to(start):
        return empty
    return replace(state, start=start, repairs=state.start.changes_to(start))


def _files_before(repository: Repository, shared: str | None, closed_head: str | None) -> Snapshot:
    """Return the branch's files without the records that wait. `shared` is the last commit that it has of the base."""
    if shared and closed_head:
        return repository.merge(closed_head, shared) or repository.snapshot(closed_head)
    if shared:
        return repository.snapshot(shared)
    return Snapshot()


def _moves(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Return the new folder of each idyll that has moved."""
    return moved_folders(_goals_only_in(before, after), _goals_only_in(after, before))


def _goals_only_in(snapshot: Snapshot, other: Snapshot) -> dict[str, Blob]:
    goals = {}
    for folder in idyll_folders(snapshot):
        path = paths.resolve(folder, paths.IDEAL)
        if path not in other:
            goals[folder] = snapshot.files[path]
    return goals


def _carry_over(
    repository: Repository, before: Snapshot, pending: Snapshot, base: Snapshot, moves: Mapping[str, str]
) -> tuple[Snapshot, tuple[str, ...]]:
    """Return the base with the records made since `before`, and the paths where it keeps its own file instead."""
    changes: dict[str, Blob | bytes | None] = {}
    conflicts = []
    for old_path, recorded in before.changes_to(pending).items():
        path = old_path
        if path not in base:
            path = _path_after_moves(old_path, before, moves)
        ancestor = before.files.get(old_path)
        current = base.files.get(path)
        if same_file(current, ancestor) or same_file(current, recorded):
            changes[path] = recorded
        elif ancestor and current and recorded and (both := repository.merge_file(ancestor, current, recorded)):
            changes[path] = both
        else:
            conflicts.append(path)
    return base.with_changes(changes), tuple(conflicts)


def _path_after_moves(path: str, before: Snapshot, moves: Mapping[str, str]) -> str:
    for folder in reversed(idyll_folders(before)):  # an inner idyll comes before the one around it
        if paths.inside(path, folder):
            return paths.resolve(moves.get(folder, folder), paths.relative(folder, path))
    return path
