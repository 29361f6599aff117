"""Runs criteria's commands on this machine: in a working tree where that lies, and otherwise in a prepared copy."""

import hashlib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from bot.adapters import shell
from bot.core.process import Fault, Order, Outcome
from bot.core.snapshot import Snapshot

MAX_COPIES = 6
"""A loop measures a new snapshot at each try, so the copy that was used longest ago makes room."""


@dataclass
class LocalRunner:
    """A `Runner` whose commands on one snapshot share one copy and one set-up. Leaving `with` removes the copies."""

    root: Path
    """The checkout whose snapshots are measured."""
    disposable: bool = False
    """Whether the checkout is a job's own, so that `setup:` may run in it. It never runs in a person's."""
    _copies: dict[tuple[str, str], TemporaryDirectory[str]] = field(default_factory=dict, init=False)
    _failures: dict[tuple[object, str, str], Outcome | None] = field(default_factory=dict, init=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        while self._copies:
            self._copies.popitem()[1].cleanup()

    def __call__(self, order: Order) -> Outcome:
        if order.snapshot.directory and not self.disposable:
            return shell.run_script(order.command, Path(order.snapshot.directory, order.folder), order.timeout)
        place: object = order.snapshot
        directory = order.snapshot.directory
        if not directory:
            place = directory = self._copy_for(order)
        folder = Path(directory, order.folder)
        key = (place, order.folder, order.setup)
        if order.setup and key not in self._failures:
            self._failures[key] = None
            outcome = shell.run_script(order.setup, folder, order.setup_timeout)
            if outcome.exit_code != 0:
                self._failures[key] = replace(outcome, fault=Fault.SETUP)
        return self._failures.get(key) or shell.run_script(order.command, folder, order.timeout)

    def _copy_for(self, order: Order) -> str:
        key = (_content_digest(order.snapshot), order.setup)
        scratch = self._copies.pop(key, None)
        if not scratch:
            scratch = TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True)
            shell.export(order.snapshot, scratch.name)
        self._copies[key] = scratch
        if len(self._copies) > MAX_COPIES:
            self._copies.pop(next(iter(self._copies))).cleanup()
        return scratch.name


def _content_digest(snapshot: Snapshot) -> str:
    listing = "\0".join(f"{path} {blob.mode} {blob.digest}" for path, blob in sorted(snapshot.files.items()))
    return hashlib.sha256(os.fsencode(listing)).hexdigest()
