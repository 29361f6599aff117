"""Read dates as people and programs write them. A date is read as written, whatever its zone.

A stamp is a day's ordinal times `DAY`, plus the seconds of its time, so stamps sort as moments do.
"""

import re
from array import array
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache

DAY = 86_400
UNDATED = 0
"""The stamp of a record that has no date."""
UNREADABLE = -1
"""The stamp of a record whose date can't be read."""

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"
ORDERS = (DAY_FIRST, MONTH_FIRST)

BothOrders = tuple[int, int]
"""What a date means if its day comes first, and what it means if its month does."""

_MONTHS = "january february march april may june july august september october november december"
_ENGLISH_MONTHS = {name[:size]: number for number, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs ro hu tr ru uk el id"
_JAPANESE_HALVES = {"午前": "a", "午後": "p"}
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() * DAY

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME_AT_END = re.compile(
    r"(?:^|[T\s,_]+(?:(?:at|um|à|-)\s+)?)"  # what joins it to the day: "T", ", ", " at "
    r"(?P<japanese_half>午[前後])?"
    r"(?P<hour>\d{1,2})"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?=\s?[ap]m))"  # "7:30:15.2", "7h30", "7pm"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?"  # "pm", "p. m."
    r"\s*(?:Uhr|Z|(?-i:[A-Z]{2,5}))?\s*(?:[-+]\d{1,2}(?::?\d\d)?)?"  # its zone: "Z", "GMT+01:00"
    r"(?:\s*[(\[].*[)\]]|\s(?-i:[A-Z]{3,4}))?"  # the zone's name: "[Europe/Paris]", "CET"
    r"(?P<year>\s\d{4})?$",  # as in "Sat Jan 9 07:30:00 2027"
    re.IGNORECASE,
)
_RANGE_END = re.compile(
    r" ?(?:→|->) ?"  # as Notion writes it
    r"|(?:(?<=:\d\d)|(?<=[AaPp][Mm]))(?: [-–] |–| to )(?=\d\d?:\d\d)"  # "07:00 - 08:00"
    r"|(?:(?<=\d{4})|(?<=\d{4}-\d\d-\d\d)|(?<=:\d\d))(?: [-–] | to |/(?=\d{4}-))(?=.{0,20}\d{4})"  # two full dates
)
"""Where the end of a range begins. A range is dated by its start."""
_WORD = r"[^\W\d_]{3,12}"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|º)?"
_WEEKDAY_BEFORE = r"(?:[^\W\d_]{2,12}(?:-feira)?\.?,?\s+(?:den |the |le )?)??"  # "Sat, ", "Samstag, den "
_WORD_AFTER = r"(?:\s?г\.|\.|,?\s*\([^\W\d_]+\.?\)|,?\s+[^\W\d_]{2,10}\.?)?"  # " г.", " (Sat)", ", Saturday"
_DAY_PATTERNS = [
    f"(?i){_WEEKDAY_BEFORE}{pattern}{_WORD_AFTER}"
    for pattern in (
        # 2027/1/9, 2027年1月9日
        r"(?P<year>\d{4})\s?[-/._年년]\s?(?P<month>\d{1,2})\s?[-/._月월]\s?(?P<day>\d{1,2})[日일]?",
        # 9/1/2027, 09.01.27
        r"(?P<first>\d{1,2})(?P<mark>[-/._])\s?(?P<second>\d{1,2})(?P=mark)\s?(?P<year>\d{4}|\d\d)",
        # 9th of January 2027, 9-Jan-27
        rf"{_DAY_OF_MONTH}[-/. ]*(?:de |of )?(?P<name>{_WORD})[-/., ]*(?:del? |')?(?P<year>\d{{4}}|\d\d)",
        # January 9, 2027
        rf"(?P<name>{_WORD})[-/. ]+{_DAY_OF_MONTH}[-/, ]+'?(?P<year>\d{{4}}|\d\d)",
        # 2027 Jan 9
        rf"(?P<year>\d{{4}})[-/. ]+(?P<name>{_WORD})[-/. ]+(?P<day>\d{{1,2}})",
    )
]
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_ -]?(\d\d)(\d\d)(\d\d)?Z?)?")  # 20270109T073000Z
_NUMBERED_MONTH = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)")  # 2027-01
_NAMED_MONTH = re.compile(rf"(?P<name>{_WORD})\.? (?P<year>\d{{4}})")  # Jan. 2027
_UNIX_TIME = re.compile(r"(?P<seconds>[12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?")  # 1799479800, down to nanoseconds
_SPREADSHEET_SERIAL = re.compile(r"[345]\d{4}(?:[.,]\d+)?")  # 46396.25
_MAYBE_YEAR_FIRST = re.compile(r"(?P<first>\d\d)[-/.](?:0\d|1[012])[-/.](?P<last>[0-2]\d|3[01])")  # 27-01-09


def read_date(text: str) -> BothOrders | None:
    """Return a date's stamp if days come first, and its stamp if months do. Return None if the text is no date.

    The two are equal unless the order matters. One of them may be `UNREADABLE`.
    """
    if len(text) > 16 and (end := _RANGE_END.search(text, 6, 160)):
        text = text[: end.start()]
    if not 6 <= len(text) <= 80 or text.isalpha():
        return None
    if text[4] == "-":
        stamps = iso_stamps([text])
        if stamps:
            return stamps[0], stamps[0]
    text, seconds = split_time(text)
    ordinals = _read_day(text)
    if not ordinals:
        return None
    day_first, month_first = ordinals
    if not day_first:
        return UNREADABLE, month_first * DAY + seconds
    if not month_first:
        return day_first * DAY + seconds, UNREADABLE
    return day_first * DAY + seconds, month_first * DAY + seconds


