"""Applies `once-per:`, by which the rows of one event are one reading."""

from bot.records.fields import find_columns, no_such_field
from bot.records.table import Notes
from bot.verify.measure.extras.extra import kept_rows
from bot.verify.measure.rows import Rows


def repeated_rows(rows: Rows, keep: list[bool], fields: tuple[str, ...]) -> set[int]:
    """Return the positions of all but the last of the rows that agree in these fields. A blank agrees with none.

    Notes beside a table are left alone, so that two records that `log` wrote on one day stay two.
    """
    tables = rows.timeline.tables
    columns = [find_columns(tables, field) for field in fields]
    for field, by_table in zip(fields, columns, strict=True):
        if not by_table:
            raise no_such_field(tables, field, "Correct `once-per:`.")
    having = [table for table in tables if all(table in by_table for by_table in columns)]
    having = [table for table in having if not isinstance(table, Notes)] or having

    last: dict[tuple[str, ...], int] = {}
    in_events = set()
    for table, positions in kept_rows(rows, keep).items():
        if table not in having:
            continue
        labels = [table.labels(by_table[table][0]) for by_table in columns]
        for row, position in positions.items():
            event = tuple(cells[row] for cells in labels)
            if any(event):
                in_events.add(position)
                last[event] = max(position, last.get(event, position))
    return in_events - set(last.values())
