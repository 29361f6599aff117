"""The messages about the inbox, the audit, and whether an idyll is done."""

from collections.abc import Sequence
from typing import Any

from bot.core import paths
from bot.core.doc import Command, Doc, Items, Line, Mark, Strong, titled
from bot.core.errors import IdyllError
from bot.core.result import Report, Verdict
from bot.core.text import closing_quote, listing, one_line, plural
from bot.threads.inbox import DECLINED, DEFERRED, DONE, NEW, PLANNED, Item
from bot.threads.overview import Overview
from bot.threads.plans import PlanStep
from bot.threads.routing import Delivery

MAX_LINES = 30


def delivered(sent: Delivery) -> Line:
    if not sent.content:
        return f"That is already waiting in `{sent.path}`, as item {sent.number}."
    return f"Sent to `{sent.path}`, as item {sent.number}."


def routed(sent: Delivery) -> str:
    return f"A finding is item {sent.number} of `{sent.path}`: “{one_line(sent.text, 200)}”"


def triaged(item: Item, state: str) -> Line:
    consequences = {
        PLANNED: "It becomes a task, and the idyll isn't done until that is closed.",
        DEFERRED: "It is in IDEAS.md, and is offered when no gap is waiting.",
        DECLINED: "",
        DONE: "",
    }
    words = closing_quote(one_line(item.unsigned_text, 120))
    return f"Item {item.number} is {state}: {words} {consequences[state]}".strip()


def inbox(items: Sequence[Item]) -> Doc:
    """List the items, and say how to decide on the first untriaged one."""
    if not items:
        return []
    lines: list[Line] = [(Strong(f"{item.number}, {item.state}:"), " ", one_line(item.text, 300)) for item in items]
    untriaged = [item for item in items if item.state == NEW]
    advice: Line = ""
    if untriaged:
        advice = ("Decide with ", Command(f"triage {untriaged[0].number} plan"), ", `defer` or `decline`.")
    return [*titled("Inbox", first_lines(lines)), advice]


def plan(steps: Sequence[PlanStep]) -> Doc:
    return titled("Plan", first_lines([one_line(step.text, 300) for step in steps]))


def steps_data(steps: Sequence[PlanStep]) -> list[dict[str, Any]]:
    return [
        {"text": step.text, "line": step.line, "criterion": step.criterion or None, "worker": step.worker or None}
        for step in steps
    ]


def items_data(items: Sequence[Item]) -> list[dict[str, Any]]:
    return [{"number": item.number, "text": item.text, "state": item.state, "line": item.line} for item in items]


def audited(findings: Sequence[IdyllError]) -> Doc:
    if not findings:
        return [(Strong("The audit is clean."), " ", Command("done"), " says whether the idyll is done.")]
    return [Strong(f"The audit found {plural(len(findings), 'thing')} to mend."), Items(list(map(str, findings)))]


def findings_data(findings: Sequence[IdyllError]) -> list[dict[str, Any]]:
    return [{"path": error.path, "line": error.line, "message": error.message} for error in findings]


def conclusion(report: Report, overview: Overview, findings: Sequence[IdyllError]) -> Doc:
    """Say whether the idyll is done and, if it isn't, which of the three conditions fail."""
    if report.satisfied and overview.is_settled(report) and not findings:
        return [(Strong("Done."), " Every criterion holds, nothing is planned or untriaged, and the audit is clean.")]
    return [
        (Strong("Not done."), " If it ends here, it has stopped early."),
        Items([_criteria_condition(report), _open_work_condition(overview, report), _audit_condition(findings)]),
        *plan(overview.open_steps(report)),
        *inbox(overview.open_items),
        *titled("Audit", first_lines([str(error) for error in findings])),
    ]


def _criteria_condition(report: Report) -> Line:
    if report.satisfied:
        return _met("Every criterion holds.")
    gaps = [f"`{criterion.id}` is {result.verdict.words}" for criterion, result in report if not result.satisfied]
    return _unmet(f"Criteria: {listing(gaps) or 'there are none'}.")


def _open_work_condition(overview: Overview, report: Report) -> Line:
    open_work = [f"item {item.number} is {item.state}" for item in overview.open_items]
    if steps := overview.open_steps(report):
        open_work.insert(0, f"{paths.PLANS} has {plural(len(steps), 'open step')}")
    open_work += [f"`{wait.action}` waits for a review" for wait in overview.waiting.values()]
    if open_work:
        return _unmet(f"Unsettled: {listing(open_work)}.")
    return _met("Nothing is planned or untriaged.")


def _audit_condition(findings: Sequence[IdyllError]) -> Line:
    if findings:
        return _unmet(f"The audit found {plural(len(findings), 'thing')} to mend.")
    return _met("The audit is clean.")


def _met(text: str) -> Line:
    return Mark(Verdict.SATISFIED), " ", text


def _unmet(text: str) -> Line:
    return Mark(Verdict.NOT_SATISFIED), " ", text


def first_lines(lines: Sequence[Line]) -> list[Line]:
    """Return the first lines of a long list, and a count of the rest."""
    if len(lines) <= MAX_LINES:
        return list(lines)
    return [*lines[:MAX_LINES], f"and {len(lines) - MAX_LINES:,} more"]
