"""Set values in a note's frontmatter. Its other lines, comments and order stay as they were written."""

import re
from collections.abc import Mapping

from bot.core.errors import IdyllError
from bot.core.markdown import read_page, write_page
from bot.records.names import key

_FENCE = re.compile(r"\s*-{3,}\s*")
_CONTINUATION = re.compile(r"[ \t]|- |$")
"""The start of a line that belongs to the field above it: an indented line, `- a`, or an empty one."""
_BLANK_OR_COMMENT = re.compile(r"\s*(#.*)?")
_TRAILING_COMMENT = re.compile(r"""[^:]*:(?:\s*"[^"]*"|\s*'[^']*'|[^#'"]*?)(\s+#.*)""")
"""Captures ` # why` in `stage: "a # b" # why`."""


def with_values(text: str, values: Mapping[str, object], path: str) -> str:
    """Return the note's text with these values set. `path` names the note in an error."""
    for name, value in values.items():
        text = _with_value(text, name, value, path)
    return text


def _with_value(text: str, name: str, value: object, path: str) -> str:
    page = read_page(text, path)
    name = next((written for written in page.meta if key(written) == key(name)), name)
    if page.meta.get(name) == value:
        return text
    new_line = write_page({name: value}).removeprefix("---\n").removesuffix("\n---\n")
    if not page.head:
        return f"---\n{new_line}\n---\n{text}"

    lines = text.split("\n")
    opening, closing = [index for index, line in enumerate(lines) if _FENCE.fullmatch(line)][:2]
    start = end = closing
    if name in page.meta:
        start = _field_start(lines, name, opening, closing)
        end = _field_end(lines, start, closing)
        if comment := _TRAILING_COMMENT.fullmatch(lines[start]):
            new_line += comment[1]

    edited = "\n".join([*lines[:start], new_line, *lines[end:]])
    if not _reads_as(edited, {**page.meta, name: value}, path):
        fix = "Write it as one `key: value` line for each field, each at the left margin."
        raise IdyllError(f"`{name}` can't be set without changing the rest of this frontmatter. {fix}", path, start + 1)
    return edited


def _field_start(lines: list[str], name: str, opening: int, closing: int) -> int:
    """Return the index of the line that starts with `name:` or `"name":`, or else that of the closing fence."""
    pattern = re.compile(rf"['\"]?{re.escape(name)}['\"]?\s*:")
    for index in range(opening, closing):
        if pattern.match(lines[index]):
            return index
    return closing


def _field_end(lines: list[str], start: int, closing: int) -> int:
    """Return the index after a field's last line. The blank lines and comments that follow it are no part of it."""
    end = min(start + 1, closing)
    while end < closing and _CONTINUATION.match(lines[end]):
        end += 1
    while end > start + 1 and _BLANK_OR_COMMENT.fullmatch(lines[end - 1]):
        end -= 1
    return end


def _reads_as(text: str, meta: Mapping[str, object], path: str) -> bool:
    try:
        return read_page(text, path).meta == meta
    except IdyllError:
        return False
