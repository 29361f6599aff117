"""Finds the rows that tell of nothing that happened to the field: plans, aims, other things and balances."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import compress

from bot.core.idyll import Measure
from bot.records.names import key
from bot.records.plans import Standing, standing_of
from bot.records.statements import BALANCE, statement_labels
from bot.records.table import Aside, File, NoteRecord, Notes
from bot.verify.measure.extras.extra import Extra, columns_named, found, kept_rows, plain_tables
from bot.verify.measure.rows import Rows

STEADY = Decimal("1.25")
"""A field's own values are steady if they lie within this factor, and another is off their scale if it doesn't."""
_NAME_OF_BALANCE = re.compile("(?i)balance|saldo|solde|kontostand|turnover")
_REPS = re.compile("reps|repetitions|repeticiones|wiederholungen|wdh")
_NAME_OF_STATUS = re.compile("status|state|done|completed")
_NOT_DONE = re.compile(r"(?i)\W*(?:plan(?:ned)?|upcoming|to.?do|cancell?ed|skipped|missed|no|false|\[ \])\W*")
_NAME_OF_KIND = re.compile("status|state|type|kind|scenario")
_PLANNED = re.compile("(?i)plan(?:ned)?|upcoming|forecast|budget(?:ed)?|geplant|prévu")


def under_goals(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Find the values under a heading such as Goals, on days that have no other."""
    marked = _marked(rows, keep, "goals", lambda record: record.under_goals)
    if marked:
        yield from found(rows, "goals", set(marked), marked[max(marked)])


def under_others(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Find the values under some other thing's name that are a lift's, or off the scale of the field's own."""
    marked = _marked(rows, keep, "others", lambda record: record.under_others)
    inner = [table for table in plain_tables(rows) if table.borrowed]
    if inner and len(inner) < len(rows.timeline.tables):
        kept = kept_rows(rows, keep)
        marked |= {at: "in a list inside a record" for table in inner for at in kept.get(table, {}).values()}
    if not marked:
        return
    own = [values[position] for position in compress(rows.timeline.positions, keep) if position not in marked][-30:]
    if not own or max(own) > min(own) * STEADY:
        return
    low = min(own) / STEADY
    high = max(own) * STEADY
    if off := {position for position in marked if not low <= values[position] <= high or _has_reps(rows, position)}:
        yield from found(rows, "nested values", off, marked[max(off)])


def _has_reps(rows: Rows, position: int) -> bool:
    table, row = rows.timeline.row(position)
    columns = table.memo("reps", lambda: columns_named(table, _REPS))
    return any(table.cells(column)[row] for column in columns)


def _marked(rows: Rows, keep: list[bool], kind: str, asides: Callable[[NoteRecord], Sequence[Aside]]) -> dict[int, str]:
    """Return the positions of the kept rows whose value is one of their record's asides, and what each stands under."""
    marked = {}
    for table in rows.timeline.tables:
        if not isinstance(table, Notes) or not table.memo(kind, partial(any, map(asides, table.records))):
            continue
        for row, position in kept_rows(rows, keep).get(table, {}).items():
            column = rows.column(table, row)
            for aside in asides(table.records[row]):
                if column is not None and aside[1:3] == (table.cells(column)[row], table.place(row, column)[1]):
                    marked[position] = aside.why
    return marked


def planned(rows: Rows, keep: list[bool], spec: Measure) -> Iterator[Extra]:
    """Find the dated rows whose status says that they didn't happen, unless `where:` asks about that status."""
    asked = {key(spec.field), *(key(condition.field) for condition in spec.where)}
    positions = set()
    by_table = cache(partial(kept_rows, rows, keep))
    for table, dating in rows.timeline.datings.items():
        if isinstance(table, Notes):  # To count a note with such a status may well be meant.
            is_of_events = bool(spec.field)
        else:
            is_of_events = dating.column is not None and "creat" not in key(table.names[dating.column])
        if not is_of_events:
            continue
        words = dict.fromkeys(columns_named(table, _NAME_OF_KIND), _PLANNED)
        if not isinstance(table, Notes):
            words |= dict.fromkeys(columns_named(table, _NAME_OF_STATUS), _NOT_DONE)
        for column, pattern in words.items():
            cells = table.labels(column)
            undone = set(filter(pattern.fullmatch, set(cells)))
            if undone and key(table.names[column]) not in asked:
                kept = by_table().get(table, {})
                positions |= {kept[row] for row in kept if cells[row] in undone and dating.stamps[row] > 0}
    yield from found(rows, "plans", positions, "with a status such as planned or skipped")


def in_plans(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Find the rows of a file or a sheet that is named as a plan, where there are other records too."""
    dated = [table for table in plain_tables(rows) if rows.timeline.datings[table].column is not None]
    plans = [table for table in dated if _is_named_as_plan(table.file)]
    if plans and len(plans) < len(rows.timeline.tables):
        kept = kept_rows(rows, keep)
        positions = {position for table in plans for position in kept.get(table, {}).values()}
        yield from found(rows, "plans", positions, "in a file or a sheet that is named as a plan")


def _is_named_as_plan(file: File) -> bool:
    name = file.sheet or file.path.rpartition("/")[2].partition(".")[0]
    return (standing_of(name) or Standing.HAPPENED) >= Standing.PLAN


def balances(rows: Rows, keep: list[bool], values: Sequence[Decimal], spec: Measure) -> Iterator[Extra]:
    """Find a statement's balance and turnover rows, unless the measure asks for them."""
    asked = [spec.field, *(value for each in spec.where if each.operator != "!=" for value in each.values)]
    if any(_NAME_OF_BALANCE.search(text) or BALANCE.fullmatch(text) for text in asked):
        return
    sure = set()
    unsure = set()
    by_table = cache(partial(kept_rows, rows, keep))
    for table in plain_tables(rows):
        labels = table.memo("statement", partial(statement_labels, table))
        if not labels:
            continue
        positions = by_table().get(table, {})
        is_statement = any(map(BALANCE.fullmatch, labels.values()))
        sums = _sums(rows, positions, labels, values)
        for row in labels.keys() & positions.keys():
            adds_up = bool(values) and abs(values[positions[row]]) in sums[row]
            if adds_up or BALANCE.fullmatch(labels[row]) or (is_statement and labels[row].lower() != "new balance"):
                sure.add(positions[row])
            elif (is_statement or row in (0, len(table) - 1)) and list(labels.values()).count(labels[row]) == 1:
                unsure.add(positions[row])
    yield from found(rows, "balances", sure, "with a statement's balance or turnover", sure=True)
    yield from found(rows, "balances", unsure, "that may give a balance or a turnover")


def _sums(
    rows: Rows, positions: dict[int, int], labels: dict[int, str], values: Sequence[Decimal]
) -> dict[int, set[Decimal]]:
    """Return the sizes that each labelled row would have as a sum: of all payments, of its day's or of one sign's."""
    totals: dict[tuple[int | None, bool | None], Decimal] = defaultdict(Decimal)
    days = rows.timeline.days
    for row, position in positions.items():
        if values and row not in labels:
            for day in (None, days[position]):
                totals[day, None] += values[position]
                totals[day, values[position] > 0] += values[position]
    signs = (None, True, False)
    return {
        row: {abs(totals[day, sign]) for day in (None, days[positions[row]]) for sign in signs}
        for row in labels.keys() & positions.keys()
    }
