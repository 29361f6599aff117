"""A measured criterion for a terminal."""

from datetime import date
from decimal import Decimal

from bot.core.text import one_line
from bot.progress.chart.course import Course, period

BARS, COLUMNS = "▁▂▃▄▅▆▇█", 56


def text(course: Course) -> str:
    """Time runs evenly along the line: a column holds the last of its readings, and a pause is left blank."""
    first, last, end = course.readings[0], course.readings[-1], course.last_day
    days, low, high = (end - first.day).days + 1, min(course.values), max(course.values)

    def column(day: date) -> int:
        return (min(max(day, first.day), end) - first.day).days * min(days, COLUMNS) // days

    bars: dict[int, str] = {}
    for reading, later, close in [*course.joins, (last, last, False)]:
        start = column(reading.day)
        bars |= dict.fromkeys(
            range(start, column(later.day) + 1 if close else start + 1), _bar(reading.value, low, high)
        )
    line = "".join(bars.get(at, " ") for at in range(column(last.day) + 1))
    tried = {at: "─" for e in course.efforts for at in range(column(e.start), column(e.end) + 1)}
    tried |= {column(effort.start): "^" for effort in course.efforts}
    marks = "".join(tried.get(at, " ") for at in range(column(end) + 1))
    facts = [period(first.day, last.day), f"{'always' if low == high else 'range'} {course.between(low, high)}"]
    rows = [
        one_line(course.title, 76),
        f"{line.ljust(len(marks))}  {course.say(last.value)}",
        f"{marks}  attempts" if tried else "",
        ", ".join(filter(None, [*facts, course.aim])),
    ]
    return "\n".join(filter(None, rows))


def _bar(value: Decimal, low: Decimal, high: Decimal) -> str:
    return BARS[round((value - low) / (high - low) * (len(BARS) - 1)) if high > low else 3]
