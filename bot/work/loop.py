"""Let a worker make many tries at one criterion, in memory and within hard limits, and keep those that help."""

from collections import ChainMap
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import takewhile
from time import monotonic

from bot.core.process import Order, Outcome
from bot.core.result import Reason, Result, Verdict
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.gate.feedback import worker_feedback, worse_criteria
from bot.gate.findings import FindingKind, Gate
from bot.gate.run import gate_snapshots
from bot.progress.aim import Aim
from bot.progress.attempts import STALL_LENGTH, Attempt, Grade
from bot.progress.comparison import Comparison, Move
from bot.progress.steadying import after_a_gap
from bot.threads.routing import finding_lines
from bot.verify.noise import has_number
from bot.verify.question import is_finished
from bot.verify.sampler import Side
from bot.verify.verifier import Verifier
from bot.work.brief import MOST_ATTEMPTS, Gap, Part, without_hidden_ids
from bot.work.counted import counted_lines
from bot.work.job import Job, JobResult, LoopLimits, Try, patch_of
from bot.work.job_messages import NO_CHANGE

RunWorker = Callable[[Job, Scope], JobResult]
WHY_UNMOVABLE = {
    "ask": "only a person's answer moves it",
    "measure": "it measures records, which no worker may touch. To try something in the world, use `idyll try`",
}
"""Why no change to the files can move a criterion, by its procedure."""


def why_no_loop(gap: Gap, explanation: str = "") -> str:
    """Return why a loop can't work on a gap, or an empty string if it can.

    A loop needs a verdict that a change can move, and that can be had after every try.
    """
    if gap.method in WHY_UNMOVABLE:
        return f"A loop can't measure its tries at `{gap.id}`: {WHY_UNMOVABLE[gap.method]}."
    if gap.verdict is Verdict.NOT_VERIFIABLE:
        return f"A loop can't measure its tries: `{gap.id}` is not verifiable. {explanation} {gap.next}".strip()
    return ""


