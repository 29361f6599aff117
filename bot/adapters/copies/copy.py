"""One scratch copy of a snapshot, and how commands run in it."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.adapters import shell
from bot.adapters.copies import git_checkout, untracked
from bot.adapters.copies.checkout_reads import ImportWatcher, named_in
from bot.adapters.copies.environment import Environment
from bot.adapters.copies.original import Original
from bot.adapters.copies.relocation import relocate
from bot.adapters.file_names import real_path
from bot.core.process import Fault, Order, Outcome
from bot.core.snapshot import SYMLINK, Snapshot


class Copy:
    """A Git checkout of a snapshot in an empty scratch folder, with the original's installed packages."""

    def __init__(self, original: Original, snapshot: Snapshot, scratch: Path, history: bool = True) -> None:
        self.path = scratch.resolve() / "work"
        self._root = original.root
        self._snapshot = snapshot
        self._failed_setup: Outcome | None = None
        self.path.mkdir()
        shell.export(snapshot, self.path)
        if history and original.history:
            git_checkout.commit_on_history(self.path, original.history, snapshot.commits)
        else:
            git_checkout.commit_without_history(self.path)
        self._relocate_links()
        self.environment = Environment(original, self.path)
        self.bring(original.untracked.node_modules)
        git_checkout.exclude(self.path, [*self.environment.folders_in_copy, *original.untracked.node_modules])
        self._watcher = ImportWatcher(self.path.parent, self.environment.stale_modules)

    def bring(self, names: Iterable[str]) -> None:
        """Add untracked files and folders of the original."""
        for name in names:
            untracked.bring(name, self._root, self.path)

    def set_up(self, order: Order) -> Outcome | None:
        """Run the order's `setup:`. If it fails, return its outcome, which then stands for each command's."""
        if order.setup:
            outcome = self._naming_checkout(order.setup, order) or self._run(order.setup, order, order.setup_timeout)
            self._watcher.take(self._snapshot, self._root)  # an installer may load the old install that it replaces
            if outcome.exit_code != 0:
                self._failed_setup = replace(outcome, fault=outcome.fault or Fault.SETUP)
        return self._failed_setup

    def measure(self, order: Order) -> Outcome:
        """Run the order's command, unless its outcome could say nothing about this copy."""
        if refusal := self._failed_setup or self._naming_checkout(order.command, order):
            return refusal
        outcome = self._run(order.command, order, order.timeout)
        if module := self._watcher.take(self._snapshot, self._root):
            return Outcome(1, stderr=f"It imported {module}", fault=Fault.READS_CHECKOUT)
        return outcome

    def _run(self, script: str, order: Order, timeout: float) -> Outcome:
        script = self.environment.adapt(script)
        env = self.environment.variables()
        import_path = env.get("PYTHONPATH") or os.environ.get("PYTHONPATH")
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [import_path, str(self._watcher.folder)]))
        folder = self.path / order.folder
        return _with_relative_paths(shell.run_script(script, folder, timeout, env), folder)

    def _naming_checkout(self, script: str, order: Order) -> Outcome | None:
        if path := named_in(script, order.folder, self._snapshot, self._root):
            return Outcome(1, stderr=f"It names {path}", fault=Fault.READS_CHECKOUT)
        return None

    def _relocate_links(self) -> None:
        """Make a committed link that holds the original's full path lead to the copy."""
        for name, blob in self._snapshot.files.items():
            if blob.mode != SYMLINK:
                continue
            target = os.fsdecode(blob.read())
            moved = relocate(target, {self._root: self.path})
            if moved != target:
                (self.path / real_path(name)).unlink()
                (self.path / real_path(name)).symlink_to(moved)


def _with_relative_paths(outcome: Outcome, folder: Path) -> Outcome:
    """Cut a copy's folder off the full paths in an output. They would lead a person or a worker to the wrong files."""
    prefix = re.compile(rf"(?<!/){re.escape(str(folder))}/(?=\S)")  # as in `at /tmp/work/a.js`, but not in a URL
    return replace(outcome, stdout=prefix.sub("", outcome.stdout), stderr=prefix.sub("", outcome.stderr))


def scratch_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True)
