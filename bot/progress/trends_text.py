"""Writes the three trends side by side in a table, and as JSON."""

from datetime import date
from itertools import zip_longest
from typing import Any

from bot.core.doc import Doc, Heading, Table
from bot.core.result import Verdict
from bot.core.text import day_name, plural
from bot.progress.comparison import Comparison, Move
from bot.progress.progress import Progress
from bot.progress.trends import WINDOW, Shift, Trends

MOST_ROWS = 6
_MOVES = {Move.BETTER: "Closer", Move.WORSE: "Further", Move.UNCLEAR: "Now measured"}
_QUESTIONS = {
    "none": "None is open.",
    "narrower": "Narrower than it was.",
    "same": "No narrower than it was.",
    "wider": "Wider than it was.",
    "moved on": "Moved on to a later criterion.",
    "moved back": "Back at a criterion that held.",
}


def section(progress: Progress) -> Doc:
    """Return the section on trends. It is empty while the goal is unchanged and every verdict is from one day."""
    days = {past.day for past in progress.history.verdicts}
    if not progress.report.results or (len(days) < 2 and not progress.trends.goal):
        return []
    return [Heading("Trends", 3), _table(progress.trends, progress.report.today)]


def _table(trends: Trends, today: date) -> Table:
    moved = [_movement(comparison) for comparison in trends.movement if comparison.move is not Move.SAME]
    flattering_first = sorted(trends.goal, key=lambda shift: not shift.flatters)
    goal = [shift_words(shift, today) for shift in flattering_first]
    question = _QUESTIONS[trends.question]
    if trends.asked_since:
        question += f" Asked since {day_name(trends.asked_since, today)}."
    columns = [_capped(moved) or ["No movement."], _capped(goal) or ["Unchanged."], [question]]
    header = [f"Toward the goal, last {WINDOW.days} days", "The goal itself, last year", "The next question"]
    return Table(header, list(zip_longest(*columns, fillvalue="")))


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