@dataclass
class Loop:
    """A job in which each try starts from the best files so far, and is verified against them."""

    job: Job
    limits: LoopLimits
    scope: Scope
    verifier: Verifier
    run_worker: RunWorker
    tell: Callable[[str], None]
    """Shows a line of progress."""
    tries: list[Try] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._deadline = monotonic() + self.limits.seconds
        self._runner = self.verifier.runner
        self._best = self.scope.snapshot
        self._sampled_best: Result | None = None
        self._feedback: tuple[Part, ...] = ()
        self._findings: list[str] = []
        # Keep the verdicts on tries out of the real cache, so that the candidate is judged afresh.
        judge = copy(self.verifier.judge)
        judge.cache = ChainMap({}, judge.cache)
        self.verifier = replace(self.verifier, runner=self._run_before_deadline, judge=judge)

    def run(self) -> JobResult:
        """Make tries until there is a reason to stop, and return the kept ones as one patch."""
        stopped = ""
        try:
            while not stopped:
                result = self._verify_best()
                stopped = self._reason_to_stop(result) or self._make_try(result)
        except KeyboardInterrupt:
            stopped = "interrupted"
        patch = patch_of(self.scope.snapshot, self._best)
        message = "\n\n".join(dict.fromkeys(self._findings))
        return JobResult(self.job.key, message, patch=patch, tries=tuple(self.tries), stopped=stopped)

    def _verify_best(self) -> Result:
        """Return the best files' result. A gap that the default branch would still see isn't taken to be closed."""
        scope = replace(self.scope, snapshot=self._best)
        criterion = scope.idyll.find(self.job.criterion)
        if self._sampled_best:
            self.verifier.remember(scope, criterion.id, self._sampled_best)
            return self._sampled_best
        result = self.verifier.verify(scope.idyll, self._best, [criterion.id]).results[criterion.id]
        gap = self.job.brief.gap
        was_short = gap and gap.verdict is Verdict.NOT_SATISFIED and not self.tries
        if was_short and result.satisfied and has_number(criterion, result):
            result = after_a_gap(self.verifier, criterion, Side(scope, result))
            self.verifier.remember(scope, criterion.id, result)
        return result

    def _reason_to_stop(self, result: Result) -> str:
        if is_finished(self.scope.idyll.find(self.job.criterion), result):
            return "satisfied"
        if monotonic() >= self._deadline:
            return "time"
        if len(self.tries) >= self.limits.tries:
            return "budget"
        if result.reason is Reason.BUDGET:
            return "tokens"
        if result.verdict is Verdict.NOT_VERIFIABLE:
            return "unverifiable"
        if self._has_stalled():
            return "stall"
        return ""

    def _has_stalled(self) -> bool:
        """Return whether too many tries in a row were dropped, or the last few for the same reason."""
        dropped = list(takewhile(lambda try_: not try_.kept, reversed(self.tries)))
        if len(dropped) >= self.limits.stall:
            return True
        latest_reasons = {try_.why for try_ in dropped[:STALL_LENGTH]}
        return len(dropped) >= STALL_LENGTH and len(latest_reasons) == 1

    def _make_try(self, result: Result) -> str:
        """Run the worker once, and keep or drop its change. Return a reason to stop, if the try shows one."""
        number = len(self.tries) + 1
        self._announce(number)
        proposed = self.run_worker(self._job_for_try(number, result), replace(self.scope, snapshot=self._best))
        if not proposed.failure:
            self._findings += finding_lines(proposed.message)
        what = proposed.headline or ", ".join(file.path for file in proposed.patch[:3])
        if not proposed.patch:
            self.tries.append(Try(number, False, what, proposed.failure or NO_CHANGE))
            return proposed.stopped

        candidate = self._best.with_changes(proposed.changes)
        gate = gate_snapshots(self.verifier, self._best, candidate)
        if transient := _first_transient_result(gate):
            self.tries.append(Try(number, False, what, f"It couldn't be verified. {transient.explanation}"))
            return {Reason.BUDGET: "tokens", Reason.PENDING: "time"}.get(transient.reason, "outage")

        keep, why = _decide_to_keep(gate, self.job.aim)
        if keep:
            self._keep(candidate, gate)
            self._sampled_best = _sampled_result(gate, self.job.aim)
        self._feedback = self._feedback_on(number, gate, candidate)
        self.tries.append(Try(number, keep, what, why))
        return ""

    def _keep(self, candidate: Snapshot, gate: Gate) -> None:
        """Make a try the best so far. The next try is held against the findings that this one left open."""
        self._best = candidate
        aim = self.job.aim
        comparison = gate.comparison(aim.folder, aim.id)
        if comparison and comparison.after.findings:
            self.verifier.remember(replace(self.scope, snapshot=candidate), aim.id, comparison.after)

    def _feedback_on(self, number: int, gate: Gate, candidate: Snapshot) -> tuple[Part, ...]:
        """Return what the next brief says of the commands that a try broke, and the findings that it added."""
        feedback = worker_feedback(gate)
        if not feedback:
            return ()
        broken = [name for name in worse_criteria(gate, self.scope.idyll.folder) if name != self.job.criterion]
        counted = counted_lines(broken, replace(self.scope, snapshot=candidate), self.verifier)
        return Part(f"Why try {number} was undone", without_hidden_ids(self.scope.idyll, feedback)), *counted

    def _announce(self, number: int) -> None:
        kept = sum(try_.kept for try_ in self.tries)
        line = f"Try {number} of {self.limits.tries}, {kept} kept. "
        if self.tries:
            line += self.tries[-1].why
        self.tell(line)

    def _job_for_try(self, number: int, result: Result) -> Job:
        """Return the job of one try. Its brief has the gap as it is now, and the earlier tries as attempts."""
        job = self.job
        gap = Gap.of(self.scope.idyll.find(job.criterion), result)
        attempts = (*job.brief.attempts, *map(self._as_attempt, self.tries))
        brief = replace(job.brief, gap=gap, attempts=attempts[-2 * MOST_ATTEMPTS :]).with_output(*self._feedback)
        timeout = max(0, min(job.worker.timeout, self._deadline - monotonic()))
        return replace(job, worker=replace(job.worker, timeout=timeout), brief=brief, number=number, loop=None)

    def _as_attempt(self, try_: Try) -> Attempt:
        grade = Grade.WORKED
        note = try_.why
        if not try_.kept:
            grade = Grade.FAILED
            note += " It was undone."
        note = without_hidden_ids(self.scope.idyll, note)
        return Attempt(self.job.brief.day, try_.title, grade, note, self.job.criterion)

    def _run_before_deadline(self, order: Order) -> Outcome | None:
        """Run a criterion's command. Return None if the loop's limit cuts it short, as that says nothing of the try."""
        seconds_left = self._deadline - monotonic()
        if seconds_left <= 0:
            return None
        timeout = min(order.timeout, seconds_left)
        setup_timeout = min(order.setup_timeout, seconds_left)
        outcome = self._runner(replace(order, timeout=timeout, setup_timeout=setup_timeout))
        if outcome and outcome.exit_code is None and monotonic() >= self._deadline:
            return None
        return outcome


