"""Writes the sentences of a measure's result."""

from datetime import date
from decimal import Decimal

from bot.core.idyll import STREAKS, Measure, Target
from bot.core.quantity import compare_with_target, rate_places, show
from bot.core.result import Pace
from bot.core.text import day_name, plural
from bot.core.times import as_difference, compare_with_time, is_time_target
from bot.records.names import split_index
from bot.verify.measure import outlook
from bot.verify.measure.course import Course, takes_blanks
from bot.verify.measure.ranking import is_percentile
from bot.verify.measure.windows import takes_whole_weeks

_PLAIN_WORDS = {"mean": "average", "sum": "total", "min": "lowest", "max": "highest"}


def field_name(spec: Measure) -> str:
    return split_index(spec.field)[0] or "record"


def period(spec: Measure, today: date) -> str:
    """Name the measure's window, as in 'in the last 7 days'. Return '' if it has none."""
    if spec.period:
        return f"this {spec.period}"
    if spec.since:
        return f"since {day_name(spec.since, today)}"
    if not spec.window:
        return ""
    if spec.weekly:
        weeks = "week"
        if takes_whole_weeks(spec):
            weeks = "whole week"
        return f"in the last {plural(spec.window // 7, weeks).removeprefix('1 ')}"
    if spec.window == 1:
        return "today"
    return f"in the last {spec.window:,} days"


def finding(
    spec: Measure, value: Decimal, unit: str, target: Target | None, reading_days: list[int], today: date
) -> str:
    """Say what the value is, how it stands to the target, and which readings it rests on."""
    places = None
    if spec.statistic == "rate":
        places = max(rate_places(value), 0)
    if target and is_time_target(target):
        amount, standing = compare_with_time(value, target)
    elif target:
        amount, standing = compare_with_target(value, unit, target, places)
    else:
        amount = show(value, unit, places)
        standing = ""
    sentence = _statement(spec, amount, today)
    if standing:
        sentence += f", {standing}"

    basis = []
    if reading_days and spec.statistic not in ("latest", "count", *STREAKS):
        basis.append(plural(len(reading_days), "reading"))
    if reading_days and reading_days[0] > 0:
        basis.append(_date_range(date.fromordinal(reading_days[0]), date.fromordinal(reading_days[-1]), today))
    if basis:
        sentence += f" ({', '.join(basis)})"
    return f"{sentence}."


def _statement(spec: Measure, amount: str, today: date) -> str:
    """Return a clause such as 'The 7-day average of weight is 81.2 kg', with no full stop."""
    name = _subject(spec)
    statistic = _PLAIN_WORDS.get(spec.statistic, spec.statistic)
    if is_percentile(statistic):
        statistic = f"{_ordinal(statistic[1:])} percentile"
    within = f" {period(spec, today)}".rstrip()
    n_day = ""
    later = within
    if spec.window and not spec.weekly:
        n_day = f"{spec.window}-day "
        later = ""
    match spec.statistic:
        case "count":
            return _count_statement(spec, amount) + within
        case "days" if spec.window:
            return f"Days with {name}: {amount} of the last {spec.window:,}"
        case "days":
            return f"Days with {name}{within}: {amount}"
        case "distinct":
            return f"Different values of {name}{within}: {amount}"
        case "streak" | "longest streak" if spec.threshold or spec.weekly:
            return f"The {statistic} of {name}{within} is {amount}"
        case "streak":
            return f"The {name} streak{later} is {amount}"
        case "longest streak":
            return f"The longest {name} streak{within} is {amount}"
        case "latest" | "min" | "max":
            return f"The {statistic} {name}{within} is {amount}"
        case "change":
            return f"The {n_day}change in {name}{later} is {amount}"
        case "rate":
            return f"The {n_day}trend in {name}{later} is {amount} a week"
        case _:
            return f"The {n_day}{statistic} of {name}{later} is {amount}"


def _ordinal(number: str) -> str:
    endings = {"1": "st", "2": "nd", "3": "rd"}
    if number[-2:-1] == "1":
        return f"{number}th"
    return number + endings.get(number[-1], "th")


def _subject(spec: Measure) -> str:
    """Name what is measured: 'weight', 'daily steps', 'daily highest pulse' or 'weekly km at least 20'."""
    name = split_index(spec.field)[0] or "count"
    for step, way in (("daily", spec.daily), ("weekly", spec.weekly)):
        if way == "sum":
            name = f"{step} {name}"
        elif way == "days":
            name = f"{step} days with {name}"
        elif way:
            name = f"{step} {_PLAIN_WORDS[way]} {name}"
    if spec.threshold:
        return f"{name} {spec.threshold.text}"
    return name


def calendar_remarks(course: Course, today: int) -> list[str]:
    """Say what became of days off, and of days or weeks with no record, where that bears on the value."""
    spec = course.spec
    remarks = []
    if takes_blanks(spec) and (spec.weekly or spec.empty_is_zero) and (blanks := course.blanks(today)):
        steps = plural(blanks, "day")
        if spec.weekly:
            steps = plural(blanks, "week")
        if spec.empty_is_zero:
            remarks.append(f"It takes {steps} with no record as 0.")
        else:
            remarks.append(f"It leaves out {steps} with no record.")
    if spec.skip:
        remarks.append("Days off don't count.")
    return remarks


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
    slope, unit = as_difference(pace.rate, unit, target)
    if not slope:
        return "The trend is flat."
    rate = show(slope, unit, rate_places(slope))
    if pace.rate > 0:
        rate = f"+{rate}"
    if not outlook.approaches(pace.rate, value, target):
        return f"At {rate} a week you are moving away from it."
    if not pace.arrives and spec.period:
        return f"At {rate} a week you don't get there this {spec.period}."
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
