"""Reads the values of one criterion's procedure lines, and gives each error its line number."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.goal.inline import CODE_SPAN, literal
from bot.goal.lines import Line
from bot.goal.values import plain_value, read_list, unquoted
from bot.goal.written import WrittenCriterion

T = TypeVar("T")

# "contact/", "notes/1", "a.csv" or "*.md", but not "24/7" or "the bank".
_LOOKS_LIKE_PATH = re.compile(r"\w/\B|\D/|\.[a-z]|\*\.")
# [the log](contact/log.csv), but not a link to a web page.
_LOCAL_LINK = re.compile(r"\[[^\[\]]*\]\(<?(?!\w+://)([^<>]+)>?\)")
# The backslash in contact\log.csv, but not the escape in my\_log.csv.
_WINDOWS_SLASH = re.compile(r"(?<=\w)\\(?=[\w*])(?!_)")
_WRAPPED_CODE_SPAN = CODE_SPAN.replace(r"[^\n]", ".")
# What may follow a command in backticks: a full stop, or a remark such as " (slow)" or " - needs Docker".
_AFTER_COMMAND = r"\.?| +[(#–—-][^`]*"


class LineReader:
    """Looks up a criterion's lines by key, and parses their values."""

    def __init__(self, written: WrittenCriterion, folder: str) -> None:
        self.written = written
        self.folder = folder
        self._lines = written.lines
        self._ideal_path = paths.resolve(folder, paths.IDEAL)

    def error(self, message: str, line: Line) -> IdyllError:
        return IdyllError(message, self._ideal_path, line.number)

    def lines(self, *keys: str) -> list[Line]:
        return [line for line in self._lines if line.key in keys]

    def value(self, key: str, parse: Callable[[str], T], lenient: bool = False) -> T | None:
        """Parse the one line with this key, if there is one. With `lenient`, return None in place of an error."""
        lines = self.lines(key)
        if not lines:
            return None
        try:
            if len(lines) > 1:
                raise self.error(f"`{key}:` is already on line {lines[0].number}. Keep one.", lines[1])
            return self.parse_plain(lines[0], parse)
        except IdyllError:
            if lenient:
                return None
            raise

    def parse_plain(self, line: Line, parse: Callable[[str], T]) -> T:
        """Parse a line's value without its Markdown."""
        return self.parse_raw(line, lambda markdown: parse(plain_value(markdown)))

    def parse_raw(self, line: Line, parse: Callable[[str], T]) -> T:
        """Parse a line's value as it was typed."""
        if not line.value.strip():
            raise self.error(f"`{line.key}:` has no value. Write one after the colon, or remove the line.", line)
        try:
            return parse(line.value)
        except IdyllError as error:
            raise self.error(error.message, line) from None

    def command(self, line: Line) -> str:
        """Return the command of a `run:` line."""
        if self.written.in_table and self.written.prose:
            raise self.error("This row has more cells than the table has columns. Put the command in backticks.", line)
        if line.fenced and line.value.strip():
            return line.value
        return self.parse_raw(line, _read_command)

    def path(self, line: Line) -> str:
        """Return the path that a line holds, still relative to the idyll's folder."""
        return self.parse_raw(line, self._read_path)

    def all_paths(self, key: str, lenient: bool = False) -> tuple[str, ...]:
        """Return the paths on all lines with this key, each once. With `lenient`, skip lines that read as prose."""
        listed = []
        for line in self.lines(key):
            if lenient and not _LOOKS_LIKE_PATH.search(line.value):
                continue
            values = read_list(line.value) or [""]  # An empty list is reported as a missing value.
            listed += [self.path(replace(line, value=value)) for value in values]
        return tuple(dict.fromkeys(listed))

    def _read_path(self, markdown: str) -> str:
        if link := _LOCAL_LINK.fullmatch(markdown):
            path = unquote(link[1])
        else:
            path = unquoted(literal(_WINDOWS_SLASH.sub("/", markdown)))
        paths.resolve(self.folder, paths.split_section(path)[0])  # This refuses a path that leaves the repository.
        return path


def _read_command(markdown: str) -> str:
    """Return the command as typed. Nothing in it is Markdown, except a code span round the whole."""
    if markdown.split("\n")[0] in ("|", "|-", ">", ">-"):
        raise IdyllError("This is Markdown, not YAML. Put a script in a fenced code block under `run:`.")
    text = re.sub(r"(?<!\\)\n", " ", markdown)  # A line break after a backslash is the shell's, and stays.
    if not text.startswith("`"):
        return text
    span = re.match(_WRAPPED_CODE_SPAN, text, re.S)
    if not span or not span["code"].strip() or not re.fullmatch(_AFTER_COMMAND, text[span.end() :]):
        raise IdyllError(
            "It isn't clear where this command ends. Put all of it, and no more, in one pair of backticks."
        )
    return span["code"].strip()
