"""Runs criteria's commands on this machine: in a working tree where that lies, and otherwise in a prepared copy."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bot.adapters import shell
from bot.core.process import Fault, Order, Outcome
from bot.core.snapshot import Snapshot

if TYPE_CHECKING:
    from bot.adapters.copies.pool import Pool


@dataclass
class LocalRunner:
    """A `Runner` whose commands on one snapshot share one copy and one set-up. Leaving `with` removes the copies."""

    root: Path
    """The checkout whose snapshots are measured."""
    disposable: bool = False
    """Whether the checkout is a job's own, so that `setup:` may run in it. It never runs in a person's."""
    head: str = "HEAD"
    """The commit that a loop's tries, which exist only in memory, are made from."""
    _stack: ExitStack = field(default_factory=ExitStack, init=False)
    _setups: dict[tuple[Snapshot, str, str], Outcome] = field(default_factory=dict, init=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def __call__(self, order: Order) -> Outcome:
        if not order.snapshot.directory:
            return self._pool.measure(order)
        folder = Path(order.snapshot.directory, order.folder)
        if self.disposable and order.setup:
            key = (order.snapshot, order.folder, order.setup)
            if key not in self._setups:
                self._setups[key] = shell.run_script(order.setup, folder, order.setup_timeout)
            if self._setups[key].exit_code != 0:
                return replace(self._setups[key], fault=Fault.SETUP)
        return shell.run_script(order.command, folder, order.timeout)

    @cached_property
    def _pool(self) -> "Pool":
        from bot.adapters.copies.original import Original  # `verify` starts faster without these
        from bot.adapters.copies.pool import Pool

        pool = Pool(Original(self.root.resolve(), self.head))
        self._stack.callback(pool.close)
        return pool
