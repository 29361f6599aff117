"""Warns of the values that are written for a measure's field and aren't among its readings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from itertools import islice, pairwise

from bot.records.calendar import Calendar
from bot.records.dates import DAY, UNDATED
from bot.records.dating import date_rows
from bot.records.library import RecordSet
from bot.records.names import EXACT_MATCH, UNIT_MATCH, Name, key, read_name, split_index
from bot.records.table import Aside, Doubt, NoteRecord, Notes, Table, code
from bot.verify.measure.rows import Rows

MAX_DAYS_SEARCHED = 60
"""How many of the newest days that have notes and no reading are searched for one in a sentence."""
NEWEST_ROWS = 20
"""How many rows at each end of a table are searched for a slip in the year."""
_WITH_VERBS = {"weight": "weigh(?:t|ed(?: in)?)", "sleep": "(?:sleep|slept)", "run": "r[ua]n"}
_OTHER_NAME = re.compile(r"(?i)\b(?!(?:morning|evening|am|pm|my|current|today|s|body)\b)[^\W\d]++[ _-]$")
"""A word that makes a longer name another field's, as in `goal weight:`."""


def passed_over(
    record_set: RecordSet, field: str, calendar: Calendar, period: range, days_read: Sequence[int]
) -> Iterator[str]:
    """Yield a warning for each kind of value that wasn't read. `days_read` are the period's days with a reading."""
    if not field:
        return
    field, _ = split_index(field)
    asked = read_name(field)
    for table in record_set.tables:
        if isinstance(table, Notes):
            notes = table.memo(("by day", calendar), partial(_ByDay, table, calendar))
            yield from notes.left_out(asked, period)
            yield from notes.in_sentences(field, period, days_read)
        else:
            yield from table.memo(("in rows", field), partial(_named_in_rows, record_set, table, field))


def in_last_year(rows: Rows, period: range) -> Iterator[str]:
    """Warn of a row that is out of its table's order by a year, as January's are when the old year is typed."""
    for table, dating in rows.timeline.datings.items():
        if isinstance(table, Notes) or dating.column is None:
            continue
        for end in (range(len(table))[-NEWEST_ROWS:], range(len(table))[:NEWEST_ROWS][::-1]):
            days = {row: dating.stamps[row] // DAY for row in end if dating.stamps[row] > 0}
            steps = {row: days[row] - days[before] for before, row in pairwise(days)}
            if sum(step for step in steps.values() if abs(step) <= 31) <= 0:  # This is its oldest end.
                continue
            for row, step in steps.items():
                meant = days[row] + 365
                if -366 <= step <= -334 and meant in period and days[row] not in period:
                    written = f"{code(dating.cells[row])} at {table.cite(row).place}"
                    yield f"{written} is a year out of order. If it means {date.fromordinal(meant).year}, correct it."
                    return


class _ByDay:
    """The records of notes, and the values that they left out, by day."""

    def __init__(self, notes: Notes, calendar: Calendar) -> None:
        try:
            days = date_rows(notes, calendar).days
        except Doubt:
            days = [UNDATED] * len(notes)
        self._records = notes.records
        self._rows: dict[int, list[int]] = defaultdict(list)
        self._asides: dict[str, list[tuple[int, NoteRecord, Aside]]] = defaultdict(list)
        for row, (day, record) in enumerate(zip(days, notes.records, strict=True)):
            self._rows[day].append(row)
            for aside in record.left_out:
                self._asides[aside.name].append((day, record, aside))

    def left_out(self, asked: Name, period: range) -> Iterator[str]:
        named = (asides for name, asides in self._asides.items() if read_name(name).rank(asked) is not None)
        found = [entry for asides in named for entry in asides if entry[0] in period]
        if not found:
            return
        _, record, aside = max(found, key=lambda entry: entry[0])
        warning = f"Left out {code(aside.value)} at {record.file.path}:{aside.line}: {aside.why}."
        if len(found) > 1:
            warning += f" So with {len(found) - 1:,} more."
        yield warning

    def in_sentences(self, field: str, period: range, days_read: Sequence[int]) -> Iterator[str]:
        """Warn of the newest line that gives the field a number or a tick, on a day that has no reading."""
        unread = [day for day in self._rows.keys() - days_read if day > 0 and day in period]
        if not unread:
            return
        name = r"[\W_]{0,2}".join(map(re.escape, re.findall(r"[^\W_]+", field.partition("(")[0])))
        mention = re.compile(
            rf"(?i)\b{_WITH_VERBS.get(name.lower(), name)}\b(?: \([a-z]+\))?(?:\W{{0,6}}|\n +value: )"
            r"(?:(?:today|was|is|of|at|now|about)\W{1,3}){0,2}\d"
            rf"|\[x\][^\w\n]{{1,6}}{name}(?![\w-])"
        )
        for day in sorted(unread, reverse=True)[:MAX_DAYS_SEARCHED]:
            for row in self._rows[day]:
                if name and (line := self._line_with(mention, row, read_name(field))):
                    citation = self._records[row].file.cite(line)
                    yield f"{code(citation.quote)} at {citation.place} isn't read. Write it as {code(f'{field}: ...')}."
                    return

    def _line_with(self, mention: re.Pattern[str], row: int, asked: Name) -> int | None:
        """Return the first line of a record that has the mention, unless the record has the field in some way."""
        record = self._records[row]
        if not record.counted or any(read_name(aside.name).rank(asked) is not None for aside in record.left_out):
            return None
        stop = len(record.file.lines) + 1
        for other in self._records[row : row + 200]:
            if other.file is not record.file:
                break
            if other.counted and other is not record:
                stop = other.line
                break
            if any(value and _is_close(name, asked) for name, (value, _) in other.fields.items()):
                return None
        aims = {line for name, (_, line) in record.fields.items() if "." in name and not read_name(name).loose_keys}
        text = "\n".join(record.file.lines[record.line - 1 : stop - 1])[:100_000]
        for found in islice(mention.finditer(text), 20):
            line = record.line + text.count("\n", 0, found.start())
            before = text[max(found.start() - 20, 0) : found.start()]
            if line not in aims and not (":" in found[0] and _OTHER_NAME.search(before)):
                return line
        return None


def _is_close(name: str, asked: Name) -> bool:
    return read_name(name).rank(asked) in (EXACT_MATCH, UNIT_MATCH)


def _named_in_rows(record_set: RecordSet, table: Table, field: str) -> list[str]:
    """Warn of a table that has a row for the field, with its number in a column such as `value`."""
    values = [name for name in table.names if key(name) in ("value", "qty", "reading", "result")]
    own = [other for other in record_set.tables if other.file is table.file and not isinstance(other, Notes)]
    if not values or any(name.rank(read_name(field)) is not None for other in own for name in other.parsed_names):
        return []
    for column, name in enumerate(table.names[:8]):
        for cell in table.sample(column):
            if read_name(cell).base == read_name(field).base:
                place = table.cite_cell(cell, column).place
                how = f"measure {code(values[0])} with {code(f'where: {name} = {cell}')}"
                return [f"The {code(cell)} rows from {place} aren't read. For those, {how}."]
    return []
