"""The three trends, side by side."""

from datetime import date
from itertools import zip_longest
from typing import Any

from bot.core.doc import Doc, Heading, Table
from bot.core.result import Verdict
from bot.core.text import day_name, plural
from bot.progress.comparison import Comparison, Move
from bot.progress.progress import Progress
from bot.progress.trends import WINDOW, Shift, Trends

MOST = 6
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
    """Nothing, while the goal is as it was written and every verdict is from one day."""
    trends, days = progress.trends, {entry.day for entry in progress.history.entries}
    if not progress.report.results or (len(days) < 2 and not trends.goal):
        return []
    return [Heading("Trends", 3), _table(trends, progress.report.today)]


def _table(trends: Trends, today: date) -> Table:
    moved = [_movement(one) for one in trends.movement if one.move is not Move.SAME] or ["No movement."]
    shifts = sorted(trends.goal, key=lambda shift: not shift.flatters)
    goal = [shift_words(shift, today) for shift in shifts] or ["Unchanged."]
    since = f" Asked since {day_name(trends.asked_since, today)}." if trends.asked_since else ""
    columns = [_capped(moved), _capped(goal), [_QUESTIONS[trends.question] + since]]
    header = [f"Toward the goal, last {WINDOW.days} days", "The goal itself, last year", "The next question"]
    return Table(header, list(zip_longest(*columns, fillvalue="")))


def _movement(comparison: Comparison) -> str:
    how = "No longer measured" if comparison.after.verdict is Verdict.NOT_VERIFIABLE else _MOVES[comparison.move]
    return f"{how}: `{comparison.criterion.id}`, {comparison.words}."


def shift_words(shift: Shift, today: date) -> str:
    criterion, old, new = shift.criterion, shift.old and shift.old.target, shift.new and shift.new.target
    targets = f", from `{old.text}` to `{new.text}`" if old and new and old != new else ""
    said = f"{shift.kind.capitalize()} on {day_name(shift.day, today)}: `{criterion.id}`{targets}."
    return f"{said} It is satisfied only because the goal moved." if shift.flatters else said


def _capped(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MOST else [*lines[: MOST - 1], f"And {plural(len(lines) - MOST + 1, 'other')}."]


def data(trends: Trends) -> dict[str, Any]:
    return {
        "movement": [{"id": one.criterion.id, "move": one.move, "text": one.words} for one in trends.movement],
        "goal": [
            {"date": s.day, "id": s.criterion.id, "change": s.kind, "only_because": s.flatters} for s in trends.goal
        ],
        "question": trends.question,
    }
