"""The inbox, the audit, and whether an idyll is done."""

from collections.abc import Sequence
from typing import Any

from bot.core.doc import Command, Doc, Items, Line, Mark, Strong, titled
from bot.core.errors import IdyllError
from bot.core.result import Report, Verdict
from bot.core.text import listing, one_line, plural
from bot.threads.inbox import DECLINED, DEFERRED, DONE, NEW, PLANNED, Item
from bot.threads.overview import Overview
from bot.threads.routing import Delivery

MOST = 30


def delivered(sent: Delivery) -> Line:
    if not sent.content:
        return f"That is already waiting in `{sent.path}`, as item {sent.number}."
    return f"Sent to `{sent.path}`, as item {sent.number}."


def routed(sent: Delivery) -> str:
    return f"A finding is item {sent.number} of `{sent.path}`: “{one_line(sent.text, 200)}”"


def triaged(item: Item, state: str) -> Line:
    becomes = {
        PLANNED: "It becomes a task, and the idyll isn't done until that is closed.",
        DEFERRED: "It is in IDEAS.md, and is offered when no gap is waiting.",
        DECLINED: "",
        DONE: "",
    }
    return f"Item {item.number} is {state}: “{one_line(item.said, 120)}” {becomes[state]}".strip()


def inbox(items: Sequence[Item]) -> Doc:
    lines: list[Line] = [(Strong(f"{item.number}, {item.state}:"), " ", one_line(item.text, 300)) for item in items]
    new = next((item.number for item in items if item.state == NEW), None)
    step = ("Decide with ", Command(f"triage {new} plan"), ", `defer` or `decline`.") if new is not None else ""
    return [*titled("Inbox", some(lines)), step] if items else []


def items_data(items: Sequence[Item]) -> list[dict[str, Any]]:
    return [{"number": item.number, "text": item.text, "state": item.state, "line": item.line} for item in items]


def audited(findings: Sequence[IdyllError]) -> Doc:
    if not findings:
        return [(Strong("The audit is clean."), " ", Command("done"), " says whether the idyll is done.")]
    return [Strong(f"The audit found {plural(len(findings), 'thing')} to mend."), Items(list(map(str, findings)))]


def findings_data(findings: Sequence[IdyllError]) -> list[dict[str, Any]]:
    return [{"path": found.path, "line": found.line, "message": found.message} for found in findings]


def conclusion(report: Report, grown: Overview, findings: Sequence[IdyllError]) -> Doc:
    if report.satisfied and not grown.unsettled and not findings:
        return [(Strong("Done."), " Every criterion holds, nothing is planned or untriaged, and the audit is clean.")]
    gaps = listing([f"`{c.id}` is {result.verdict.words}" for c, result in report if not result.satisfied])
    left = [f"item {item.number} is {item.state}" for item in grown.open_items]
    left += [f"`{wait.action}` waits for a review" for wait in grown.waiting.values()]
    conditions = [
        (report.satisfied, "Every criterion holds.", f"Criteria: {gaps or 'there are none'}."),
        (not left, "Nothing is planned or untriaged.", f"Unsettled: {listing(left)}."),
        (not findings, "The audit is clean.", f"The audit found {plural(len(findings), 'thing')} to mend."),
    ]
    marks = {True: Mark(Verdict.SATISFIED), False: Mark(Verdict.NOT_SATISFIED)}
    return [
        (Strong("Not done."), " If it ends here, it has stopped early."),
        Items([(marks[holds], " ", yes if holds else no) for holds, yes, no in conditions]),
        *inbox(grown.open_items),
        *titled("Audit", some(list(map(str, findings)))),
    ]


def some(lines: Sequence[Line]) -> list[Line]:
    return [*lines[:MOST], *([f"and {len(lines) - MOST:,} more"] if len(lines) > MOST else [])]
