"""Find the columns that a field's name in a criterion refers to."""

from collections.abc import Callable, Sequence

from bot.core.errors import nearest
from bot.core.result import Reason
from bot.core.text import listing
from bot.records.names import EXACT_MATCH, LOOSE_MATCH, READ_FROM, Name, read_name, split_index
from bot.records.table import Doubt, Notes, Table, code

Columns = dict[Table, tuple[int, ...]]
"""One column for each table. Notes may have several, as `weight` in one and `weight_kg` in the next."""
Alike = Callable[[Table, list[int]], bool]
"""Tells whether it makes no difference which of a table's columns is read."""


def find_columns(tables: Sequence[Table], field: str, unit: str = "", alike: Alike | None = None) -> Columns:
    """Return a field's columns in the tables that have it. Where names differ only in their units, `unit` picks one.

    A loose match counts only if no table has a closer one. A field such as `Distance[2]` means the second match.
    Of a table's several matches the first is taken if they are `alike`, and otherwise a `Doubt` is raised.
    """
    name, index = split_index(field)
    asked = read_name(name)
    ranks_by_table = {table: _rank_columns(table, asked) for table in tables}
    only_loose = all(rank == LOOSE_MATCH for ranks in ranks_by_table.values() for rank in ranks.values())
    columns: Columns = {}
    for table, ranks in ranks_by_table.items():
        matches = [column for column, rank in ranks.items() if only_loose or rank < LOOSE_MATCH]
        if isinstance(table, Notes) and not only_loose:
            chosen = sorted(matches, key=ranks.__getitem__)
        elif index is not None and len(matches) > 1:
            chosen = [column for number, column in enumerate(matches, 1) if number == index]
        else:
            exact = [column for column in matches if ranks[column] == EXACT_MATCH]
            chosen = _prefer_unit(table, exact or matches, unit)
            if len(chosen) > 1 and not (alike and alike(table, chosen)):
                raise _ambiguous_field(table, name, chosen)
            chosen = chosen[:1]
        if chosen:
            columns[table] = tuple(chosen)
    if index is not None and not any(0 < index <= len(ranks) for ranks in ranks_by_table.values()):
        return {}
    return columns


def _rank_columns(table: Table, asked: Name) -> dict[int, int]:
    """Return the columns whose names match, each with the rank of its match."""
    ranks = {}
    for column, name in enumerate(table.parsed_names):
        rank = name.rank(asked)
        if rank is not None:
            ranks[column] = rank
    return ranks


def _prefer_unit(table: Table, columns: list[int], unit: str) -> list[int]:
    """Return the columns that are in this unit, or all of them if none is."""
    in_unit = [column for column in columns if unit and table.parsed_names[column].unit == unit]
    return in_unit or columns


def _ambiguous_field(table: Table, name: str, columns: list[int]) -> Doubt:
    names = [table.names[column] for column in columns]
    distinct_keys = {table.parsed_names[column].key for column in columns}
    if len(distinct_keys) < len(names):
        names = [f"{names[0]}[{number}]" for number in range(1, len(names) + 1)]
    choices = []
    for column_name, column in zip(names, columns, strict=True):
        choice = code(column_name)
        if sample := table.sample(column):
            choice += f" (such as {code(sample[0])})"
        choices.append(choice)
    citations = []
    if len(table):
        citations.append(table.cite(0))
    cause = f"{table.file.path} has {len(names)} fields called {code(name)}."
    return Doubt(Reason.AMBIGUOUS, cause, f"Write {listing(choices, 'or')}.", *citations)


def no_such_field(tables: Sequence[Table], field: str, otherwise: str = "") -> Doubt:
    """Return the doubt for a field that no table has. It suggests a similar name, or else gives `otherwise`."""
    names = list(dict.fromkeys(name for table in tables for name in table.names if name != READ_FROM))[:2_000]
    cause = f"No record has a field {code(field)}."
    similar = _similar_name(field, names)
    is_misspelt = similar and nearest(read_name(field).base, [read_name(similar).base], 0.7)
    if names and not is_misspelt:
        cause += f" The fields are {listing(list(map(code, names)), most=12)}."
    if similar:
        return Doubt(Reason.NO_EVIDENCE, cause, f"Did you mean {code(similar)}?")
    return Doubt(Reason.NO_EVIDENCE, cause, otherwise or "Correct the name, or `from:`.")


def _similar_name(field: str, names: list[str]) -> str | None:
    """Return a name that is spelled nearly as the field is, or else one that contains it."""
    field_name, _ = split_index(field)
    asked = read_name(field_name).base
    name_by_base = {read_name(name).base: name for name in reversed(names)}
    if close := nearest(asked, name_by_base, 0.7):
        return name_by_base[close]
    for base, name in name_by_base.items():
        if len(asked) > 2 and asked in base:
            return name
    return None
