"""Tables whose rows are all of one `type`, and how `where:` passes over such a table without reading it all."""

from collections.abc import Sequence
from functools import cached_property

from bot.core.idyll import Measure
from bot.core.result import Reason
from bot.core.text import listing
from bot.records.calendar import Calendar
from bot.records.names import key
from bot.records.notation import Notation
from bot.records.table import LIST_SEPARATOR, Doubt, Table, code
from bot.records.where import match

TYPE = "type"
START = "startDate"


class OneType(Table):
    """A table that has the same `type` in each row, and an ISO date in its `startDate`."""

    @property
    def type(self) -> str:
        return self.cells(self.names.index(TYPE))[0]

    @cached_property
    def stand_in(self) -> Table:
        """One row of each day, which is enough to show that there were records, and that none passed `where:`."""
        row_by_day = {start[:10]: row for row, start in enumerate(self.cells(self.names.index(START)))}
        rows = sorted(row_by_day.values())
        columns = [list(map(self.cells(column).__getitem__, rows)) for column in range(len(self.names))]
        return Table(self.file, self.names, columns, [self.lines[row] for row in rows])


def narrowed(tables: Sequence[Table], spec: Measure, today: int) -> list[Table]:
    """Return the tables, with a stand-in for each whose type the conditions rule out. It may raise a doubt."""
    on_type = [condition for condition in spec.where if key(condition.field) == TYPE]
    if key(spec.field) == "value" and not on_type:
        _require_one_type([table for table in tables if isinstance(table, OneType)])

    def narrow(table: Table) -> Table:
        if not on_type or not isinstance(table, OneType):
            return table
        one_row = Table(table.file, [TYPE], [[table.type]], table.lines[:1])
        if all(match(one_row, 0, condition, Calendar(), Notation(), today).kept[0] for condition in on_type):
            return table
        return table.stand_in

    return list(map(narrow, tables))


def _require_one_type(tables: list[OneType]) -> None:
    """Refuse to pool the values of several types, such as weights and steps."""
    types = list(dict.fromkeys(table.type.partition(LIST_SEPARATOR)[0] for table in tables))
    if len(types) > 1:
        cause = f"In {tables[0].file.path}, `value` holds {listing(list(map(code, types)))}."
        raise Doubt(Reason.AMBIGUOUS, cause, f"Add a line such as {code(f'where: type = {types[0]}')}.")
