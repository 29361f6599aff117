"""Propose, verify, keep or revert: a worker's tries at one criterion, in memory, within hard limits."""

from collections import ChainMap
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import takewhile
from time import monotonic

from bot.core.process import Order, Outcome
from bot.core.result import Reason, Result, Verdict
from bot.core.scope import Scope
from bot.gate.findings import FindingKind, Gate
from bot.gate.run import gate_snapshots
from bot.progress.aim import Aim
from bot.progress.attempts import STALL, Attempt, Grade
from bot.progress.comparison import Comparison, Move
from bot.verify.verifier import Verifier
from bot.work.brief import MOST_ATTEMPTS, Gap, without_hidden_ids
from bot.work.job import Job, JobResult, LoopLimits, Try, patch_of

Propose = Callable[[Job, Scope], JobResult]
NO_CHANGE = "It changed nothing."
OUT_OF_REACH = {
    "ask": "only a person's answer moves it",
    "measure": "it measures records, which no worker may touch. To try something in the world, use `idyll try`",
}


def why_no_loop(gap: Gap, explanation: str = "") -> str:
    """Why a loop can't work on it, if so. It needs a verdict that a change can move, and that can be had every time."""
    if gap.method in OUT_OF_REACH:
        return f"A loop can't measure its tries at `{gap.id}`: {OUT_OF_REACH[gap.method]}."
    if gap.verdict is Verdict.NOT_VERIFIABLE:
        return f"A loop can't measure its tries: `{gap.id}` is not verifiable. {explanation} {gap.next}".strip()
    return ""


@dataclass
class Loop:
    job: Job
    limits: LoopLimits
    scope: Scope
    verifier: Verifier
    propose: Propose
    tell: Callable[[str], None]
    tries: list[Try] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._deadline = monotonic() + self.limits.seconds
        self._runner = self.verifier.runner
        self._best = self.scope.snapshot
        judge = copy(self.verifier.judge)
        judge.cache = ChainMap({}, judge.cache)  # no verdict of a try is kept, so the candidate is judged afresh
        self.verifier = replace(self.verifier, runner=self._in_time, judge=judge)

    def run(self) -> JobResult:
        stopped = ""
        try:
            while not stopped:
                result = self._measure()
                stopped = self._reason_to_stop(result) or self._try(result)
        except KeyboardInterrupt:
            stopped = "interrupted"
        patch = patch_of(self.scope.snapshot, self._best)
        return JobResult(self.job.key, patch=patch, tries=tuple(self.tries), stopped=stopped)

    def _measure(self) -> Result:
        return self.verifier.verify(self.scope.idyll, self._best, [self.job.criterion]).results[self.job.criterion]

    def _reason_to_stop(self, result: Result) -> str:
        reasons = {
            "satisfied": result.satisfied,
            "time": monotonic() >= self._deadline,
            "budget": len(self.tries) >= self.limits.tries,
            "tokens": result.reason is Reason.BUDGET,
            "unverifiable": result.verdict is Verdict.NOT_VERIFIABLE,
            "stall": self._stalled(),
        }
        return next((reason for reason, holds in reasons.items() if holds), "")

    def _stalled(self) -> bool:
        dropped = [one.why for one in takewhile(lambda one: not one.kept, reversed(self.tries))]
        return len(dropped) >= self.limits.stall or (len(dropped) >= STALL and len(set(dropped[:STALL])) == 1)

    def _try(self, result: Result) -> str:
        """Gives a reason to stop, if this try showed one."""
        number, kept = len(self.tries) + 1, sum(one.kept for one in self.tries)
        self.tell(f"Try {number} of {self.limits.tries}, {kept} kept. {self.tries[-1].why if self.tries else ''}")
        handed = self.propose(self._job(number, result), replace(self.scope, snapshot=self._best))
        what = handed.headline or ", ".join(file.path for file in handed.patch[:3])
        if not handed.patch:
            self.tries.append(Try(number, False, what, handed.failure or NO_CHANGE))
            return handed.stopped
        candidate = self._best.with_changes(handed.changes)
        found = gate_snapshots(self.verifier, self._best, candidate)
        compared = [comparison for comparisons in found.comparisons.values() for comparison in comparisons]
        if unknown := next((r for c in compared for r in (c.before, c.after) if r.transient), None):
            self.tries.append(Try(number, False, what, f"It couldn't be verified. {unknown.explanation}"))
            return {Reason.BUDGET: "tokens", Reason.PENDING: "time"}.get(unknown.reason, "outage")
        keep, why = _weigh(found, compared, self.job.aim)
        if keep:
            self._best = candidate
        self.tries.append(Try(number, keep, what, why))
        return ""

    def _job(self, number: int, result: Result) -> Job:
        job = self.job
        attempts = (*job.brief.attempts, *map(self._as_attempt, self.tries))[-2 * MOST_ATTEMPTS :]
        brief = replace(job.brief, gap=Gap.of(self.scope.idyll.find(job.criterion), result), attempts=attempts)
        worker = replace(job.worker, timeout=max(0, min(job.worker.timeout, self._deadline - monotonic())))
        return replace(job, worker=worker, brief=brief, number=number, loop=None)

    def _as_attempt(self, one: Try) -> Attempt:
        outcome, note = (Grade.WORKED, one.why) if one.kept else (Grade.FAILED, f"{one.why} It was undone.")
        return Attempt(
            self.job.brief.day, one.title, outcome, without_hidden_ids(self.scope.idyll, note), self.job.criterion
        )

    def _in_time(self, order: Order) -> Outcome | None:
        """A measurement that the loop's own limit cuts short says nothing about the try."""
        left = self._deadline - monotonic()
        outcome = self._runner(replace(order, timeout=min(order.timeout, left))) if left > 0 else None
        return None if outcome and outcome.exit_code is None and left < order.timeout else outcome


def _weigh(found: Gate, compared: list[Comparison], aim: Aim) -> tuple[bool, str]:
    """A hidden criterion's figures and the judge's reasons stay out of this, as the next brief repeats it."""
    if worse := next((c for c in compared if c.move is Move.WORSE), None):
        return False, f"`{worse.criterion.id}` got worse" + ("." if worse.criterion.hidden else f": {worse.words}.")
    if found.blocking:
        return False, found.blocking[0].message
    own = found.comparison(aim.folder, aim.id)
    if not own or own.move is not Move.BETTER:
        return False, f"`{aim.id}` didn't improve."
    if found.has(FindingKind.SELF_REPORTED, aim.folder, aim.id):
        return False, "Its gain is self-reported."
    gains = [c for c in compared if c.move is Move.BETTER and not c.criterion.hidden]
    earned = [c for c in gains if not found.has(FindingKind.SELF_REPORTED, "", c.criterion.id)]
    return True, " ".join(f"`{c.criterion.id}`: {c.words}." for c in earned)
