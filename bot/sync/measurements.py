"""Commands on GitHub. The job that can write runs none: it orders them, and replays what another job brings back."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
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


def read_outcomes(files: Mapping[str, bytes]) -> dict[str, Outcome]:
    """A job ran the repository's code before it wrote these, so whatever isn't well formed is passed over."""
    found = {}
    for key, data in files.items():
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            found[key] = trimmed_outcome(msgspec.json.decode(data, type=Outcome))
    return found


def trimmed_outcome(outcome: Outcome) -> Outcome:
    def tail(text: str) -> str:  # whole lines only: the end of a line could pass for a number
        text = redacted(text).rstrip()
        return text if len(text) <= KEPT_OUTPUT else text[-KEPT_OUTPUT:].partition("\n")[2]

    return Outcome(outcome.exit_code, tail(outcome.stdout), tail(outcome.stderr))


class Measurements:
    """A Runner. `live` runs the base's commands on the spot, which only a shell may do."""

    def __init__(
        self, known: Mapping[str, Outcome], returned: Mapping[str, Outcome], live: Runner | None = None
    ) -> None:
        self._known, self._returned, self._live = known, dict(returned), live
        self._trees: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()
        self._used: dict[str, Outcome] = {}
        self._tickets: dict[str, MeasureOrder] = {}
        self._replayed: dict[str, MeasureOrder] = {}
        self.answering = bool(returned)
        """Whether this round only publishes what an earlier one ordered."""
        self.missed = 0
        """How many times an outcome was asked for that a job has yet to bring."""

    def __call__(self, order: Order) -> Outcome | None:
        return self._outcome(order, self._known)

    def afresh(self, order: Order) -> Outcome | None:
        """A Runner that takes only what this run measured."""
        return self._outcome(order, {})

    def renew(self, base: str) -> None:
        """Orders the base's commands again, since the world that they look at may have moved."""
        self._tickets |= {key: ticket for key, ticket in self._replayed.items() if ticket.commits == (base,)}

    @property
    def tickets(self) -> list[MeasureOrder]:
        return sorted(self._tickets.values(), key=lambda ticket: len(ticket.commits))[:MAX_ORDERS]

    def notes(self) -> Iterator[SetRow]:
        """A command that only ran again isn't worth a commit. If its verdict changed, that brings one."""
        for key, outcome in self._used.items():
            yield SetRow("commands", key, outcome, lazy=key in self._known or self._live is not None)

    def _outcome(self, order: Order, known: Mapping[str, Outcome]) -> Outcome | None:
        commits = order.snapshot.commits
        if not commits:  # it exists only in memory, so no job could rebuild it
            return None
        key = digest(self._tree(order.snapshot), order.folder, order.command, float(order.timeout), order.rerun)
        if self._live and len(commits) == 1 and key not in self._returned and (ran := self._live(order)):
            self._returned[key] = trimmed_outcome(ran)
        if key in self._returned:
            return self._used.setdefault(key, self._returned[key])
        name = one_line(order.command, 60)
        ticket = MeasureOrder(key, name, commits, order.protect, order.folder, order.command, order.timeout)
        (self._replayed if key in known else self._tickets).setdefault(key, ticket)
        self.missed += key not in known
        return known.get(key)

    def _tree(self, snapshot: Snapshot) -> str:
        """Names the files, without those that the bot proposes: merging the standing PR reruns nothing."""
        if snapshot not in self._trees:
            own = (path for path in snapshot.paths if path.rpartition("/")[2] not in _PROPOSED)
            listing = "\0".join(f"{path} {snapshot.files[path].mode} {snapshot.files[path].digest}" for path in own)
            self._trees[snapshot] = hashlib.sha256(os.fsencode(listing)).hexdigest()
        return self._trees[snapshot]
