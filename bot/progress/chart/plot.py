"""A measured criterion as SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise

from bot.core.text import plural
from bot.progress.chart import axes, svg
from bot.progress.chart.course import Course, Effort, period, short
from bot.progress.chart.svg import BLUE, GREEN, PURPLE, WIDTH

PLOT_HEIGHT, RIGHT, ROW = 140, WIDTH - 10, 20
NAMED_ATTEMPTS, DOTTED_READINGS = 4, 32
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


def draw(course: Course) -> str:
    low, high = axes.extent(course.values, course.ends)
    ticks = axes.value_ticks(low, high, all(value == int(value) for value in (*course.values, *course.ends)))
    caption, below = _caption(course, low, high)
    left, top = max(map(svg.width, ticks.values()), default=0) + 9, below + (32 if course.efforts else 14)
    frame = _Frame(course.readings[0].day, course.last_day, low, high, left, top)
    key = _key(course, frame.bottom + 24)
    drawn = [*_grid(frame, ticks), *_target(course, frame), *_attempts(course, frame), *_readings(course, frame)]
    height = frame.bottom + 30 + ROW * len(key)
    return svg.picture(height, course.description, [svg.heading(course.title), *caption, *drawn, *key])


def _caption(course: Course, low: Decimal, high: Decimal) -> tuple[list[str], float]:
    """The latest reading and the target, and the height at which they end. They share a line if they fit."""
    last, y = course.readings[-1], 39
    latest = svg.fit(f"{course.say(last.value)} on {period(last.day, last.day)}", WIDTH - 20)
    parts = [svg.element("circle", cx=6, cy=y - 4.5, r=4, fill=BLUE), svg.text(latest, 16, y, fill=BLUE)]
    if course.aim:
        off = " (below the chart)" if course.ends[-1] < low else " (above the chart)" if course.ends[0] > high else ""
        aim, x = svg.fit(course.aim + off, WIDTH - 24), svg.width(latest) + 28
        if x + 20 + svg.width(aim) > WIDTH:
            x, y = 1, y + ROW
        parts.append(svg.line(x, y - 4.5, x + 14, y - 4.5, GREEN, stroke_width=1.5, stroke_dasharray=DASHES))
        parts.append(svg.text(aim, x + 20, y, fill=GREEN))
    return parts, y


def _grid(frame: _Frame, ticks: dict[Decimal, str]) -> Iterator[str]:
    for value, label in ticks.items():
        yield svg.line(frame.left, frame.y(value), RIGHT, frame.y(value), opacity=0.2)
        yield svg.text(label, frame.left - 7, frame.y(value) + 4.5, text_anchor="end")
    yield svg.line(frame.left, frame.bottom, RIGHT, frame.bottom, opacity=0.6)
    for day, label in axes.day_ticks(frame.first, frame.last).items():
        x, half = frame.x(day), svg.width(label) / 2
        yield svg.line(x, frame.bottom, x, frame.bottom + 4, opacity=0.6)
        yield svg.text(label, min(max(x, half), WIDTH - half), frame.bottom + 19, text_anchor="middle")


def _target(course: Course, frame: _Frame) -> Iterator[str]:
    """The values that satisfy are shaded, and each bound is a dashed line."""
    if target := course.target:
        top = frame.top if target.high is None else frame.y(target.high)
        bottom = frame.bottom if target.low is None else frame.y(target.low)
        yield svg.rect(frame.left, top, RIGHT - frame.left, bottom - top, GREEN, opacity=0.12)
    for y in (frame.y(end) for end in course.ends if frame.low <= end <= frame.high):
        yield svg.line(frame.left, y, RIGHT, y, GREEN, stroke_width=1.5, stroke_dasharray=DASHES)


def _readings(course: Course, frame: _Frame) -> Iterator[str]:
    """A line through the readings, dotted across a pause: nobody knows what happened there."""
    points = [(svg.number(frame.x(r.day)), svg.number(frame.y(r.value))) for r in course.readings]
    solid, dotted, alone = ["M{} {}".format(*points[0])], [], set(points)
    for (start, end), (_, _, close) in zip(pairwise(points), course.joins, strict=True):
        if close:
            solid.append(("H{}V{}" if course.stepped else "L{} {}").format(*end))
            alone -= {start, end}
        else:
            solid.append("M{} {}".format(*end))
            dotted.append("M{} {}L{} {}".format(*start, *end))
    pen = {"fill": "none", "stroke": BLUE, "stroke_linecap": "round", "stroke_linejoin": "round"}
    yield svg.element("path", d="".join(solid), stroke_width=2 if len(points) < 200 else 1.5, **pen)
    if dotted:
        yield svg.element("path", d="".join(dotted), stroke_width=1.5, stroke_dasharray="0.1 4", **pen)
    for x, y in points[:-1]:
        if len(points) <= DOTTED_READINGS or (x, y) in alone:
            yield svg.element("circle", cx=x, cy=y, r=2.5, fill=BLUE)
    yield svg.element("circle", cx=points[-1][0], cy=points[-1][1], r=4, fill=BLUE)


def _attempts(course: Course, frame: _Frame) -> Iterator[str]:
    """A band or a line for each. The latest have a number above them, moved aside where they would collide."""
    for effort in course.efforts:
        start, end = frame.x(effort.start), frame.x(effort.end)
        if end - start >= 2:
            yield svg.rect(start, frame.top, end - start, PLOT_HEIGHT, PURPLE, opacity=0.13)
            yield svg.line(start, frame.top, end, frame.top, PURPLE, stroke_width=2)
        else:
            yield svg.line(start, frame.top - 1, start, frame.bottom, PURPLE, opacity=0.7)
    x = float(RIGHT + 18)
    middles = [((frame.x(effort.start) + frame.x(effort.end)) / 2, n) for n, effort in _named(course)]
    for rank, (middle, n) in reversed(list(enumerate(sorted(middles)))):
        x = min(max(middle, 9 + 18 * rank), x - 18)
        yield _badge(n, x, frame.top - 12)


def _key(course: Course, top: float) -> list[str]:
    rows: list[str] = []
    for n, effort in _named(course):
        y, when = top + ROW * n, " to ".join(map(short, sorted({effort.start, effort.end})))
        what = svg.text(svg.fit(effort.what, RIGHT - 34 - svg.width(when)), 24, y)
        rows.append(_badge(n, 9, y - 4.5) + what + svg.text(when, RIGHT, y, text_anchor="end"))
    if earlier := len(course.efforts) - len(rows):
        rows.append(svg.text(f"and {plural(earlier, 'earlier attempt')}", 24, top + ROW * (len(rows) + 1)))
    return rows


def _named(course: Course) -> Iterator[tuple[int, Effort]]:
    return enumerate(course.efforts[-NAMED_ATTEMPTS:], 1)


def _badge(n: int, x: float, y: float) -> str:
    digit = svg.text(str(n), x, y + 4, fill="#fff", font_size=11, font_weight=700, text_anchor="middle")
    return svg.element("circle", cx=x, cy=y, r=8, fill=PURPLE) + digit
