"""Runs a worker's command in a scratch copy, and reads back what it made of the files."""

import os
import subprocess
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from bot.adapters import shell
from bot.adapters.copies import git_checkout
from bot.adapters.copies.copy import Copy, scratch_folder
from bot.adapters.copies.original import Original
from bot.adapters.disk import blob_at, stamp_of
from bot.adapters.file_names import real_path, shown_path
from bot.adapters.worktree import SKIPPED
from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome
from bot.core.secrets import redacted
from bot.core.snapshot import MAX_FILE_BYTES, SUBMODULE, Blob, Snapshot
from bot.verify.output import clean_output


class SandboxRunner:
    """Gives a worker a prepared copy: a Git checkout of one commit, so that it holds no past to read."""

    def __init__(
        self, root: Path, tell: Callable[[str], None], show_line: Callable[[str], None] = lambda line: None
    ) -> None:
        self._original = Original(root.resolve())
        self._show_line = show_line
        self._stopped = Event()
        self.tell = tell

    def stop(self) -> None:
        self._stopped.set()

    @property
    def secrets(self) -> Mapping[str, str]:
        return shell.secrets(os.environ)

    def variables(self, names: Collection[str]) -> dict[str, str]:
        return {name: os.environ[name] for name in names if name in os.environ}

    def run(self, order: Order, brief: str, keys: Collection[str], env: Mapping[str, str]) -> tuple[Outcome, Snapshot]:
        with scratch_folder() as scratch:
            copy = Copy(self._original, order.snapshot, Path(scratch), history=False)
            if failure := copy.set_up(order):
                return failure, order.snapshot
            watcher = shell.Watcher(partial(self._show, env.get("IDYLL_TRY", "")), self._stopped)
            outcome, changes = _run_in(copy, order, brief, keys, env, watcher)
            return outcome, order.snapshot.with_changes(changes)

    def fetch(
        self, order: Order, file: str, keys: Collection[str], limit: int
    ) -> tuple[Outcome, dict[str, Blob | None]]:
        order.snapshot.require_room({file: b""})
        with scratch_folder() as scratch:
            copy = Copy(self._original, order.snapshot, Path(scratch), history=False)
            if failure := copy.set_up(order):
                return failure, {}
            target = copy.path / real_path(file)
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():  # Its time then tells of a write, even of the same content.
                os.utime(target, (0, 0))
            untouched = stamp_of(target)
            recorder = shell.Recorder(limit)
            order = replace(order, command=shell.failing_early(order.command))
            outcome, changes = _run_in(copy, order, "", keys, {}, recorder)
            if outcome.exit_code != 0 and not recorder.stopped.is_set():
                return outcome, {}
            output = Blob.of(bytes(recorder.printed))
            written = blob_at(f"{copy.path}/", real_path(file))
            if written and stamp_of(target) != untouched and not recorder.stopped.is_set():
                with written.open() as content:
                    output = Blob.of(content.read(limit + 1), written.mode)
            return outcome, {**changes, file: output}

    def _show(self, number: str, line: str) -> None:
        """Show a line of a worker's output after the number of its try, since several may run at once."""
        self._show_line(f"{number} | {redacted(clean_output(line), self.secrets)}")


def _run_in(
    copy: Copy, order: Order, stdin: str, keys: Collection[str], env: Mapping[str, str], watcher: shell.Watcher
) -> tuple[Outcome, dict[str, Blob | None]]:
    """Run a command in a prepared copy. Return its outcome and, unless it failed, what it changed."""
    by_products = _by_products(copy.path, order.snapshot)
    git_checkout.exclude(copy.path, by_products)
    prepared = _read_back(copy.path, order.snapshot, by_products)

    command = copy.environment.adapt(order.command)
    # The order names the commit that holds what the copy leaves out. The brief is all that a worker is told.
    told = {**env, "IDYLL_ORDER": "", "IDYLL_RESULTS": "", "GIT_CEILING_DIRECTORIES": str(copy.path.parent)}
    variables = {**copy.environment.variables(), **told}
    outcome = shell.execute(command, copy.path / order.folder, order.timeout, stdin.encode(), keys, variables, watcher)
    if outcome.exit_code != 0:
        return outcome, {}
    return outcome, prepared.changes_to(_read_back(copy.path, prepared, by_products))


def _by_products(copy: Path, snapshot: Snapshot) -> list[str]:
    """List what preparing the copy added to it. A new folder is listed whole, so what it gains later counts too."""
    names = set()
    for name in _unignored(copy):
        parts = name.removesuffix("/").split("/")
        for length in range(1, len(parts) + 1):
            path = shown_path("/".join(parts[:length]))
            if path not in snapshot and not snapshot.under(path):
                names.add(real_path(path))
                break
    return sorted(names)


def _read_back(copy: Path, before: Snapshot, by_products: Collection[str]) -> Snapshot:
    """Return the files as they now are, in memory."""
    added = [name for name in _unignored(copy) if not any(paths.inside(name, made) for made in by_products)]
    changes: dict[str, Blob | None] = {}
    for path in {*before.files, *map(shown_path, added)}:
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
