"""What the strip shows: each criterion's verdict on each of the last days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from math import ceil

from bot.core.result import Verdict
from bot.core.text import one_line
from bot.progress.chart.course import period
from bot.progress.history import PastVerdict
from bot.progress.progress import Progress

DAYS, COLUMNS = 90, 45
MARKS = {Verdict.NOT_SATISFIED: "✗", Verdict.NOT_VERIFIABLE: "?", Verdict.SATISFIED: "✓", None: " "}
"""The worst first."""


@dataclass(frozen=True)
class VerdictRow:
    title: str
    verdicts: Sequence[Verdict | None]
    """One a day. None before the criterion was first checked."""
    changes: frozenset[date]
    """The days on which the criterion itself changed."""


@dataclass(frozen=True)
class Verdicts:
    days: Sequence[date]
    rows: Sequence[VerdictRow]

    @property
    def title(self) -> str:
        return f"Verdicts, {period(self.days[0], self.days[-1])}"

    @property
    def description(self) -> str:
        """It holds no date, so that a day's passing doesn't edit the status issue."""
        return "Verdicts over time: a row for each criterion, and a mark for each day"

    @property
    def text(self) -> str:
        step = ceil(len(self.days) / COLUMNS)
        rows = [
            f"{_marks(row.verdicts, step)}  {one_line(row.title, 76 - len(self.days) // step)}" for row in self.rows
        ]
        key = f" (each mark is the worse of {step} days)" if step > 1 else ""
        return "\n".join([self.title + key, *rows])


def verdicts_of(progress: Progress) -> Verdicts | None:
    """None until the verdicts have changed from one day to another."""
    today = progress.report.today
    pasts = [(c, [e for e in progress.history.of(c.id) if e.day <= today]) for c in progress.idyll.criteria]
    age = max(((today - entry.day).days for _, past in pasts for entry in past), default=0)
    days = [today - timedelta(ago) for ago in reversed(range(min(age + 1, DAYS)))]
    changed = len({entry.day for _, past in pasts for entry in past}) > 1
    return Verdicts(days, [_row(c.title, past, days) for c, past in pasts if past]) if changed else None


def _row(title: str, past: Sequence[PastVerdict], days: Sequence[date]) -> VerdictRow:
    by_day = {max(entry.day, days[0]): entry for entry in past}
    verdict, verdicts = None, []
    for day in days:
        verdict = by_day[day].result.verdict if day in by_day else verdict
        verdicts.append(verdict)
    changes = (new.day for old, new in pairwise(past) if old.wording != new.wording and new.day >= days[0])
    return VerdictRow(title, verdicts, frozenset(changes))


def _marks(verdicts: Sequence[Verdict | None], step: int) -> str:
    groups = (verdicts[at : at + step] for at in range(0, len(verdicts), step))
    return "".join(next(mark for verdict, mark in MARKS.items() if verdict in group) for group in groups)
