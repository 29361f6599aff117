"""Keeps a prepared copy for each snapshot that is measured, and finds out when a copy lacks what a command needs."""

import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from bot.adapters.copies.copy import Copy, scratch_folder
from bot.adapters.copies.original import Original
from bot.adapters.copies.untracked import is_small
from bot.adapters.file_names import real_path
from bot.adapters.saved_files import SavedFiles
from bot.core.process import MISSING_FILE, Fault, Order, Outcome
from bot.core.snapshot import SUBMODULE

MAX_COPIES = 6
"""A loop measures a new snapshot at each try, so the copy that was used longest ago makes room."""


@dataclass
class _Prepared:
    scratch: TemporaryDirectory[str]
    copy: Copy
    saved: SavedFiles
    """The files as the set-up left them."""
    used: bool = False


class Pool:
    def __init__(self, original: Original) -> None:
        self._original = original
        self._prepared: dict[object, _Prepared] = {}
        self._needs_checkout: dict[tuple[str, str, str], bool] = {}
        self._lock = Lock()

    def close(self) -> None:
        while self._prepared:
            self._prepared.popitem()[1].scratch.cleanup()

    def measure(self, order: Order) -> Outcome:
        """Run an order in its snapshot's copy. If it fails only for want of the checkout's other files, say so."""
        with self._lock:
            outcome = self._run(order)
            if outcome.fault or outcome.exit_code is None or not _trouble(outcome):
                return outcome
            key = (order.folder, order.command, order.setup)
            if key not in self._needs_checkout and len(order.snapshot.commits) == 1:  # only the base is tried so
                self._needs_checkout[key] = self._does_better_with_untracked(order, outcome)
            if self._needs_checkout.get(key):
                return replace(outcome, fault=Fault.NEEDS_CHECKOUT)
            return outcome

    def _run(self, order: Order) -> Outcome:
        """Run a command on the files as the set-up left them, as a job on GitHub does."""
        prepared = self._prepared_for(order)
        if prepared.used:
            try:
                prepared.saved.restore()
            except OSError:  # the last command left something that can't be removed
                self._prepared.pop(_copy_key(order)).scratch.cleanup()
                prepared = self._prepared_for(order)
        prepared.used = True
        return prepared.copy.measure(order)

    def _prepared_for(self, order: Order) -> _Prepared:
        key = _copy_key(order)
        if key in self._prepared:
            self._prepared[key] = self._prepared.pop(key)  # it is now the last to make room
        else:
            self._prepared[key] = self._prepare(order)
        if len(self._prepared) > MAX_COPIES:
            self._prepared.pop(next(iter(self._prepared))).scratch.cleanup()
        return self._prepared[key]

    def _prepare(self, order: Order) -> _Prepared:
        scratch = scratch_folder()
        try:
            copy = Copy(self._original, order.snapshot, Path(scratch.name))
            copy.set_up(order)
            store = Path(scratch.name, "saved")
            store.mkdir()
            return _Prepared(scratch, copy, SavedFiles(copy.path, store))
        except BaseException:
            scratch.cleanup()
            raise

    def _does_better_with_untracked(self, order: Order, outcome: Outcome) -> bool:
        """Try the command in a copy that also has the checkout's untracked files and submodules.

        That shows whether it works in the checkout, without running it there. A flaky command could seem to, so it must
        then fail once more without them.
        """
        submodules = [real_path(name) for name, blob in order.snapshot.files.items() if blob.mode == SUBMODULE]
        untracked = [name for name in self._original.untracked.others if name not in order.snapshot]
        names = [name for name in (*untracked, *submodules) if is_small(self._original.root / name)]
        if not names:
            return False
        with scratch_folder() as scratch:
            copy = Copy(self._original, order.snapshot, Path(scratch))
            copy.bring(names)
            copy.set_up(order)
            with_untracked = copy.measure(order)
        if with_untracked.fault or not _trouble(with_untracked) < _trouble(outcome):
            return False
        return _trouble(self._run(order)) == _trouble(outcome)


def _trouble(outcome: Outcome) -> set[str]:
    """Return the ways in which a command went wrong. `grep -c` exits with 1 when it counts nothing, which is none."""
    ways = set()
    counted_nothing = outcome.exit_code == 1 and outcome.stdout.strip() == "0" and not outcome.stderr
    if outcome.exit_code != 0 and not counted_nothing:
        ways.add("failed")
    if MISSING_FILE.search(outcome.stderr) or (ways and MISSING_FILE.search(outcome.stdout)):
        ways.add("missed a file")
    return ways


def _copy_key(order: Order) -> object:
    """Return what tells copies apart: the files, their history, and the set-up with the folder that it runs in."""
    snapshot = order.snapshot
    listing = "\0".join(f"{path} {snapshot.files[path].mode} {snapshot.files[path].digest}" for path in snapshot.paths)
    key = (hashlib.sha256(os.fsencode(listing)).hexdigest(), snapshot.commits)
    if order.setup:
        return (*key, order.setup, order.folder)
    return key
