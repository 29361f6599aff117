"""Give its name to a value that stands alone on a line, under a heading or a label that is that name."""

import re

from bot.records.note_lines import is_plainly_a_value
from bot.records.titles import date_in_title, leading_date, strip_markup

_LONE_VALUE = re.compile(r"[ \t]*+(?:[-*+] )?(?P<value>[$€£]?\d[^\n]{0,40}+)")
"""A line such as `82 kg`, or what follows the date in `- Jan 9: 82 kg`."""
_MAY_BE_DATED = re.compile(r"\D{0,25}+\d.*\s[$€£]?\d")
_TITLE = re.compile(r"#{1,6} (?P<heading>[^:]{1,40}):?|[\s*-]*+(?P<label>[^:]{1,40}):[*\s]*")


def name_lone_values(lines: list[str], path: str) -> None:
    """Rewrite `82` under `## Weight` as `Weight: 82`, in `lines`. Days with no title take the file's name."""
    for index, line in enumerate(lines):
        if not 0 < len(line) < 60:
            continue
        start = 0
        if _MAY_BE_DATED.match(line):
            _, start = leading_date(line.lstrip())
            start += bool(start) * (len(line) - len(line.lstrip()))
        lone = _LONE_VALUE.fullmatch(line, start)
        if not lone or not _is_one_value(lone["value"]):
            continue
        name = _name_above(lines, index, path, bool(start))
        if name:
            lines[index] = f"{line[: lone.start('value')]}{name}:: {lone['value']}"


def _is_one_value(text: str) -> bool:
    """A time such as `07:30` may only head a part of the day."""
    return ":" not in text and is_plainly_a_value(text)


def _name_above(lines: list[str], index: int, path: str, is_dated: bool) -> str:
    above = next((line for line in reversed(lines[max(index - 3, 0) : index]) if line.strip()), "")
    if is_dated and "::" in above:  # The line above was named in the same way.
        _, start = leading_date(above.lstrip())
        return above.lstrip()[start:].partition("::")[0]
    title = _TITLE.fullmatch(above)
    name = ""
    if title:
        name = strip_markup(title["heading"] or title["label"])
    if date_in_title(name) or not any(map(str.isalpha, name)):
        name = ""
    name = re.sub(r" 20\d\d$", "", name)
    if is_dated and not name:
        return path.rpartition("/")[2].partition(".")[0]
    return name
