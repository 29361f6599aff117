"""What the bot says when it proposes or reopens a lock, selects parts, or overrides the gate."""

from collections.abc import Sequence

from bot.core.doc import Code, Command, Doc, Items, Line, Ref, Span, Strong
from bot.core.text import listing, one_line
from bot.locks.lock import Lock
from bot.locks.selection import Pick
from bot.progress.aim import Aim

MEASURED_LATER: Doc = [(Strong("The parts fit together."), " The gate's answer comes on the pull request.")]


def _describe_pins(lock: Lock) -> Doc:
    """Say what the lock will hold, and who checks it."""
    if lock.prose_only:
        files = listing([f"`{pattern}`" for pattern in lock.about]) or "this idyll's files"
        return [f"It pins nothing, so the judge will check each change to {files} against it."]
    lines: list[Line] = [*map(Code, lock.pins)]
    for passage in lock.passages:
        lines.append((f"“{one_line(passage.text, 120)}” in ", Code(passage.path), ", wherever it moves"))
    return ["It pins:", Items(lines)]


def settled_decision(criterion_titles: Sequence[str], how: str) -> str:
    if not criterion_titles:
        return f"Chosen: {how}"
    return f"Chosen for {listing([f'“{title}”' for title in criterion_titles])}: {how}"


def carried_lock(lock: Lock) -> Doc:
    """Say what a pull request's lock holds, and how to merge without it."""
    lead = ("Merging adds the lock ", Code(lock.name), ". To merge without it, say ", Command("unlock"), ".")
    return [lead, *_describe_pins(lock)]


def lock_reply(lock: Lock) -> Doc:
    return [Strong(f"The lock `{lock.name}` comes into force when it is merged."), *_describe_pins(lock)]


def lock_pull_body(lock: Lock) -> Doc:
    return [f"Merge this to settle it: “{lock.decision}”", *_describe_pins(lock)]


def reopen_reply(lock: Lock) -> Doc:
    return [(Strong(f"The lock `{lock.name}` is reopened."), " It holds until the proposal to lift it is merged.")]


def lifted_here(lock: Lock) -> Doc:
    return [(Strong(f"The lock `{lock.name}` is reopened."), " Merging this pull request lifts it and records why.")]


def unlocked(names: Sequence[str]) -> Doc:
    return [(Strong("Merging this locks nothing."), f" Taken off: {listing([f'`{name}`' for name in names])}.")]


def lift_pull_body(lock: Lock, who: str, why: str) -> Doc:
    return [f"Merge this to lift the lock `{lock.name}`: “{lock.decision}”", f"{who} reopened it: “{why}”"]


def overridden(sha: str) -> Doc:
    lead = Strong(f"The gate will pass {sha[:7]}.")
    return [(lead, " The record names that commit alone, so a new push is checked.")]


def selection_title(picks: Sequence[Pick]) -> str:
    sources = dict.fromkeys(_source_name(pick) for pick in picks)
    return f"Keep parts of {listing(list(sources))}"


def selection(picks: Sequence[tuple[Pick, str]], lock: Lock | None, aims: Sequence[Aim]) -> Doc:
    """Describe a selection's pull request. Each pick comes with the commit that it was taken from."""
    parts = [(_part_name(pick), " from ", _source_link(pick), f" at {sha[:7]}") for pick, sha in picks]
    locking: Line = ""
    if lock:
        locking = ("Merging also locks what is kept. To merge without that, say ", Command("unlock"), ".")
    return ["This keeps:", Items(parts), locking, *(aim.line for aim in aims)]


def _part_name(pick: Pick) -> Span:
    if not pick.path:
        return "Everything"
    return Code(pick.written.partition(":")[2])


def _source_link(pick: Pick) -> Span:
    if pick.source.isdecimal():
        return Ref(int(pick.source))
    return Code(pick.source)


def _source_name(pick: Pick) -> str:
    if pick.source.isdecimal():
        return f"PR {pick.source}"
    return pick.source
