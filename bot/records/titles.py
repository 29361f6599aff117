"""Find the date in a file's name or a heading, as text that `read_date` reads."""

import re

from bot.records.dates import is_english_month, read_date
from bot.records.years import WEEKDAY

MARKUP = re.compile(r"\*\*|__|`|==|\[\[|\]\]|</?(?:b|strong|i|em|u|mark)>|<br ?/?>$")
"""The marks of bold, code, highlights and wiki links, and a line's closing break."""
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")  # [text](address)
_ISO_LIKE = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_./ ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)"
    r"(?:[-_T ]?(?P<hour>[01]\d|2[0-3])[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:]?(?P<second>[0-5]\d))?)?(?!\d)"
)
"""A date such as `2027_01_09` or `20270109-0730`."""
_DATE_FOLDERS = re.compile(r"(?:^|/)((?:19|20)\d\d)/(?:\1-)?(\d\d)(?:[- ][^\W\d]+)?[/-](\d\d)(?!\d)[^/]*$")
"""The end of a path such as `2027/01/09.md` or `2027/01-January/09.md`."""
_WRITTEN_DATE = re.compile(
    r"(?<![\d.])(?:\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}"  # 2027/1/9
    r"|\d{1,2}([-/._])\d{1,2}\1(?:\d{4}|\d\d)"  # 9.1.27
    r"|\d{1,2}(?:st|nd|rd|th|er)?[-. ]+(?:de |of )?[^\W\d_]{3,12}[-., ]+(?:de )?\d{4}"  # 9th of January 2027
    r"|[^\W\d_]{3,9}[-. ]+\d{1,2}(?:st|nd|rd|th)?[-, ]+\d{4})(?!\d)"  # January 9, 2027
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_LETTERS = re.compile(r"[^\W\d_]+")
_YEARLESS_NUMERIC = re.compile(
    r"(?:[^\W\d]+,? )?(?P<date>\d{1,2}/\d{1,2}|\d{1,2}\.\d\d(?=\.))\.?(?: \(?[^\W\d]{1,3}\)?)?"
)
"""A title such as `Sat 1/9` or `9.01. (Sa)`."""
_YEARLESS_NAMED = re.compile(
    r"(?:[^\W\d]+,? )??"  # a weekday
    r"(?:(?P<day_before>\d{1,2})(?:st|nd|rd|th)? (?P<month_after>[A-Za-z]{3,9})"  # 9th January
    r"|(?!Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
    r"(?P<month_before>[A-Za-z]{3,9})\.? (?P<day_after>\d{1,2})(?:st|nd|rd|th)?)\b(?! ?\d)"  # Jan. 9
)
_YEARLESS_FOREIGN = re.compile(r"(?:[^\W\d]+\.?,? )?(?P<date>\d\d?\.? (?:de )?(?:[^\W\d]{4,12}|[Mm]ai))")
"""A title such as `Samstag, 9. Januar` or `9 de enero`. In `3. Set`, a short word is more likely no month."""
_LEADING_ISO_DATE = re.compile(r"(?:[-*+] )?[*\[]*(?P<when>\d{4}-\d\d-\d\d(?: \d\d:\d\d)?)[*\]]*[:,]?\s+(?:[-–—] )?")
"""The start of a line such as `- **2027-01-09**: weight: 80`."""
_LEADING_LABEL = re.compile(r"(?:[-*+] )?\**(?P<when>\w[\w ,./]{3,32}?)\**(?::\**| [-–—])\s+")
"""The start of a line such as `- Jan 9: weight: 80`."""


def strip_markup(text: str) -> str:
    """Return a cell, name or value without its emphasis, links and quotes."""
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    text = MARKUP.sub("", text).strip()
    if len(text) > 2 and text[0] == text[-1] and text[0] in '*_"':
        return text[1:-1]
    return text


def date_in_name(path: str) -> str:
    """Return the date in a file's name, or else in its folders' names, or else an empty string."""
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0]
    if when := date_in_title(stem):
        return when
    if folders := _DATE_FOLDERS.search(path):
        when = "-".join(folders.groups())
        if read_date(when):
            return when
    return _iso_like_date(folder.rpartition("/")[2])


def date_in_title(title: str, year: str = "") -> str:
    """Return the date in a title, or an empty string.

    A date with no year takes `year`. Failing that it is given back with none, but with its weekday.
    """
    title = title[:200]
    if not re.search(r"\d", title):
        return ""
    if title[4:5] == "-" and ":" in title and read_date(title):
        return title
    return _iso_like_date(title) or _written_date(title) or _yearless_date(title, year)


def leading_date(line: str, year: str = "") -> tuple[str, int]:
    """Return the date that opens a line and how much of the line it takes, or '' and 0."""
    if iso := _LEADING_ISO_DATE.match(line):
        return iso["when"], iso.end()
    label = _LEADING_LABEL.match(line)
    if not label or not re.search(r"\d", label["when"]):
        return "", 0
    text = label["when"]
    if re.search(r"(?:19|20)\d\d", text) and read_date(text) and re.search(r"(?<!\d)\d\d?(?!\d)", text):
        return text, label.end()
    weekday = WEEKDAY.match(text)
    is_named = _YEARLESS_NAMED.fullmatch(text) and len(text.split()) == 2 + bool(weekday)
    if is_named and (when := _yearless_date(text, year)):
        return when, label.end()
    return "", 0


def _iso_like_date(text: str) -> str:
    for match in _ISO_LIKE.finditer(text):
        when = f"{match['year']}-{match['month']}-{match['day']}"
        if match["hour"]:
            when += f" {match['hour']}:{match['minute']}:{match['second'] or '00'}"
        if read_date(when):
            return when
    return ""


def _written_date(title: str) -> str:
    match = _WRITTEN_DATE.search(title)
    if not match:
        return ""
    written = match[0]
    first_word = _LETTERS.match(written)
    if first_word and not is_english_month(first_word[0]) and written != title:
        return ""  # "Week 3 2027" is no date.
    for text in (title, written):
        if read_date(text):
            return text
    return ""


def _yearless_date(title: str, year: str) -> str:
    if numeric := _YEARLESS_NUMERIC.fullmatch(title):
        if not year:
            return title
        if "/" in title:
            return f"{numeric['date']}/{year}"
        return f"{numeric['date']}.{year}"
    if named := _YEARLESS_NAMED.match(title):
        day = named["day_before"] or named["day_after"]
        month = named["month_after"] or named["month_before"]
        if is_english_month(month):
            weekdays = WEEKDAY.findall(title[: named.end() + 14])
            if weekdays and not year:
                return f"{weekdays[0]} {day} {month}"
            return f"{day} {month} {year}".strip()
    foreign = _YEARLESS_FOREIGN.fullmatch(title)
    if foreign and read_date(f"{foreign['date']} 2024"):
        return f"{foreign['date']} {year}".strip()
    return ""


def last_year(text: str) -> str:
    years: list[str] = _YEAR.findall(text)
    if not years:
        return ""
    return years[-1]
