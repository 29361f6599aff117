"""Finds the commands in a comment, as people type them on a phone."""

import re
from dataclasses import dataclass

from bot.core.markdown import blocks
from bot.core.words import split_words
from bot.sync.markers import marker_of

MAX_COMMANDS = 10
_COMMAND = re.compile(r"/idyll(?:\s+(.*))?", re.I)


@dataclass(frozen=True)
class TypedCommand:
    verb: str
    arguments: tuple[str, ...]


def commands_in(body: str) -> list[TypedCommand]:
    """Each line that starts with `/idyll`, outside quotes, code and HTML. A comment of the bot's own has none."""
    if "/idyll" not in body.lower() or marker_of(body):
        return []
    tokens, source, found = blocks(body), body.split("\n"), []
    for at, token in enumerate(tokens):
        if token.type == "paragraph_open" and token.level == 0 and token.map:
            written = "\n".join(source[token.map[0] : token.map[1]])
            visible = _without_spans(written) if "\n" in tokens[at + 1].content else written
            found += [
                _typed(match[1] or "") for line in visible.split("\n") if (match := _COMMAND.fullmatch(line.strip()))
            ]
    return found


def _without_spans(paragraph: str) -> str:
    """Without the line breaks inside code spans and HTML comments, so no line can start in one."""
    return re.sub(r"(?s)`[^`]*`|<!--.*?-->", lambda span: span[0].replace("\n", " "), paragraph)


def _typed(text: str) -> TypedCommand:
    verb, *arguments = split_words(text) or ["help"]
    return TypedCommand(verb.lower(), tuple(arguments))
