"""Writes the sentences of a measure's result."""

from datetime import date
from decimal import Decimal

from bot.core.idyll import Measure, Target
from bot.core.quantity import compare_with_target, rate_places, show
from bot.core.result import Pace
from bot.core.text import day_name, plural
from bot.records.names import split_index
from bot.verify.measure import outlook

_PLAIN_WORDS = {"mean": "average", "sum": "total", "min": "lowest", "max": "highest"}


def field_name(spec: Measure) -> str:
    return split_index(spec.field)[0] or "record"


def period(days: int) -> str:
    if days == 1:
        return "today"
    return f"in the last {days:,} days"


def finding(
    spec: Measure, value: Decimal, unit: str, target: Target | None, reading_days: list[int], today: date
) -> str:
    """Say what the value is, how it stands to the target, and which readings it rests on."""
    places = None
    if spec.statistic == "rate":
        places = max(rate_places(value), 0)
    if target:
        amount, standing = compare_with_target(value, unit, target, places)
    else:
        amount = show(value, unit, places)
        standing = ""
    sentence = _statement(spec, amount)
    if standing:
        sentence += f", {standing}"

    basis = []
    if reading_days and spec.statistic not in ("latest", "count", "streak"):
        basis.append(plural(len(reading_days), "reading"))
    if reading_days and reading_days[0] > 0:
        basis.append(_date_range(date.fromordinal(reading_days[0]), date.fromordinal(reading_days[-1]), today))
    if basis:
        sentence += f" ({', '.join(basis)})"
    return f"{sentence}."


def _statement(spec: Measure, amount: str) -> str:
    """Return a clause such as 'The 7-day average of weight is 81.2 kg', with no full stop."""
    name = _subject(spec)
    statistic = _PLAIN_WORDS.get(spec.statistic, spec.statistic)
    n_day = ""
    within = ""
    if spec.window:
        n_day = f"{spec.window}-day "
        within = f" {period(spec.window)}"
    match spec.statistic:
        case "count":
            return _count_statement(spec, amount) + within
        case "days" if spec.window:
            return f"Days with {name}: {amount} of the last {spec.window:,}"
        case "days":
            return f"Days with {name}: {amount}"
        case "streak":
            return f"The {name} streak is {amount}"
        case "latest" | "min" | "max":
            return f"The {statistic} {name}{within} is {amount}"
        case "change":
            return f"The {n_day}change in {name} is {amount}"
        case "rate":
            return f"The {n_day}trend in {name} is {amount} a week"
        case _:
            return f"The {n_day}{statistic} of {name} is {amount}"


def _subject(spec: Measure) -> str:
    """Name what is measured: 'weight', 'daily steps' or 'daily highest pulse'."""
    name = field_name(spec)
    if not spec.daily:
        return name
    if spec.daily == "sum":
        return f"daily {name}"
    return f"daily {_PLAIN_WORDS[spec.daily]} {name}"


def _count_statement(spec: Measure, amount: str) -> str:
    noun = "record"
    if spec.where:
        noun = "matching record"
    if amount == "1":
        return f"There is 1 {noun}"
    return f"There are {amount} {noun}s"


def _date_range(first: date, last: date, today: date) -> str:
    """Return a range such as '4-10 Jan' or '28 Dec 2026 to 3 Jan'."""
    if first == last:
        return _short_date(last, today)
    if first.year == last.year and first.month == last.month:
        return f"{first.day}-{_short_date(last, today)}"
    return f"{_short_date(first, today)} to {_short_date(last, today)}"


def _short_date(day: date, today: date) -> str:
    if day.year == today.year:
        return f"{day.day} {day:%b}"
    return f"{day.day} {day:%b} {day.year}"


def forecast(spec: Measure, pace: Pace, target: Target, value: Decimal, unit: str, today: date) -> str:
    """Say when the pace reaches the target. Return '' if there is no gap, or the slope is only a tally's swing."""
    if not target.gap(value) or (outlook.is_windowed_tally(spec) and not pace.arrives):
        return ""
    if not pace.rate:
        return "The trend is flat."
    rate = show(pace.rate, unit, rate_places(pace.rate))
    if pace.rate > 0:
        rate = f"+{rate}"
    if not outlook.approaches(pace.rate, value, target):
        return f"At {rate} a week you are moving away from it."
    if not pace.arrives:
        return f"At {rate} a week it would take over ten years."
    sentence = f"At {rate} a week you get there on {day_name(pace.arrives, today)}"
    if pace.deadline:
        sentence += f", {_before_or_after(pace.arrives, pace.deadline)} the {day_name(pace.deadline, today)} deadline"
    return f"{sentence}."


def _before_or_after(day: date, deadline: date) -> str:
    if day < deadline:
        return "before"
    if day > deadline:
        return "after"
    return "right on"


def newest(spec: Measure, day: int, today: date) -> str:
    """Return a clause such as 'The newest weight is from 2 January, 8 days ago', with no full stop."""
    when = day_name(date.fromordinal(day), today)
    return f"The newest {field_name(spec)} is from {when}, {_days_ago(today.toordinal() - day)}"


def _days_ago(days: int) -> str:
    if days == 0:
        return "today"
    if days == 1:
        return "yesterday"
    return f"{days:,} days ago"
