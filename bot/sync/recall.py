"""Gives the verifier a criterion's last verdict from the ledger, to hold a noisy number or a judgement against."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from bot.core.idyll import Criterion, Judged
from bot.core.repository import Repository
from bot.core.result import Report, Result
from bot.core.snapshot import Snapshot
from bot.progress.history import PastVerdict
from bot.progress.steadying import can_follow, steadied, with_last_verdict
from bot.sync.ledger import Ledger
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier


@dataclass
class Recall:
    """The verdicts that were in force when the ledger was read."""

    ledger: Ledger
    repository: Repository | None
    tip: Callable[[], str] = lambda: ""
    """Returns the default branch's last commit, which moves when a round commits a record."""

    def on_branch(self, verifier: Verifier, criterion: Criterion, now: Side) -> Result:
        """Return a result as a round records it, if it is of the default branch's tip."""
        is_tip = now.scope.snapshot.commits == (self.tip(),)
        if isinstance(criterion.procedure, Judged):
            return self._with_findings(verifier, criterion, now, may_ask=is_tip)
        if not is_tip:
            return now.result
        last = self._last(criterion, now)
        return steadied(verifier, criterion, now, last, self._files_of(last))

    def with_findings(self, verifier: Verifier, report: Report, snapshot: Snapshot) -> Report:
        """Return a report whose findings follow from those that were last recorded."""
        scope = verifier.scope(report.idyll, snapshot)
        results = {
            criterion.id: self._with_findings(verifier, criterion, Side(scope, result), may_ask=True)
            for criterion, result in report
        }
        return replace(report, results=results)

    def _with_findings(self, verifier: Verifier, criterion: Criterion, now: Side, may_ask: bool) -> Result:
        """Follow the recorded findings. Without `may_ask`, do so only if they go with this very judgement."""
        if not now.result.judgement:
            return now.result
        last = self._last_listed.get((now.scope.idyll.folder, criterion.id))
        if not last or not last.findings or last.wording != criterion.fingerprint:
            return now.result
        earlier_scope = None
        if last.judgement != now.result.judgement:
            if not may_ask:
                return now.result
            if files := self._files_of(last):
                earlier_scope = replace(now.scope, snapshot=files)
        return verifier.judge.follow_up(criterion, last.result, earlier_scope, now.result, now.scope)

    def _files_of(self, past: PastVerdict | None) -> Snapshot | None:
        if past and past.commit and self.repository and self.repository.resolve(past.commit):
            return self.repository.snapshot(past.commit)
        return None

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

    @cached_property
    def _last_listed(self) -> dict[tuple[str, str], PastVerdict]:
        """Each criterion's last verdict that says what is open. One that the judge got wrong in form closes nothing."""
        return {
            (verdict.idyll, verdict.id): verdict
            for verdict in self.ledger.past_verdicts(date.max)
            if verdict.findings or verdict.result.satisfied
        }
