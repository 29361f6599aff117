"""What a goal and a criterion say about dates, and the dates that a table's rows were given."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.scope import Scope
from bot.records.dates import DAY


@dataclass(frozen=True)
class Calendar:
    """What a goal and a criterion say about dates."""

    field: str = ""
    """The field that dates the records."""
    order: str = ""
    """Whether days or months come first."""
    zone: str = ""
    """The time zone for Unix times and UTC stamps."""
    day_starts: int = 0
    """The seconds after midnight up to which a moment belongs to the day before."""
    today: int = 0
    """Today's ordinal, from which dates with no year are counted back."""

    @classmethod
    def of(cls, scope: Scope, field: str = "", order: str = "") -> "Calendar":
        settings = scope.idyll.settings
        return cls(field, order, settings.timezone, settings.day_starts * 60, scope.today.toordinal())


@dataclass(frozen=True, eq=False)
class Dating:
    """The date of each row of a table, as a stamp and as it was written."""

    stamps: Sequence[int]
    cells: Sequence[str]
    column: int | None = None
    """The column that the dates came from, if one column holds them."""
    warnings: tuple[str, ...] = ()
    """What had to be assumed."""
    needs_today: bool = False
    """Whether some dates have no year, so that the stamps depend on the day of reading."""

    @property
    def days(self) -> list[int]:
        return [stamp // DAY for stamp in self.stamps]
