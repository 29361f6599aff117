"""Lays a branch's changes over the default branch, following each idyll that has moved to another folder."""

from collections.abc import Mapping

from bot.core import paths
from bot.core.repository import Repository
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot, same_file
from bot.core.text import decode
from bot.goal.find import idyll_folders
from bot.progress.renames import moved_folders
from bot.sync.list_merge import merged_list


def moves_between(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Return the new folder of each idyll that has moved."""
    return moved_folders(_goals_only_in(before, after), _goals_only_in(after, before))


def _goals_only_in(snapshot: Snapshot, other: Snapshot) -> dict[str, Blob]:
    goals = {}
    for folder in idyll_folders(snapshot):
        path = paths.resolve(folder, paths.IDEAL)
        if path not in other:
            goals[folder] = snapshot.files[path]
    return goals


def carry_over(
    repository: Repository, before: Snapshot, pending: Snapshot, base: Snapshot, moves: Mapping[str, str]
) -> tuple[Snapshot, tuple[str, ...]]:
    """Return the base with the changes from `before` to `pending`, and the paths where it keeps its own file."""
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
        elif current and recorded and (items := _merged_items(path, ancestor, recorded, current)):
            changes[path] = saved_as_before(base, path, items, references=True)
        else:
            conflicts.append(path)
    return base.with_changes(changes), tuple(conflicts)


def _merged_items(path: str, ancestor: Blob | None, recorded: Blob, current: Blob) -> str | None:
    if not path.endswith(".md") or not (recorded.regular and current.regular):
        return None
    before = decode((ancestor or Blob.of("")).read())
    return merged_list(path, before, decode(recorded.read()), decode(current.read()))


def _path_after_moves(path: str, before: Snapshot, moves: Mapping[str, str]) -> str:
    for folder in reversed(idyll_folders(before)):  # an inner idyll comes before the one around it
        if paths.inside(path, folder):
            return paths.resolve(moves.get(folder, folder), paths.relative(folder, path))
    return path