def _all_comparisons(gate: Gate) -> list[Comparison]:
    return [comparison for comparisons in gate.comparisons.values() for comparison in comparisons]


def _sampled_result(gate: Gate, aim: Aim) -> Result | None:
    """Return the aim's result if it rests on several runs. Its first run alone may have met the target by luck."""
    aimed = gate.comparison(aim.folder, aim.id)
    if aimed and aimed.sampled:
        return aimed.after
    return None


def _first_transient_result(gate: Gate) -> Result | None:
    for comparison in _all_comparisons(gate):
        for result in (comparison.before, comparison.after):
            if result.transient:
                return result
    return None


def _decide_to_keep(gate: Gate, aim: Aim) -> tuple[bool, str]:
    """Return whether to keep a try, and why.

    The next brief repeats the reason, so it leaves out a hidden criterion's figures and the judge's explanations.
    """
    for comparison in _all_comparisons(gate):
        if comparison.move is Move.WORSE or comparison.mixed:
            return False, _describe_regression(comparison)
    if gate.blocking:
        return False, gate.blocking[0].message
    for finding in gate.findings:
        if finding.kind is FindingKind.SETUP:
            return False, f"{finding.unchecked} can't be measured in a copy, until `setup:` in IDEAL.md prepares one."
    aimed = gate.comparison(aim.folder, aim.id)
    if not aimed or not (aimed.advanced or aimed.sampled_gain):
        return False, f"`{aim.id}` didn't improve."
    if gate.has(FindingKind.SELF_REPORTED, aim.folder, aim.id):
        return False, "Its gain is self-reported."
    return True, _describe_gains(gate) or f"`{aim.id}`: {aimed.words}."


def _describe_regression(comparison: Comparison) -> str:
    criterion = comparison.criterion
    if criterion.hidden:
        return f"`{criterion.id}` got worse."
    added = [flaw.problem for flaw in comparison.added]
    if comparison.mixed:
        return " ".join([f"`{criterion.id}` is no better: {comparison.words}.", *added])
    return " ".join([f"`{criterion.id}` got worse: {comparison.words}.", *added])


def _describe_gains(gate: Gate) -> str:
    gains = []
    for comparison in _all_comparisons(gate):
        criterion = comparison.criterion
        if not comparison.advanced or criterion.hidden:
            continue
        if not gate.has(FindingKind.SELF_REPORTED, "", criterion.id):
            gains.append(f"`{criterion.id}`: {comparison.words}.")
    return " ".join(gains)
