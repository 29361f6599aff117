"""Choose between a spreadsheet and its exports of the same name, so that no record counts twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.core.text import plural
from bot.records.table import Table


class Twin(NamedTuple):
    """A file that is left out, and the file that is read in its place."""

    path: str
    kept: str
    warning: str
    """It is empty if nothing shows that the two differ."""


def find_twins(exports: Iterable[str], spreadsheets: Iterable[str], tables: Iterable[Table]) -> Iterator[Twin]:
    """Yield the files to leave out. The one with the most records is kept, and among equals the export."""
    records: Counter[str] = Counter()
    for table in tables:
        records[table.file.path] += len(table)
    by_stem = defaultdict(list)
    for path in dict.fromkeys([*exports, *spreadsheets]):
        by_stem[_stem(path)].append(path)
    for stem in dict.fromkeys(map(_stem, spreadsheets)):
        kept = max(by_stem[stem], key=records.__getitem__)
        for path in by_stem[stem]:
            if path != kept:
                yield Twin(path, kept, _warning(path, kept, records))


def _stem(path: str) -> str:
    return path.rpartition(".")[0].casefold()


def _warning(path: str, kept: str, records: Counter[str]) -> str:
    if records[path] in (0, records[kept]):
        return ""
    counts = f"it has {plural(records[path], 'record')}, and {kept} has {records[kept]:,}"
    return f"Left out {path} as a copy: {counts}. If it is no copy, rename it."
