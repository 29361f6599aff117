"""A fork's commands run only in its own workflow. What they found comes back in an artifact, as untrusted data."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date

import msgspec

from bot.core.archives import unzipped
from bot.core.effects import SetRow
from bot.core.github import GitHub
from bot.core.process import Order, Outcome
from bot.core.text import digest
from bot.llm.client import ModelClient
from bot.sync.ledger import Ledger
from bot.sync.measurements import trimmed_outcome
from bot.sync.samples import as_outcome, read_samples, samples_key
from bot.verify.sampler import SamplePlan
from bot.verify.sampling import Samples

OUTCOMES_FILE = "outcomes.json"
MAX_BYTES = 2**20
BUDGET_DIVISOR = 10
"""All forks together may spend a day's tokens divided by this."""
SPEND_TABLE = "fork-spend"


def artifact_name(head: str) -> str:
    return f"idyll-pr-{head}"


class RecordingRunner:
    """The runner in the fork's own job. It runs each order once and keeps `outcomes`, which the job uploads."""

    def __init__(
        self, run: Callable[[Order], Outcome], sample: Callable[[SamplePlan, Sequence[Order]], Samples]
    ) -> None:
        self._run = run
        self._sample = sample
        self.outcomes: dict[str, Outcome] = {}

    def __call__(self, order: Order) -> Outcome:
        key = _order_key(order)
        if key not in self.outcomes:
            self.outcomes[key] = trimmed_outcome(self._run(order))
        return self.outcomes[key]

    def sample(self, plan: SamplePlan, orders: Sequence[Order]) -> Samples:
        key = _samples_key(plan, orders)
        if key not in self.outcomes:
            self.outcomes[key] = trimmed_outcome(as_outcome(self._sample(plan, orders)))
        return read_samples(self.outcomes[key], plan)


class ReportedRunner:
    """A runner that answers from one pull request's artifact. It runs nothing and stores nothing."""

    def __init__(self, github: GitHub, head: str) -> None:
        self._github = github
        self._head = head
        self._outcomes: dict[str, Outcome] = {}
        self.was_called = False
        self.artifact_found = False

    def __call__(self, order: Order) -> Outcome | None:
        if not self.was_called:
            archive = self._github.artifact(artifact_name(self._head), self._head, MAX_BYTES)
            self._outcomes = read_artifact(archive or b"")
            self.artifact_found = archive is not None
            self.was_called = True
        return self._outcomes.get(_order_key(order))

    def sample(self, plan: SamplePlan, orders: Sequence[Order]) -> Samples | None:
        """Return the samples that the job took. The first outcomes came from the artifact, so it has been read."""
        if outcome := self._outcomes.get(_samples_key(plan, orders)):
            return read_samples(outcome, plan)
        return None


def read_artifact(archive: bytes) -> dict[str, Outcome]:
    """Return the outcomes in a zip archive, or none if it is too large or malformed."""
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        outcomes = msgspec.json.decode(unzipped(archive, OUTCOMES_FILE, MAX_BYTES), type=dict[str, Outcome])
        return {key: trimmed_outcome(outcome) for key, outcome in outcomes.items()}
    return {}


@contextmanager
def limited_spending(budget: int, model_client: ModelClient, ledger: Ledger, day: date) -> Iterator[None]:
    """Hold the model to what is left of the forks' share of the day's budget, and note what it spends."""
    spent_earlier = ledger.table(SPEND_TABLE, int).get(str(day), 0)
    billed_at_start = model_client.usage.billed
    try:
        with model_client.allowance(budget // BUDGET_DIVISOR - spent_earlier):
            yield
    finally:
        if spent_now := model_client.usage.billed - billed_at_start:
            ledger.stage(SetRow(SPEND_TABLE, str(day), spent_earlier + spent_now))


def _samples_key(plan: SamplePlan, orders: Sequence[Order]) -> str:
    return samples_key(plan, [_order_key(order) for order in orders])


def _order_key(order: Order) -> str:
    """Name an order by its side and not by its tree, since the base may have moved after the fork's job ran."""
    side = len(order.snapshot.commits)
    return digest(side, order.folder, order.command, float(order.timeout), order.protect, order.rerun)
