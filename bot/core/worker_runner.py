"""What runs a worker's command. A shell and the `work` job have one. A job that can write to GitHub never does."""

from collections.abc import Collection, Mapping
from typing import Protocol

from bot.core.process import Order, Outcome
from bot.core.snapshot import Blob, Snapshot


class WorkerRunner(Protocol):
    @property
    def secrets(self) -> Mapping[str, str]:
        """This machine's secrets, by name. No patch and no message may hold one."""

    def run(self, order: Order, brief: str, keys: Collection[str], env: Mapping[str, str]) -> tuple[Outcome, Snapshot]:
        """Run the order in a scratch copy, with the brief on standard input. Return its outcome and the files left."""

    def fetch(
        self, order: Order, file: str, keys: Collection[str], limit: int
    ) -> tuple[Outcome, dict[str, Blob | None]]:
        """Run a source in a scratch copy. Return its outcome and its changes, of which a failed command has none.

        Unless it writes `file`, what it prints is that file's content. It is stopped once it prints over `limit` bytes.
        """

    def variables(self, names: Collection[str]) -> dict[str, str]:
        """Return those of these variables that are set here."""

    def stop(self) -> None:
        """End the commands that other threads are running."""

    def tell(self, progress: str) -> None:
        """Show a line of progress."""
