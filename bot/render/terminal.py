"""Renders a document as text for a terminal or a pipe."""

import re
import unicodedata
from itertools import zip_longest

from click import style, unstyle

from bot.core import doc as d
from bot.core.result import Citation, Verdict
from bot.render.escape import printable

MARKS = {
    Verdict.SATISFIED: ("✓", "green"),
    Verdict.NOT_SATISFIED: ("✗", "red"),
    Verdict.NOT_VERIFIABLE: ("?", "yellow"),
}
_UNLIMITED_WIDTH = 10**9
_MIN_COLUMN_WIDTH = 24
_INDENT = "  "
_COLUMN_GAP = "  "


def terminal(doc: d.Doc, width: int | None = None) -> str:
    """Render a document. With a width it is wrapped and coloured. Without one it is plain, a paragraph to a line."""
    if width:
        return _document(doc, width)
    return unstyle(_document(doc, _UNLIMITED_WIDTH))


def _document(doc: d.Doc, width: int) -> str:
    """Render the blocks with a blank line between them, except before one that belongs to the line above it."""
    rows: list[str] = []
    for block in doc:
        block_rows = _block(block, width)
        attached = isinstance(block, d.Items) or (isinstance(block, d.Group) and not block.summary)
        if rows and block_rows and not attached:
            rows.append("")
        rows += block_rows
    return "\n".join(rows)


def _block(block: d.Block, width: int) -> list[str]:
    """Return the rows of text that show a block."""
    match block:
        case d.Heading(line, level) if level < 3:
            return _wrap(style(unstyle(_line(line)), bold=True, underline=True), width)
        case d.Heading(line):
            return _wrap(style(unstyle(_line(line)), bold=True), width)
        case d.Items(lines):
            return [row for line in lines for row in _wrap(_line(line), width, bullet="- ")]
        case d.Table():
            return _table(block, width)
        case d.Pre(text) | d.Picture(text=text):
            if not text.strip():
                return []
            return _indent(printable(text).rstrip().split("\n"))
        case d.Group(blocks, summary):
            rows = _indent([row for child in blocks for row in _block(child, width - len(_INDENT))])
            if summary and rows:
                rows.insert(0, style(_line(summary), bold=True))
            return rows
        case _:
            return _wrap(_line(block), width)


def _indent(rows: list[str]) -> list[str]:
    return [(_INDENT + row).rstrip() for row in rows]


def _wrap(text: str, width: int, bullet: str = "") -> list[str]:
    """Break text into rows at spaces. The first row starts with `bullet`, and the others line up under its text."""
    rows: list[str] = []
    prefix = bullet
    row_width = 0
    for word in text.split():
        width_with_word = row_width + 1 + _display_width(word)
        if rows and width_with_word <= width:
            rows[-1] += " " + word
            row_width = width_with_word
        else:
            rows.append(prefix + word)
            row_width = _display_width(rows[-1])
            prefix = " " * len(bullet)
    return rows


def _table(table: d.Table, width: int) -> list[str]:
    if not table.rows:
        return []
    records = [[style(name, dim=True) for name in table.header]]
    records += [list(map(_line, row)) for row in table.rows]
    widths = _column_widths(records, width)
    rows = []
    for cells in records:
        wrapped_cells = map(_wrap, cells, widths)
        for parts in zip_longest(*wrapped_cells, fillvalue=""):
            rows.append(_COLUMN_GAP.join(map(_pad, parts, widths)).rstrip())
    return rows


def _column_widths(records: list[list[str]], width: int) -> list[int]:
    """Fit each column to its cells, then narrow the widest until the table fits or none can be narrowed."""
    widths = [max(map(_display_width, column)) for column in zip(*records, strict=True)]
    room = width - len(_COLUMN_GAP) * len(widths)
    while sum(widths) > room and max(widths) > _MIN_COLUMN_WIDTH:
        widths[widths.index(max(widths))] -= 1
    return widths


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _display_width(text))


def _display_width(text: str) -> int:
    """Return how many columns the text takes. Colour codes take none, and a wide character such as 体 takes two."""
    visible = unstyle(text)
    if visible.isascii():
        return len(visible)
    wide_characters = sum(unicodedata.east_asian_width(character) in ("W", "F") for character in visible)
    return len(visible) + wide_characters


def _line(line: d.Line) -> str:
    return "".join(map(_span, d.spans_of(line)))


def _span(span: d.Span) -> str:
    match span:
        case d.Mark(verdict):
            symbol, colour = MARKS[verdict]
            return style(symbol, colour, bold=True)
        case d.Strong(text):
            return style(_plain(text), bold=True)
        case d.Code(text) | d.Link(text):
            return style(_plain(text), "cyan")
        case d.Command(words):
            return f"`idyll {_plain(words)}`"
        case d.Ref(number):
            return f"#{number}"
        case Citation():
            return style(_plain(span.place), "cyan")
        case _:
            return _plain(span)


def _plain(text: str) -> str:
    """Put text on one line, without control characters."""
    return re.sub(r"\s+", " ", printable(text))
