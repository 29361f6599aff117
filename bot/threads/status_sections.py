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
from bot.threads.waits import Wait


def sections(overview: Overview, report: Report, numbers: Mapping[str, int]) -> Doc:
    """Return the sections to add to a status. `numbers` holds the threads' numbers, by the entry's name."""
    doc: list[Block] = []
    if report.satisfied and overview.has_open_work:
        doc.append((Strong("Not done yet:"), " the criteria hold, but what is listed below isn't settled."))
    doc += titled("Files to mend", inbox_messages.first_lines([str(error) for error in overview.errors]))
    for entry_type in overview.types.values():
        entries = [entry for entry in overview.entries if entry.type is entry_type]
        doc += messages.by_stage(entry_type, entries, numbers, report.today)
    doc += titled("Waiting for your review", [_wait_line(wait, report.today) for wait in overview.waiting.values()])
    doc += inbox_messages.inbox(overview.open_items)
    doc.append(_actions_line(overview))
    return doc


def _wait_line(wait: Wait, today: date) -> Line:
    return f"`{wait.action}`, since {day_name(wait.since.date(), today)}. ", *how_to_resume(wait)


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
        "errors": inbox_messages.findings_data(overview.errors),
    }
