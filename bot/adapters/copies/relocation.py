"""Turns the paths of a checkout and its environments into those of a copy."""

import os
import re
from collections.abc import Mapping
from pathlib import Path


def path_pattern(path: Path) -> str:
    """Return a pattern for a whole path. That of `/app` matches in `cd /app/src`, but not in `/apple` or `my/app`."""
    return rf"(?<![\w.~/)}}-]){re.escape(str(path))}(?![\w.-])"


def relocate(text: str, moves: Mapping[Path, Path]) -> str:
    """Replace each old path in the text by its new one. Of two that match, the longer wins."""
    longest_first = sorted(moves, key=lambda path: len(path.parts), reverse=True)
    pattern = "|".join(map(path_pattern, longest_first))
    return re.sub(pattern, lambda match: str(moves[Path(match[0])]), text)


def relocate_variables(environ: Mapping[str, str], moves: Mapping[Path, Path]) -> dict[str, str]:
    """Return the variables that name a place which the copy has too, such as `PYTHONPATH=$PWD/src`, pointed at it."""
    changed = {}
    for name, value in environ.items():
        if name != "HOME" and relocate(value, moves) != value:
            changed[name] = os.pathsep.join(_relocate_entry(name, entry, moves) for entry in value.split(os.pathsep))
    return changed


def _relocate_entry(name: str, entry: str, moves: Mapping[Path, Path]) -> str:
    """Keep a path that the copy lacks, such as an ignored tool's, unless code is imported from it."""
    moved = relocate(entry, moves)
    if name in ("PYTHONPATH", "NODE_PATH") or os.path.lexists(moved):
        return moved
    return entry
