"""Read spreadsheets. Each sheet's cells become text, which is then read as a CSV file's is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from bot.core.archives import check_office_file, damage_reported
from bot.core.errors import IdyllError, did_you_mean
from bot.core.result import Citation
from bot.core.text import listing, one_line
from bot.records.exact import without_padding
from bot.records.grid import HEAD_ROWS, HEADER_STARTS, MAX_COLUMNS, Row, read_grid
from bot.records.notation import Notation, is_pace
from bot.records.sheets import ods, xlsx
from bot.records.sheets.cells import UNCALCULATED, Sheet
from bot.records.sheets.merges import unmerge
from bot.records.table import File, FileContent, Table, code
from bot.records.titles import date_in_name, date_in_title

MAX_CELLS = 5_000_000
MAX_ROWS = 2**20
_STORED_PACE = re.compile(r"^(?:0:(\d\d:\d\d)(?:\.\d+)?|([1-9]\d?:\d\d):00)$")


class _Filled(NamedTuple):
    name: str
    rows: list[Row]
    is_hidden: bool


class SheetFile(File):
    """One sheet of a spreadsheet. Its lines are its rows, numbered as the person sees them."""

    def __init__(self, path: str, name: str, rows: list[Row]) -> None:
        lines = [""] * max((number for number, _ in rows), default=0)
        for number, cells in rows:
            lines[number - 1] = without_padding(one_line(", ".join(filter(None, cells))))
        super().__init__(path, "\n".join(lines), name)

    def cite(self, line: int, end: int | None = None) -> Citation:
        citation = super().cite(line, end)
        if citation.end:
            return replace(citation, part=f"{self.sheet}, rows {line}-{end}")
        return replace(citation, part=f"{self.sheet}, row {line}")


def read_spreadsheet(data: bytes, path: str, only_sheet: str = "") -> FileContent:
    """Return the tables of every sheet, or of the one with this name."""
    with damage_reported(path, "spreadsheet"):
        sheets = _filled_sheets(_open(data, path), path)
    if only_sheet:
        sheets = _named(sheets, only_sheet, path)
    content = FileContent()
    for sheet in sheets:
        content.tables += _tables(SheetFile(path, sheet.name, sheet.rows), sheet.rows)
    content.warnings += _hidden_twins(content.tables, {sheet.name for sheet in sheets if sheet.is_hidden})
    if any(UNCALCULATED in cells for sheet in sheets for _, cells in sheet.rows):
        content.warnings.append(f"{path} has formulas that were never calculated. Open it and save it again.")
    return content


def _hidden_twins(tables: list[Table], hidden: set[str]) -> Iterator[str]:
    """Warn of a hidden sheet with the fields of a visible one. It may be a past year, or a template's example."""
    shown = {tuple(table.names) for table in tables if table.file.sheet not in hidden}
    for table in tables:
        if table.file.sheet in hidden and len(table) and tuple(table.names) in shown:
            sheet = f"{code(table.file.sheet)} of {table.file.path}"
            yield f"The hidden sheet {sheet} is read too. To leave it out, name the other sheets in `from:`."


def _open(data: bytes, path: str) -> Iterator[Sheet]:
    if path.lower().endswith(".ods"):
        check_office_file(data, path, ods.MAX_XML_BYTES)
        return ods.sheets(BytesIO(data))
    check_office_file(data, path, xlsx.MAX_XML_BYTES)
    return xlsx.sheets(data)


def _filled_sheets(sheets: Iterable[Sheet], path: str) -> list[_Filled]:
    """Return each sheet's rows that hold anything, without the columns that hold nothing."""
    filled = []
    room = MAX_CELLS
    for sheet in sheets:
        kept = {}
        used_columns: set[int] = set()
        for number, cells in sheet.rows:
            used_columns.update(cells)
            if cells:
                kept[number] = cells
            if number > MAX_ROWS or len(used_columns) > MAX_COLUMNS or len(kept) * len(used_columns) > room:
                limits = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
                raise IdyllError(f"This spreadsheet is over the limit of {limits}. Split it.", path)
        room -= len(kept) * len(used_columns)
        unmerge(kept, sheet.merges)
        head = islice(kept.values(), HEAD_ROWS)
        starts = sorted({column for cells in head for column, text in cells.items() if text in HEADER_STARTS})
        columns = sorted(used_columns | {start - 1 for start in starts[1:]})  # A gap may part two tables.
        grid = [(number, [cells.get(column, "") for column in columns]) for number, cells in kept.items()]
        filled.append(_Filled(one_line(sheet.name, 80), grid, sheet.is_hidden))
    return filled


def _named(sheets: list[_Filled], wanted: str, path: str) -> list[_Filled]:
    if chosen := [sheet for sheet in sheets if sheet.name.casefold() == wanted.casefold()]:
        return chosen
    names = [sheet.name for sheet in sheets]
    fix = did_you_mean(wanted, names) or f" Its sheets are {listing(list(map(code, names)))}."
    raise IdyllError(f"There is no sheet called {code(wanted)}.{fix}", path)


def _tables(file: SheetFile, rows: list[Row]) -> list[Table]:
    """Return a sheet's tables. A date in the sheet's name, or else in the file's, dates rows that have none."""
    tables = list(map(_with_paces_as_typed, read_grid(file, rows, separator="\t")))
    for table in tables:
        table.when = date_in_title(file.sheet) or date_in_name(file.path)
    return tables


def _with_paces_as_typed(table: Table) -> Table:
    """Write a pace as `5:30`. A spreadsheet stores that as 0:05:30 or, taking it for hours, as 5:30:00."""
    columns = list(map(table.cells, range(len(table.names))))
    for index, cells in enumerate(columns):
        if is_pace(table, index, Notation()):
            columns[index] = [_STORED_PACE.sub(r"\1\2", cell) for cell in cells]
    rewritten = Table(table.file, table.names, columns, table.lines)
    rewritten.warnings = table.warnings
    return rewritten
