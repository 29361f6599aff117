"""Spells text as Markdown that the parser reads back as that text, and as nothing more."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.text import one_line
from bot.goal.lines import KEYS

# A character that could be read as markup: any of \`*[]~, the _ at a word's edge, or the start of <b>, &amp; or {#id}.
_MARKUP = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s=\d])|(?<=<)!|&(?=#|\w+;)|(?<=\{)#")
# What would make a title something else: the "#" of "# a", the "." of "1. a" or the "run:" of "run: a".
_OPENS_BLOCK = re.compile(rf"^[-+#>=|%]|(?<=\d)[.)](?= )|(?i:^(?:{'|'.join(KEYS)}) ?)[:：]")
_JOINERS = "\u200c\u200d"


class ProcedureLine(NamedTuple):
    """A `key: value` line that is to be written under a criterion."""

    key: str
    value: str


@dataclass(frozen=True)
class NewCriterion:
    """A criterion that is to be written, with its procedure lines."""

    title: str
    lines: Sequence[ProcedureLine]


def spelled(line: ProcedureLine) -> ProcedureLine:
    """Return the line with its value as Markdown: a question escaped, and a command or any markup in backticks."""
    if line.key == "ask":
        return ProcedureLine("ask", _escaped(line.value))
    value = _visible(line.value).strip()
    if value.startswith("`") and value.endswith("`") and "`" not in value[1:-1]:
        value = value[1:-1]
    if value and (line.key == "run" or _MARKUP.search(value)):
        value = _code_span(value)
    return ProcedureLine(line.key, value)


def title(text: str) -> str:
    """Return the text as the Markdown of a title."""
    return _OPENS_BLOCK.sub(_escape_last_character, _escaped(text))


def _escape_last_character(match: re.Match[str]) -> str:
    return match[0][:-1] + "\\" + match[0][-1]


def _code_span(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    longest_run = max(len(run) for run in re.findall("`+", text))
    ticks = "`" * (longest_run + 1)
    return f"{ticks} {text} {ticks}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(_visible(text)))


def _visible(text: str) -> str:
    """Put a space for each line break, and for anything a reviewer couldn't see. Persian and emoji keep joiners."""
    invisible = [char for char in set(text) if not char.isprintable() and char not in _JOINERS]
    return text.translate({ord(char): " " for char in invisible})
