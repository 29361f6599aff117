"""Write a spreadsheet's stored values as text that reads only one way."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from bot.core.units import canonical_unit, dimension
from bot.records.exact import exact_number

Cells = dict[int, str]
"""A row's cells that aren't blank, by column."""


class Merge(NamedTuple):
    row: int
    column: int
    height: int
    width: int


class Sheet(NamedTuple):
    name: str
    rows: Iterator[tuple[int, Cells]]
    """Each row with its number."""
    merges: Iterator[Merge]
    is_hidden: bool


UNCALCULATED = "#UNCALCULATED!"
"""What stands for a formula that has no stored value, as in a file that a script wrote."""


def cell_text(value: object, unit: str = "", is_share: bool = False) -> str:
    """Return a value as text. A share is stored as 0.25 and shown as 25%."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() | Decimal():
            number = Decimal(f"{float(value):.15g}")  # A spreadsheet keeps fifteen digits. The rest is noise.
            if is_share:
                return exact_number(number * 100) + "%"
            return f"{exact_number(number)} {unit}".strip()
        case datetime():
            rounded = value + timedelta(milliseconds=500)
            return rounded.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case date():
            return value.isoformat()
        case time():
            return _clock(datetime.combine(date.min, value) - datetime.min)
        case timedelta():
            return _clock(value)
    return str(value).strip()


def known_unit(text: str) -> str:
    """Return the text if it is a unit or a currency, and otherwise ''."""
    if dimension(canonical_unit(text)):
        return text.strip()
    return ""


def _clock(length: timedelta) -> str:
    """Write a time of day or a duration with its hours, minutes and seconds."""
    if length < timedelta():
        return "-" + _clock(-length)
    seconds, milliseconds = divmod(round(length.total_seconds() * 1000), 1000)
    fraction = f".{milliseconds:03}".rstrip("0").rstrip(".")
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"
