"""Commands on GitHub. The job that can write runs none: it orders them, and replays what another job brings back."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import msgspec

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.process import Order, Outcome, Runner
from bot.core.secrets import redacted
from bot.core.snapshot import Snapshot
from bot.core.text import digest, one_line

MAX_ORDERS = 60
KEPT_OUTPUT = 2000
_PROPOSED = (paths.STATE, paths.ATTEMPTS)


@dataclass(frozen=True)
class MeasureOrder:
    """An order as an entry of the `measure` job's matrix."""

    key: str
    name: str
    commits: tuple[str, ...]
    protect: tuple[str, ...] = ()
    folder: str = "."
    command: str = ""
    timeout: float = 0
    setup: str = ""


def read_outcomes(files: Mapping[str, bytes]) -> dict[str, Outcome]:
    """Decode the jobs' files. Skip any that is malformed, since each job ran the repository's code first."""
    outcomes = {}
    for key, data in files.items():
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            outcomes[key] = trimmed_outcome(msgspec.json.decode(data, type=Outcome))
    return outcomes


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
    """

    def __init__(
        self, known: Mapping[str, Outcome], returned: Mapping[str, Outcome], live: Runner | None = None
    ) -> None:
        self._known = known
        self._returned = dict(returned)
        self._live = live
        self._trees: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()
        self._used: dict[str, Outcome] = {}
        self._wanted: dict[str, MeasureOrder] = {}
        self._replayed: dict[str, MeasureOrder] = {}
        self.only_publishing = bool(returned)
        """Whether this round only publishes what an earlier one ordered."""
        self.missed = 0
        """How many times an outcome was asked for that a job has yet to bring."""

    def __call__(self, order: Order) -> Outcome | None:
        return self._outcome(order, self._known)

    def afresh(self, order: Order) -> Outcome | None:
        """Return an order's outcome only if this run measured it."""
        return self._outcome(order, {})

    def renew(self, base: str) -> None:
        """Order the base's commands again, since the world that they look at may have moved."""
        self._wanted |= {
            key: measurement for key, measurement in self._replayed.items() if measurement.commits == (base,)
        }

    @property
    def orders(self) -> list[MeasureOrder]:
        """The orders for the `measure` job, the base's first."""
        return sorted(self._wanted.values(), key=lambda measurement: len(measurement.commits))[:MAX_ORDERS]

    def ledger_rows(self) -> Iterator[SetRow]:
        """Yield the outcomes that this round used, as rows of the ledger.

        A command that only ran again isn't worth a commit. If its verdict changed, that brings one.
        """
        for key, outcome in self._used.items():
            yield SetRow("commands", key, outcome, lazy=key in self._known or self._live is not None)

    def _outcome(self, order: Order, known: Mapping[str, Outcome]) -> Outcome | None:
        commits = order.snapshot.commits
        if not commits:  # it exists only in memory, so no job could rebuild it
            return None
        key = digest(self._tree_digest(order.snapshot), order.folder, order.command, float(order.timeout), order.rerun)
        if order.setup:
            key = digest(key, order.setup)
        if self._live and len(commits) == 1 and key not in self._returned:
            outcome = self._live(order)
            if outcome:
                self._returned[key] = trimmed_outcome(outcome)
        if key in self._returned:
            return self._used.setdefault(key, self._returned[key])
        name = one_line(order.command, 60)
        measurement = MeasureOrder(
            key, name, commits, order.protect, order.folder, order.command, order.timeout, order.setup
        )
        if key in known:
            self._replayed.setdefault(key, measurement)
            return known[key]
        self._wanted.setdefault(key, measurement)
        self.missed += 1
        return None

    def _tree_digest(self, snapshot: Snapshot) -> str:
        """Hash the files, without those that the bot proposes, so that merging those reruns nothing."""
        if snapshot not in self._trees:
            own = (path for path in snapshot.paths if path.rpartition("/")[2] not in _PROPOSED)
            listing = "\0".join(f"{path} {snapshot.files[path].mode} {snapshot.files[path].digest}" for path in own)
            self._trees[snapshot] = hashlib.sha256(os.fsencode(listing)).hexdigest()
        return self._trees[snapshot]
