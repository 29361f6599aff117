"""Split a journal, which is a note that covers many days, into its days."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.records.dates import read_date
from bot.records.titles import date_in_title, last_year, leading_date, strip_markup
from bot.records.years import read_yearless

_HEADING = re.compile(r"(?:- )?(?P<hashes>#{1,6})\s+(?P<title>.*)")  # "## Title", or Logseq's "- ## Title"
_WORTH_READING = re.compile(
    r"[#`~]|- #|[-* ]{0,4}+(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)|\D{0,30}+(?=\d).{0,30}?(?:20\d\d|\d/\d+/\d)"
    r"|[-*+ ]{0,4}+(?:[A-Za-z]{3,9}+\.? \d|\d\d?+\w{0,2} [A-Za-z]{3})"
)
"""A quick test for a line that may be a heading or a code fence, or have a date near its start."""
_OWN_DATE = re.compile(r"(?i)[-* ]{0,4}date\**:")
_MENTION = re.compile(r"(?i)\b(?:from|since|due|by|until)\b[\s:\[*]{1,5}(?:[a-z]{3,9} )?\d")
"""A date that is only mentioned, as in `Carried over from 2027-01-08`."""
_DATE_OPENING = re.compile(r"\d|\w+(day|tag|di)\b|(?!(?i:due|by|to)\b)\w{2,3}\b|\w+ \d\d?\w*,? \d{4}$")
"""How a date on its own may start: with a digit, a weekday or a month, but not with a word such as `Deadline`."""

_BARE_DATE_LEVEL = 7
"""The level of a date on a line of its own, which ranks below every heading."""
_DATED_LINE_LEVEL = 8
"""The level of a line that starts with a date, and is a whole day by itself."""


@dataclass
class JournalDay:
    when: str
    level: int
    """The level of the heading that starts it."""
    lines: range
    """The indexes of its lines."""
    date_length: int = 0
    """How much of the first line is its date, where fields follow on that line."""


def find_days(lines: list[str], path: str, when: str, in_register: bool, has_own_date: bool) -> list[JournalDay]:
    """Return a note's days, or none if it is no journal. `when` is the date in its name.

    A note of one moment is no journal, and a note of one day doesn't become one by mentioning a date.
    """
    if ":" in when:
        return []
    days = list(_scan_days(lines, path))
    if not when and not in_register:
        others = [day for day in days if day.level != _DATED_LINE_LEVEL or day.when[4:5] == "-"]
        if has_own_date or len(days) == 1 or any(map(_OWN_DATE.match, lines[:20])):
            return others  # A line such as `- Jan 15: write back` is then only a date to keep in mind.
        return days
    days = [day for day in days if day.level != _DATED_LINE_LEVEL and not _MENTION.search(lines[day.lines.start])]
    if _only_link_to_other_days(days, lines):
        return []
    return days


def lines_outside(days: list[JournalDay], line_count: int) -> Iterator[int]:
    """Yield the index of each line that belongs to no day."""
    start = 0
    for day in days:
        yield from range(start, day.lines.start)
        start = day.lines.stop
    yield from range(start, line_count)


def _only_link_to_other_days(days: list[JournalDay], lines: list[str]) -> bool:
    """Return whether the days are bare dates with nothing between them."""
    has_text = any(lines[index].strip() for day in days[:-1] for index in day.lines[1:])
    return not has_text and all(day.level == _BARE_DATE_LEVEL for day in days)


def _scan_days(lines: list[str], path: str) -> Iterator[JournalDay]:
    """Yield a day for each date heading, with the lines up to the next one or to the end of its section."""
    current: JournalDay | None = None
    in_code_block = False
    year = last_year(path)
    for index, line in enumerate(lines):
        if not line or not _WORTH_READING.match(line):
            continue
        if line.startswith(("```", "~~~")):
            in_code_block = not in_code_block

        heading = _HEADING.match(line)
        if heading and not in_code_block:
            level = len(heading["hashes"])
            title = strip_markup(heading["title"])
            when = date_in_title(title, year)
            if not when:
                year = last_year(title) or year
        elif when := _bare_date(line):
            level = _BARE_DATE_LEVEL
        else:
            when, length = leading_date(line, year)
            if when and not current:
                yield JournalDay(when, _DATED_LINE_LEVEL, range(index, index + 1), length)
            continue

        if current and (when or level <= current.level):
            yield JournalDay(current.when, current.level, range(current.lines.start, index))
            current = None
        if when:
            current = JournalDay(when, level, range(index, len(lines)))
    if current:
        yield current


def _bare_date(line: str) -> str:
    """Return the date that is the whole of a line, or an empty string."""
    if len(line) > 44 or ": " in line:
        return ""
    text = strip_markup(line.lstrip("-+ ").removeprefix("* ")).rstrip(":")
    if _DATE_OPENING.match(text) and read_date(text):
        return text
    yearless = read_yearless(text)
    if yearless and yearless.weekday is not None and text[0].isalpha():
        return text
    return ""
