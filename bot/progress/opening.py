"""Writes what a status opens with: the state, the next step and what waits for the owner.

Nothing here counts days from today, so a day on which nothing happens changes no word.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from bot.core.doc import Doc, Items, Line, Strong, spans_of, titled
from bot.core.idyll import Ask
from bot.core.result import Reason, Report, Verdict
from bot.core.text import day_name, listing
from bot.goal.example import has_only_the_example
from bot.progress.advice import Advice, Fact
from bot.progress.deadlines import Deadline, open_deadlines
from bot.progress.next_step import advice_on
from bot.progress.progress import Progress
from bot.render.report import citation_data, tally
from bot.render.terminal import terminal

MOST_FACTS = 10
MOST_WAITING = 10
UNANSWERED = (Reason.UNANSWERED, Reason.LAPSED, Reason.STALE)


@dataclass(frozen=True)
class NextStep:
    what: Line = ""
    reason: str = ""

    @property
    def line(self) -> Line:
        if not self.what:
            return ""
        return Strong("Next step:"), " ", *spans_of(self.what), f" {self.reason}".rstrip()


@dataclass(frozen=True)
class Agenda:
    """What is to be done about an idyll."""

    step: NextStep
    waiting: Sequence[Line]
    """What only the owner can answer, review or merge."""
    work: str = ""
    """Under `steward: work`: that the steward is at work, or why it has stopped."""


def agenda_with(progress: Progress, first: Line, others: Sequence[Line] = ()) -> Agenda:
    """Return the agenda, given the step that the queue begins with and what else waits, beside questions.

    The model's next step comes before the queue's, while it is up to date. What it asks for isn't listed again.
    """
    advice = progress.advice or Advice(progress.report.today)
    waiting = [line for line in (advice.question, *others, *_open_questions(progress.report)) if line]
    step = NextStep(first or next(iter(waiting), ""))
    if advice.next_step and not advice.behind:
        step = NextStep(advice.next_step, advice.reason)
    return Agenda(step, [line for line in waiting if line != step.what])


def _open_questions(report: Report) -> Iterator[str]:
    for criterion, result in report:
        if isinstance(criterion.procedure, Ask) and result.reason in UNANSWERED:
            yield advice_on(criterion, result)


def opening(progress: Progress, agenda: Agenda) -> Doc:
    today = progress.report.today
    advice = progress.advice or Advice(today)
    waiting = list(agenda.waiting[:MOST_WAITING])
    if len(agenda.waiting) > MOST_WAITING:
        waiting.append(f"and {len(agenda.waiting) - MOST_WAITING:,} more")
    return [
        state_sentence(progress.report),
        Items([_fact_line(fact, today) for fact in advice.facts[:MOST_FACTS]]),
        agenda.step.line,
        agenda.work,
        advice.behind,
        *titled("Waiting for you", waiting),
    ]


def opening_data(progress: Progress, agenda: Agenda) -> dict[str, Any]:
    advice = progress.advice or Advice(progress.report.today)
    step = None
    if agenda.step.what:
        step = {"text": _text(agenda.step.what), "reason": agenda.step.reason or None}
    return {
        "state": _text(state_sentence(progress.report)),
        "facts": [{"date": fact.day, "text": fact.text, **citation_data(fact.citation)} for fact in advice.facts],
        "next_step": step,
        "waiting_for_you": [_text(line) for line in agenda.waiting],
        "work": agenda.work or None,
        "behind": advice.behind or None,
        "steward": progress.idyll.settings.steward,
    }


def _text(line: Line) -> str:
    return terminal([line]).strip()


def _fact_line(fact: Fact, today: date) -> Line:
    day = day_name(fact.day, today)
    if fact.text.startswith(f"On {day}"):
        return f"{fact.text} ", fact.citation
    return f"{day}: {fact.text} ", fact.citation


def state_sentence(report: Report) -> Line:
    """Return a sentence such as 'Not there yet, and the deadline is 30 January: 1 not satisfied.'"""
    words = _standing(report)
    if deadlines := open_deadlines(report):
        words += f", and {_deadline_clause(deadlines[0], report)}"
    if not report.results:
        return f"{words}."
    return f"{words}: ", Strong(f"{tally(report)}.")


def _standing(report: Report) -> str:
    verdicts = {result.verdict for _, result in report}
    if not verdicts:
        return "The goal has no criteria yet"
    if has_only_the_example(report.idyll):
        return "The goal has no criteria yet but the starter's example"
    if Verdict.NOT_SATISFIED in verdicts:
        return "Not there yet"
    if Verdict.NOT_VERIFIABLE in verdicts:
        return "It can't be told whether the goal is met"
    return "Every criterion holds"


def _deadline_clause(deadline: Deadline, report: Report) -> str:
    name = deadline_name(deadline, report)
    day = day_name(deadline.day, report.today)
    if deadline.day < report.today:
        return f"{name} passed on {day}"
    paces = [report.results[criterion.id].pace for criterion in deadline.unmet]
    arrivals = [pace.arrives for pace in paces if pace and pace.arrives]
    if any(arrival > deadline.day for arrival in arrivals):
        return f"at this pace you miss {name} on {day}"
    if arrivals and len(arrivals) == len(paces):
        return f"at this pace you make {name} on {day}"
    return f"{name} is {day}"


def deadline_name(deadline: Deadline, report: Report) -> str:
    if deadline.day == report.idyll.settings.deadline:
        return "the deadline"
    ids = listing([f"`{criterion.id}`" for criterion in deadline.unmet], most=3)
    return f"the deadline for {ids}"
