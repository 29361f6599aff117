"""Some rows that may be no readings of their own, and what the searches for them share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from bot.core.text import plural
from bot.records.answers import truth
from bot.records.names import key
from bot.records.table import File, Notes, Table
from bot.verify.measure.rows import Rows

_LOGGED = re.compile(r"(?:^|/)\d{4}-\d\d-\d\d-\d{6}[^/]*\.md$")
_HEADING = re.compile(r"#{1,6} +(.+)")
_PART = re.compile("(set|satz|serie|lap|split|interval|line|lineitem)(?:order|index|no|nr|number|name)?")
_EXERCISE = re.compile("(?:nameder)?(exercise|lift|movement|ubung|exercice|ejercicio|esercizio)(?:name|title)?")
_OF_A_WORKOUT = re.compile("reps|repetitions|repeticiones|wiederh(?:olungen)?|wdh|workout(?:name)?")
_LOAD = re.compile("(?:weight|load|gewicht|poids|peso)(?:kgs?|lbs?)?|kgs?|lbs?")
_LEDGERS = (
    (
        re.compile("(?:amount|debit|betrag|montant|importe|bedrag|belopp)(?:[a-z]{3})?"),
        re.compile("payee|merchant|description|details|memo|verwendungszweck|handler|empfanger|libelle|omschrijving"),
    ),
    (
        re.compile("hours|hrs|stunden|heures|duration(?:h|decimal)?"),
        re.compile("task|project|client|ticket|billable|aufgabe|projekt|kunde"),
    ),
)
"""The column of amounts and the column of items that a statement has, and those that a timesheet has."""
_NO_LEDGER = re.compile("(?i)income|invoice|budget|salary|sales|summary|einnahme|rechnung")


@dataclass(frozen=True, eq=False)
class Extra:
    subject: str
    """What `treat:` calls them."""
    positions: set[int]
    words: str
    """Says what they are, as in '2 rows that another file repeats, such as `5` at contact/b.csv:2'."""
    sure: bool
    """Whether they are left out without asking."""
    only_in_sums: bool = False
    """Whether they do no harm to a measure that doesn't add its readings up."""


def found(rows: Rows, subject: str, positions: set[int], what: str, sure: bool = False) -> Iterator[Extra]:
    """Yield the rows as an `Extra`, if there are any. `what` follows 'rows' and must suit one row too."""
    if positions:
        words = f"{plural(len(positions), 'row')} {what}, such as {rows.name(max(positions))}"
        yield Extra(subject, positions, words, sure)


def plain_tables(rows: Rows) -> list[Table]:
    return [table for table in rows.timeline.tables if not isinstance(table, Notes)]


def kept_rows(rows: Rows, keep: list[bool]) -> dict[Table, dict[int, int]]:
    """Return the position of each kept row, by its table and its index there."""
    timeline = rows.timeline
    positions = list(compress(timeline.positions, keep))
    by_number = iter(sorted(positions, key=timeline.order.__getitem__))
    indexes = timeline.positions  # Its ints are used again, to save memory.
    return {
        table: {indexes[number - start]: next(by_number) for number in numbers}
        for table, start, numbers in timeline.by_table(positions)
    }


def columns_named(table: Table, pattern: re.Pattern[str]) -> list[int]:
    """Return the columns whose names match in full, without their case, punctuation or JSON parents."""
    return [
        column
        for column, name in enumerate(table.names)
        if pattern.fullmatch(key(name)) or pattern.fullmatch(key(name.rstrip(".").rpartition(".")[2]))
    ]


def is_logged(path: str) -> bool:
    """Return whether a file is named as `log` names its records."""
    return bool(_LOGGED.search(path))


def part_columns(table: Table) -> list[int]:
    """Return the columns that make each row a part of an event: a set, a lap, or an exercise of a workout."""
    parts = columns_named(table, _PART)
    exercises = columns_named(table, _EXERCISE)
    if parts or columns_named(table, _OF_A_WORKOUT):
        return parts + exercises
    return [column for column in exercises if _names_a_lift(table, column)]


def _names_a_lift(table: Table, column: int) -> bool:
    """Return whether a column of names has a load right after it. A day's tracker has its weight elsewhere."""
    has_names = all(cell[0].isalpha() and truth(cell) is None for cell in table.sample(column))
    return has_names and column + 1 in columns_named(table, _LOAD)


def is_ledger(table: Table) -> bool:
    """Return whether a table lists payments or pieces of work. Two accounts or two projects add up, unlike two apps."""
    if isinstance(table, Notes) or _NO_LEDGER.search(f"{table.file.path} {table.file.sheet}"):
        return False
    return table.memo("ledger", lambda: any(all(columns_named(table, each) for each in pair) for pair in _LEDGERS))


def heading_above(file: File, line: int) -> str:
    """Return the nearest heading above a line of Markdown, or ''."""
    for number in reversed(range(line - 1)):
        if heading := _HEADING.match(file.lines[number]):
            return heading[1].rstrip(" #\r")
    return ""
