"""The parts of an idyll's status that show its entries, waits, inbox and actions."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from bot.core.doc import Block, Command, Doc, Line, Strong, titled
from bot.core.result import Report
from bot.core.text import day_name, listing
from bot.threads import inbox_messages, messages
from bot.threads.overview import Overview
from bot.threads.wait_messages import how_to_resume


def sections(overview: Overview, report: Report, numbers: Mapping[str, int]) -> Doc:
    """Return the sections to add to a status. `numbers` holds the threads' numbers, by the entry's name."""
    doc: list[Block] = []
    if report.satisfied and not overview.is_settled(report):
        doc.append((Strong("Not done yet:"), " the criteria hold, but some of what is listed here isn't settled."))
    doc += titled("Files to mend", inbox_messages.first_lines([str(error) for error in overview.errors]))
    for entry_type in overview.types.values():
        entries = [entry for entry in overview.entries if entry.type is entry_type]
        doc += messages.by_stage(entry_type, entries, numbers, report.today)
    doc += inbox_messages.plan(overview.open_steps(report))
    doc += inbox_messages.inbox(overview.open_items)
    doc.append(_actions_line(overview))
    return doc


def wait_lines(overview: Overview, today: date) -> list[Line]:
    """Return a line for each action that waits for a review. A status shows them with all else that waits."""
    lines: list[Line] = []
    for wait in overview.waiting.values():
        since = day_name(wait.since.date(), today)
        lines.append((f"`{wait.action}` has waited for your review since {since}. ", *how_to_resume(wait)))
    return lines


def _actions_line(overview: Overview) -> Line:
    if not overview.actions:
        return ""
    names = listing([f"`{name}`" for name in overview.actions], most=12)
    return f"This goal's own verbs: {names}. ", Command("help"), " explains them."


def sections_data(overview: Overview, report: Report) -> dict[str, Any]:
    """Return the same facts as `sections`, for JSON output."""
    entries = [
        {**messages.entry_data(entry), "stuck_days": entry.stuck_for(report.today)} for entry in overview.entries
    ]
    waiting = [
        {"action": wait.action, "entry": wait.entry or None, "steps": wait.steps_left}
        for wait in overview.waiting.values()
    ]
    return {
        "entries": entries,
        "waiting": waiting,
        "inbox": inbox_messages.items_data(overview.open_items),
        "steps": inbox_messages.steps_data(overview.open_steps(report)),
        "errors": inbox_messages.findings_data(overview.errors),
    }
