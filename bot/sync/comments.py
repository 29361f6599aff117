"""Finds the commands in a comment, as people type them on a phone."""

import re
from dataclasses import dataclass

from bot.core.markdown import blocks
from bot.core.words import split_words
from bot.sync.markers import marker_of

MAX_COMMANDS = 10
# For example `/idyll log weight=80`, or `/idyll` alone.
_COMMAND = re.compile(r"/idyll(?:\s+(.*))?", re.I)
# A `code span` or an <!-- HTML comment -->, which may run over several lines.
_SPAN = re.compile(r"(?s)`[^`]*`|<!--.*?-->")


@dataclass(frozen=True)
class TypedCommand:
    verb: str
    arguments: tuple[str, ...]


def commands_in(body: str) -> list[TypedCommand]:
    """Parse each line that starts with `/idyll`, outside quotes, code and HTML. The bot's own comments have none."""
    if "/idyll" not in body.lower() or marker_of(body):
        return []
    commands = []
    for paragraph in _top_level_paragraphs(body):
        for line in paragraph.split("\n"):
            if match := _COMMAND.fullmatch(line.strip()):
                commands.append(_parse_command(match[1] or ""))
    return commands


def _top_level_paragraphs(body: str) -> list[str]:
    tokens = blocks(body)
    lines = body.split("\n")
    paragraphs = []
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open" and token.level == 0 and token.map:
            start, end = token.map
            paragraph = "\n".join(lines[start:end])
            if "\n" in tokens[index + 1].content:
                paragraph = _unwrap_spans(paragraph)
            paragraphs.append(paragraph)
    return paragraphs


def _unwrap_spans(paragraph: str) -> str:
    """Remove the line breaks inside code spans and HTML comments, so that no line can start in one."""
    return _SPAN.sub(lambda span: span[0].replace("\n", " "), paragraph)


def _parse_command(text: str) -> TypedCommand:
    verb, *arguments = split_words(text) or ["help"]
    return TypedCommand(verb.lower(), tuple(arguments))
