"""The verdicts as SVG. Satisfied stands above a row's line, not satisfied hangs below it, not verifiable lies on it."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby

from bot.core.result import Verdict
from bot.core.text import plural
from bot.progress.chart import axes, svg
from bot.progress.chart.svg import AMBER, GREEN, PURPLE, RED, WIDTH
from bot.progress.chart.verdicts import VerdictRow, Verdicts

LEFT, RIGHT, ROW, MOST_ROWS = 1, WIDTH - 10, 52, 20
FEWEST_DAYS = 28
"""A young strip leaves room for the days to come, so that its marks stay small."""
SHAPES = {
    Verdict.SATISFIED: (GREEN, -10, 9),
    Verdict.NOT_SATISFIED: (RED, 1, 9),
    Verdict.NOT_VERIFIABLE: (AMBER, -1.5, 3),
}
"""A mark's colour, where its top is from the line, and its height."""


def draw(verdicts: Verdicts) -> str:
    first, slots = verdicts.days[0], max(len(verdicts.days), FEWEST_DAYS)
    rows, step = verdicts.rows[:MOST_ROWS], (RIGHT - LEFT) / slots
    parts = [svg.heading(verdicts.title), *_legend(any(row.changes for row in rows))]
    for at, row in enumerate(rows):
        parts += _row(row, verdicts, step, 88 + ROW * at)
    y = 52 + ROW * len(rows)
    for day, label in axes.day_ticks(first, first + timedelta(slots - 1)).items():
        x, half = LEFT + step * ((day - first).days + 0.5), svg.width(label) / 2
        parts.append(svg.line(x, y, x, y + 4, opacity=0.6))
        parts.append(svg.text(label, min(max(x, half), WIDTH - half), y + 19, text_anchor="middle"))
    if more := len(verdicts.rows) - len(rows):
        y += 22
        parts.append(svg.text(f"and {plural(more, 'more criterion', 'more criteria')}", LEFT, y + 19))
    return svg.picture(y + 28, verdicts.description, parts)


def _row(row: VerdictRow, verdicts: Verdicts, step: float, y: float) -> Iterator[str]:
    yield svg.text(svg.fit(row.title, RIGHT - LEFT), LEFT, y - 17)
    yield svg.line(LEFT, y, RIGHT, y, opacity=0.4)
    x: float = LEFT
    for verdict, run in groupby(row.verdicts):
        length = step * len(list(run))
        if verdict:
            yield _mark(verdict, x + 0.5, y, length - 1, f"{svg.number(step - 1)} 1")
        x += length
    for day in sorted(row.changes):
        yield _change(max(LEFT + step * verdicts.days.index(day), 4), y)


def _mark(verdict: Verdict, x: float, y: float, length: float, dashes: str = "none") -> str:
    """A run of days is one thick line, dashed into days."""
    colour, top, height = SHAPES[verdict]
    middle = y + top + height / 2
    return svg.line(x, middle, x + length, middle, colour, stroke_width=height, stroke_dasharray=dashes)


def _change(x: float, y: float) -> str:
    flag = svg.element("path", d=f"M{svg.number(x)} {svg.number(y - 8)}l4 -5h-8z", fill=PURPLE)
    return svg.line(x, y - 10, x, y + 10, PURPLE, stroke_width=1.5) + flag


def _legend(changed: bool) -> Iterator[str]:
    x, y = float(LEFT), 36
    for verdict in SHAPES:
        yield svg.line(x, y, x + 14, y, opacity=0.6) + _mark(verdict, x + 3, y, 8)
        yield svg.text(verdict.words, x + 19, y + 4.5)
        x += svg.width(verdict.words) + 31
    if changed:
        yield _change(x + 4, y) + svg.text("reworded", x + 13, y + 4.5)
