"""Read Apple Health's export in one pass, keeping only what a criterion can use.

Each type of record is a table of its own, so that measuring one type costs nothing for the others.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable
from typing import IO

from bot.core.result import Citation
from bot.core.xml_stream import XmlStream
from bot.records.one_type import OneType
from bot.records.table import File, Table
from bot.records.xml_files.health_fields import Samples, fields_of_samples, fields_of_workout
from bot.records.xml_files.rows import MAX_DEPTH, table_of, too_deep

ROOT = "HealthData"
MAX_RECORDS = 10_000_000
MAX_TYPES = 2_000
_QUOTED = ("startDate", "endDate", "value")


class ExportFile(File):
    """An export whose text isn't kept: `text` only tells it from a later one. A citation quotes from the table."""

    def __init__(self, path: str, member: str, lines: "array[int]", quote: Callable[[int], str]) -> None:
        super().__init__(path, f"{len(lines)} records up to {quote(len(lines) - 1)}")
        self._member = member.rpartition("/")[2]
        self._row_lines = lines
        self._quote = quote

    def cite(self, line: int, end: int | None = None) -> Citation:
        if end == line:
            end = None
        part = ""
        if self._member:
            part = Citation(self._member, line, end=end).place
        return Citation(self.path, line, self._quote(bisect_left(self._row_lines, line)), end, part)


def read_export(file: IO[bytes], path: str, member: str = "") -> list[Table]:
    """Return a table for each type of record, and one of workouts. `member` is the file's name in an archive."""
    reader = _Reader(XmlStream(path))
    reader.stream.read(file, reader.start, reader.end)
    tables = [_samples_table(samples, path, member) for samples in reader.samples.values()]
    if reader.workouts:
        tables.append(_workouts_table(reader, path, member))
    return tables


class _Reader:
    """Collects the root's records and workouts.

    Deeper records, such as those in a blood pressure's `Correlation`, are copies. So are the activity summaries.
    """

    def __init__(self, stream: XmlStream) -> None:
        self.stream = stream
        self.samples: dict[str, Samples] = {}
        self.workouts: list[tuple[dict[str, str], list[dict[str, str]]]] = []
        """Each workout's attributes, and those of its statistics."""
        self.workout_lines = array("I")
        self._open: list[str] = []
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag)
        depth = len(self._open)
        if depth == 2 and tag == "Record":
            self._count_one()
            kind = attributes.get("type", "")
            if kind not in self.samples:
                self._add_type(kind, attributes)
            self.samples[kind].add(attributes, self.stream.parser.CurrentLineNumber)
        elif depth == 2 and tag == "Workout":
            self._count_one()
            self.workouts.append((attributes, []))
            self.workout_lines.append(self.stream.parser.CurrentLineNumber)
        elif depth == 3 and tag == "WorkoutStatistics" and self._open[1] == "Workout":
            self.workouts[-1][1].append(attributes)
        elif depth > MAX_DEPTH:
            raise too_deep(self.stream)

    def end(self, tag: str) -> None:
        self._open.pop()

    def _count_one(self) -> None:
        self._count += 1
        if self._count > MAX_RECORDS:
            raise self.stream.error(f"This export is over the limit of {MAX_RECORDS:,} records. Remove old ones.")

    def _add_type(self, kind: str, attributes: dict[str, str]) -> None:
        if len(self.samples) == MAX_TYPES:
            raise self.stream.error(f"This export is over the limit of {MAX_TYPES:,} types of record. Remove some.")
        self.samples[kind] = Samples(kind, ends_as_usual=tuple(attributes)[-3:] == _QUOTED)


def _samples_table(samples: Samples, path: str, member: str) -> Table:
    def quote(row: int) -> str:
        dates = f'startDate="{samples.starts[row]}"'
        if not samples.values[row]:
            return dates
        value = f'value="{samples.values[row]}"'
        if samples.ends_as_usual:
            return f'{dates} endDate="{samples.ends[row]}" {value}'
        return value

    fields = fields_of_samples(samples)
    file = ExportFile(path, member, samples.lines, quote)
    return OneType(file, list(fields), list(fields.values()), samples.lines)


def _workouts_table(reader: _Reader, path: str, member: str) -> Table:
    rows = [fields_of_workout(attributes, statistics) for attributes, statistics in reader.workouts]
    file = ExportFile(path, member, reader.workout_lines, lambda row: f'startDate="{rows[row]["startDate"]}"')
    return table_of(file, rows, reader.workout_lines)
