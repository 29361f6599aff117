"""An entry's thread, and the entries of a type by stage."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bot.core.doc import Block, Code, Command, Doc, Heading, Line, Pre, Ref, Span, Strong, Table, titled
from bot.core.result import Citation
from bot.core.text import listing, one_line
from bot.records.names import key
from bot.threads.entries import Entry
from bot.threads.types import STAGE, EntryType
from bot.threads.wait_messages import how_to_resume
from bot.threads.waits import Wait

NAMES_A_STAGE = 12


def pairs(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={one_line(value, 80)}" for name, value in values.items())


def opened(entry: Entry, new: bool, values: Mapping[str, str], number: int | None, later: bool) -> Line:
    thread: tuple[Span, ...] = ()
    if entry.final:
        thread = (" That stage is final, so it has no open thread.",)
    elif number:
        thread = (" Its thread is ", Ref(number), ".")
    elif later:
        thread = (" Push, and it gets its thread.",)
    rest = {name: value for name, value in values.items() if name != STAGE}
    said = f"Started `{entry.name}` at " if new else f"`{entry.name}` is at "
    return said, Strong(entry.stage), f", with `{pairs(rest)}`." if rest else ".", *thread


def changed(entry: Entry, values: Mapping[str, str], differs: bool) -> Line:
    return f"Set `{pairs(values)}` in `{entry.name}`." if differs else f"`{entry.name}` already has `{pairs(values)}`."


def entry_data(entry: Entry) -> dict[str, Any]:
    fields = {name: entry.values.get(key(name)) or None for name in entry.type.fields}
    return {
        "entry": entry.name,
        "path": entry.path,
        "title": entry.title,
        "stage": entry.stage or None,
        "fields": fields,
    }


def title(entry: Entry) -> str:
    return f"{entry.title} ({entry.type.name})"


def issue(entry: Entry, waits: Sequence[Wait] = ()) -> Doc:
    type = entry.type
    stages = [span for stage in type.stages for span in (" → ", Strong(stage) if stage == entry.stage else stage)]
    fields = [[name, value] for name in type.fields if (value := entry.values.get(key(name)))]
    reactions = [f"{_event(*event)} runs `{line}`." for event, line in type.reactions.items()]
    onward = type.stages[(type.stages.index(entry.stage) + 1) % len(type.stages)]
    move = Command(f'set stage="{onward}"' if " " in onward else f"set stage={onward}")
    return [
        tuple(stages[1:]),
        Table(["Field", "Value"], fields),
        *((Strong(f"`{wait.action}` waits for your review."), " ", *how_to_resume(wait)) for wait in waits),
        ("The note is ", Citation(entry.path, 1), ". Comment here to think aloud, or move it on with ", move, "."),
        *titled("What happens here", reactions),
    ]


def _event(event: str, stage: str) -> str:
    if event == STAGE:
        return f"Reaching {stage}" if stage else "A new stage"
    return f"A {event}" + (f" in {stage}" if stage else "")


def by_stage(type: EntryType, entries: Sequence[Entry], threads: Mapping[str, int], today: date) -> Doc:
    """`threads` are the issues' numbers, by entry."""

    def named(entry: Entry) -> list[Span]:
        spans: list[Span] = [entry.title]
        if entry.name in threads:
            spans += [" ", Ref(threads[entry.name])]
        if days := entry.stuck_for(today):
            spans += [" ", Strong(f"stuck for {days} days")]
        return spans

    rows: list[list[Line]] = []
    for stage in type.stages:
        if here := sorted((e for e in entries if e.stage == stage), key=lambda entry: -entry.stuck_for(today)):
            names = [span for entry in here[:NAMES_A_STAGE] for span in (", ", *named(entry))]
            more = f" and {len(here) - NAMES_A_STAGE:,} more" if len(here) > NAMES_A_STAGE else ""
            rows.append([stage, f"{len(here):,}", (*names[1:], more)])
    empty = ("None yet. Start one with ", Command(f"open {type.name}/NAME"), ".")
    table: Block = Table(["Stage", "Count", "Entries"], rows) if rows else empty
    return [Heading(type.name.capitalize(), 3), table]


def reacting(event: str, stage: str, line: str) -> Line:
    return f"{_event(event, stage if event == STAGE else '')} ran ", Code(line), "."


def limit_reached(type: EntryType, event: str, line: str) -> Doc:
    said = f"This thread has reacted to `{event}` {type.limit} times, which is its limit, so nothing was started."
    return [(said, " Say ", Command(line), f" yourself, or raise `limit:` in `{type.path}`.")]


def reviewed(pull: int, who: str, state: str, text: str) -> Doc:
    deed = {"APPROVED": "approved", "CHANGES_REQUESTED": "asked for changes to"}.get(state, "reviewed")
    return [(f"{who} {deed} ", Ref(pull), "."), Pre(text[:5000])]


def failed(pull: int, checks: Mapping[str, str]) -> Doc:
    names = listing([f"`{name}`" + (f" ({one_line(title, 200)})" if title else "") for name, title in checks.items()])
    return [(Strong("Failed"), " on ", Ref(pull), f": {names}.")]
