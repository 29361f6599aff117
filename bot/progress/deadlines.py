"""The deadlines that an idyll has yet to meet."""

from dataclasses import dataclass
from datetime import date

from bot.core.idyll import Criterion
from bot.core.result import Report


@dataclass(frozen=True)
class Deadline:
    day: date
    unmet: tuple[Criterion, ...]
    """The criteria that are due then and don't hold. It is empty for a goal that has no criteria yet."""


def open_deadlines(report: Report) -> list[Deadline]:
    """Return the deadlines of what doesn't hold, the earliest first. A criterion's `by:` comes before the setting."""
    of_the_goal = report.idyll.settings.deadline
    if of_the_goal and not report.idyll.criteria:
        return [Deadline(of_the_goal, ())]
    due: dict[date, list[Criterion]] = {}
    for criterion, result in report:
        day = criterion.by or of_the_goal
        if day and not result.satisfied:
            due.setdefault(day, []).append(criterion)
    return [Deadline(day, tuple(due[day])) for day in sorted(due)]
