"""Tables of records, held by column. A cell stays text until a criterion asks for its field."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from bot.core.errors import IdyllError
from bot.core.result import Citation, Reason
from bot.core.text import listing, one_line
from bot.records.names import Name, key, read_name

T = TypeVar("T")
MAX_QUOTE_CHARS = 240
LIST_SEPARATOR = " | "
"""What stands between the items of a list in one cell."""

FieldValue = tuple[str, int]
"""A value's text, and the line on which it is written."""


@dataclass(frozen=True)
class Choice:
    """One way to read the records, as the lines of a criterion that say so, such as `dates: day-first`."""

    lines: tuple[str, ...]
    as_read: bool = False
    """Whether the records are read this way already, so that the lines would only confirm it."""

    @classmethod
    def of(cls, *lines: str, as_read: bool = False) -> "Choice":
        return cls(lines, as_read)

    @property
    def text(self) -> str:
        return " and ".join(f"`{line}`" for line in self.lines)

    @staticmethod
    def advice(options: Sequence[str]) -> str:
        """Return the sentence that offers these options. A criterion has one target, and one list of sources."""
        if options[0].startswith(("`target:", "`from:")):
            return f"Write {listing(options, 'or')} in the criterion."
        return f"Add {listing(options, 'or')} to the criterion."


class Doubt(IdyllError):
    """Says why the records give no one number that can be trusted, and what the user can do about it.

    A doubt with choices is weighed: the measure is computed under each, and is refused only if the verdicts differ.
    """

    def __init__(self, reason: Reason, message: str, next: str, *citations: Citation) -> None:
        super().__init__(f"{message} {next}")
        self.reason = reason
        self.cause = message
        self.next = next
        self.citations = citations
        self.choices: Sequence[Choice] = ()

    @classmethod
    def between(cls, choices: Sequence[Choice], cause: str, *citations: Citation) -> "Doubt":
        """Return a doubt between ways to read the records. The likeliest comes first, and gives the value."""
        doubt = cls(Reason.AMBIGUOUS, cause, Choice.advice([choice.text for choice in choices]), *citations)
        doubt.choices = choices
        return doubt


class Memo:
    """A cache that computes each result once. A `Doubt` is remembered too, and raised again."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def __call__(self, name: Hashable, make: Callable[[], T]) -> T:
        if name not in self._results:
            try:
                self._results[name] = make()
            except Doubt as doubt:
                self._results[name] = doubt
        result: T = self._results[name]
        if isinstance(result, Doubt):
            raise result.with_traceback(None)
        return result


@dataclass(eq=False)
class File:
    """The decoded text of a file that holds records."""

    path: str
    text: str
    sheet: str = ""
    """The name of the sheet that this is, in a spreadsheet."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def cite(self, line: int, end: int | None = None) -> Citation:
        """Return a citation of a line or a range of lines, which quotes the first."""
        if end == line:
            end = None
        quote = self.lines[line - 1].strip()[:MAX_QUOTE_CHARS]
        return Citation(self.path, line, quote, end)


class Table:
    """The rows under one header."""

    def __init__(self, file: File, names: list[str], columns: Sequence[Sequence[str]], lines: Sequence[int]) -> None:
        self.file = file
        self.names = names
        self._columns = columns
        self.lines = lines
        """The line on which each row starts."""
        self.when = ""
        """The date in the file's name, which dates the rows if no column does."""
        self.mark = "."
        """The decimal mark to expect where no cell shows it."""
        self.counted = True
        """Whether a plain `count` counts its rows. A table inside a register's entry is only a detail of it."""
        self.borrowed: frozenset[str] = frozenset()
        """The names of the columns that its rows only inherit, from records that are counted themselves."""
        self.warnings: list[str] = []
        self.memo = Memo()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def parsed_names(self) -> list[Name]:
        """The columns' names with their units set apart. In `pulse_min` beside `pulse_max`, `min` is no unit."""
        keys = set(map(key, self.names))
        parsed = []
        for name in map(read_name, self.names):
            if name.unit == "min" and name.base + "max" in keys:
                name = Name(name.key, base=name.key)
            parsed.append(name)
        return parsed

    def counted_rows(self) -> list[bool]:
        """Return, for each row, whether a plain `count` counts it."""
        return [self.counted] * len(self)

    def cells(self, column: int) -> Sequence[str]:
        return self._columns[column]

    def labels(self, column: int) -> Sequence[str]:
        """Return a column's cells as `where:` sees them."""
        return self.cells(column)

    def sample(self, column: int) -> list[str]:
        """Return up to 40 cells that aren't blank, from both ends of a column if it has any there."""
        cells = self.cells(column)
        from_ends = [cell for cell in dict.fromkeys([*cells[:20], *cells[-20:]]) if cell]
        return from_ends or [cell for cell in dict.fromkeys(cells) if cell][:40]

    def place(self, row: int, column: int | None = None) -> tuple[File, int]:
        """Return the file and the line of a row, or of one of its cells."""
        return self.file, self.lines[row]

    def cite(self, row: int, column: int | None = None) -> Citation:
        file, line = self.place(row, column)
        return file.cite(line)

    def cite_cell(self, cell: str, column: int) -> Citation:
        """Cite the first row that has this text in the column."""
        return self.cite(self.cells(column).index(cell), column)


