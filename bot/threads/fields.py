"""What an action's argument or an entry's field may hold."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bot.core.days import read_day
from bot.core.errors import IdyllError, did_you_mean
from bot.core.quantity import readings
from bot.core.text import listing, one_line
from bot.records.dates import DAY, read_date
from bot.records.names import key
from bot.threads.notes import names_in

NAMES = ("text", "number", "integer", "date")
OTHER_NAMES = {"string": "text", "str": "text", "float": "number", "int": "integer"}
MAX_VALUE = 10_000


@dataclass(frozen=True)
class FieldKind:
    name: str
    choices: tuple[str, ...] = ()
    optional: bool = False

    def accept(self, typed: str, what: str, today: date) -> str:
        """The value as it is written down. `what` names it in an error."""
        if len(typed) > MAX_VALUE:
            raise IdyllError(f"`{what}` is over the limit of {MAX_VALUE:,} characters.")
        value = visible(typed)
        if not value or self.name == "text":
            return value
        if self.name == "date":
            return (day_in(value) or read_day(value, today)).isoformat()
        if self.choices:
            if chosen := self.choice(value):
                return chosen
            known = f" It is {listing([f'`{choice}`' for choice in self.choices], 'or', 12)}."
            raise IdyllError(f"`{what}` can't be `{value}`.{did_you_mean(value, self.choices) or known}")
        if self.name == "number" and not readings(value):
            raise IdyllError(f"`{what}` is a number, and `{value}` isn't one.")
        if self.name == "integer" and not re.fullmatch(r"[-+]?[0-9]{1,18}", value):
            raise IdyllError(f"`{what}` is a whole number, and `{value}` isn't one.")
        return value

    def choice(self, typed: str) -> str:
        return next((choice for choice in self.choices if key(choice) == key(typed)), "")


def visible(text: str) -> str:
    """On one line, without control characters. The joiners that some scripts and emoji need stay."""
    return one_line("".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text))


def read_kinds(value: object, setting: str, path: str, line: int) -> dict[str, FieldKind]:
    """`name: kind` lines. A list is a choice, and `optional` may stand before a kind."""
    if not value:
        return {}
    if not isinstance(value, dict):
        raise IdyllError(f"`{setting}:` takes a kind for each name, as in `{setting}: {{note: text}}`.", path, line)
    return {name: _kind(name, kind, path, line) for name, kind in value.items()}


def _kind(name: str, written: object, path: str, line: int) -> FieldKind:
    if isinstance(written, list) and (choices := names_in(written)):
        return FieldKind("choice", tuple(choices))
    said = str(written).lower().strip()
    word = said.removeprefix("optional ").strip()
    if (known_as := OTHER_NAMES.get(word, word)) in NAMES:
        return FieldKind(known_as, optional=word != said)
    known = " Write `text`, `number`, `integer`, `date`, or a list of choices such as `[yes, no]`."
    raise IdyllError(f"`{name}` has no kind that I know: `{written}`.{did_you_mean(word, NAMES) or known}", path, line)


def day_in(text: str) -> date | None:
    """The day, if the text is a date that can be read only one way."""
    days = {stamp // DAY for stamp in read_date(text) or () if stamp > 0}
    with suppress(ValueError, OverflowError):
        return date.fromordinal(days.pop()) if len(days) == 1 else None
    return None
