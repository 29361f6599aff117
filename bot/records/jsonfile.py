"""Read JSON and JSON Lines: lists of objects at any depth, objects keyed by date, or one object as one record."""

import re
from typing import Any

from bot.core.errors import IdyllError
from bot.records.dates import read_date
from bot.records.grid import MAX_CELLS, MAX_COLUMNS, read_grid
from bot.records.json_values import (
    JsonObject,
    cell_text,
    holds_records,
    is_keyed_by_column,
    is_keyed_by_date,
    is_keyed_by_id,
    opening_lines,
    parse_documents,
)
from bot.records.names import date_rank, suggests_date
from bot.records.table import File, FileContent, NoteRecord, Table

MAX_DEPTH = 50
_INHERITED_NAMES = ("name", "type", "unit", "units")
_NUMBER_START = re.compile(r"-?\d")

_Fields = dict[str, str]
_Record = tuple[int, _Fields]
"""The line on which a record starts, and its fields."""
_Group = tuple[int, str]
"""The depth at which some records stand, and the key that they are under. Each group becomes a table."""


def read_json(file: File, when: str) -> FileContent:
    """Return the records of a JSON file. `when` is the date in its name."""
    stem = file.path.rpartition("/")[2].partition(".")[0]
    try:
        root: Any = list(parse_documents(file))
        if len(root) == 1:
            root = root[0]
        finder = _RecordFinder(file)
        finder.walk(root, stem, inherited={}, depth=0)
    except RecursionError:
        raise _too_deep(file) from None

    content = FileContent(finder.tables)
    for group, records in finder.groups.items():
        content.tables.append(_build_table(file, records, counted=group not in finder.detail_groups))
    if isinstance(root, JsonObject):
        fields = _root_fields(file, root, content.tables)
        if fields:
            record = _root_record(file, fields, finder.line_of(root), when)
            record.counted = not content.tables
            content.records.append(record)
    return content


class _JsonTable(Table):
    """A table whose rows are JSON objects."""

    def place(self, row: int, column: int | None = None) -> tuple[File, int]:
        """Return the file and the line of a value, since an object may run over several lines."""
        start = self.lines[row]
        if column is None:
            return self.file, start
        stop = start + 200
        if row + 1 < len(self):
            stop = self.lines[row + 1]
        quoted_key = _quoted_key(self.names[column])
        for line, text in enumerate(self.file.lines[start - 1 : stop - 1], start):
            if quoted_key in text:
                return self.file, line
        return self.file, start


class _RecordFinder:
    """Walks a document, and groups its records by where they stand in it."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.groups: dict[_Group, list[_Record]] = {}
        self.detail_groups: set[_Group] = set()
        """The groups that stand inside another's records, as laps do in a run."""
        self.tables: list[Table] = []
        """The tables that were written as lists of rows or of columns."""
        self._opening_lines = opening_lines(file.text)
        self._enclosing: list[_Fields] = []
        """The records round the object that is being read."""

    def line_of(self, node: JsonObject) -> int:
        return self._opening_lines[node.number]

    def walk(self, node: Any, name: str, inherited: _Fields, depth: int, in_list: bool = False) -> None:
        """Collect the records in a value, which stands under the key `name`. Each gets the `inherited` fields too."""
        if depth > MAX_DEPTH:
            raise _too_deep(self.file)
        if isinstance(node, list):
            self._walk_list(node, name, inherited, depth)
        elif not isinstance(node, JsonObject) or not node:
            return
        elif is_keyed_by_date(node):
            self._walk_days(node, name, inherited, depth)
        elif not in_list and is_keyed_by_column(node):
            self._add_columns(node)
        elif not in_list and is_keyed_by_id(node):
            for key, value in node.items():
                self.walk(value, name, inherited | {"key": key}, depth + 1, in_list=True)
        else:
            self._walk_object(node, name, inherited, depth, in_list)

    def _walk_list(self, items: list[Any], name: str, inherited: _Fields, depth: int) -> None:
        if len(items) > 1 and all(isinstance(item, list) and not holds_records(item) for item in items):
            rows = ((1, list(map(cell_text, item))) for item in items)
            self.tables += read_grid(self.file, rows, ",")
            return
        for item in items:
            self.walk(item, name, inherited, depth + 1, in_list=True)

    def _add_columns(self, node: JsonObject) -> None:
        line = self.line_of(node)
        rows = [(line, list(node))]
        for values in zip(*node.values(), strict=True):
            rows.append((line, list(map(cell_text, values))))
        self.tables += read_grid(self.file, rows)

    def _walk_days(self, node: JsonObject, name: str, inherited: _Fields, depth: int) -> None:
        line = self.line_of(node)
        for day, value in node.items():
            if isinstance(value, JsonObject | list):
                self.walk(value, name, inherited | {"date": day}, depth + 1, in_list=True)
            else:
                line = _nearby_line_with_key(self.file, day, line)
                fields = inherited | {"date": day, name: cell_text(value)}
                self.groups.setdefault((depth, name), []).append((line, fields))

    def _walk_object(self, node: JsonObject, name: str, inherited: _Fields, depth: int, in_list: bool) -> None:
        """Collect an object as a record if it is in a list, unless it only wraps others.

        The records inside it inherit the fields that say what they are, and when.
        """
        fields = _flatten(self.file, node)
        children = {key: value for key, value in node.items() if holds_records(value)}
        is_record = in_list and (not children or (len(fields) > 1 and any(map(suggests_date, fields))))
        if is_record:
            group = (depth, name)
            own_fields = fields
            if self._enclosing:
                self.detail_groups.add(group)
                own_fields = self._prefix_repeated_names(fields, name)
            self.groups.setdefault(group, []).append((self.line_of(node), inherited | own_fields))
            self._enclosing.append(fields)
        for key, child in children.items():
            self.walk(child, key, inherited | _passed_down(fields, in_list), depth + 1)
        if is_record:
            self._enclosing.pop()

    def _prefix_repeated_names(self, fields: _Fields, prefix: str) -> _Fields:
        """Rename a lap's `distance` to `laps.distance` if its run has one too, so that no sum takes both."""
        taken = set()
        for record in self._enclosing:
            taken |= {name for name, value in record.items() if _NUMBER_START.match(value) and not suggests_date(name)}
        renamed = {}
        for name, value in fields.items():
            if name in taken:
                name = f"{prefix}.{name}"
            renamed[name] = value
        return renamed


