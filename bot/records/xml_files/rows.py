"""What the readers of XML share."""

from collections.abc import Mapping, Sequence

from bot.core.errors import IdyllError
from bot.core.xml_stream import XmlStream
from bot.records.grid import MAX_CELLS, MAX_COLUMNS
from bot.records.table import File, Table

MAX_DEPTH = 50


def too_deep(stream: XmlStream) -> IdyllError:
    return stream.error(f"This XML is nested over the limit of {MAX_DEPTH} levels. Flatten it.")


def table_of(file: File, rows: Sequence[Mapping[str, str]], lines: Sequence[int]) -> Table:
    """Return a table with a column for each name that any row has."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(names) > MAX_COLUMNS or len(names) * len(rows) > MAX_CELLS:
        limits = f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        raise IdyllError(f"This table is over the limit of {limits}. Split it.", file.path)
    return Table(file, names, [[row.get(name, "") for row in rows] for name in names], lines)
