"""Tests a timeline's rows against one `where:` condition, and warns if the condition looks like a mistake."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import nearest
from bot.core.idyll import Condition
from bot.core.result import Reason
from bot.core.text import listing
from bot.goal.settling import MATCHES, SIMILAR, WRITTEN
from bot.records.calendar import Calendar
from bot.records.fields import Columns
from bot.records.names import key
from bot.records.notation import Notation
from bot.records.table import Choice, Doubt, Notes, Table, code
from bot.records.timeline import Timeline
from bot.records.where import Match, match

MAX_SPELLING_CANDIDATES = 2_000


class Filtered(NamedTuple):
    """What one condition says of the rows of a timeline."""

    kept: list[bool]
    """Whether the row at each position passes."""
    labelled: list[bool]
    """Whether the row at each position has the condition's field."""
    valid_until: int | None
    """The last day before a row's age changes whether it passes."""
    warnings: list[str]
    remarks: list[str]
    """Sentences for the explanation, about values that no record has."""
    doubts: list[Doubt]


def is_date_field(name: str) -> bool:
    return key(name) == "date"


def filter_rows(
    timeline: Timeline, condition: Condition, columns: Columns, calendar: Calendar, notation: Notation, similar: str
) -> Filtered:
    """Test every row against the condition, whose field is in `columns`. `similar` is how to treat near misses."""
    matches = {table: _match_table(table, condition, columns, calendar, notation) for table in timeline.tables}
    if similar == MATCHES:
        matches = {table: _with_near_misses(matched) for table, matched in matches.items()}
    absent = _absent_values(condition, list(matches.values()))
    doubts = []
    if not similar:
        doubts = list(_near_misses(condition, matches, columns))
    return Filtered(
        kept=timeline.gather(lambda table: matches[table].kept),
        labelled=timeline.gather(lambda table: list(map(bool, matches[table].cells))),
        valid_until=min((matched.valid_until for matched in matches.values() if matched.valid_until), default=None),
        warnings=_warnings(condition, matches, columns, absent),
        remarks=_remarks(condition, absent),
        doubts=doubts,
    )


def _match_table(table: Table, condition: Condition, columns: Columns, calendar: Calendar, notation: Notation) -> Match:
    """Test one table's rows. In a table that lacks the field, the rows pass only `!=`."""
    if is_date_field(condition.field) and (table not in columns or isinstance(table, Notes)):
        return match(table, None, condition, calendar, notation, calendar.today)  # test the rows' own dates
    if table not in columns:
        return Match([condition.operator == "!="] * len(table), [""] * len(table))
    return match(table, columns[table][0], condition, calendar, notation, calendar.today)


def _with_near_misses(matched: Match) -> Match:
    if not matched.near:
        return matched
    kept = [passes != (cell in matched.near) for passes, cell in zip(matched.kept, matched.cells, strict=True)]
    return replace(matched, kept=kept, found=None)


def _near_misses(condition: Condition, matches: dict[Table, Match], columns: Columns) -> Iterator[Doubt]:
    """Doubt the cells that nearly have one of the condition's values, such as `run.` for `run`."""
    for table, matched in matches.items():
        if matched.near:
            row = max(row for row, cell in enumerate(matched.cells) if cell in matched.near)
            citation = table.cite(row, columns[table][0])
            values = listing(list(map(code, condition.values)), "or")
            cause = f"{code(matched.cells[row])} at {citation.place} is nearly {values}."
            choices = [Choice.of(f"treat: {SIMILAR} as {MATCHES}"), Choice.of(f"treat: {SIMILAR} as {WRITTEN}")]
            yield Doubt.between(choices, cause, citation)
            return


def _absent_values(condition: Condition, matches: list[Match]) -> list[str]:
    """Return the condition's values that no record has, if it compares text and some record has its field."""
    found = [matched.found for matched in matches if any(matched.cells)]
    if not found or None in found:
        return []
    absent = [value for value in condition.values if not any(value in (values or ()) for values in found)]
    return [value for value in absent if value.lower() not in ("blank", "empty", '""')]


def _remarks(condition: Condition, absent: list[str]) -> list[str]:
    """Say that no record has a value, since a wrong word and a clean record both give nothing."""
    if not absent or condition.operator == "!=":
        return []
    values = listing(list(map(code, absent)), "or")
    if condition.operator == "contains":
        return [f"No record has ever had {values} in {code(condition.field)}."]
    return [f"No record has ever had {code(condition.field)} {values}."]


def _warnings(condition: Condition, matches: dict[Table, Match], columns: Columns, absent: list[str]) -> list[str]:
    warnings = []
    for table, matched in matches.items():
        if matched.incomparable:
            warnings.append(_incomparable_warning(condition, table, matched, columns))
    has_rows = any(len(table) for table in matches)
    if has_rows and not any(any(matched.cells) for matched in matches.values()):
        warnings.append(f"{code(condition.field)} is blank in every record.")
    elif absent and condition.operator != "contains":
        fields = {key(name) for table in columns for name in table.names} - {key(condition.field)}
        if condition.operator == "!=" and key(absent[0]) in fields:
            warnings.append(f"{code(absent[0])} in `where:` is read as text. One field can't be compared with another.")
        warnings += _unknown_value_warnings(condition, list(matches.values()), absent)
    return warnings


def _incomparable_warning(condition: Condition, table: Table, matched: Match, columns: Columns) -> str:
    """Say which rows were left out because their cells can't be compared."""
    row = matched.incomparable[0]
    column = None
    if table in columns:
        column = columns[table][0]
    places = table.cite(row, column).place
    if len(matched.incomparable) > 1:
        places += f" and {len(matched.incomparable) - 1:,} more"
    cell = "blank"
    if matched.cells[row]:
        cell = code(matched.cells[row])
    return f"`where:` left out {places}: its {code(condition.field)} is {cell}."


def _unknown_value_warnings(condition: Condition, matches: list[Match], values: list[str]) -> Iterator[str]:
    """Yield a warning for each value that misspells a real one. Raise a doubt if several are written as one."""
    cells = {cell.casefold(): cell for matched in matches for cell in set(matched.cells)}
    for value in values:
        absent = f"No record has {code(condition.field)} {code(value)}."
        parts = re.split(r"\s*[,;|]\s*(?:or )?| or | and ", value)  # "run, swim, or ride" has three parts
        if any(part and part.casefold() in cells for part in parts):
            raise Doubt(Reason.AMBIGUOUS, absent, _how_to_list_values(condition, parts))
        if closest := nearest(value, list(cells.values())[:MAX_SPELLING_CANDIDATES]):
            yield f"{absent} Did you mean {code(closest)}?"


def _how_to_list_values(condition: Condition, values: list[str]) -> str:
    if condition.operator == "!=":
        return "Give each value its own `where:` line."
    line = f"where: {condition.field} in {', '.join(values)}"
    return f"Write {code(line)}."
