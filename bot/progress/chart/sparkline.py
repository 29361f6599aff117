"""Draws the series of a measured criterion for a terminal."""

from datetime import date
from decimal import Decimal

from bot.core.text import one_line
from bot.progress.chart.series import Segment, Series, period

BARS = "▁▂▃▄▅▆▇█"
COLUMNS = 56


def text(series: Series) -> str:
    """Return the title, a line of bars, the attempts under it, and a summary."""
    marks = _attempt_marks(series)
    latest = series.show_value(series.readings[-1].value)
    rows = [one_line(series.title, 76), f"{_bars(series).ljust(len(marks))}  {latest}"]
    if marks.strip():
        rows.append(f"{marks}  attempts")
    rows.append(_summary(series))
    return "\n".join(filter(None, rows))


def _columns(series: Series, start: date, end: date) -> range:
    """Return the columns from one day to another. Time runs evenly, and a day outside the chart is on its edge."""
    first = series.readings[0].day
    last = series.last_day
    days = (last - first).days + 1

    def column(day: date) -> int:
        offset = (min(max(day, first), last) - first).days
        return offset * min(days, COLUMNS) // days

    return range(column(start), column(end) + 1)


def _bars(series: Series) -> str:
    """Return the line of bars. A column shows the last of its readings, and a pause is left blank."""
    low = min(series.values)
    high = max(series.values)
    last = series.readings[-1]
    bars: dict[int, str] = {}
    for segment in [*series.segments, Segment(last, last, joined=False)]:
        until = segment.start.day
        if segment.joined:
            until = segment.end.day
        bars |= dict.fromkeys(_columns(series, segment.start.day, until), _bar(segment.start.value, low, high))
    return "".join(bars.get(column, " ") for column in _columns(series, series.readings[0].day, last.day))


def _attempt_marks(series: Series) -> str:
    """Return a line with '^' where an attempt starts, and '─' while it lasts."""
    marks: dict[int, str] = {}
    for attempt in series.attempts:
        marks |= dict.fromkeys(_columns(series, attempt.start, attempt.end), "─")
    for attempt in series.attempts:
        marks |= dict.fromkeys(_columns(series, attempt.start, attempt.start), "^")
    return "".join(marks.get(column, " ") for column in _columns(series, series.readings[0].day, series.last_day))


def _summary(series: Series) -> str:
    low = min(series.values)
    high = max(series.values)
    facts = [period(series.readings[0].day, series.readings[-1].day)]
    if low == high:
        facts.append(f"always {series.show_value(high)}")
    else:
        facts.append(f"range {series.show_range(low, high)}")
    if series.target_words:
        facts.append(series.target_words)
    return ", ".join(facts)


def _bar(value: Decimal, low: Decimal, high: Decimal) -> str:
    if low == high:
        return BARS[3]
    return BARS[round((value - low) / (high - low) * (len(BARS) - 1))]
