"""Merge a person's edits of a template with those of a newer release, line by line."""

from dataclasses import dataclass
from difflib import SequenceMatcher


@dataclass(frozen=True, order=True)
class Edit:
    """Lines that take the place of the old template's `[start:end]`."""

    start: int
    end: int
    lines: tuple[str, ...]


class Conflict(Exception):
    """Both sides changed the same line of the old template."""

    def __init__(self, line: str) -> None:
        self.line = line


def merge(old: str, edited: str, new: str) -> str:
    """Return `old` with the edits of both sides.

    Unlike in Git, edits that only touch don't conflict. A person's `with:` line often stands just where a release adds
    one, and both are kept.
    """
    old_lines = old.splitlines()
    merged: list[str] = []
    position = 0
    for edit in sorted({*_edits(old, edited), *_edits(old, new)}):
        if edit.start < position:
            raise Conflict(old_lines[edit.start].strip())
        merged += old_lines[position : edit.start]
        merged += edit.lines
        position = edit.end
    return "\n".join([*merged, *old_lines[position:]]) + "\n"


def distance(old: str, edited: str) -> int:
    """Return how many lines were removed and added."""
    return sum(edit.end - edit.start + len(edit.lines) for edit in _edits(old, edited))


def _edits(old: str, edited: str) -> list[Edit]:
    lines = edited.removesuffix("\n").split("\n")
    trimmed = [line.rstrip() for line in lines]  # spaces at the end of a line are no edit
    opcodes = SequenceMatcher(None, old.splitlines(), trimmed, autojunk=False).get_opcodes()
    return [Edit(start, end, tuple(lines[first:last])) for kind, start, end, first, last in opcodes if kind != "equal"]
