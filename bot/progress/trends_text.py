"""Writes the three trends as a list, and as JSON."""

from datetime import date
from typing import Any

from bot.core.doc import Block, Doc, Heading, Items
from bot.core.result import Verdict
from bot.core.text import day_name, plural
from bot.progress.comparison import Comparison, Move
from bot.progress.progress import Progress
from bot.progress.trends import WINDOW, Shift, Trends
from bot.verify.question import judges_question

MOST_ROWS = 6
_MOVES = {Move.BETTER: "Closer", Move.WORSE: "Further"}
_QUESTIONS = {
    "narrower": "Narrower than it was.",
    "wider": "Wider than it was.",
    "moved on": "Moved on to a later criterion.",
    "moved back": "Back at a criterion that held.",
}


def section(progress: Progress) -> Doc:
    """Return the section on trends. It has a line only for what has moved, and is empty if nothing has."""
    trends = progress.trends
    today = progress.report.today
    days = {past.day for past in progress.history.verdicts}
    if not progress.report.results or (len(days) < 2 and not trends.goal):
        return []
    moved = [_movement(comparison) for comparison in trends.movement if comparison.move in _MOVES or comparison.mixed]
    flattering_first = sorted(trends.goal, key=lambda shift: not shift.flatters)
    goal = [shift_words(shift, today) for shift in flattering_first]
    parts = {
        f"In the last {WINDOW.days} days:": [*_capped(moved), *_question_trend(progress)],
        "The goal itself:": _capped(goal),
    }
    doc: list[Block] = []
    for lead, lines in parts.items():
        if lines:
            doc += [lead, Items(lines)]
    if not doc:
        return []
    return [Heading("Trends", 3), *doc]


def _question_trend(progress: Progress) -> list[str]:
    """Say how the judge's question has moved. Any other is a stock question, whose trend only repeats the verdicts."""
    trends = progress.trends
    asked = progress.question
    if not asked or not judges_question(asked.result) or trends.question not in _QUESTIONS:
        return []
    words = f"The judge's question, on `{asked.criterion.id}`: {_QUESTIONS[trends.question]}"
    if trends.asked_since:
        words += f" Asked since {day_name(trends.asked_since, progress.report.today)}."
    return [words]


def _movement(comparison: Comparison) -> str:
    change = f"`{comparison.criterion.id}`, {comparison.words}."
    if comparison.mixed:
        return f"Mixed: {change}"
    if comparison.after.verdict is Verdict.NOT_VERIFIABLE and not comparison.by_findings:
        return f"No longer measured: {change}"
    return f"{_MOVES[comparison.move]}: {change}"


def shift_words(shift: Shift, today: date) -> str:
    words = f"{shift.kind.capitalize()} on {day_name(shift.day, today)}: `{shift.criterion.id}`"
    old_target = shift.old and shift.old.target
    new_target = shift.new and shift.new.target
    if old_target and new_target and old_target != new_target:
        words += f", from `{old_target.text}` to `{new_target.text}`"
    if shift.flatters:
        return f"{words}. It is satisfied only because the goal moved."
    return f"{words}."


def _capped(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_ROWS:
        return lines
    shown = lines[: MOST_ROWS - 1]
    return [*shown, f"And {plural(len(lines) - len(shown), 'other')}."]


def trends_data(trends: Trends) -> dict[str, Any]:
    return {
        "movement": [
            {"id": comparison.criterion.id, "move": comparison.move, "text": comparison.words}
            for comparison in trends.movement
        ],
        "goal": [
            {"date": shift.day, "id": shift.criterion.id, "change": shift.kind, "only_because": shift.flatters}
            for shift in trends.goal
        ],
        "question": trends.question,
        "asked_since": trends.asked_since,
    }
