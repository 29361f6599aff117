"""Put the base's protected files into a candidate, so that it can't change what measures it."""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.core import paths
from bot.core.snapshot import Snapshot

_GLOB_CHARACTER = re.compile(r"[*?\[{]")


def pattern_from_root(folder: str, pattern: str) -> str:
    """Rewrite a pattern of the idyll in `folder` so that it starts from the repository's root."""
    full = paths.resolve(folder, pattern)
    if _GLOB_CHARACTER.search(pattern) and folder != "." and paths.inside(full, folder):
        # Escape the folder's own name with brackets, as in `what[?]`. A backslash would be read as a slash.
        full = _GLOB_CHARACTER.sub(r"[\g<0>]", folder) + full[len(folder) :]
    return "/" + full


def restore_protected(base: Snapshot, merged: Snapshot, patterns: Collection[str]) -> Snapshot:
    """Return `merged` with all that the patterns name as the base has it, whether edited, added or deleted."""
    unprotected = merged
    # Repeat, because a file that is really called `*.sh` hides the pattern's other matches until it is gone.
    while matched := paths.select(unprotected, ".", patterns):
        unprotected = unprotected.with_changes(dict.fromkeys(matched))
    base_files = {path: base.files[path] for path in paths.select(base, ".", patterns)}
    # Delete any file that stands where one of the base's files needs a folder.
    folders = {folder for path in base_files for folder in _folders_above(path)}
    restored = unprotected.with_changes({**dict.fromkeys(folders), **base_files})
    if not merged.changes_to(restored):
        return merged
    return replace(restored, commits=merged.commits)


def _folders_above(path: str) -> list[str]:
    return [path[:index] for index, char in enumerate(path) if char == "/"]
