"""Commands on GitHub. The job that can write runs none: it orders them, and replays what another job brings back."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.install import WORKFLOWS
from bot.core.process import Order, Outcome, Runner
from bot.core.secrets import redacted
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.sync.orders import MeasureOrder, OrderedCommand, WantedCommand, pack_orders
from bot.sync.samples import OrderedSamples, OrderedSide, as_outcome, read_samples, samples_key
from bot.verify.sampler import SamplePlan, sample_with
from bot.verify.sampling import Samples

KEPT_OUTPUT = 2000
_PROPOSED = (paths.STATE, paths.ATTEMPTS)
_NO_ANSWER = (None, 126, 127)
"""The exit codes of a command that ran out of time or couldn't start."""


def trimmed_outcome(outcome: Outcome) -> Outcome:
    """Return the outcome with only the end of its output, and no secrets."""
    return replace(outcome, stdout=_last_lines(outcome.stdout), stderr=_last_lines(outcome.stderr))


def _last_lines(output: str) -> str:
    """Keep whole lines only, because the end of a line could pass for a number."""
    output = redacted(output).rstrip()
    if len(output) <= KEPT_OUTPUT:
        return output
    return output[-KEPT_OUTPUT:].partition("\n")[2]


class Measurements:
    """A Runner that replays the outcomes that it has, and collects orders for the others.

    `known` is from the ledger and `returned` from this run's jobs. `live` runs commands now, as only a shell may.
    `base` holds the workflows whose set-up steps the jobs run, whichever tree they measure.
    """

    def __init__(
        self, known: Mapping[str, Outcome], returned: Mapping[str, Outcome], base: Snapshot, live: Runner | None = None
    ) -> None:
        self._known = known
        self._returned = {key: trimmed_outcome(outcome) for key, outcome in returned.items()}
        self._live = live
        self._workflows = _files_digest(base, paths.select(base, WORKFLOWS, ["idyll*.yml"]))
        self.runs_here = live is not None
        """Whether a lone commit's commands run on this machine. Only the default branch is trusted with that."""
        self._trees: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()
        self._wanted: dict[str, WantedCommand] = {}
        self._renewable: list[WantedCommand] = []
        self.only_publishing = bool(returned)
        """Whether this round only publishes what an earlier one ordered."""
        self.missed = 0
        """How many times an outcome was asked for that a job has yet to bring."""

    def __call__(self, order: Order) -> Outcome | None:
        return self._outcome(order, self._known)

    def afresh(self, order: Order) -> Outcome | None:
        """Return an order's outcome only if this run measured it."""
        return self._outcome(order, {})

    def sample(self, plan: SamplePlan, orders: Sequence[Order]) -> Samples | None:
        """Return the samples that a job took for this plan, or order one job to take them all."""
        if not all(order.snapshot.commits for order in orders):
            return None
        outcome_keys = [self._key(order) for order in orders]
        if len(set(outcome_keys)) < len(orders):  # The command reads the same files on both sides.
            return Samples(tuple((value, value) for value in plan.first))
        key = samples_key(plan, outcome_keys)
        samples = self._samples_under(key, plan)
        if len(orders) == 1 or (samples and samples.steady and not plan.is_repeated_by(samples)):
            # Two sides' samples last, so that each pair is sampled once. These answer only for their first numbers.
            key = digest(key, *map(str, plan.first))
            samples = self._samples_under(key, plan)
        if samples:
            return samples
        if self._live and all(len(order.snapshot.commits) == 1 for order in orders):
            samples = sample_with(self._live, plan, orders)
            if samples:
                self._returned[key] = as_outcome(samples)
            return samples
        sides = tuple(OrderedSide(order.snapshot.commits, order.protect) for order in orders)
        self._want(self._as_wanted(key, orders[-1], OrderedSamples(plan, sides)))
        self.missed += 1
        return None

    def renew(self, base: str) -> None:
        """Order the base's commands again, since the world that they look at may have moved.

        One with a `reads:` line looks only at those files, so it is ordered again only if it gave no answer.
        """
        for wanted in self._renewable:
            if wanted.commits == (base,):
                self._want(wanted)

    @property
    def orders(self) -> list[MeasureOrder]:
        """The orders for the `measure` job, the base's first."""
        return pack_orders(self._wanted.values())

    def ledger_rows(self) -> Iterator[SetRow]:
        """Yield the outcomes that this run measured, as rows of the ledger.

        A command that only ran again isn't worth a commit. If its verdict changed, that brings one. So does a
        number that is to be sampled, or the next run wouldn't know of it.
        """
        sampling = any(wanted.command.samples for wanted in self._wanted.values())
        for key, outcome in self._returned.items():
            only_ran_again = key in self._known and not sampling
            yield SetRow("commands", key, outcome, lazy=only_ran_again or self._live is not None)

    def _outcome(self, order: Order, known: Mapping[str, Outcome]) -> Outcome | None:
        commits = order.snapshot.commits
        if not commits:  # it exists only in memory, so no job could rebuild it
            return None
        key = self._key(order)
        if self._live and len(commits) == 1 and key not in self._returned:
            outcome = self._live(order)
            if outcome:
                self._returned[key] = trimmed_outcome(outcome)
        if key in self._returned:
            return self._returned[key]
        wanted = self._as_wanted(key, order)
        if key in known:
            if not order.reads or known[key].fault or known[key].exit_code in _NO_ANSWER:
                self._renewable.append(wanted)
            return known[key]
        self._want(wanted)
        self.missed += 1
        return None

    def _samples_under(self, key: str, plan: SamplePlan) -> Samples | None:
        if outcome := self._returned.get(key) or self._known.get(key):
            return read_samples(outcome, plan)
        return None

    def _as_wanted(self, key: str, order: Order, samples: OrderedSamples | None = None) -> WantedCommand:
        command = OrderedCommand(key, order.folder, order.command, order.timeout, samples)
        snapshot = order.snapshot
        return WantedCommand(command, snapshot.commits, order.protect, self._tree_digest(snapshot), order.setup)

    def _want(self, wanted: WantedCommand) -> None:
        """Note a command for a job. Where the base and a candidate share an outcome, it is measured on the base."""
        key = wanted.command.key
        if key not in self._wanted or len(wanted.commits) < len(self._wanted[key].commits):
            self._wanted[key] = wanted

    def _key(self, order: Order) -> str:
        """Name an outcome after all that it depends on."""
        key = digest(self._inputs_digest(order), order.folder, order.command, float(order.timeout), order.rerun)
        if order.setup:
            key = digest(key, order.setup)
        return key

    def _inputs_digest(self, order: Order) -> str:
        if order.reads:
            return digest(_files_digest(order.snapshot, order.reads), self._workflows)
        return self._tree_digest(order.snapshot)

    def _tree_digest(self, snapshot: Snapshot) -> str:
        if snapshot not in self._trees:
            self._trees[snapshot] = _files_digest(snapshot, snapshot.paths)
        return self._trees[snapshot]


def _files_digest(snapshot: Snapshot, files: Iterable[str]) -> str:
    """Hash the files, without those that the bot proposes, so that merging those reruns nothing."""
    own = (path for path in files if path.rpartition("/")[2] not in _PROPOSED)
    listing = "\0".join(f"{path} {snapshot.files[path].mode} {snapshot.files[path].digest}" for path in own)
    return hashlib.sha256(os.fsencode(listing)).hexdigest()
