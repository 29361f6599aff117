"""What a grown idyll adds to its status."""

from collections.abc import Mapping
from typing import Any

from bot.core.doc import Block, Command, Doc, Line, Strong, titled
from bot.core.result import Report
from bot.core.text import day_name, listing
from bot.threads import inbox_messages as neighbours
from bot.threads import messages as threads
from bot.threads.overview import Overview
from bot.threads.wait_messages import how_to_resume


def sections(grown: Overview, report: Report, numbers: Mapping[str, int]) -> Doc:
    """`numbers` are those of the entries' threads."""
    today, doc = report.today, list[Block]()
    if report.satisfied and grown.unsettled:
        doc.append((Strong("Not done yet:"), " the criteria hold, but what is listed below isn't settled."))
    doc += titled("Files to mend", neighbours.some(list(map(str, grown.errors))))
    for type in grown.types.values():
        doc += threads.by_stage(type, [entry for entry in grown.entries if entry.type is type], numbers, today)
    waits: list[Line] = [
        (f"`{wait.action}`, since {day_name(wait.since.date(), today)}. ", *how_to_resume(wait))
        for wait in grown.waiting.values()
    ]
    doc += [*titled("Waiting for your review", waits), *neighbours.inbox(grown.open_items)]
    own = listing([f"`{name}`" for name in grown.actions], most=12)
    return [*doc, (f"This goal's own verbs: {own}. ", Command("help"), " explains them.") if own else ""]


def sections_data(grown: Overview, report: Report) -> dict[str, Any]:
    return {
        "entries": [{**threads.entry_data(e), "stuck_days": e.stuck_for(report.today)} for e in grown.entries],
        "waiting": [{"action": w.action, "entry": w.entry or None, "steps": w.rest} for w in grown.waiting.values()],
        "inbox": neighbours.items_data(grown.open_items),
        "errors": neighbours.findings_data(grown.errors),
    }
