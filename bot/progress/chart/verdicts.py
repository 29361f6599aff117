"""What the strip shows: each criterion's verdict on each of the last days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from math import ceil

from bot.core.result import Verdict
from bot.core.text import one_line
from bot.progress.chart.series import period
from bot.progress.history import PastVerdict
from bot.progress.progress import Progress

DAYS = 90
COLUMNS = 45
MARKS = {Verdict.NOT_SATISFIED: "✗", Verdict.NOT_VERIFIABLE: "?", Verdict.SATISFIED: "✓", None: " "}
"""Each verdict's mark in a terminal, the worst first."""


@dataclass(frozen=True)
class VerdictRow:
    title: str
    verdicts: Sequence[Verdict | None]
    """One a day. None before the criterion was first checked."""
    changes: frozenset[date]
    """The days on which the criterion itself changed."""
    latest: PastVerdict
    """The first of the past verdicts in a row that agree with today's."""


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
    def caption(self) -> str:
        """Since when each criterion has had its verdict."""
        return " ".join(map(_since_when, self.rows))

    @property
    def text(self) -> str:
        """The strip for a terminal."""
        days_per_mark = ceil(len(self.days) / COLUMNS)
        title = self.title
        if days_per_mark > 1:
            title += f" (each mark is the worse of {days_per_mark} days)"
        room = 76 - len(self.days) // days_per_mark
        rows = [f"{_marks(row.verdicts, days_per_mark)}  {one_line(row.title, room)}" for row in self.rows]
        return "\n".join([title, *rows])


def verdicts_of(progress: Progress) -> Verdicts | None:
    """Return what the strip shows, or None until the verdicts have changed from one day to another."""
    today = progress.report.today
    histories = []
    for criterion in progress.idyll.criteria:
        if history := [past for past in progress.history.of(criterion.id) if past.day <= today]:
            histories.append((criterion.title, history))
    days_of_change = {past.day for _, history in histories for past in history}
    if len(days_of_change) < 2:
        return None
    length = min((today - min(days_of_change)).days + 1, DAYS)
    days = [today - timedelta(ago) for ago in reversed(range(length))]
    return Verdicts(days, [_row(title, history, days) for title, history in histories])


def _row(title: str, history: Sequence[PastVerdict], days: Sequence[date]) -> VerdictRow:
    by_day = {max(past.day, days[0]): past for past in history}
    verdicts = []
    verdict = None
    for day in days:
        if day in by_day:
            verdict = by_day[day].result.verdict
        verdicts.append(verdict)
    changes = (new.day for old, new in pairwise(history) if old.wording != new.wording and new.day >= days[0])
    return VerdictRow(title, verdicts, frozenset(changes), _start_of_latest_verdict(history))


def _start_of_latest_verdict(history: Sequence[PastVerdict]) -> PastVerdict:
    for old, new in reversed(list(pairwise(history))):
        if old.result.verdict != new.result.verdict:
            return new
    return history[0]


def _since_when(row: VerdictRow) -> str:
    day = period(row.latest.day, row.latest.day)
    return f"{one_line(row.title, 80)}: {row.latest.result.verdict.words} since {day}."


def _marks(verdicts: Sequence[Verdict | None], days_per_mark: int) -> str:
    starts = range(0, len(verdicts), days_per_mark)
    return "".join(_worst_mark(verdicts[start : start + days_per_mark]) for start in starts)


def _worst_mark(verdicts: Sequence[Verdict | None]) -> str:
    return next(mark for verdict, mark in MARKS.items() if verdict in verdicts)
