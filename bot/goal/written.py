"""A criterion as it is written, before its lines are understood."""

from dataclasses import dataclass, field

from bot.goal.lines import METHODS, Line


@dataclass
class WrittenCriterion:
    """A criterion's title, its first and last line numbers, and the lines and prose under it."""

    title: str
    line: int
    end: int
    body: list[Line | str] = field(default_factory=list)
    in_table: bool = False

    @property
    def lines(self) -> list[Line]:
        """The `key: value` lines of the body, whatever their keys."""
        return [piece for piece in self.body if isinstance(piece, Line)]

    @property
    def prose(self) -> list[str]:
        """The rest of the body. For a table row, these are the cells beyond the last column."""
        return [piece for piece in self.body if isinstance(piece, str)]

    @property
    def has_method(self) -> bool:
        return any(line.key in METHODS for line in self.lines)
