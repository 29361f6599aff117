"""Read JSON and JSON Lines: lists of objects at any depth, objects keyed by date, or one object as one record."""

from typing import Any

from bot.core.errors import IdyllError
from bot.records.dates import DAY, read_date
from bot.records.grid import MAX_CELLS, MAX_COLUMNS, read_grid
from bot.records.json_fields import (
    MAX_DEPTH,
    Fields,
    flatten,
    inherit,
    number_names,
    passed_down,
    too_deep,
    with_prefix,
)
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
from bot.records.names import date_rank, suggests_date, without_own_parent
from bot.records.plans import Standing, standing_of
from bot.records.table import File, FileContent, NoteRecord, Table

_MAX_ROOT_FIELDS = 200
_PARTS = frozenset(("sets", "exercises", "lifts", "laps", "splits"))
"""An object with these is an event, even if it has nothing else but a date."""

_Record = tuple[int, Fields]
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
        raise too_deep(file) from None

    own: Fields = {}
    if isinstance(root, JsonObject):
        own = flatten(file, root)
    content = FileContent(finder.tables)
    for group, records in finder.groups.items():
        table = _build_table(file, records)
        table.counted = group not in finder.detail_groups
        table.borrowed = frozenset(finder.borrowed.get(group, ()))
        _set_apart(table, group, finder, own, when)
        content.tables.append(table)
    if isinstance(root, JsonObject):
        fields = _root_fields(root, own, content.tables)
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
        self.borrowed: dict[_Group, set[str]] = {}
        """For each such group, the fields that none of its records has for itself."""
        self.tables: list[Table] = []
        """The tables that were written as lists of rows or of columns."""
        self._opening_lines = opening_lines(file.text)
        self._enclosing: list[Fields] = []
        """The records round the object that is being read."""

    def line_of(self, node: JsonObject) -> int:
        return self._opening_lines[node.number]

    def walk(self, node: Any, name: str, inherited: Fields, depth: int, in_list: bool = False) -> None:
        """Collect the records in a value, which stands under the key `name`. Each gets the `inherited` fields too."""
        if depth > MAX_DEPTH:
            raise too_deep(self.file)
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

    def _walk_list(self, items: list[Any], name: str, inherited: Fields, depth: int) -> None:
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

    def _walk_days(self, node: JsonObject, name: str, inherited: Fields, depth: int) -> None:
        line = self.line_of(node)
        for day, value in node.items():
            if isinstance(value, JsonObject | list):
                self.walk(value, name, inherited | {"date": day}, depth + 1, in_list=True)
            else:
                line = _nearby_line_with_key(self.file, day, line)
                fields = inherited | {"date": day, name: cell_text(value)}
                self.groups.setdefault((depth, name), []).append((line, fields))

    def _walk_object(self, node: JsonObject, name: str, inherited: Fields, depth: int, in_list: bool) -> None:
        """Collect an object as a record if it is in a list, unless it only wraps others.

        The records inside it inherit the fields that say what they are, and when.
        """
        fields = flatten(self.file, node)
        children = {key: value for key, value in node.items() if holds_records(value)}
        is_dated = (len(fields) > 1 or not _PARTS.isdisjoint(children)) and any(map(suggests_date, fields))
        is_record = in_list and (not children or is_dated or bool(fields and self._enclosing))
        if is_record:
            group = (depth, name)
            own_fields = fields
            if self._enclosing:
                self.detail_groups.add(group)
                self.borrowed.setdefault(group, set(inherited)).difference_update(fields)
                # A lap's `distance` becomes `laps.distance` if its run has one too, so that no sum takes both.
                own_fields = with_prefix(fields, name, set().union(*map(number_names, self._enclosing)))
            self.groups.setdefault(group, []).append((self.line_of(node), inherited | own_fields))
            self._enclosing.append(fields)
        for key, child in children.items():
            self.walk(child, key, inherit(inherited, passed_down(fields, in_list)), depth + 1)
        if is_record:
            self._enclosing.pop()


def _set_apart(table: Table, group: _Group, finder: _RecordFinder, root: Fields, when: str) -> None:
    """Put its key before the names of a list's numbers, if they are plans, or parts of what the file gives whole."""
    _, name = group
    rows = [fields for _, fields in finder.groups[group]]
    numbers = number_names(rows[0]) | number_names(rows[-1])
    standing = Standing.HAPPENED
    if group[0] > 1 and (len(finder.groups) > 1 or root):
        standing = standing_of(name) or standing
    if standing:
        others = [records[0][1] for other, records in finder.groups.items() if other != group]
        table.counted &= not others
        if standing == Standing.GOAL:
            numbers &= set().union(*map(number_names, [root, *others]))
    else:
        numbers &= _totals_of_one_day(root, rows, when)
    table.names = list(with_prefix(dict.fromkeys(table.names, ""), name, numbers))


def _totals_of_one_day(root: Fields, rows: list[Fields], when: str) -> set[str]:
    """Return the numbers in which the outermost object sums up a list, if the list's records are of its one day."""
    is_dated = when or any(date_rank(name) == 0 for name in root)
    totals = {name for name in number_names(root) if is_dated or f"summary.{name}" in root} - {"count", "total"}
    if not totals:
        return totals
    dates = {value for fields in rows for name, value in fields.items() if suggests_date(name)}
    days = {max(read_date(value) or [0]) // DAY or value[:5] for value in dates if len(value) > 8}
    if len(days) > 1:
        return set()
    return totals


def _root_fields(root: JsonObject, fields: Fields, tables: list[Table]) -> Fields:
    """Return the outermost object's own fields, less those that the tables inside it have too."""
    if not tables:
        return fields
    if len(fields) > _MAX_ROOT_FIELDS:
        fields = {name: value for name, value in root.items() if isinstance(value, str)}
    in_tables = {name for table in tables for name in table.names}
    leaves = {name.rpartition(".")[2] for name in in_tables} - set(map(without_own_parent, fields))
    taken = {name for name in in_tables | leaves if date_rank(name) != 0}
    return {name: value for name, value in fields.items() if name.rpartition(".")[2] not in taken}


def _root_record(file: File, fields: Fields, line: int, when: str) -> NoteRecord:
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


def _build_table(file: File, records: list[_Record]) -> Table:
    names = list(dict.fromkeys(name for _, fields in records for name in fields))
    _check_size(file, len(names), len(records))
    columns = []
    for name in names:
        columns.append([fields.get(name, "") for _, fields in records])
    return _JsonTable(file, names, columns, [line for line, _ in records])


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
