"""Draws the series of a measured criterion as SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise

from bot.core.text import plural
from bot.progress.chart import axes, svg
from bot.progress.chart.series import AttemptSpan, Series, period, short_day
from bot.progress.chart.svg import BLUE, GREEN, PURPLE, WIDTH

PLOT_HEIGHT = 140
RIGHT = WIDTH - 10
ROW = 20
BADGE_SPACING = 18
NAMED_ATTEMPTS = 4
"""The key names only the latest attempts."""
DOTTED_READINGS = 32
"""With more readings than this, the line joins them without a dot for each."""
DASHES = "5 4"


@dataclass(frozen=True)
class _Frame:
    """Where days and values lie. Whatever is outside is put on the edge."""

    first: date
    last: date
    low: Decimal
    high: Decimal
    left: float
    top: float

    @property
    def bottom(self) -> float:
        return self.top + PLOT_HEIGHT

    def x(self, day: date) -> float:
        return self.left + (RIGHT - self.left) * min(max((day - self.first) / (self.last - self.first), 0), 1)

    def y(self, value: Decimal) -> float:
        return self.bottom - PLOT_HEIGHT * min(max(float((value - self.low) / (self.high - self.low)), 0), 1)


def draw(series: Series) -> str:
    low, high = axes.extent(series.values, series.bounds)
    ticks = _ticks(series, low, high)
    caption, caption_bottom = _caption(series, low, high)
    left = max(map(svg.width, ticks.values()), default=0) + 9
    top = caption_bottom + 14
    if series.attempts:
        top += 18  # room for their badges
    frame = _Frame(series.readings[0].day, series.last_day, low, high, left, top)
    key = _key(series, frame.bottom + 24)
    parts = [
        svg.heading(series.title),
        *caption,
        *_grid(frame, ticks),
        *_target(series, frame),
        *_attempts(series, frame),
        *_badges(series, frame),
        *_readings(series, frame),
        *key,
    ]
    return svg.picture(frame.bottom + 30 + ROW * len(key), series.description, parts)


def _ticks(series: Series, low: Decimal, high: Decimal) -> dict[Decimal, str]:
    if series.is_of_times:
        return axes.time_ticks(low, high)
    whole = all(value == int(value) for value in (*series.values, *series.bounds))
    return axes.value_ticks(low, high, whole)


def _caption(series: Series, low: Decimal, high: Decimal) -> tuple[list[str], float]:
    """Draw the latest reading and the target, on one line if they fit. Also return the height at which they end."""
    last = series.readings[-1]
    y = 39
    latest = svg.fit(f"{series.show_value(last.value)} on {period(last.day, last.day)}", WIDTH - 20)
    parts = [svg.element("circle", cx=6, cy=y - 4.5, r=4, fill=BLUE), svg.text(latest, 16, y, fill=BLUE)]
    if series.target_words:
        target = svg.fit(series.target_words + _off_chart_note(series, low, high), WIDTH - 24)
        x = svg.width(latest) + 28
        if x + 20 + svg.width(target) > WIDTH:
            x = 1
            y += ROW
        parts.append(svg.line(x, y - 4.5, x + 14, y - 4.5, GREEN, stroke_width=1.5, stroke_dasharray=DASHES))
        parts.append(svg.text(target, x + 20, y, fill=GREEN))
    return parts, y


def _off_chart_note(series: Series, low: Decimal, high: Decimal) -> str:
    if series.bounds[-1] < low:
        return " (below the chart)"
    if series.bounds[0] > high:
        return " (above the chart)"
    return ""


def _grid(frame: _Frame, ticks: dict[Decimal, str]) -> Iterator[str]:
    for value, label in ticks.items():
        yield svg.line(frame.left, frame.y(value), RIGHT, frame.y(value), opacity=0.2)
        yield svg.text(label, frame.left - 7, frame.y(value) + 4.5, text_anchor="end")
    yield svg.line(frame.left, frame.bottom, RIGHT, frame.bottom, opacity=0.6)
    for day, label in axes.day_ticks(frame.first, frame.last).items():
        yield from svg.tick(label, frame.x(day), frame.bottom)


def _target(series: Series, frame: _Frame) -> Iterator[str]:
    """Shade the values that satisfy the target, and draw each bound as a dashed line."""
    target = series.target
    if target and series.bounds:
        top = frame.top
        if target.high is not None:
            top = frame.y(target.high)
        bottom = frame.bottom
        if target.low is not None:
            bottom = frame.y(target.low)
        yield svg.rect(frame.left, top, RIGHT - frame.left, bottom - top, GREEN, opacity=0.12)
    for bound in series.bounds:
        if frame.low <= bound <= frame.high:
            y = frame.y(bound)
            yield svg.line(frame.left, y, RIGHT, y, GREEN, stroke_width=1.5, stroke_dasharray=DASHES)


def _readings(series: Series, frame: _Frame) -> Iterator[str]:
    """Draw a line through the readings. It is dotted across a pause, since nobody knows what happened there."""
    points = [(svg.number(frame.x(reading.day)), svg.number(frame.y(reading.value))) for reading in series.readings]
    join = "L{} {}"
    if series.stepped:
        join = "H{}V{}"
    solid = ["M{} {}".format(*points[0])]
    dotted = []
    alone = set(points)
    for (start, end), segment in zip(pairwise(points), series.segments, strict=True):
        if segment.joined:
            solid.append(join.format(*end))
            alone -= {start, end}
        else:
            solid.append("M{} {}".format(*end))
            dotted.append("M{} {}L{} {}".format(*start, *end))

    pen = {"fill": "none", "stroke": BLUE, "stroke_linecap": "round", "stroke_linejoin": "round"}
    thickness = 2.0
    if len(points) >= 200:
        thickness = 1.5
    yield svg.element("path", d="".join(solid), stroke_width=thickness, **pen)
    if dotted:
        yield svg.element("path", d="".join(dotted), stroke_width=1.5, stroke_dasharray="0.1 4", **pen)
    for x, y in points[:-1]:
        if len(points) <= DOTTED_READINGS or (x, y) in alone:
            yield svg.element("circle", cx=x, cy=y, r=2.5, fill=BLUE)
    yield svg.element("circle", cx=points[-1][0], cy=points[-1][1], r=4, fill=BLUE)


def _attempts(series: Series, frame: _Frame) -> Iterator[str]:
    """Draw a band for each attempt, or a line where a band would be too narrow."""
    for attempt in series.attempts:
        start = frame.x(attempt.start)
        end = frame.x(attempt.end)
        if end - start >= 2:
            yield svg.rect(start, frame.top, end - start, PLOT_HEIGHT, PURPLE, opacity=0.13)
            yield svg.line(start, frame.top, end, frame.top, PURPLE, stroke_width=2)
        else:
            yield svg.line(start, frame.top - 1, start, frame.bottom, PURPLE, opacity=0.7)


def _badges(series: Series, frame: _Frame) -> Iterator[str]:
    """Draw a number above each of the latest attempts, moved aside where they would collide."""
    middles = [
        ((frame.x(attempt.start) + frame.x(attempt.end)) / 2, number) for number, attempt in _numbered_attempts(series)
    ]
    x = float(RIGHT + BADGE_SPACING)
    for rank, (middle, number) in reversed(list(enumerate(sorted(middles)))):
        leftmost = 9 + BADGE_SPACING * rank
        x = min(max(middle, leftmost), x - BADGE_SPACING)
        yield _badge(number, x, frame.top - 12)


def _key(series: Series, top: float) -> list[str]:
    """Draw a row for each of the latest attempts, with its number, its words and its days."""
    rows: list[str] = []
    for number, attempt in _numbered_attempts(series):
        y = top + ROW * number
        when = " to ".join(map(short_day, sorted({attempt.start, attempt.end})))
        what = svg.text(svg.fit(attempt.what, RIGHT - 34 - svg.width(when)), 24, y)
        rows.append(_badge(number, 9, y - 4.5) + what + svg.text(when, RIGHT, y, text_anchor="end"))
    if earlier := len(series.attempts) - len(rows):
        rows.append(svg.text(f"and {plural(earlier, 'earlier attempt')}", 24, top + ROW * (len(rows) + 1)))
    return rows


def _numbered_attempts(series: Series) -> Iterator[tuple[int, AttemptSpan]]:
    return enumerate(series.attempts[-NAMED_ATTEMPTS:], 1)


def _badge(number: int, x: float, y: float) -> str:
    digit = svg.text(str(number), x, y + 4, fill="#fff", font_size=11, font_weight=700, text_anchor="middle")
    return svg.element("circle", cx=x, cy=y, r=8, fill=PURPLE) + digit
