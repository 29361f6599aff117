"""Finds the files that a page lists or points to. What it can't tell from ordinary prose, it leaves out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.core.markdown import blocks

if TYPE_CHECKING:
    from markdown_it.token import Token

_NAME = r"[\w.][\w./-]{0,200}"
# A name at the start of an item or a cell, and then its description: "`src/`: the code" or "IDEAL.md holds the goal".
_ENTRY = re.compile(rf"[*_]{{0,2}}(?P<link>\[)?(?P<tick>`)?(?P<name>{_NAME})(?(tick)`)(?=[\s\]*:,]|$)")
# A line of a drawn tree, such as "├── src/  # the code".
_TREE_LINE = re.compile(rf"[\s│├└─|`+-]*(?P<name>{_NAME})(?:\s*$|\s\s|\s[#←—–-]\s|:\s)")
# Prose that sends the reader to a file, such as "Read `notes.md` first".
_POINTER = re.compile(rf"(?i)\b(?:read|see|consult|(?:is|are|lives?|kept|described|listed) in) `(?P<name>{_NAME})`")
_TREE_FENCES = ("", "text", "txt", "tree", "plain", "plaintext")
_BLOCKS = ("bullet_list_open", "ordered_list_open", "table_open", "fence", "code_block", "paragraph_open")


@dataclass(frozen=True)
class Mention:
    name: str
    line: int
    words: str
    """The item, row or paragraph in which it stands."""
    marked: bool = True
    """Whether it is set off as code, which an ordinary word isn't."""
    linked: bool = False


@dataclass
class FileList:
    """The names in one list, table or drawn tree, or those that one paragraph points to."""

    line: int
    title: str
    """The heading above it, and the paragraph that leads into it."""
    is_prose: bool
    mentions: list[Mention] = field(default_factory=list)


def file_lists(body: str) -> list[FileList]:
    tokens = list(blocks(body))
    lines = body.split("\n")
    found: list[FileList] = []
    heading = ""
    lead_in = ""
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        if token.type == "heading_open":
            heading = tokens[index + 1].content
            lead_in = ""
        elif token.level == 0 and token.type in _BLOCKS:
            is_prose = token.type == "paragraph_open"
            found.append(FileList(token.map[0] + 1, f"{heading} {lead_in}", is_prose))
            lead_in = ""
            if is_prose and tokens[index + 1].content.endswith(":"):
                lead_in = tokens[index + 1].content
        if found:
            found[-1].mentions += _mentions(token, tokens[max(0, index - 2)], lines)
    return found


def _mentions(token: "Token", container: "Token", lines: Sequence[str]) -> Iterator[Mention]:
    """Yield the names in a token. `container` is the token two before it, which opens its item or its row."""
    assert token.map
    first = token.map[0] + 1
    if token.type == "code_block":
        yield from _tree_mentions(token.content, first)
    elif token.type == "fence" and token.info.strip() in _TREE_FENCES:
        yield from _tree_mentions(token.content, first + 1)
    elif token.type == "inline":
        words = " ".join(lines[token.map[0] : token.map[1]])
        entry = _ENTRY.match(token.content)
        if entry and container.type in ("list_item_open", "tr_open"):
            yield Mention(entry["name"].rstrip("."), first, words, bool(entry["tick"]), bool(entry["link"]))
        for pointer in _POINTER.finditer(token.content):
            yield Mention(pointer["name"], first + token.content.count("\n", 0, pointer.start()), words)


def _tree_mentions(text: str, first: int) -> Iterator[Mention]:
    for number, line in enumerate(text.split("\n"), first):
        if match := _TREE_LINE.match(line):
            is_root = number == first and "─" in text and "─" not in line
            if not is_root:
                yield Mention(match["name"], number, line)
