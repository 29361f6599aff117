"""The notes that the bot keeps at the end of a pull request's description, each between two hidden lines.

The lines are a stored format.
"""

import re
from urllib.parse import quote, unquote

from bot.core.markdown import blocks

_OPENING = re.compile(r"<!-- idyll:note key=(\S+) -->")
"""For example: <!-- idyll:note key=gate -->"""
_CLOSING = "<!-- /idyll:note -->"


def note_keys(description: str) -> list[str]:
    return list(_note_ranges(_lines(description)))


def with_note(description: str, key: str, text: str) -> str:
    """Return a description with this note in the place of the one with its key, or else at the end."""
    lines = _lines(description)
    note = [f"<!-- idyll:note key={quote(key, safe=':/')} -->", "", "---", "", text.strip(), "", _CLOSING]
    if place := _note_ranges(lines).get(key):
        lines[place] = note
    else:
        lines += ["", *note]
    return "\n".join(lines)


def _lines(description: str) -> list[str]:
    return description.rstrip().replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _note_ranges(lines: list[str]) -> dict[str, slice]:
    """Return the lines of each note, by its key. A worker's words are in a code block, so they can open none."""
    ranges = {}
    key = ""
    start = 0
    for token in blocks("\n".join(lines)):
        if token.type != "html_block" or token.level or not token.map:
            continue
        if opening := _OPENING.fullmatch(token.content.strip()):
            key = unquote(opening[1])
            start = token.map[0]
        elif key and token.content.strip() == _CLOSING:
            ranges[key] = slice(start, token.map[1])
            key = ""
    return ranges
