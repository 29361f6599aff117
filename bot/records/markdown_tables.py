"""Read Markdown tables, including the rows that people add after a blank line."""

import re
from collections.abc import Iterator

from bot.core.errors import IdyllError
from bot.core.markdown import blocks, table_rows
from bot.records.grid import Row
from bot.records.table import File
from bot.records.titles import strip_markup

_ROW = re.compile(r"\s*\|.*\|")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
_LINK_WITH_ALIAS = re.compile(r"(\[\[[^\[\]|\n]*?)\\?\|[^\[\]\n]*\]\]")
"""A link such as `[[page|alias]]`, whose bar divides no cells."""


def markdown_tables(file: File, body: str) -> Iterator[list[Row]]:
    """Yield the rows of each table, header first."""
    tokens = blocks(_LINK_WITH_ALIAS.sub(r"\1]]", body))
    rows: list[Row] = []
    for index, token in enumerate(tokens):
        if rows and token.type in ("table_open", "heading_open"):
            yield rows
            rows = []
        if token.type == "table_open":
            rows = [(line, list(map(strip_markup, cells))) for line, cells in table_rows(tokens, index)]
        elif token.type == "paragraph_open" and token.map:
            text = tokens[index + 1].content
            if not _ROW.match(text):
                continue
            first_line = token.map[0] + 1
            if not rows:
                message = "These lines aren't a table. Put a row such as `|---|---|` under the header, a cell for each."
                raise IdyllError(message, file.path, first_line)
            rows += _rows_in_paragraph(text, first_line)
    if rows:
        yield rows


def _rows_in_paragraph(text: str, first_line: int) -> Iterator[Row]:
    for line, row in enumerate(text.split("\n"), first_line):
        if _ROW.match(row):
            cells = _UNESCAPED_BAR.split(row.strip())[1:]
            yield line, list(map(strip_markup, cells))
