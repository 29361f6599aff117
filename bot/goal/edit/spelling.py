"""Text as Markdown that the parser reads back as that text, and as nothing more."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.text import one_line
from bot.goal.lines import KEYS

_MARKUP = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s=\d])|(?<=<)!|&(?=#|\w+;)|(?<=\{)#")
_OPENS_BLOCK = re.compile(rf"^[-+#>=|%]|(?<=\d)[.)](?= )|(?i:^(?:{'|'.join(KEYS)}) ?)[:：]")


class ProcedureLine(NamedTuple):
    """One procedure line."""

    key: str
    value: str


@dataclass(frozen=True)
class NewCriterion:
    title: str
    steps: Sequence[ProcedureLine]


def spelled(step: ProcedureLine) -> ProcedureLine:
    if step.key == "ask":
        return ProcedureLine("ask", _escaped(step.value))
    value = _visible(step.value).strip()
    value = value if "`" in value[1:-1] or value[:1] + value[-1:] != "``" else value[1:-1]
    if not value or (step.key != "run" and not _MARKUP.search(value)):
        return ProcedureLine(step.key, value)
    fence = "`" * (1 + max(map(len, re.findall("`+", value)), default=0))
    return ProcedureLine(step.key, f"{fence} {value} {fence}" if "`" in value else f"`{value}`")


def title(text: str) -> str:
    return _OPENS_BLOCK.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", _escaped(text))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(_visible(text)))


def _visible(text: str) -> str:
    """On one line, and with nothing that a reviewer couldn't see. Persian and emoji need their joiners."""
    return "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text)
