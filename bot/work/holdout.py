"""Keep the newest records out of a worker's copy, as its `holdout:` line asks."""

from collections.abc import Iterator
from datetime import timedelta

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Measure
from bot.core.scope import Scope
from bot.records.calendar import Calendar
from bot.records.dates import DAY, UNREADABLE, read_date
from bot.records.dating import date_rows
from bot.records.library import DELIMITED, Library, holds_data, suffix
from bot.records.titles import date_in_name


def remove_newest_records(scope: Scope, days: int, library: Library) -> Iterator[tuple[str, str | None]]:
    """Yield each file in contact/ that has records of the last few days, with the text to keep, or None for none.

    A delimited table loses its newest rows. Any other file goes whole, and so does one whose dates can't be read.
    """
    last_day = (scope.today - timedelta(days)).toordinal()
    calendar = _calendar(scope)
    for path in scope.snapshot.under(scope.idyll.path(paths.CONTACT)):
        try:
            if _day_in_name(path) > last_day:
                yield path, None
            elif holds_data(path):
                contents = library.read(scope.snapshot, [(path, "")])
                stamps = [stamp for table in contents.tables for stamp in date_rows(table, calendar).stamps]
                held_out = [stamp // DAY > last_day or stamp == UNREADABLE for stamp in stamps]
                if not (any(held_out) or contents.unread or contents.unsupported):
                    continue
                if suffix(path) in DELIMITED and len(contents.tables) == 1:
                    table = contents.tables[0]
                    yield path, _without_rows(table.file.lines, list(table.lines), held_out)
                else:
                    yield path, None
        except IdyllError:
            yield path, None


def _calendar(scope: Scope) -> Calendar:
    """Return a calendar that reads dates in the first order that a `measure:` criterion gives."""
    for criterion in scope.idyll.criteria:
        if isinstance(criterion.procedure, Measure) and criterion.procedure.dates:
            return Calendar.of(scope, order=criterion.procedure.dates)
    return Calendar.of(scope)


def _day_in_name(path: str) -> int:
    """Return the ordinal of the latest day that a file's name can mean, or 0."""
    return max(read_date(date_in_name(path)) or [0]) // DAY


def _without_rows(lines: list[str], row_starts: list[int], held_out: list[bool]) -> str:
    """Return a table's text without the held-out rows. A row runs from its first line up to the next row's."""
    row_ends = [*row_starts[1:], len(lines) + 1]
    removed: set[int] = set()
    for start, end, is_held_out in zip(row_starts, row_ends, held_out, strict=True):
        if is_held_out:
            removed.update(range(start, end))
    kept = [line for number, line in enumerate(lines, 1) if number not in removed]
    return "\n".join(kept).rstrip("\n") + "\n"
