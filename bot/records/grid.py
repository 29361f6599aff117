"""Turn rows of cells into tables, leaving out the rows that are no records."""

import re
from collections.abc import Iterable
from itertools import chain, islice, pairwise

from bot.core.errors import IdyllError
from bot.core.units import canonical_unit, dimension
from bot.records.header import find_header, is_value
from bot.records.sideways import as_one_record, turned
from bot.records.table import File, T, Table, code
from bot.records.totals import is_summary_label, is_summary_row

Row = tuple[int, list[str]]
"""A line number, and the cells of the row that starts there."""

MAX_COLUMNS = 2_000
MAX_CELLS = 30_000_000
HEAD_ROWS = 60
"""How many of a file's first rows are examined to find its separator and its header."""
_BATCH_ROWS = 500
_MAX_SHARED_CELLS = 20_000

_SPLIT_NUMBER = re.compile(r"(?:^|\n)[-$€£]?\d+\n\d+(?:\.\d+| ?[^\W\d]+)?(?:\n|$)")
"""Among cells joined by newlines, two that were one number before a comma split it: `80` and `5 kg`."""
HEADER_STARTS = frozenset(
    case(word) for word in ("date", "datum", "fecha", "start time") for case in (str.lower, str.title, str.upper)
)
"""The first cells by which a further header is known, in a file that holds several tables."""


def read_grid(file: File, rows: Iterable[Row], separator: str = "") -> list[Table]:
    """Return the tables in some rows. Without a separator, the first row is known to be the header."""
    rows = iter(rows)
    filled_rows = ((line, cells) for line, cells in rows if any(map(str.strip, cells)))
    head = list(islice(filled_rows, HEAD_ROWS))
    if not head:
        return []
    header, first_rows = _split_off_header(head, separator)
    rows = chain(first_rows, rows)
    parts = _side_by_side(header, first_rows)
    if len(parts) == 1:
        return _read_tables(file, header, rows, separator)
    body = list(rows)
    return [
        table
        for part in parts
        for table in _read_tables(file, header[part], ((line, cells[part]) for line, cells in body), separator)
    ]


def _side_by_side(header: list[str], first_rows: list[Row]) -> list[slice]:
    """Return the columns of each table. Another begins where an empty column is followed by a second `Date`."""
    dates = [column for column, name in enumerate(header) if name.strip() in HEADER_STARTS]
    rows = [header, *(cells for _, cells in first_rows)]
    gaps = [date - 1 for date in dates[1:] if not any("".join(cells[date - 1 : date]).strip() for cells in rows)]
    return [slice(gap + 1, stop) for gap, stop in pairwise([-1, *gaps, len(header)])]


def _read_tables(file: File, header: list[str], rows: Iterable[Row], separator: str) -> list[Table]:
    builders = [_TableBuilder(file, header, separator)]
    for line, cells in rows:
        if cells and cells[0] in HEADER_STARTS and not any(map(is_value, cells)):
            builders[-1].drop_title()
            if [cell.strip() for cell in cells] != builders[-1].header:
                builders.append(_TableBuilder(file, cells, separator))
        else:
            builders[-1].add_row(line, cells)
    tables = [builder.build() for builder in builders]
    if separator:  # In a note, a list of metrics is among the note's own fields.
        tables += [record for table in tables for record in as_one_record(table)]
    return tables + [other for table in tables for other in turned(table)]


def _split_off_header(head: list[Row], separator: str) -> tuple[list[str], list[Row]]:
    """Return the header and the rows below it. The columns of a table with no header are numbered."""
    rows = [cells for _, cells in head]
    if not separator:
        return rows[0], head[1:]
    index = find_header(rows)
    if index is None:
        width = max(map(len, rows))
        return [f"column {number}" for number in range(1, width + 1)], head
    return rows[index], head[index + 1 :]


