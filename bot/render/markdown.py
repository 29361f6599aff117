"""Renders a document as GitHub's Markdown."""

import html
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from bot.core import doc as d
from bot.core.paths import LEDGER_BRANCH
from bot.core.result import Citation, Verdict
from bot.core.said import day_of_words
from bot.render import escape

MAX_BYTES = 58_000  # GitHub takes about 65,000, and a marker goes in front
MARKS = {Verdict.SATISFIED: "✅", Verdict.NOT_SATISFIED: "❌", Verdict.NOT_VERIFIABLE: "❔"}


@dataclass(frozen=True)
class Links:
    """Where citations point: into `ref` at the address `web` or, with no `web`, to a path relative to `folder`."""

    web: str = ""
    ref: str = ""
    folder: str = "."

    def to(self, citation: Citation) -> str:
        """Return the address of the cited lines."""
        anchor = f"?plain=1#L{citation.line}"
        if citation.end not in (None, citation.line):
            anchor += f"-L{citation.end}"
        if citation.part:
            anchor = ""
        if self.web:
            return f"{self.web}/blob/{quote(self.ref)}/{quote(citation.path)}{anchor}"
        relative_path = posixpath.relpath("/" + citation.path, "/" + self.folder)
        return f"{quote(relative_path)}{anchor}"


def markdown(doc: d.Doc, links: Links, limit: int = MAX_BYTES) -> str:
    """Render a document. If it is over `limit` bytes, cut it short and say so."""
    text = _blocks(doc, links)
    data = text.encode()
    if len(data) <= limit:
        return text
    start = data[: limit - 200].decode(errors="ignore")
    whole_lines = start.rpartition("\n")[0]  # a cut inside a line could leave a code span open
    return f"{whole_lines}\n\n(Cut here: GitHub takes no more. `idyll status` in a shell shows everything.)"


def _blocks(doc: d.Doc, links: Links) -> str:
    rendered = [_block(block, links) for block in doc]
    return "\n\n".join(filter(None, rendered))


def _block(block: d.Block, links: Links) -> str:
    match block:
        case d.Heading(line, level):
            return f"{'#' * level} {_line(line, links)}"
        case d.Items(lines):
            return "\n".join(f"- {escape.line_start(_line(line, links))}" for line in lines)
        case d.Table():
            return _table(block, links)
        case d.Pre(text):
            if not text.strip():
                return ""
            return escape.code_block(text)
        case d.Picture():
            return _picture(block, links)
        case d.Group():
            return _group(block, links)
        case _:
            return escape.line_start(_line(block, links))


def _picture(picture: d.Picture, links: Links) -> str:
    # This form of address is served with the reader's own rights, so it works in a private repository.
    address = f"{links.web}/blob/{LEDGER_BRANCH}/{quote(picture.path)}?raw=true"
    caption = escape.line_start(_line(picture.caption, links))
    return f"![{_line(picture.alt, links)}]({address})\n\n{caption}".rstrip()


def _table(table: d.Table, links: Links) -> str:
    if not table.rows:
        return ""
    rows = [_cells(table.header, links), ["---"] * len(table.header)]
    rows += [_cells(row, links) for row in table.rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _cells(row: Sequence[d.Line], links: Links) -> list[str]:
    return [_line(cell, links).replace("|", "\\|") for cell in row]


def _group(group: d.Group, links: Links) -> str:
    """Render a group's blocks, folded under its summary if it has one."""
    content = _blocks(group.blocks, links)
    if not group.summary or not content:
        return content
    label = html.escape(escape.title(group.summary))
    return f"<details><summary>{label}</summary>\n\n{content}\n\n</details>"


def _line(line: d.Line, links: Links) -> str:
    """Render a line's pieces and join them, so that no two neighbours form new markup."""
    text = ""
    for piece in _pieces(line, links):
        if text.endswith("!") and piece.startswith("["):  # would make a picture of our link
            text = text[:-1] + "\\!"
        if text.endswith("`") and piece.startswith("`"):  # would merge two code spans
            text += " "
        text += piece
    return text


def _pieces(line: d.Line, links: Links) -> Iterator[str]:
    """Yield the Markdown of each span. Neighbouring strings are escaped as one, since markup may straddle them."""
    for is_text, spans in groupby(d.spans_of(line), key=lambda span: isinstance(span, str)):
        if is_text:
            yield from _text_pieces("".join(map(str, spans)), links)
        else:
            yield from (_span(span, links) for span in spans)


def _text_pieces(text: str, links: Links) -> Iterator[str]:
    for is_code, part in escape.split_code(text):
        if not is_code:
            yield from _prose_pieces(part)
        elif part.startswith("idyll "):
            yield _command(part, links)
        else:
            yield escape.code(part)


def _prose_pieces(text: str) -> Iterator[str]:
    for is_autolink, part in escape.split_autolinks(text):
        if is_autolink:
            yield escape.code(part)
        else:
            yield escape.prose(part)


def _command(command: str, links: Links) -> str:
    """Render a command such as 'idyll log'. On GitHub it is typed with a slash in front."""
    if links.web:
        return escape.code(f"/{command}")
    return escape.code(command)


def _span(span: d.Span, links: Links) -> str:
    match span:
        case d.Strong(text) if text.strip():
            return f"**{_line(text.strip(), links)}**"
        case d.Code(text):
            return escape.code(text)
        case d.Command(words):
            return _command(f"idyll {words}", links)
        case d.Ref(number):
            return f"#{number}"
        case d.Link(text, path) if links.web:
            return f"[{_line(text, links)}]({links.web}/{quote(path)})"
        case d.Link(text):
            return _line(text, links)
        case Citation() if not span.is_in_a_file:
            return escape.code(span.place)
        case Citation() if day := day_of_words(span.path):
            return f"[said on {day.day} {day:%b}]({links.to(span)})"
        case Citation():
            return f"[{escape.code(span.place)}]({links.to(span)})"
        case d.Mark(verdict):
            return MARKS[verdict]
        case _:
            return ""
