"""The kinds of value that an action's argument or an entry's field may hold."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bot.core.days import read_day
from bot.core.errors import IdyllError, did_you_mean
from bot.core.quantity import interpretations
from bot.core.text import listing, one_line
from bot.records.dates import DAY, read_date
from bot.records.names import key
from bot.threads.notes import names_in

KIND_NAMES = ("text", "number", "integer", "date")
KIND_ALIASES = {"string": "text", "str": "text", "float": "number", "int": "integer"}
MAX_VALUE = 10_000
_JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class FieldKind:
    """What a value may be: text, a number, an integer, a date, or one of some choices."""

    name: str
    choices: tuple[str, ...] = ()
    optional: bool = False

    def accept(self, typed: str, what: str, today: date) -> str:
        """Check a typed value, and return it as it should be written down. `what` names it in an error."""
        if len(typed) > MAX_VALUE:
            raise IdyllError(f"`{what}` is over the limit of {MAX_VALUE:,} characters.")
        value = visible(typed)
        if not value or self.name == "text":
            return value
        if self.name == "date":
            day = day_in(value) or read_day(value, today)
            return day.isoformat()
        if self.choices:
            return self._accept_choice(value, what)
        if self.name == "number" and not interpretations(value):
            raise IdyllError(f"`{what}` is a number, and `{value}` isn't one.")
        if self.name == "integer" and not re.fullmatch(r"[-+]?[0-9]{1,18}", value):
            raise IdyllError(f"`{what}` is a whole number, and `{value}` isn't one.")
        return value

    def choice(self, typed: str) -> str:
        """Return the choice that was meant, as it is declared, or "" if there is none."""
        for choice in self.choices:
            if key(choice) == key(typed):
                return choice
        return ""

    def _accept_choice(self, value: str, what: str) -> str:
        if chosen := self.choice(value):
            return chosen
        choices = listing([f"`{choice}`" for choice in self.choices], "or", 12)
        fix = did_you_mean(value, self.choices) or f" It is {choices}."
        raise IdyllError(f"`{what}` can't be `{value}`.{fix}")


def visible(text: str) -> str:
    """Return the text on one line, without control characters. The joiners that some scripts and emoji need stay."""
    return one_line("".join(map(_printable_or_space, text)))


def _printable_or_space(char: str) -> str:
    if char.isprintable() or char in _JOINERS:
        return char
    return " "


def read_kinds(value: object, setting: str, path: str, line: int) -> dict[str, FieldKind]:
    """Read the `name: kind` lines of a setting. A list is a choice, and `optional` may stand before a kind."""
    if not value:
        return {}
    if not isinstance(value, dict):
        raise IdyllError(f"`{setting}:` takes a kind for each name, as in `{setting}: {{note: text}}`.", path, line)
    return {name: _read_kind(name, kind, path, line) for name, kind in value.items()}


def _read_kind(name: str, written: object, path: str, line: int) -> FieldKind:
    if isinstance(written, list):
        choices = names_in(written)
        if choices:
            return FieldKind("choice", tuple(choices))
    text = str(written).lower().strip()
    word = text.removeprefix("optional ").strip()
    kind_name = KIND_ALIASES.get(word, word)
    if kind_name in KIND_NAMES:
        return FieldKind(kind_name, optional=word != text)
    advice = " Write `text`, `number`, `integer`, `date`, or a list of choices such as `[yes, no]`."
    fix = did_you_mean(word, KIND_NAMES) or advice
    raise IdyllError(f"`{name}` has no kind that I know: `{written}`.{fix}", path, line)


def day_in(text: str) -> date | None:
    """Return the day, if the text is a date that can be read only one way."""
    days = {stamp // DAY for stamp in read_date(text) or () if stamp > 0}
    if len(days) == 1:
        with suppress(ValueError, OverflowError):
            return date.fromordinal(days.pop())
    return None
