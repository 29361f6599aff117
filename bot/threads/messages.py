"""The messages about entries: the answers to `open` and `set`, a thread's text, and a register's table of stages."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bot.core.doc import Code, Command, Doc, Heading, Line, Pre, Ref, Span, Strong, Table, titled
from bot.core.result import Citation
from bot.core.text import listing, one_line
from bot.records.names import READ_FROM, key
from bot.threads.entries import Entry
from bot.threads.types import STAGE, EntryType
from bot.threads.wait_messages import how_to_resume
from bot.threads.waits import Wait

MAX_ENTRIES_PER_STAGE = 12


def pairs(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={one_line(value, 80)}" for name, value in values.items() if name != READ_FROM)


def opened(entry: Entry, new: bool, values: Mapping[str, str], number: int | None, later: bool) -> Line:
    """Answer `open`. `number` is the thread's, and `later` says that only a push will make the thread."""
    opening = f"`{entry.name}` is at "
    if new:
        opening = f"Started `{entry.name}` at "
    return opening, *_stage_and_values(entry, values), *_where_the_thread_is(entry, number, later)


def started(entry: Entry, values: Mapping[str, str]) -> Line:
    """Answer a `set` that made the entry."""
    return f"Started `{entry.name}` at ", *_stage_and_values(entry, values)


def _stage_and_values(entry: Entry, values: Mapping[str, str]) -> list[Span]:
    if others := pairs({name: value for name, value in values.items() if name != STAGE}):
        return [Strong(entry.stage), f", with `{others}`."]
    return [Strong(entry.stage), "."]


def _where_the_thread_is(entry: Entry, number: int | None, later: bool) -> list[Span]:
    if entry.final:
        return [" That stage is final, so it has no open thread."]
    if number:
        return [" Its thread is ", Ref(number), "."]
    if later:
        return [" Push, and it gets its thread."]
    return []


def changed(before: Entry, values: Mapping[str, str], differs: bool, noted: bool) -> Line:
    """Answer a `set` on an entry that was there, and name the values that it replaced."""
    if not pairs(values):
        return f"The note is in `{before.name}`."
    if not differs:
        return f"`{before.name}` already has `{pairs(values)}`."
    sentences = [_set_and_cleared(before.name, values)]
    old = {name: before.values.get(key(name), "") for name in values if name != STAGE}
    if replaced := pairs({name: value for name, value in old.items() if value not in ("", values[name])}):
        sentences.append(f"It had `{replaced}`.")
    if noted:
        sentences.append("The note is kept there.")
    return " ".join(sentences)


def _set_and_cleared(name: str, values: Mapping[str, str]) -> str:
    given = pairs({field: value for field, value in values.items() if value})
    cleared = listing([f"`{field}`" for field, value in values.items() if not value])
    if given and cleared:
        return f"Set `{given}` in `{name}`, and cleared {cleared}."
    if given:
        return f"Set `{given}` in `{name}`."
    return f"Cleared {cleared} in `{name}`."


def described(entry_type: EntryType) -> str:
    """Say what a type's entries have, in plain words."""
    sentences = [f"Its stages are {listing(entry_type.stages)}."]
    if entry_type.final:
        sentences.append(f"An entry is finished at {listing(entry_type.final, 'or')}.")
    if entry_type.fields:
        sentences.append(f"Each can have {listing([f'`{name}`' for name in entry_type.fields])}.")
    return " ".join(sentences)


def declared(entry_type: EntryType, is_new: bool, differs: bool) -> Doc:
    """Answer an `add` that names a register."""
    opening = f"The register `{entry_type.name}` has all that already."
    if is_new:
        opening = f"Started the register `{entry_type.name}`."
    elif differs:
        opening = f"Added to the register `{entry_type.name}`."
    example = Command(f"set {entry_type.name}/NAME stage={_as_one_word(entry_type.stages[0])}")
    return [f"{opening} {described(entry_type)}", (Strong("Next:"), " Make an entry with ", example, ".")]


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
    """Return all stages in order, with the entry's own in bold. Final stages in a row are alternatives."""
    stages = entry.type.stages
    spans: list[Span] = []
    for index, stage in enumerate(stages):
        if index and {stages[index - 1], stage} <= set(entry.type.final):
            spans.append(" or ")
        elif index:
            spans.append(" → ")
        if stage == entry.stage:
            spans.append(Strong(stage))
        else:
            spans.append(stage)
    return tuple(spans)


def _next_stage_command(entry: Entry) -> Command:
    stages = entry.type.stages
    next_stage = stages[(stages.index(entry.stage) + 1) % len(stages)]
    return Command(f"set stage={_as_one_word(next_stage)}")


def _as_one_word(value: str) -> str:
    if " " in value:
        return f'"{value}"'
    return value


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
