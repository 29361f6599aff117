"""Runs a worker's command in a scratch copy, and reads back what it made of the files."""

import os
import subprocess
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.adapters import shell
from bot.adapters.disk import blob_at
from bot.adapters.file_names import real_path, shown_path
from bot.adapters.worktree import SKIPPED
from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.snapshot import MAX_FILE_BYTES, SUBMODULE, Blob, Snapshot


@dataclass(frozen=True)
class SandboxRunner:
    tell: Callable[[str], None]

    @property
    def secrets(self) -> Mapping[str, str]:
        return shell.secrets(os.environ)

    def run(self, order: Order, brief: str, keys: Collection[str], env: Mapping[str, str]) -> tuple[Outcome, Snapshot]:
        with TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True) as scratch:
            copy = Path(scratch, "work")
            shell.export(order.snapshot, copy)
            # The order names the commit that holds what the copy leaves out. The brief is all that a worker is told.
            told = {**env, "IDYLL_ORDER": "", "IDYLL_RESULTS": "", "GIT_CEILING_DIRECTORIES": scratch}
            outcome = shell.execute(order.command, copy / order.folder, order.timeout, brief.encode(), keys, told)
            if outcome.exit_code != 0:
                return outcome, order.snapshot
            return outcome, _read_back(copy, order.snapshot)


def _read_back(copy: Path, before: Snapshot) -> Snapshot:
    """Return the files as the worker left them, in memory."""
    changes: dict[str, Blob | None] = {}
    for path in {*before.files, *map(shown_path, _unignored(copy))}:
        old = before.files.get(path)
        new = blob_at(f"{copy}/", real_path(path))
        if not new:
            if old and old.mode != SUBMODULE:
                changes[path] = None
            continue
        if new.size > MAX_FILE_BYTES and not (old and old.size == new.size):
            raise IdyllError(f"This file is over the limit of {MAX_FILE_BYTES >> 20} MB.", path)
        if not old or (old.mode, old.digest) != (new.mode, new.digest):
            changes[path] = Blob.of(new.read(), new.mode)
    return before.with_changes(changes)


def _unignored(copy: Path) -> list[str]:
    """List the copy's files, without caches and what .gitignore names. Git is asked from a repository of our own."""
    with TemporaryDirectory(prefix="idyll-") as empty:
        git = ["git", f"--git-dir={empty}", f"--work-tree={copy}"]
        env = {"PATH": os.environ.get("PATH", "")}
        listing = ["ls-files", "-z", "--others", "--exclude-standard", *(f"--exclude={name}/" for name in SKIPPED)]
        try:
            subprocess.run([*git, "init", "-q", "--template="], env=env, capture_output=True, check=True)
            done = subprocess.run([*git, *listing], cwd=copy, env=env, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise IdyllError("The worker's copy can't be read back. It may have removed it.") from error
    return os.fsdecode(done.stdout).split("\0")[:-1]
