"""The next question: the one thing to find out about the first criterion that doesn't hold."""

from dataclasses import dataclass
from enum import IntEnum

from bot.core.idyll import Criterion, Judged
from bot.core.result import Reason, Report, Result


class QuestionLevel(IntEnum):
    """Each rung is a narrower question than the one before."""

    MEASURE = 1
    EVIDENCE = 2
    GAP = 3
    CHANGE = 4

    @property
    def words(self) -> str:
        return _WORDS[self]


_WORDS = {
    QuestionLevel.MEASURE: "How would we measure this?",
    QuestionLevel.EVIDENCE: "Where is the evidence?",
    QuestionLevel.GAP: "What is the gap?",
    QuestionLevel.CHANGE: "Which change closes the gap?",
}
_NO_METHOD = (Reason.NO_KEY, Reason.CANT_RUN, Reason.NO_NUMBER, Reason.AMBIGUOUS, Reason.DISAGREEMENT)


@dataclass(frozen=True)
class Question:
    criterion: Criterion
    result: Result
    rung: QuestionLevel


def question_level(criterion: Criterion, result: Result) -> QuestionLevel:
    if result.reason is Reason.GAP:
        return QuestionLevel.GAP if result.gap is None else QuestionLevel.CHANGE
    aimless = isinstance(criterion.procedure, Judged) and not criterion.sources
    return QuestionLevel.MEASURE if aimless or result.reason in _NO_METHOD else QuestionLevel.EVIDENCE


def questions(report: Report) -> list[Question]:
    """One for each criterion that is known not to hold, in priority order."""
    return [Question(c, r, question_level(c, r)) for c, r in report if not r.satisfied and not r.transient]


def next_step(criterion: Criterion, result: Result) -> str:
    if result.satisfied:
        return ""
    return result.next or ("" if result.transient else question_level(criterion, result).words)
