"""Reads a Markdown file's frontmatter and outline. Lines count from 1, and a range includes its last line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from bot.core.errors import IdyllError
from bot.core.text import slug

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_FRONTMATTER_CHARS = 100_000
MAX_FRONTMATTER_DEPTH = 20
_UNQUOTED_MENTION = re.compile(r"(?m)^([\w-]+: +)(@.*)")
"""Matches `assignee: @name`. YAML forbids it, but task trackers write it."""
_OPENING_RULE = re.compile(r"\s*-{3,}[ \t]*\n")
"""Matches the `---` line that opens frontmatter."""
_DEEPEST_HEADING = 6


@dataclass(frozen=True)
class Page:
    """A Markdown file. Frontmatter values are strings, lists and dicts, never guessed at: `no` stays 'no'."""

    meta: Mapping[str, Any]
    body: str
    """The text with the frontmatter blanked out, so its line numbers are the file's."""
    head: str = ""
    """The frontmatter as it is written, with its `---` lines."""

    def line_of(self, key: str) -> int:
        """Return the line on which a frontmatter key is written, with or without quotes, or 1 if there is none."""
        match = re.search(rf"(?m)^[ \t]*['\"]?{re.escape(key)}['\"]?\s*:", self.head)
        if not match:
            return 1
        return self.head.count("\n", 0, match.start()) + 1


def read_page(text: str, path: str) -> Page:
    """Split a file into frontmatter and body. Raise IdyllError if the frontmatter can't be read."""
    if not _OPENING_RULE.match(text):
        return Page({}, text)
    from frontmatter.default_handlers import YAMLHandler

    try:
        source, body = YAMLHandler().split(text)
    except ValueError:  # a rule at the top of the page, never closed
        return Page({}, text)
    head = text[: len(text) - len(body)]
    first_line = head.count("\n", 0, head.find(source)) + 1
    meta = _load_yaml(source, path, first_line)
    if not isinstance(meta, dict):
        return Page({}, text)
    blank_lines = "\n" * head.count("\n")
    return Page(meta, blank_lines + body, head)


def _load_yaml(source: str, path: str, first_line: int) -> object:
    """Parse frontmatter that starts on `first_line` of its file."""
    import yaml

    if len(source) > MAX_FRONTMATTER_CHARS:
        raise IdyllError(f"The frontmatter is over the limit of {MAX_FRONTMATTER_CHARS:,} characters.", path, 1)
    source = _UNQUOTED_MENTION.sub(_quote_mention, source)
    try:
        if _may_have_aliases_or_deep_nesting(source):
            _refuse_aliases_and_deep_nesting(source, path, first_line)
        return yaml.load(source, yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", None) or "it can't be read"
        message = f"The frontmatter isn't valid YAML: {problem}. Write `key: value` lines, and quote unusual values."
        raise IdyllError(message, path, _line_in_file(getattr(error, "problem_mark", None), first_line)) from error


def _quote_mention(match: re.Match[str]) -> str:
    value = match[2].rstrip().replace("'", "''")
    return f"{match[1]}'{value}'"


def _may_have_aliases_or_deep_nesting(source: str) -> bool:
    """Return whether a second parse is needed. An alias takes a `*`, and each level of nesting one of `[{-:?`."""
    return "*" in source or sum(map(source.count, "[{-:?")) > MAX_FRONTMATTER_DEPTH


def _refuse_aliases_and_deep_nesting(source: str, path: str, first_line: int) -> None:
    import yaml

    depth = 0
    for event in yaml.parse(source, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.AliasEvent):
            message = "YAML aliases aren't read. Write the value out, in quotes if it starts with *."
            raise IdyllError(message, path, _line_in_file(event.start_mark, first_line))
        if depth > MAX_FRONTMATTER_DEPTH:
            message = f"The frontmatter nests deeper than the limit of {MAX_FRONTMATTER_DEPTH}."
            raise IdyllError(message, path, _line_in_file(event.start_mark, first_line))


def _line_in_file(mark: Any, first_line: int) -> int:
    """Return the file's line for a YAML parser's mark, or the frontmatter's first line if there is no mark."""
    if not mark:
        return first_line
    return first_line + int(mark.line)


def write_page(meta: Mapping[str, Any], body: str = "") -> str:
    """Return the text of a file that `read_page` reads back to the same strings."""
    import yaml

    class PlainDumper(yaml.SafeDumper):
        yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - with none, dates and numbers need no quotes

    source = yaml.dump(dict(meta), Dumper=PlainDumper, sort_keys=False, allow_unicode=True, width=10**6)
    head = f"---\n{source}---\n"
    if not body.strip():
        return head
    return f"{head}{body.strip()}\n"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def blocks(body: str) -> "list[Token]":
    """Parse the text into block tokens. An inline token's `content` is its Markdown as written."""
    return _parser().parse(body)


@dataclass(frozen=True)
class Section:
    """A heading and everything under it, sub-headings included."""

    title: str
    level: int
    line: int
    end: int


def sections(body: str) -> list[Section]:
    """Return a section for each heading, in order. Headings inside lists and quotes don't count."""
    tokens = blocks(body)
    last_line = body.rstrip("\n").count("\n") + 1
    # Going backwards, this holds the line on which a section of each level would end.
    end_by_level = dict.fromkeys(range(1, _DEEPEST_HEADING + 1), last_line)
    outline = []
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])  # the tag is "h1" to "h6"
            line = token.map[0] + 1
            outline.append(Section(tokens[index + 1].content, level, line, end_by_level[level]))
            for closed_level in range(level, _DEEPEST_HEADING + 1):
                end_by_level[closed_level] = line - 1
    outline.reverse()
    return outline


def find_sections(body: str, heading: str) -> list[Section]:
    """Return the sections with this heading, whatever its case and punctuation."""
    return [section for section in sections(body) if slug(section.title, 500) == slug(heading, 500)]


def keep_sections(text: str, kept: Iterable[Section]) -> str:
    """Blank the lines outside these sections, so that the lines inside keep their numbers."""
    kept_numbers = {number for section in kept for number in range(section.line, section.end + 1)}
    lines = text.split("\n")
    for index in range(len(lines)):
        if index + 1 not in kept_numbers:
            lines[index] = ""
    return "\n".join(lines)


def lines_of(text: str, first: int, last: int) -> str:
    """Return the lines from `first` to `last`."""
    return "\n".join(text.split("\n")[first - 1 : last])


def table_rows(tokens: "list[Token]", start: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and cells of each row, header first, of the table that opens at `tokens[start]`."""
    line = 0
    cells: list[str] = []
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.type == "table_close":
            return
        if token.type == "tr_open" and token.map:
            line = token.map[0] + 1
            cells = []
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close":
            yield line, cells