class _TableBuilder:
    """Turns rows into columns a batch at a time, so that a large file is never held as rows."""

    def __init__(self, file: File, header: list[str], separator: str) -> None:
        if len(header) > MAX_COLUMNS:
            raise IdyllError(f"This table is over the limit of {MAX_COLUMNS:,} columns. Remove some.", file.path)
        self.file = file
        self.separator = separator
        self.header = [name.strip() for name in header]
        self.columns: list[list[str]] = [[] for _ in header]
        self.lines: list[int] = []
        self.batch: list[list[str]] = []
        self.shared_cells: list[dict[str, str]] = [{} for _ in header]
        """For each column, one copy of each cell, until there are so many that they hardly repeat."""

    def add_row(self, line: int, cells: list[str]) -> None:
        if len(self.batch) == _BATCH_ROWS:
            self._flush_batch()
        if len(cells) != len(self.header):
            if not cells or cells[0].startswith("# "):
                return
            cells = self._fit_to_header(line, cells)
        if any(cells):
            self.batch.append(cells)
            self.lines.append(line)

    def drop_title(self) -> None:
        """Drop the last row if it is a lone text, which is the title above the next table's header."""
        if not self.batch:
            return
        first, *rest = self.batch[-1]
        if not any(rest) and not is_value(first):
            self.batch.pop()
            self.lines.pop()

    def build(self) -> Table:
        self._flush_batch()
        names = [" ".join(name.split()).lstrip("# ") or name for name in self.header]
        left_out = self._unused_numbered_rows()
        if units := self._row_of_units():
            left_out.add(0)
            for index, unit in enumerate(units):
                if unit:
                    names[index] += f" ({unit})"
        names = [name or f"column {number}" for number, name in enumerate(names, 1)]

        warnings = []
        for row in self._suspect_rows():
            cells = [column[row] for column in self.columns]
            is_comment = cells[0].startswith(("# ", "```")) and not any(cells[1:])
            if is_summary_row(self.header, self.columns, row):
                label = code(next(filter(None, cells)))
                place = self.file.cite(self.lines[row]).place
                warnings.append(f"Left out the row {label} at {place}: it sums up other rows.")
                left_out.add(row)
            elif is_comment or not any(cells) or cells == self.header:
                left_out.add(row)

        columns = [_without_rows(column, left_out) for column in self.columns]
        table = Table(self.file, names, columns, _without_rows(self.lines, left_out))
        table.warnings = warnings[:3]
        return table

    def _fit_to_header(self, line: int, cells: list[str]) -> list[str]:
        """Pad a short row. Join what overflows to the last cell, unless a number may have been split."""
        width = len(self.header)
        if not any(map(str.strip, cells[width:])):
            return cells[:width] + [""] * (width - len(cells))
        last_cells = cells[width - 1 :]
        has_split_number = self.separator == "," and _SPLIT_NUMBER.search("\n".join(cells))
        if width > 1 and (has_split_number or any(map(is_value, last_cells))):
            raise IdyllError(
                f"This row has {len(cells)} cells and the header has {width}. "
                f"Put quotes round any value that holds {code(self.separator)}, or name the extra column.",
                self.file.path,
                line,
            )
        return [*cells[: width - 1], self.separator.join(last_cells)]

    def _flush_batch(self) -> None:
        if len(self.lines) * len(self.header) > MAX_CELLS:
            raise IdyllError(f"This table is over the limit of {MAX_CELLS:,} cells. Split it.", self.file.path)
        batch_columns = zip(*self.batch, strict=True)
        for column, shared, cells in zip(self.columns, self.shared_cells, batch_columns, strict=False):
            stripped = list(map(str.strip, cells))
            if len(shared) < _MAX_SHARED_CELLS:
                column.extend(map(shared.setdefault, stripped, stripped))
            else:
                column.extend(stripped)
        self.batch = []

    def _row_of_units(self) -> list[str]:
        """Return each column's unit, if the first row holds nothing but units."""
        if not self.lines:
            return []
        units = [column[0].strip("()[]") for column in self.columns]
        if not units[0] and any(units) and all(dimension(canonical_unit(unit)) for unit in units if unit):
            return units
        return []

    def _unused_numbered_rows(self) -> set[int]:
        """Return the rows that hold only their number, because they were numbered ahead of their use."""
        if len(self.header) <= 2 or self.header[0].lower() not in ("#", "no", "no."):
            return set()
        return {row for row, cells in enumerate(zip(*self.columns[1:], strict=True)) if not any(cells)}

    def _suspect_rows(self) -> list[int]:
        """Return the rows whose first cell might begin a total, a comment, an empty row or the header again."""
        first_column = self.columns[0]
        words = {cell for cell in first_column if not cell[:1].isdigit()}
        suspects = {word for word in words if is_summary_label(word) or word.startswith(("#", "```"))}
        suspects |= words & {"", self.header[0]}
        if not suspects:
            return []
        return [row for row, cell in enumerate(first_column) if cell in suspects]


def _without_rows(items: list[T], rows: set[int]) -> list[T]:
    if not rows:
        return items
    return [item for row, item in enumerate(items) if row not in rows]
