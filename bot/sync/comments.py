"""Finds the commands in a comment, as people type them on a phone. Anyone can write one, so it takes linear time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.core.markdown import blocks
from bot.core.words import split_words
from bot.sync.markers import marker_of

MAX_COMMANDS = 10
# For example `/idyll log weight=80`, or `/idyll` alone.
_COMMAND = re.compile(r"/idyll(?:\s+(.*))?", re.I | re.S)
# What opens a `code span` or an <!-- HTML comment -->. Either may run over several lines.
_OPENER = re.compile(r"`|<!--")
_CLOSERS = {"`": "`", "<!--": "-->"}
_BREAK_IN_SPAN = "\r"
"""Stands for a line break inside a span. The body's own carriage returns are gone by then."""


@dataclass(frozen=True)
class TypedCommand:
    verb: str
    arguments: tuple[str, ...]
    below: str = ""
    """The text between it and the next command, as typed."""
    text: str = field(default="", compare=False)
    """All that follows `/idyll`, up to the next command, as typed."""
    plain: bool = False
    """Whether it stands for a comment's plain words, which are kept whole."""


@dataclass(frozen=True)
class _CommandLine:
    text: str
    """What follows `/idyll`."""
    start: int
    end: int
    """The index of the body's first line after it."""


def commands_in(body: str) -> list[TypedCommand]:
    """Parse each line that starts with `/idyll`, outside quotes, code and HTML. The bot's own comments have none."""
    if "/idyll" not in body.lower() or marker_of(body):
        return []
    lines = _lines(body)
    command_lines = list(_command_lines(lines))
    starts = [*(line.start for line in command_lines), len(lines)]
    commands = []
    for line, next_start in zip(command_lines, starts[1:], strict=True):
        verb, *arguments = split_words(line.text) or ["help"]
        below = _without_blank_ends(lines[line.end : next_start])
        text = "\n".join(lines[line.start : next_start]).strip()[len("/idyll") :].lstrip()
        commands.append(TypedCommand(verb.lower(), tuple(arguments), below, text))
    return commands


def text_above(body: str) -> str:
    """Return what a comment says before its first command."""
    lines = _lines(body)
    end = next((line.start for line in _command_lines(lines)), len(lines))
    return _without_blank_ends(lines[:end])


def _lines(body: str) -> list[str]:
    return body.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _command_lines(lines: Sequence[str]) -> Iterator[_CommandLine]:
    for token in blocks("\n".join(lines)):
        if token.type != "paragraph_open" or token.level or not token.map:
            continue
        start, paragraph_end = token.map
        for line in _unwrap_spans("\n".join(lines[start:paragraph_end])).split("\n"):
            end = start + 1 + line.count(_BREAK_IN_SPAN)
            if match := _COMMAND.fullmatch(line.replace(_BREAK_IN_SPAN, " ").strip()):
                yield _CommandLine(match[1] or "", start, end)
            start = end


def _unwrap_spans(paragraph: str) -> str:
    """Replace the line breaks inside code spans and HTML comments, so that no line can start in one."""
    last_closer = {opener: paragraph.rfind(closer) for opener, closer in _CLOSERS.items()}
    parts = []
    position = 0
    while opener := _OPENER.search(paragraph, position):
        end = opener.end()
        if end <= last_closer[opener[0]]:  # without this, each unclosed opener would search all the rest
            closer = _CLOSERS[opener[0]]
            end = paragraph.index(closer, end) + len(closer)
        parts.append(paragraph[position : opener.start()])
        parts.append(paragraph[opener.start() : end].replace("\n", _BREAK_IN_SPAN))
        position = end
    return "".join([*parts, paragraph[position:]])


def _without_blank_ends(lines: Sequence[str]) -> str:
    for index, line in enumerate(lines):
        if line.strip():
            return "\n".join(lines[index:]).rstrip()
    return ""
