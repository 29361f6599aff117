"""Tells which files are snapshots of one list, and which of them is the newest."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bot.records.dates import read_date
from bot.records.table import Notes, Table


def of_one_shape(tables: Sequence[Table]) -> list[list[Table]]:
    """Return each group of tables that have the same columns and are in several files, oldest first.

    Among files whose names differ only in their digits, one that has gained a column keeps its group.
    """
    groups: dict[frozenset[str], list[Table]] = defaultdict(list)
    narrowest: dict[tuple[str, str], frozenset[str]] = {}
    for table in sorted(tables, key=lambda table: len(table.names)):
        if isinstance(table, Notes):
            continue
        shape = frozenset(table.names)
        first = narrowest.setdefault((re.sub(r"[\d() ]", "", table.file.path), table.file.sheet), shape)
        if len(first) > 1 and first < shape and all(table.file is not other.file for other in groups[first]):
            shape = first
        groups[shape].append(table)
    return [sorted(group, key=_age) for group in groups.values() if group[0].file is not group[-1].file]


def newest_only(tables: Sequence[Table]) -> list[Table]:
    """Return the tables without those that a newer file of the same shape replaces."""
    replaced = {table for group in of_one_shape(tables) for table in group if table.file is not group[-1].file}
    return [table for table in tables if table not in replaced]


def _age(table: Table) -> tuple[int, list[int], str]:
    """Order files by the dates in their names, and then by the numbers, so that `export (2).csv` follows its first."""
    stamp = max(read_date(table.when) or (0,))
    return stamp, [int(digits) for digits in re.findall(r"\d{1,18}", table.file.path)], table.file.path