def _passed_down(fields: _Fields, with_dates: bool) -> _Fields:
    """Return the fields of an object that the records inside it inherit."""
    return {
        name: value
        for name, value in fields.items()
        if name.lower() in _INHERITED_NAMES or (with_dates and date_rank(name) is not None)
    }


def _flatten(file: File, node: JsonObject, prefix: str = "", depth: int = 0) -> _Fields:
    """Return an object's fields as text, with names such as `body.weight` for those of nested objects."""
    if depth > MAX_DEPTH:
        raise _too_deep(file)
    fields = {}
    for key, value in node.items():
        if isinstance(value, str):
            fields[prefix + key] = value.strip()
        elif holds_records(value):
            continue
        elif isinstance(value, JsonObject):
            amount = _first_present(value, ("value", "qty", "amount"))
            unit = _first_present(value, ("unit", "units", "currency"))
            if isinstance(amount, str) and isinstance(unit, str):
                fields[prefix + key] = f"{amount} {unit}"
            fields |= _flatten(file, value, f"{prefix}{key}.", depth + 1)
        else:
            fields[prefix + key] = cell_text(value)
    return fields


def _first_present(node: JsonObject, keys: tuple[str, ...]) -> Any:
    return next((node[key] for key in keys if key in node), None)


def _root_fields(file: File, root: JsonObject, tables: list[Table]) -> _Fields:
    """Return the outermost object's own fields, less those that the tables inside it have too."""
    if not tables:
        return _flatten(file, root)
    in_tables = {name.rpartition(".")[2] for table in tables for name in table.names}
    return {name: value for name, value in root.items() if isinstance(value, str) and name not in in_tables}


def _root_record(file: File, fields: _Fields, line: int, when: str) -> NoteRecord:
    _check_size(file, len(fields), 1)
    record = NoteRecord(file, line, when)
    for name, value in fields.items():
        if not record.when and date_rank(name) is not None and read_date(value):
            record.when = value
        offset = file.text.find(_quoted_key(name))
        if offset >= 0:
            record.fields[name] = (value, file.text.count("\n", 0, offset) + 1)
        else:
            record.fields[name] = (value, line)
    return record


def _build_table(file: File, records: list[_Record], counted: bool) -> Table:
    names = list(dict.fromkeys(name for _, fields in records for name in fields))
    _check_size(file, len(names), len(records))
    columns = []
    for name in names:
        columns.append([fields.get(name, "") for _, fields in records])
    table = _JsonTable(file, names, columns, [line for line, _ in records])
    table.counted = counted
    return table


def _quoted_key(name: str) -> str:
    """Return a field's key as the file has it: `"weight"` for `body.weight`."""
    key = name.rpartition(".")[2]
    return f'"{key}"'


def _nearby_line_with_key(file: File, key: str, start: int) -> int:
    """Return the line that has a key, among the three from `start`. Return `start` if none has."""
    for line, text in enumerate(file.lines[start - 1 : start + 2], start):
        if f'"{key}"' in text[:200]:
            return line
    return start


def _check_size(file: File, columns: int, rows: int) -> None:
    if columns > MAX_COLUMNS or columns * rows > MAX_CELLS:
        limit = f"{MAX_COLUMNS:,} fields or {MAX_CELLS:,} values"
        raise IdyllError(f"This JSON is over the limit of {limit}. Split it.", file.path)


def _too_deep(file: File) -> IdyllError:
    return IdyllError(f"This JSON nests deeper than the limit of {MAX_DEPTH}. Flatten it.", file.path)
