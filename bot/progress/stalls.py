"""Tells whether work on a criterion has stalled: attempts keep ending alike, and the criterion stays where it was."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.core.idyll import Criterion
from bot.core.result import Result, Verdict
from bot.progress.attempts import STALL_LENGTH, Attempt, stalled
from bot.progress.comparison import Comparison, Move
from bot.progress.history import History, PastVerdict


def is_stalled(criterion: Criterion, now: Result, attempts: Sequence[Attempt], history: History) -> bool:
    """Return whether the last attempts had one grade, and nothing has moved or reworded the criterion since."""
    if not stalled(attempts, criterion.id):
        return False
    verdicts = [past for past in history.of(criterion.id) if past.wording == criterion.fingerprint]
    if not verdicts:
        return True
    earlier_attempts = _count(attempts, criterion.id) - STALL_LENGTH
    if _attempts_before_rewording(criterion, history) > earlier_attempts:
        return False
    start = verdicts[0]
    for past in verdicts:
        if past.attempts <= earlier_attempts:
            start = past
    return not _has_moved(Comparison(criterion, start.result, now))


def attempts_before_last_move(criterion: Criterion, history: History) -> int:
    """Return how many attempts had been made at a criterion when it was last reworded, or got better."""
    for earlier, later in reversed(list(pairwise(history.of(criterion.id)))):
        if earlier.wording != later.wording or _has_moved(Comparison(criterion, earlier.result, later.result)):
            return later.attempts
    return 0


def with_attempt_counts(verdicts: Iterable[PastVerdict], attempts: Sequence[Attempt]) -> list[PastVerdict]:
    """Return new verdicts, each with the number of attempts that came before it."""
    return [replace(past, attempts=_count(attempts, past.id)) for past in verdicts]


def _attempts_before_rewording(criterion: Criterion, history: History) -> int:
    pairs = pairwise(history.of(criterion.id))
    return max((later.attempts for earlier, later in pairs if earlier.wording != later.wording), default=0)


def _count(attempts: Iterable[Attempt], criterion_id: str) -> int:
    return sum(attempt.criterion == criterion_id and attempt.counts_towards_stall for attempt in attempts)


def _has_moved(comparison: Comparison) -> bool:
    """Return whether it is better, has lost or narrowed a finding, or has a verdict at last."""
    if comparison.move is Move.BETTER or comparison.resolved or comparison.narrowed:
        return True
    was_unverifiable = comparison.before.verdict is Verdict.NOT_VERIFIABLE
    return was_unverifiable and comparison.after.verdict is not Verdict.NOT_VERIFIABLE
