"""Splits a series by where its readings come from, and finds the `from:` items that tell those sources apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import chain, groupby

from bot.core import paths
from bot.records.names import date_rank, key
from bot.records.table import Notes, Table
from bot.verify.measure.extras.extra import heading_above, is_ledger, is_logged, part_columns
from bot.verify.measure.series import Series

_DIGITS = re.compile(r"\d+(?:[-_.]\d+)*")


@dataclass(eq=False)
class Source:
    """The readings of files that have one shape, and names that differ only in their digits."""

    pattern: str
    shape: frozenset[str]
    """The names of its fields, but for the dates. Notes have no fixed shape."""
    is_notes: bool = False
    is_logged: bool = False
    has_parts: bool = False
    """Whether its rows are sets, laps or the like."""
    is_ledger: bool = False
    heading: str = ""
    """The heading above it, if it is a Markdown table, or the name of its sheet."""
    paths: set[str] = field(default_factory=set)
    by_day: dict[int, list[Decimal]] = field(default_factory=lambda: defaultdict(list))
    newest: int = 0
    """The position of its newest reading."""

    @cached_property
    def days(self) -> set[int]:
        return set(self.by_day)

    @property
    def name(self) -> str:
        if len(self.paths) == 1:
            return min(self.paths)
        return self.pattern

    def days_from(self, first_day: int) -> set[int]:
        return {day for day in self.days if day >= first_day}

    def total(self, days: set[int]) -> Decimal:
        return sum(chain.from_iterable(map(self.by_day.__getitem__, days)), Decimal(0))


def split(series: Series) -> list[Source]:
    """Return the sources of a series, with the one that has the newest reading first."""
    timeline = series.rows.timeline
    sources: dict[tuple[object, ...], Source] = {}

    def sources_of_rows(table: Table) -> list[Source]:
        if isinstance(table, Notes):
            return [_source_of_note(sources, record.file.path) for record in table.records]
        pattern = _DIGITS.sub("*", table.file.path)
        source = Source(pattern, shape_of(tuple(table.names)), heading=_heading_above(table), paths={table.file.path})
        source.has_parts = bool(part_columns(table))
        source.is_ledger = is_ledger(table)
        return [sources.setdefault((pattern, source.shape, source.heading), source)] * len(table)

    by_table = {table: sources_of_rows(table) for table in timeline.tables}
    source_at = timeline.gather(by_table.__getitem__)
    start = 0
    for (source, day), run in groupby(zip(map(source_at.__getitem__, series.positions), series.days, strict=True)):
        stop = start + len(list(run))
        source.by_day[day] += series.values[start:stop]
        source.newest = series.positions[stop - 1]
        start = stop
    for table, start, numbers in timeline.by_table(series.positions):
        own = by_table[table]
        if not isinstance(table, Notes):
            own[0].paths.add(table.file.path)
            continue
        for number in numbers:
            record = table.records[number - start]
            own[number - start].paths.add(record.file.path)
            own[number - start].shape |= shape_of(tuple(record.fields))
    return sorted((source for source in sources.values() if source.by_day), key=lambda source: -source.newest)


def _source_of_note(sources: dict[tuple[object, ...], Source], path: str) -> Source:
    """Return the source of the notes in one folder. Those that `log` wrote are a source of their own."""
    name = (paths.parent(path), path.rpartition(".")[2], is_logged(path))
    if name not in sources:
        pattern = f"{_DIGITS.sub('*', name[0])}/*.{name[1]}".removeprefix("./")
        if is_logged(path):
            pattern = pattern.replace("*.md", "*-*-*-*.md")
        source = Source(pattern, frozenset(), is_notes=True, is_logged=is_logged(path))
        sources[name] = sources.setdefault((pattern,), source)
    return sources[name]


@lru_cache(1024)
def shape_of(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(key(name) for name in names if date_rank(name) is None)


def _heading_above(table: Table) -> str:
    if not table.file.path.endswith(".md") or not len(table):
        return table.file.sheet
    heading = heading_above(table.file, table.lines[0])
    if _DIGITS.search(heading):  # A journal has a new heading for each day.
        return ""
    return heading


def from_item(source: Source, rivals: Sequence[Source], folder: str) -> str:
    """Return what `from:` takes to read a source and none of its rivals, or '' if nothing can tell them apart."""
    others = [rival for rival in rivals if rival is not source]
    for pattern in _patterns(source):
        caught = [rival for rival in others if any(matches(pattern, path) for path in rival.paths)]
        item = paths.relative(folder, pattern)
        if caught and source.heading and all(rival.heading != source.heading for rival in caught):
            item += f"#{source.heading}"
        elif caught:
            continue
        if "," in item:
            return f'"{item}"'
        return item
    return ""


def _patterns(source: Source) -> Iterator[str]:
    """Yield patterns that cover a source. One that will cover its next file too comes first."""
    yield source.pattern
    if len(source.paths) == 1 and not source.is_logged:
        yield min(source.paths)


def matches(pattern: str, path: str) -> bool:
    return pattern == path or (pattern.count("/") == path.count("/") and fnmatchcase(path, pattern))
