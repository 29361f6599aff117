"""Read a day as it is typed after a verb."""

import re
from contextlib import suppress
from datetime import date, timedelta

from bot.core.errors import IdyllError

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}


def read_day(text: str, today: date) -> date:
    """Read an ISO date, a word such as 'yesterday', or a span from today such as '3 weeks' or '10d'."""
    word = text.strip().lower()
    if span := re.fullmatch(r"(\d{1,3}) ?(d|days?|w|weeks?)", word):
        count, unit = span.groups()
        if unit.startswith("w"):
            return today + timedelta(weeks=int(count))
        return today + timedelta(days=int(count))
    if word in _DAYS_FROM_TODAY:
        return today + timedelta(_DAYS_FROM_TODAY[word])
    if written := re.fullmatch(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", word):  # 2026-03-07 or 2026/3/7
        with suppress(ValueError):
            return date(*map(int, written.groups()))
    raise IdyllError(f"`{text}` isn't a date that can be read only one way. Write it like `{today}`.")
