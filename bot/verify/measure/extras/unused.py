"""Finds the rows and notes that were laid out ahead of their use, and tell of nothing."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import compress, islice, takewhile

from bot.records.answers import is_missing, truth
from bot.records.dates import DAY, read_date
from bot.records.names import date_rank
from bot.records.table import Notes, Table
from bot.verify.measure.extras.extra import Extra, columns_named, found, is_logged, kept_rows
from bot.verify.measure.rows import Rows

_CALENDAR = re.compile("(?:(?:week)?day|week)(?:ofweek|no|number)?|dow|month|year|wochentag|kw|no|nr|id|#|")
"""The columns that are filled in ahead along with the date."""
_REMARKS = re.compile("notes?|comments?|remarks?|memo")
_UNUSED_CELL = re.compile(r"(?i)[$€£]?[0:.,]+%?|#[\w/]+[!?]?|rest(?: day)?|(?:day )?off|ruhetag|repos|descanso")
"""What a formula shows in a row that is empty, and what a person writes for a day off."""
_UNUSED_LINE = re.compile(r"[-*\s]*+|##+ .*|# .*\d.*|[-*+] \[ \].*|[^:]{1,60}::?\s*|(?:date|created): .*")
"""A line of a template: a rule, a heading, an empty box, a field with no value or the date."""
_NUMBER = re.compile(r"[$€£]?\d")
_COMPARED_ROWS = 10


def blank_rows(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Yield the rows that hold a date and nothing else, as a sheet has that is dated ahead of its use."""
    if rows.kept is not None:
        return
    timeline = rows.timeline
    blank = timeline.memo(
        "blank rows", lambda: list(compress(timeline.positions, timeline.gather(lambda table: _blank(rows, table))))
    )
    positions = {position for position in blank if keep[position]}
    yield from found(rows, "blank rows", positions, "with only a date or a day off")


def zeros_ahead(rows: Rows, keep: list[bool]) -> Iterator[Extra]:
    """Yield the zeros that a sheet shows after its last use, if its rows run on into the future."""
    timeline = rows.timeline
    today = rows.calendar.today
    if not timeline.days or timeline.days[-1] <= today:
        return
    unused: set[int] = set()
    for table, positions in kept_rows(rows, keep).items():
        blank = _blank(rows, table)
        newest_first = sorted(positions, key=positions.__getitem__, reverse=True)
        trailing = [positions[row] for row in takewhile(blank.__getitem__, newest_first)]
        if trailing and timeline.days[trailing[0]] > today:
            unused.update(position for position in trailing if timeline.days[position] <= today)
    yield from found(rows, "blank rows", unused, "filled in ahead of use")


def zeros_of_formulas(rows: Rows, keep: list[bool], values: Sequence[Decimal]) -> Iterator[Extra]:
    """Yield the newest zeros, if their rows lack, to their left, several numbers that each earlier row has."""
    timeline = rows.timeline
    newest_first = filter(keep.__getitem__, reversed(range(bisect_right(timeline.days, rows.calendar.today))))
    zeros = list(takewhile(lambda position: not values[position], newest_first))
    if not zeros:
        return
    table, row = timeline.row(zeros[0])
    if isinstance(table, Notes):
        return
    earlier = (timeline.row(position) for position in reversed(range(zeros[-1])) if keep[position] and values[position])
    used = [index for own, index in islice(earlier, _COMPARED_ROWS) if own is table]
    to_the_left = map(table.cells, range(rows.column(table, row) or 0))
    inputs = [cells for cells in to_the_left if used and all(_NUMBER.match(cells[index]) for index in used)]

    def lacks_its_inputs(position: int) -> bool:
        own, index = timeline.row(position)
        return own is table and sum(not cells[index] for cells in inputs) > 1

    unused = set(takewhile(lacks_its_inputs, zeros))
    yield from found(rows, "blank rows", unused, "with a zero that a formula may have made from blanks")


def _blank(rows: Rows, table: Table) -> list[bool]:
    """Return whether each row is blank but for its day. In a list of dates, with or without remarks, none is."""
    if isinstance(table, Notes):
        return _blank_notes(table)
    marks = [False] * len(table)
    dating = rows.timeline.datings[table]
    if dating.column is None:
        return marks
    content = set(range(len(table.names))) - {dating.column, *columns_named(table, _CALENDAR)}
    if content <= set(columns_named(table, _REMARKS)):
        return marks
    blank: Sequence[int] = range(len(table))
    for column in content:
        cells = table.cells(column)
        unused = set(filter(_is_unused, set(map(cells.__getitem__, blank))))
        blank = list(compress(blank, map(unused.__contains__, map(cells.__getitem__, blank))))
    for row in blank:
        marks[row] = dating.stamps[row] > 0 and not dating.stamps[row] % DAY
    return marks


def _is_unused(cell: str) -> bool:
    return is_missing(cell) or truth(cell) is False or bool(_UNUSED_CELL.fullmatch(cell))


def _blank_notes(notes: Notes) -> list[bool]:
    """Return whether each day's note, or day of a journal, is only its template. If all are, they list dates."""
    marks = [_is_only_a_template(notes, row) for row in range(len(notes))]
    if all(compress(marks, notes.counted_rows())):
        return [False] * len(notes)
    return marks


def _is_only_a_template(notes: Notes, row: int) -> bool:
    record = notes.records[row]
    file = record.file
    if not record.when or not file.path.endswith(".md"):
        return False
    if any(not _is_unused(value) and date_rank(name) is None for name, (value, _) in record.fields.items()):
        return False
    following = [other.line for other in notes.records[row + 1 : row + 2] if other.file is file]
    lines = file.lines[record.line - 1 : min(following, default=len(file.lines) + 1) - 1]
    titles = [file.path.rpartition("/")[2].removesuffix(".md"), *(line.strip("# ") for line in lines[:1])]
    return all(map(_UNUSED_LINE.fullmatch, lines)) and any(map(read_date, titles)) and not is_logged(file.path)
