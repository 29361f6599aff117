"""What a checkout holds beside its commits: environments, installed packages and generated files."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bot.adapters.copies.git_checkout import ask_git
from bot.adapters.copies.relocation import relocate
from bot.adapters.worktree import SKIPPED

MAX_BYTES = 100 * 2**20
MAX_FILES = 10_000
"""An untracked file or folder beyond either limit is not tried out in a copy."""


@dataclass(frozen=True)
class Untracked:
    """The paths in a checkout that Git doesn't track, ignored or not, without caches. A folder is listed whole."""

    environments: list[str] = field(default_factory=list)
    node_modules: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, root: Path) -> "Untracked":
        untracked = cls()
        for entry in ask_git(root, "ls-files", "-z", "--others", "--directory").split("\0")[:-1]:
            name = entry.removesuffix("/")
            path = root / name
            if os.path.lexists(path / "pyvenv.cfg"):
                untracked.environments.append(name)
            elif path.name == "node_modules":
                untracked.node_modules.append(name)
            elif path.name not in SKIPPED:
                untracked.others.append(name)
        return untracked


def is_small(path: Path) -> bool:
    """Tell whether a file or folder holds something, and is within the limits."""
    if not path.is_dir():
        return path.is_file() and path.stat().st_size <= MAX_BYTES
    size = 0
    count = 0
    for folder, _, names in os.walk(path):
        count += len(names)
        with suppress(OSError):
            size += sum(Path(folder, name).lstat().st_size for name in names)
        if size > MAX_BYTES or count > MAX_FILES:
            return False
    return count > 0


def bring(name: str, root: Path, copy: Path) -> None:
    """Copy a file or folder of the checkout, leaving alone what the copy has there.

    It is not linked, since `npm ci` empties a linked folder and a build writes through a linked file.
    """
    target = copy / name
    if target.parent.is_dir() and target.parent.resolve() == target.parent:
        _bring((root / name).resolve(), target, root, copy)


def _bring(source: Path, target: Path, root: Path, copy: Path) -> None:
    if target.is_symlink() or target.is_file():
        return
    with suppress(OSError):  # a command couldn't read it in the checkout either
        if source.is_symlink():
            target.symlink_to(_link_in_copy(source, root, copy))
        elif source.is_dir():
            target.mkdir(exist_ok=True)
            for child in source.iterdir():
                if child.name not in (".git", ".cache") and child != copy.parent:
                    _bring(child, target / child.name, root, copy)
        elif source.is_file():
            shutil.copy2(source, target)


def _link_in_copy(link: Path, root: Path, copy: Path) -> str:
    """Return where a link should lead in the copy. A workspace's package must lead to the copy's own."""
    target = link.readlink()
    if not target.is_absolute() and Path(os.path.normpath(link.parent / target)).is_relative_to(root):
        return str(target)
    return relocate(os.path.realpath(link), {root: copy})
