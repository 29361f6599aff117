"""Finds a pull request's attempt wherever it is on record, so that none is graded twice and none is hidden."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.github import Pull
from bot.progress.attempts import Attempt
from bot.sync.context import Context
from bot.sync.verified import ATTEMPTS_TABLE, PendingAttempt, attempts_in, pending_attempts

UNMERGED_TABLE = "unmerged"
"""The ledger's table of the pull requests that were graded after being closed unmerged."""
ZONE_MARGIN = timedelta(days=1)
"""An attempt is dated in the idyll's own time zone."""


@dataclass
class PullRecord:
    """What one idyll has on record about one pull request."""

    context: Context
    pull: Pull
    folder: str

    @property
    def graded(self) -> bool:
        return self.key in self._known

    @cached_property
    def key(self) -> str:
        """The key of its attempt, as in 'pr-12'.

        A fork or a template inherits lines about other pull requests with the same numbers, and then the day of
        opening is added. One that was closed, reopened and then merged gets a second attempt, ending in '-merged'.
        """
        key = f"pr-{self.pull.number}"
        if opened := self.pull.created:
            dated = f"{key}-{opened:%Y%m%d}"
            if dated in self._known or self._recorded_before(key, opened):
                key = dated
        if self.pull.merge and (f"{key}-merged" in self._known or self._was_closed_before(key)):
            return f"{key}-merged"
        return key

    def add(self, attempt: Attempt) -> None:
        row = PendingAttempt(self.folder, attempt)
        self.context.reconciler.apply(SetRow(ATTEMPTS_TABLE, f"{self.folder}:{attempt.key}", row))
        if not self.pull.merge:
            self.context.reconciler.apply(SetRow(UNMERGED_TABLE, str(self.pull.number), True))

    def restore(self) -> None:
        """Put its attempts back into a ledger that has lost them, if only the standing branch still has them."""
        for key in dict.fromkeys([self.key.removesuffix("-merged"), self.key]):
            if key in self._known and key not in self._kept:
                self.add(self._known[key])

    @cached_property
    def _kept(self) -> dict[str, Attempt]:
        """The attempts on the default branch and in the ledger, by key."""
        rows = pending_attempts(self.context.ledger, self.context.lineage).values()
        pending = {row.attempt.key: row.attempt for row in rows if row.idyll == self.folder}
        return pending | self._written_at(self.context.branches.base)

    @cached_property
    def _known(self) -> dict[str, Attempt]:
        """The same, and those that the standing branch proposes."""
        if standing := self.context.repository.tip(paths.STATE_BRANCH):
            return self._written_at(standing) | self._kept
        return self._kept

    def _written_at(self, commit: str) -> dict[str, Attempt]:
        attempts = attempts_in(self.context.repository.snapshot(commit), self.folder, self.context.lineage)
        return {attempt.key: attempt for attempt in attempts}

    def _was_closed_before(self, key: str) -> bool:
        """Return whether a merged pull request's attempt dates from a time when it was closed unmerged."""
        if key in self._known and str(self.pull.number) in self.context.ledger.table(UNMERGED_TABLE, bool):
            return True
        return self._recorded_before(key, self.pull.closed or self.context.now)

    def _recorded_before(self, key: str, moment: datetime) -> bool:
        """Return whether the attempt with this key is older than a moment, by its own date or by its commit's."""
        if key not in self._known:
            return False
        if self._known[key].day < moment.date() - ZONE_MARGIN:
            return True
        tips = filter(None, [self.context.branches.base, self.context.repository.tip(paths.STATE_BRANCH)])
        return any(key in self._written_before(tip, moment) for tip in tips)

    def _written_before(self, tip: str, moment: datetime) -> dict[str, Attempt]:
        path = paths.resolve(self.folder, paths.ATTEMPTS)
        for revision in self.context.repository.log(tip, path=path, merges=False):
            if revision.when < moment:
                return self._written_at(revision.sha)
        return {}
