"""Where a worker's command runs. A shell and the `work` job have one; a job that can write to GitHub never does."""

from collections.abc import Collection, Mapping
from typing import Protocol

from bot.core.process import Order, Outcome
from bot.core.snapshot import Snapshot


class WorkerRunner(Protocol):
    @property
    def secrets(self) -> Mapping[str, str]:
        """This machine's, by name: what no patch and no message may hold."""

    def run(self, order: Order, brief: str, keys: Collection[str], env: Mapping[str, str]) -> tuple[Outcome, Snapshot]:
        """Runs it in a scratch copy, with the brief on its standard input. Gives the files as it left them."""

    def tell(self, progress: str) -> None: ...
