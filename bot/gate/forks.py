"""A fork's commands run only in its own workflow. What they found comes back in an artifact, as untrusted data."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from io import BytesIO

import msgspec

from bot.core.effects import SetRow
from bot.core.github import GitHub
from bot.core.process import Order, Outcome
from bot.core.text import digest
from bot.llm.client import ModelClient
from bot.sync.ledger import Ledger
from bot.sync.measurements import trimmed_outcome

FILE = "outcomes.json"
MAX_BYTES = 2**20
SHARE = 10
"""All forks together may spend one part in so many of a day's tokens."""


def artifact_name(head: str) -> str:
    return f"idyll-pr-{head}"


class RecordingRunner:
    """A Runner for the fork's own job, which uploads `outcomes`."""

    def __init__(self, run: Callable[[Order], Outcome]) -> None:
        self._run, self.outcomes = run, dict[str, Outcome]()

    def __call__(self, order: Order) -> Outcome:
        if _key(order) not in self.outcomes:
            self.outcomes[_key(order)] = trimmed_outcome(self._run(order))
        return self.outcomes[_key(order)]


class ReportedRunner:
    """A Runner that orders nothing and keeps nothing: it serves one pull request, from that one's artifact."""

    def __init__(self, github: GitHub, head: str) -> None:
        self._hub, self._head = github, head
        self._outcomes: dict[str, Outcome] = {}
        self.used = self.came = False

    def __call__(self, order: Order) -> Outcome | None:
        if not self.used:
            archive = self._hub.artifact(artifact_name(self._head), self._head)
            self.used, self.came, self._outcomes = True, archive is not None, read_artifact(archive or b"")
        return self._outcomes.get(_key(order))


def read_artifact(archive: bytes) -> dict[str, Outcome]:
    """Nothing is unpacked to the disk. An archive that is too large or malformed holds no outcome."""
    unzipping = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError)
    with suppress(*unzipping, ValueError, msgspec.DecodeError), zipfile.ZipFile(BytesIO(archive)) as packed:
        if packed.getinfo(FILE).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others ignore the limit
            outcomes = msgspec.json.decode(packed.open(FILE).read(MAX_BYTES), type=dict[str, Outcome])
            return {key: trimmed_outcome(outcome) for key, outcome in outcomes.items()}
    return {}


@contextmanager
def share_of(budget: int, model_client: ModelClient, ledger: Ledger, day: date) -> Iterator[None]:
    spent, start = ledger.table("fork-spend", int).get(str(day), 0), model_client.usage.total
    try:
        with model_client.allowance(budget // SHARE - spent):
            yield
    finally:
        if used := model_client.usage.total - start:
            ledger.note(SetRow("fork-spend", str(day), spent + used))


def _key(order: Order) -> str:
    """It names the side and not the tree, since the base may have moved after the fork's job ran."""
    side = len(order.snapshot.commits)
    return digest(side, order.folder, order.command, float(order.timeout), order.protect, order.rerun)
