"""The next question: the one thing to find out about the first criterion that doesn't hold."""

from dataclasses import dataclass
from enum import IntEnum

from bot.core.idyll import Criterion, Judged
from bot.core.result import Reason, Report, Result


class QuestionLevel(IntEnum):
    """How narrow a question is. Each level is narrower than the one before."""

    MEASURE = 1
    EVIDENCE = 2
    GAP = 3
    CHANGE = 4

    def words(self, method: str) -> str:
        """Return the question, as it is put about a criterion that is checked by this method."""
        if self is QuestionLevel.GAP and method == "run":
            return "What makes the command fail?"
        return _WORDS[self]


_WORDS = {
    QuestionLevel.MEASURE: "How would we measure this?",
    QuestionLevel.EVIDENCE: "Where is the evidence?",
    QuestionLevel.GAP: "What is the gap?",
    QuestionLevel.CHANGE: "Which change closes the gap?",
}
_PROCEDURE_FAILED = (Reason.NO_KEY, Reason.CANT_RUN, Reason.NO_NUMBER, Reason.AMBIGUOUS, Reason.DISAGREEMENT)


@dataclass(frozen=True)
class Question:
    criterion: Criterion
    result: Result
    level: QuestionLevel

    @property
    def words(self) -> str:
        """The judge's own question if it asked one, and otherwise that of the level."""
        return judges_question(self.result) or self.level.words(self.criterion.procedure.method)


def judges_question(result: Result) -> str:
    """Return the question that the judge itself asked, if it did. Advice on a failed judgement is none."""
    if result.judgement and result.reason in (Reason.GAP, Reason.NO_EVIDENCE):
        return result.next
    return ""


def question_level(criterion: Criterion, result: Result) -> QuestionLevel:
    """Return the level of the question to ask about a criterion that doesn't hold."""
    if result.satisfied:  # Its target has no end.
        return QuestionLevel.CHANGE
    if result.reason is Reason.GAP:
        if result.gap is None:
            return QuestionLevel.GAP
        return QuestionLevel.CHANGE
    judged_without_sources = isinstance(criterion.procedure, Judged) and not criterion.sources
    if judged_without_sources or result.reason in _PROCEDURE_FAILED:
        return QuestionLevel.MEASURE
    return QuestionLevel.EVIDENCE


def questions(report: Report) -> list[Question]:
    """Return a question for each criterion that can get better, in priority order. Targets with no end come last."""
    asked = [
        Question(criterion, result, question_level(criterion, result))
        for criterion, result in report
        if not is_finished(criterion, result) and not result.transient
    ]
    return sorted(asked, key=lambda question: question.result.satisfied)


def is_finished(criterion: Criterion, result: Result) -> bool:
    """Return whether nothing is left to do for a criterion. That is never so if its target has no end."""
    return result.satisfied and not criterion.open_ended


def next_step(criterion: Criterion, result: Result) -> str:
    """Return what to do about a result: its own advice, or else the question of its level."""
    if result.satisfied:
        return ""
    if result.next or result.transient:
        return result.next
    return question_level(criterion, result).words(criterion.procedure.method)
