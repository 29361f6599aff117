"""What the bot says, before it becomes Markdown or terminal text.

A plain string is always text: the renderers escape it, and only a pair of backticks in it marks code. So nothing that
a person, a record or the model wrote can turn into markup, a mention or one of our markers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.result import Citation, Verdict


@dataclass(frozen=True)
class Strong:
    """Text in bold."""

    text: str


@dataclass(frozen=True)
class Code:
    """Text shown as inline code."""

    text: str


@dataclass(frozen=True)
class Ref:
    """An issue or a pull request."""

    number: int


@dataclass(frozen=True)
class Link:
    """A link to a page on GitHub. `path` is below the repository's web address, such as 'compare/idyll/state'."""

    text: str
    path: str


@dataclass(frozen=True)
class Command:
    """A verb to type: `/idyll log` on GitHub, `idyll log` in a shell."""

    words: str


@dataclass(frozen=True)
class Mark:
    """A verdict's tick, cross or question mark."""

    verdict: Verdict


Span = str | Strong | Code | Ref | Link | Command | Citation | Mark
Line = Span | tuple[Span, ...]
"""One span, or several that are written one after another."""


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int = 2


@dataclass(frozen=True)
class Items:
    """A bulleted list."""

    lines: Sequence[Line]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Line]]


@dataclass(frozen=True)
class Pre:
    """Text shown exactly as it is."""

    text: str


@dataclass(frozen=True)
class Picture:
    """An SVG at `path` on the ledger branch, and the text that stands for it in a terminal."""

    alt: str
    path: str
    text: str = ""
    caption: str = ""
    """What it shows, in words that stand under it on GitHub, where an image doesn't always load."""


@dataclass(frozen=True)
class Group:
    """Blocks that belong to the line above them: indented in a terminal, folded on GitHub if there is a summary."""

    blocks: "Doc"
    summary: str = ""


Block = Line | Heading | Items | Table | Pre | Picture | Group
Doc = Sequence[Block]
"""A bare line is a paragraph. Empty blocks are dropped."""


def spans_of(line: Line) -> tuple[Span, ...]:
    if isinstance(line, tuple):
        return line
    return (line,)


def titled(title: str, lines: Sequence[Line]) -> list[Block]:
    """Return a list under its title, or nothing if there are no lines."""
    if not lines:
        return []
    return [Heading(title, 3), Items(lines)]
