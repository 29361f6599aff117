"""Writes to a working tree: a verb's own files in a shell, and the tree that a job is about to measure."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bot.core.errors import IdyllError
from bot.core.snapshot import EXECUTABLE, Blob, Changes


@dataclass(frozen=True)
class Checkout:
    root: Path

    def write(self, changes: Changes) -> None:
        for name in sorted(
            changes, key=lambda name: changes[name] is not None
        ):  # a file may take a deleted folder's name
            path, content = self.root / name, changes[name]
            if not path.parent.resolve().is_relative_to(self.root.resolve()):
                raise IdyllError("A link leads this path out of the repository, so nothing was written there.", name)
            try:
                if content is None or path.is_symlink():
                    path.unlink(missing_ok=True)
                if content is not None:
                    blob = content if isinstance(content, Blob) else Blob.of(content)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(blob.read())
                    if blob.mode == EXECUTABLE:
                        path.chmod(0o755)
            except OSError as error:
                raise IdyllError(f"This file can't be written: {error.strerror}.", name) from error

    def commit(self, paths: Iterable[str], message: str) -> str | None:
        """Commits just these paths, as the person and with their hooks. Gives Git's objection, if it has one."""
        if not (self.root / ".git").exists():
            return None
        from bot.adapters.git import LocalRepository

        repository, paths = LocalRepository(self.root), list(paths)
        for step in (["add"], ["commit", "--only", "-m", message]):
            status, out, error = repository.attempt(*step, "--", *paths)
            if status:
                return next(line for line in f"{error}\n{out}\nGit failed.".split("\n") if line.strip())
        return ""


def user_name(root: Path) -> str:
    try:
        return subprocess.run(["git", "config", "user.name"], cwd=root, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""
