"""Dates, spans of time and lists, as people type them in settings and procedure lines."""

import re
from contextlib import suppress
from datetime import date, datetime

from bot.core.errors import IdyllError
from bot.core.quantity import interpretations
from bot.core.units import convert
from bot.goal.inline import literal, plain, split_outside_code

MAX_DAYS = 36_600
MAX_TIMEOUT_HOURS = 6
"""The longest that a GitHub job runs."""

_DAYS_IN_UNIT = {"d": 1, "day": 1, "w": 7, "wk": 7, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: number for number, word in enumerate(_ONE_TO_TWELVE.split(), 1)}
# "3 days", "two weeks", "a month", "7-day" or just "week".
_SPAN = re.compile(rf"(\d{{1,9}}|an? |{'|'.join(_NUMBER_WORDS)})?[ -]?([a-z]+?)s?")
# What stands between the parts of a date: the "st", "of" and comma in "1st of June, 2027".
_DATE_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\bof\b|[,./-]")
_DATE_FORMATS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %m %Y", "%m %d %Y")
# "a, b", {a, b} or (a, b).
_ENCLOSED = re.compile(r'"[^"]*"|“[^“”]*”|\{[^{}]*\}|\([^()]*\)')
# A comma, or the gap between two code spans: `a` and `b`
_LIST_SEPARATOR = r",|(?<=`) (?:and )?(?=`)"


def plain_value(markdown: str) -> str:
    """Return a value without emphasis, backticks or a closing full stop."""
    text = plain(markdown).replace("\\", "\\\\")  # The backslashes that are left must survive `literal`.
    return literal(text).removesuffix(".")


def days_in(text: str) -> int | None:
    """Return the days in a span such as "3 days", "two weeks" or "48 hours", or None if it isn't whole days."""
    match = _SPAN.fullmatch(text.lower())
    if not match:
        return None
    number, unit = match.groups("")
    count = _read_count(number)
    if unit in ("h", "hr", "hour") and count % 24 == 0:
        return count // 24
    if unit in _DAYS_IN_UNIT:
        return count * _DAYS_IN_UNIT[unit]
    return None


def _read_count(text: str) -> int:
    """Return the number in digits or in a word. An article, or nothing at all, means one."""
    if text.isdecimal():
        return int(text)
    return _NUMBER_WORDS.get(text, 1)


def read_days(text: str) -> int:
    days = days_in(text)
    if days is None:
        raise IdyllError(f"`{text}` isn't a number of days. Write it like `3 days` or `2 weeks`.")
    if days > MAX_DAYS:
        raise IdyllError(f"`{text}` is over the limit of 100 years. Write a shorter time.")
    return days


def read_seconds(text: str) -> float:
    """Return the seconds in a time limit such as "30s" or "10m". It must have only one reading."""
    in_seconds = [convert(quantity.value, quantity.unit, "s") for quantity in interpretations(text.lower()).values()]
    seconds = 0.0
    if len(in_seconds) == 1:
        seconds = float(in_seconds[0] or 0)
    if seconds <= 0:
        raise IdyllError(f"`{text}` isn't a time limit. Write it like `30s`, `10m` or `1h`.")
    if seconds > MAX_TIMEOUT_HOURS * 3600:
        raise IdyllError(f"`{text}` is over the limit of {MAX_TIMEOUT_HOURS} hours. Write a shorter time.")
    return seconds


def read_date(text: str) -> date:
    """Return a date written in any usual way. Refuse one whose day and month could be swapped."""
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    spaced = " ".join(_DATE_FILLER.sub(" ", text).split())
    possible_days = set()
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            possible_days.add(datetime.strptime(spaced, date_format).date())
    if not possible_days:
        raise IdyllError(f"`{text}` isn't a date. Write the year, month and day, like `2027-06-01`.")
    if len(possible_days) > 1:
        choices = " or ".join(f"`{day}`" for day in sorted(possible_days))
        raise IdyllError(f"`{text}` could be day-first or month-first. Write {choices}.")
    return possible_days.pop()


def read_flag(text: str) -> bool:
    if text.lower() in ("true", "yes"):
        return True
    if text.lower() in ("false", "no"):
        return False
    raise IdyllError(f"`{text}` is neither true nor false. Write `true` or `false`.")


def unquoted(text: str) -> str:
    if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "‘’"):
        return text[1:-1]
    return text


def read_list(markdown: str) -> list[str]:
    """Return the values between commas. A comma in backticks, quotes, braces or parentheses is part of its value."""
    if re.fullmatch(r"\[[^\[\]]*\]", markdown):  # [a, b], as in YAML
        markdown = markdown[1:-1]
    masked = _ENCLOSED.sub(lambda match: match[0].replace(",", "\0"), markdown)
    parts = split_outside_code(masked, _LIST_SEPARATOR)
    return [part.replace("\0", ",") for part in parts if part]
