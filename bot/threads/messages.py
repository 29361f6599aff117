"""The messages about entries: the answers to `open` and `set`, a thread's text, and a register's table of stages."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bot.core.doc import Code, Command, Doc, Heading, Line, Pre, Ref, Span, Strong, Table, titled
from bot.core.result import Citation
from bot.core.text import listing, one_line
from bot.records.names import key
from bot.threads.entries import Entry
from bot.threads.types import STAGE, EntryType
from bot.threads.wait_messages import how_to_resume
from bot.threads.waits import Wait

MAX_ENTRIES_PER_STAGE = 12


def pairs(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={one_line(value, 80)}" for name, value in values.items())


def opened(entry: Entry, new: bool, values: Mapping[str, str], number: int | None, later: bool) -> Line:
    """Answer `open`. `number` is the thread's, and `later` says that only a push will make the thread."""
    opening = f"`{entry.name}` is at "
    if new:
        opening = f"Started `{entry.name}` at "
    other_values = {name: value for name, value in values.items() if name != STAGE}
    ending = "."
    if other_values:
        ending = f", with `{pairs(other_values)}`."
    return opening, Strong(entry.stage), ending, *_where_the_thread_is(entry, number, later)


def _where_the_thread_is(entry: Entry, number: int | None, later: bool) -> list[Span]:
    if entry.final:
        return [" That stage is final, so it has no open thread."]
    if number:
        return [" Its thread is ", Ref(number), "."]
    if later:
        return [" Push, and it gets its thread."]
    return []


def changed(entry: Entry, values: Mapping[str, str], differs: bool) -> Line:
    if differs:
        return f"Set `{pairs(values)}` in `{entry.name}`."
    return f"`{entry.name}` already has `{pairs(values)}`."


def entry_data(entry: Entry) -> dict[str, Any]:
    fields = {name: entry.values.get(key(name)) or None for name in entry.type.fields}
    return {
        "entry": entry.name,
        "path": entry.path,
        "title": entry.title,
        "stage": entry.stage or None,
        "fields": fields,
    }


def thread_title(entry: Entry) -> str:
    """Return the title of an entry's thread."""
    return f"{entry.title} ({entry.type.name})"


def thread_body(entry: Entry, waits: Sequence[Wait] = ()) -> Doc:
    """Return the body of an entry's thread."""
    values = {name: entry.values.get(key(name)) for name in entry.type.fields}
    reactions = [f"{_event_name(*event)} runs `{line}`." for event, line in entry.type.reactions.items()]
    move = _next_stage_command(entry)
    return [
        _stages_line(entry),
        Table(["Field", "Value"], [[name, value] for name, value in values.items() if value]),
        *((Strong(f"`{wait.action}` waits for your review."), " ", *how_to_resume(wait)) for wait in waits),
        ("The note is ", Citation(entry.path, 1), ". Comment here to think aloud, or move it on with ", move, "."),
        *titled("What happens here", reactions),
    ]


def _stages_line(entry: Entry) -> Line:
    """Return all stages in order, with the entry's own in bold."""
    spans: list[Span] = []
    for stage in entry.type.stages:
        if spans:
            spans.append(" → ")
        if stage == entry.stage:
            spans.append(Strong(stage))
        else:
            spans.append(stage)
    return tuple(spans)


def _next_stage_command(entry: Entry) -> Command:
    stages = entry.type.stages
    next_stage = stages[(stages.index(entry.stage) + 1) % len(stages)]
    if " " in next_stage:
        return Command(f'set stage="{next_stage}"')
    return Command(f"set stage={next_stage}")


def _event_name(event: str, stage: str) -> str:
    if event == STAGE and stage:
        return f"Reaching {stage}"
    if event == STAGE:
        return "A new stage"
    if stage:
        return f"A {event} in {stage}"
    return f"A {event}"


def by_stage(entry_type: EntryType, entries: Sequence[Entry], threads: Mapping[str, int], today: date) -> Doc:
    """Show a type's entries in a table by stage. `threads` holds the issues' numbers, by the entry's name."""
    rows: list[list[Line]] = []
    for stage in entry_type.stages:
        at_stage = [entry for entry in entries if entry.stage == stage]
        if at_stage:
            rows.append([stage, f"{len(at_stage):,}", _entry_titles(at_stage, threads, today)])
    heading = Heading(entry_type.name.capitalize(), 3)
    if not rows:
        return [heading, ("None yet. Start one with ", Command(f"open {entry_type.name}/NAME"), ".")]
    return [heading, Table(["Stage", "Count", "Entries"], rows)]


def _entry_titles(entries: Sequence[Entry], threads: Mapping[str, int], today: date) -> Line:
    """Name the entries, with the one that has been stuck longest first."""
    spans: list[Span] = []
    for entry in sorted(entries, key=lambda entry: -entry.stuck_for(today))[:MAX_ENTRIES_PER_STAGE]:
        if spans:
            spans.append(", ")
        spans.append(entry.title)
        if entry.name in threads:
            spans += [" ", Ref(threads[entry.name])]
        if days := entry.stuck_for(today):
            spans += [" ", Strong(f"stuck for {days} days")]
    if len(entries) > MAX_ENTRIES_PER_STAGE:
        spans.append(f" and {len(entries) - MAX_ENTRIES_PER_STAGE:,} more")
    return tuple(spans)


def reacting(event: str, stage: str, line: str) -> Line:
    """Return the opening of a reaction's receipt. It names the stage only for a change of stage."""
    if event != STAGE:
        stage = ""
    return f"{_event_name(event, stage)} ran ", Code(line), "."


def limit_reached(entry_type: EntryType, event: str, line: str) -> Doc:
    why = f"This thread has reacted to `{event}` {entry_type.limit} times, which is its limit, so nothing was started."
    return [(why, " Say ", Command(line), f" yourself, or raise `limit:` in `{entry_type.path}`.")]


def reviewed(pull: int, who: str, state: str, text: str) -> Doc:
    did = {"APPROVED": "approved", "CHANGES_REQUESTED": "asked for changes to"}.get(state, "reviewed")
    return [(f"{who} {did} ", Ref(pull), "."), Pre(text[:5000])]


def checks_failed(pull: int, checks: Mapping[str, str]) -> Doc:
    """Name the checks that failed on a pull request. `checks` holds their titles, by name."""
    names = listing([_check_name(name, title) for name, title in checks.items()])
    return [(Strong("Failed"), " on ", Ref(pull), f": {names}.")]


def _check_name(name: str, title: str) -> str:
    if title:
        return f"`{name}` ({one_line(title, 200)})"
    return f"`{name}`"
