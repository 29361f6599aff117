"""Gives the verifier a command's last verdict from the ledger, to hold a noisy number against."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from bot.core.idyll import Criterion
from bot.core.repository import Repository
from bot.core.result import Result
from bot.progress.history import PastVerdict
from bot.progress.steadying import can_follow, steadied, with_last_verdict
from bot.sync.ledger import Ledger
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier


@dataclass
class Recall:
    """The verdicts that were in force when the ledger was read."""

    ledger: Ledger
    repository: Repository
    tip: Callable[[], str] = lambda: ""
    """Returns the default branch's last commit, which moves when a round commits a record."""

    def on_branch(self, verifier: Verifier, criterion: Criterion, now: Side) -> Result:
        """Return a number as a round records it, if it is of the default branch's tip."""
        if now.scope.snapshot.commits != (self.tip(),):
            return now.result
        last = self._last(criterion, now)
        last_files = None
        if last and last.commit and self.repository.resolve(last.commit):
            last_files = self.repository.snapshot(last.commit)
        return steadied(verifier, criterion, now, last, last_files)

    def in_working_tree(self, criterion: Criterion, now: Side) -> Result:
        """Return the number that was printed, with the last verdict if its noise spans the target."""
        if last := self._last(criterion, now):
            return with_last_verdict(criterion, now.result, last)
        return now.result

    def _last(self, criterion: Criterion, now: Side) -> PastVerdict | None:
        last = self._in_force.get((now.scope.idyll.folder, criterion.id))
        if last and can_follow(criterion, now.result, last):
            return last
        return None

    @cached_property
    def _in_force(self) -> dict[tuple[str, str], PastVerdict]:
        return {(verdict.idyll, verdict.id): verdict for verdict in self.ledger.past_verdicts(date.max)}