class Aside(NamedTuple):
    """A value in a note that is no reading, or may not be one."""

    name: str
    value: str
    line: int
    why: str


@dataclass(eq=False, slots=True)
class NoteRecord:
    """A record that names its own fields: a note, a day in a journal or a lone JSON object."""

    file: File
    line: int
    when: str = ""
    """Its date, as text."""
    fields: dict[str, FieldValue] = field(default_factory=dict)
    counted: bool = True
    """Whether a plain `count` counts it."""
    first: "NoteRecord | None" = None
    """The record that this one continues, because a field was written in it twice."""
    left_out: list[Aside] = field(default_factory=list)
    """The values that it writes and that are no readings, such as tomorrow's."""
    under_goals: tuple[Aside, ...] = ()
    """Those of its fields that may be aims."""
    under_others: tuple[Aside, ...] = ()
    """Those of its fields that may belong to another thing."""


class Notes(Table):
    """The note records of many files as one table, so that a field across them is one column."""

    def __init__(self, records: list[NoteRecord]) -> None:
        self.records = records
        self._values: list[dict[int, FieldValue]] = []
        """For each column, its values by row. Most records have only a few of the fields."""
        names: list[str] = []
        column_by_key: dict[str, int] = {}
        for row, record in enumerate(records):
            for name, value in record.fields.items():
                column = column_by_key.setdefault(key(name), len(names))
                if column == len(names):
                    names.append(name)
                    self._values.append({})
                self._values[column][row] = value
        super().__init__(records[0].file, names, (), [record.line for record in records])

    def counted_rows(self) -> list[bool]:
        return [record.counted for record in self.records]

    def cells(self, column: int) -> Sequence[str]:
        def fill_column() -> list[str]:
            cells = [""] * len(self)
            for row, (text, _) in self._values[column].items():
                cells[row] = text
            return cells

        return self.memo(("cells", column), fill_column)

    def labels(self, column: int) -> Sequence[str]:
        """Return a column's cells. A record that continues another shares the fields that it doesn't repeat."""
        cell_by_record: dict[NoteRecord, str] = {}
        labels = []
        for record, cell in zip(self.records, self.cells(column), strict=True):
            if record.first:
                labels.append(cell or cell_by_record.get(record.first, ""))
            else:
                labels.append(cell_by_record.setdefault(record, cell))
        return labels

    def sample(self, column: int) -> list[str]:
        last_values = list(self._values[column].values())[-40:]
        return [text for text, _ in last_values if text]

    def place(self, row: int, column: int | None = None) -> tuple[File, int]:
        """Return where a value or a record is written. A whole note is placed at its first field."""
        record = self.records[row]
        line = record.line
        if column is not None and row in self._values[column]:
            _, line = self._values[column][row]
        elif line == 1 and record.fields:
            _, line = next(iter(record.fields.values()))
        return record.file, line


@dataclass
class FileContent:
    """The tables and note records that one file holds."""

    tables: list[Table] = field(default_factory=list)
    records: list[NoteRecord] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def code(text: str) -> str:
    """Return a user's text shortened and in backticks, for use in a message."""
    without_backticks = text.replace("`", "'")
    return f"`{one_line(without_backticks, 80)}`"