def split_time(text: str) -> tuple[str, int]:
    """Return the part of a date that names its day, and the seconds of its time."""
    text = " ".join(text.removeprefix("[[").removesuffix("]]").strip("'@").split())
    if time := _TIME_AT_END.search(text):
        return text[: time.start()] + (time["year"] or ""), _seconds_since_midnight(time)
    return text, 0


def iso_stamps(cells: Sequence[str]) -> Sequence[int] | None:
    """Return the cells' stamps if all are ISO dates, as a program's are. It's much quicker than `read_date`."""
    if not all(map(_ISO_DAY.match, cells)):
        return None
    try:
        return array("q", map(_stamp, map(datetime.fromisoformat, cells)))  # a fifth of a list's size
    except ValueError:
        return None


def read_time(text: str) -> int | None:
    """Return the seconds since midnight, if the text is a time of day."""
    time = _TIME_AT_END.fullmatch(text.strip()[:80])
    if not time or int(time["hour"]) >= 24:
        return None
    return _seconds_since_midnight(time)


def _seconds_since_midnight(time: re.Match[str]) -> int:
    hour = int(time["hour"])
    half = time["half"] or _JAPANESE_HALVES.get(time["japanese_half"])
    if half:
        hour %= 12
        if half.lower() == "p":
            hour += 12
    return min(hour * 3600 + int(time["minute"] or 0) * 60 + int(time["second"] or 0), DAY - 1)


def _stamp(moment: datetime) -> int:
    return moment.toordinal() * DAY + moment.hour * 3600 + moment.minute * 60 + moment.second


@lru_cache(1 << 16)
def _read_day(text: str) -> BothOrders | None:
    """Return a day's ordinal in both orders. An order in which there is no such day gives 0."""
    for pattern in _DAY_PATTERNS:
        if match := re.fullmatch(pattern, text):
            ordinals = _ordinals(match.groupdict())
            if any(ordinals):
                return ordinals
    return None


def _ordinals(parts: dict[str, str]) -> BothOrders:
    year = _full_year(parts["year"])
    if "first" in parts:
        first = int(parts["first"])
        second = int(parts["second"])
        return _ordinal(year, month=second, day=first), _ordinal(year, month=first, day=second)
    ordinal = _ordinal(year, _month(parts), int(parts["day"]))
    return ordinal, ordinal


def _month(parts: dict[str, str]) -> int:
    if "month" in parts:
        return int(parts["month"])
    return _month_number(parts["name"].lower())


def _full_year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 4:
        return year
    if year < 69:
        return 2000 + year
    return 1900 + year


def _ordinal(year: int, month: int, day: int) -> int:
    """Return a day's ordinal, or 0 if there is no such day."""
    if year < 1000:
        return 0
    try:
        return date(year, month, day).toordinal()
    except ValueError:
        return 0


def is_english_month(word: str) -> bool:
    return word.lower() in _ENGLISH_MONTHS


@lru_cache(1024)
def _month_number(word: str) -> int:
    """Return the number of the month with this name, or 0.

    Only the name goes to dateparser, not each date, because a call takes a millisecond or more.
    """
    if word in _ENGLISH_MONTHS:
        return _ENGLISH_MONTHS[word]
    import dateparser

    strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    parsed = dateparser.parse(f"15 {word} 2020", languages=_LANGUAGES.split(), settings=strict)
    if parsed and parsed.day == 15 and parsed.year == 2020:
        return parsed.month
    return 0


def read_coded_date(text: str, zone: str) -> int | None:
    """Return the stamp of text that is a date only in a column named as one.

    That is 20270109, a month such as 2027-01, a Unix time or a spreadsheet's serial number.
    """
    if match := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = map(int, match.groups("0"))
        if ordinal := _ordinal(year, month, day):
            return ordinal * DAY + min(hour * 3600 + minute * 60 + second, DAY - 1)
    if match := _NUMBERED_MONTH.fullmatch(text):
        return _start_of_month(int(match["year"]), int(match["month"]))
    if match := _NAMED_MONTH.fullmatch(text):
        return _start_of_month(int(match["year"]), _month_number(match["name"].lower()))
    if match := _UNIX_TIME.fullmatch(text):
        return _unix_stamp(int(match["seconds"]), zone)
    if _SPREADSHEET_SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + round(days * DAY)
    return None


def _start_of_month(year: int, month: int) -> int | None:
    return _ordinal(year, month, 1) * DAY or None


def _unix_stamp(seconds: int, zone: str) -> int:
    if not zone:
        return _stamp(datetime.fromtimestamp(seconds, UTC))
    from zoneinfo import ZoneInfo

    return _stamp(datetime.fromtimestamp(seconds, ZoneInfo(zone)))


def start_with_year(cells: Iterable[str]) -> bool:
    """Return whether dates such as 27-01-09 start with their year: the first part varies less than the last."""
    firsts = set()
    lasts = set()
    for cell in cells:
        match = _MAYBE_YEAR_FIRST.fullmatch(cell)
        if not match:
            return False
        firsts.add(int(match["first"]))
        lasts.add(int(match["last"]))
    return len(lasts) > 1 and max(lasts) - min(lasts) > max(firsts) - min(firsts) and min(firsts) > 12
