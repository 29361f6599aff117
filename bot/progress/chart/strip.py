"""Draws the verdicts as SVG. Satisfied is above a row's line, not satisfied below it, and not verifiable on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from bot.core.result import Verdict
from bot.core.text import plural
from bot.progress.chart import axes, svg
from bot.progress.chart.svg import AMBER, GREEN, PURPLE, RED, WIDTH
from bot.progress.chart.verdicts import VerdictRow, Verdicts

LEFT = 1
RIGHT = WIDTH - 10
ROW = 52
MOST_ROWS = 20
FEWEST_DAYS = 28
"""A young strip leaves room for the days to come, so that its marks stay small."""


@dataclass(frozen=True)
class _Shape:
    """How a verdict's mark looks. `top` is measured downward from the row's line."""

    colour: str
    top: float
    height: float


SHAPES = {
    Verdict.SATISFIED: _Shape(GREEN, top=-10, height=9),
    Verdict.NOT_SATISFIED: _Shape(RED, top=1, height=9),
    Verdict.NOT_VERIFIABLE: _Shape(AMBER, top=-1.5, height=3),
}


def draw(verdicts: Verdicts) -> str:
    first = verdicts.days[0]
    slots = max(len(verdicts.days), FEWEST_DAYS)
    day_width = (RIGHT - LEFT) / slots
    rows = verdicts.rows[:MOST_ROWS]
    parts = [svg.heading(verdicts.title), *_legend(any(row.changes for row in rows))]
    for index, row in enumerate(rows):
        parts += _row(row, verdicts, day_width, 88 + ROW * index)
    y = 52 + ROW * len(rows)
    for day, label in axes.day_ticks(first, first + timedelta(slots - 1)).items():
        parts += svg.tick(label, LEFT + day_width * ((day - first).days + 0.5), y)
    if more := len(verdicts.rows) - len(rows):
        y += 22
        parts.append(svg.text(f"and {plural(more, 'more criterion', 'more criteria')}", LEFT, y + 19))
    return svg.picture(y + 28, verdicts.description, parts)


def _row(row: VerdictRow, verdicts: Verdicts, day_width: float, y: float) -> Iterator[str]:
    yield svg.text(svg.fit(row.title, RIGHT - LEFT), LEFT, y - 17)
    yield svg.line(LEFT, y, RIGHT, y, opacity=0.4)
    x: float = LEFT
    for verdict, run in groupby(row.verdicts):
        length = day_width * len(list(run))
        if verdict:
            yield _mark(verdict, x + 0.5, y, length - 1, f"{svg.number(day_width - 1)} 1")
        x += length
    for day in sorted(row.changes):
        yield _rewording_flag(max(LEFT + day_width * verdicts.days.index(day), 4), y)


def _mark(verdict: Verdict, x: float, y: float, length: float, dashes: str = "none") -> str:
    """Draw a run of days as one thick line, dashed into days."""
    shape = SHAPES[verdict]
    middle = y + shape.top + shape.height / 2
    return svg.line(x, middle, x + length, middle, shape.colour, stroke_width=shape.height, stroke_dasharray=dashes)


def _rewording_flag(x: float, y: float) -> str:
    """Draw the flag that marks a day on which the criterion itself changed."""
    flag = svg.element("path", d=f"M{svg.number(x)} {svg.number(y - 8)}l4 -5h-8z", fill=PURPLE)
    return svg.line(x, y - 10, x, y + 10, PURPLE, stroke_width=1.5) + flag


def _legend(changed: bool) -> Iterator[str]:
    x = float(LEFT)
    y = 36
    for verdict in SHAPES:
        yield svg.line(x, y, x + 14, y, opacity=0.6) + _mark(verdict, x + 3, y, 8)
        yield svg.text(verdict.words, x + 19, y + 4.5)
        x += svg.width(verdict.words) + 31
    if changed:
        yield _rewording_flag(x + 4, y) + svg.text("reworded", x + 13, y + 4.5)
