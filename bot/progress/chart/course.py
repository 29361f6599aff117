"""What the chart of a measured criterion shows: its readings, its target and the attempts at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median

from bot.core.idyll import Criterion, Measure, Run, Target
from bot.core.quantity import show
from bot.core.result import Reading, Result
from bot.core.text import one_line, plural
from bot.core.units import convert
from bot.progress.history import scale
from bot.progress.progress import Progress
from bot.verify.measure.outlook import LONGEST

SHOWN_DAYS = 330
"""Counted back from the last reading. A series is kept for longer, so a pause in logging redraws nothing."""


@dataclass(frozen=True)
class Effort:
    """An attempt: a experiment over some days, or a candidate on one."""

    what: str
    start: date
    end: date


@dataclass(frozen=True)
class Course:
    title: str
    readings: Sequence[Reading]
    unit: str
    target: Target | None
    efforts: Sequence[Effort]
    stepped: bool
    """Each value stood until the next, as those in the history did."""
    fading: bool
    """The last reading is so old that the first ones drop out as days pass."""

    @property
    def values(self) -> list[Decimal]:
        return [reading.value for reading in self.readings]

    @property
    def joins(self) -> list[tuple[Reading, Reading, bool]]:
        """Each reading with the next, and whether they are close enough that the days between can be filled in."""
        pairs = list(pairwise(self.readings))
        pause = max(7, 4 * median((later.day - first.day).days for first, later in pairs))
        return [(first, later, self.stepped or (later.day - first.day).days <= pause) for first, later in pairs]

    @property
    def last_day(self) -> date:
        return max([self.readings[-1].day, *(effort.start for effort in self.efforts)])

    @property
    def ends(self) -> list[Decimal]:
        """The target's one or two bounds."""
        return sorted({end for end in (self.target.low, self.target.high) if end is not None}) if self.target else []

    @property
    def aim(self) -> str:
        """'target at most 78 kg'."""
        if not (target := self.target) or not self.ends:
            return ""
        words = ("over", "under") if target.strict else ("at least", "at most")
        lead = words[0] if target.high is None else words[1] if target.low is None else ""
        return one_line(f"target {lead} {self.between(self.ends[0], self.ends[-1])}")

    @property
    def description(self) -> str:
        first, last = self.readings[0], self.readings[-1]
        moved = f"from {self.say(first.value)} to {self.say(last.value)}, {period(first.day, last.day)}"
        tried = plural(len(self.efforts), "attempt") if self.efforts else ""
        return f"{one_line(self.title, 200)}: {'; '.join(filter(None, [moved, self.aim, tried]))}"

    def say(self, value: Decimal) -> str:
        """A bound is shown as it was typed, and no other value is rounded onto one."""
        if value in self.ends:
            return show(value, self.unit, 40 if len(value.normalize().as_tuple().digits) < 15 else None)
        apart = (n for n in (None, *range(3, 20)) if all(show(value, "", n) != show(end, "", n) for end in self.ends))
        return show(value, self.unit, next(apart, None))

    def between(self, low: Decimal, high: Decimal) -> str:
        """'7 to 9 h'."""
        start = self.say(low).removesuffix(f" {self.unit}")
        return self.say(high) if low == high else f"{start} to {self.say(high)}"


def course_of(criterion: Criterion, result: Result, progress: Progress) -> Course | None:
    """None unless there are two points to join."""
    if not isinstance(criterion.procedure, Measure | Run):
        return None
    readings, unit = (result.series, result.unit) if result.series else _remembered(criterion, progress)
    readings = [reading for reading in readings if (readings[-1].day - reading.day).days < SHOWN_DAYS]
    if len(readings) < 2:
        return None
    own = [a for a in progress.attempts if a.criterion == criterion.id and a.day <= progress.report.today]
    efforts = [Effort(t.what, t.start, t.until) for t in progress.experiments if t.criterion == criterion.id]
    efforts += [Effort(a.what, a.day, a.day) for a in own if not a.key.startswith(("try-", "result-"))]
    efforts = sorted((effort for effort in efforts if effort.end >= readings[0].day), key=lambda effort: effort.start)
    fading = bool(result.series) and (progress.report.today - readings[-1].day).days > LONGEST - SHOWN_DAYS
    return Course(criterion.title, readings, unit, criterion.target, efforts, not result.series, fading)


def _remembered(criterion: Criterion, progress: Progress) -> tuple[Sequence[Reading], str]:
    """Each day's last value in the history, as far as it measured the same thing."""
    same = scale(criterion)
    past = [(e.day, e.value, e.unit) for e in progress.history.of(criterion.id) if e.scale == same]
    units = [unit for _, value, unit in past if value is not None]
    unit = (criterion.target and criterion.target.unit) or "".join(units[-1:])
    values = ((day, convert(value, own, unit)) for day, value, own in past if value is not None)
    by_day = {day: value for day, value in values if value is not None}
    return [Reading(day, value) for day, value in sorted(by_day.items())], unit


def short(day: date) -> str:
    return f"{day.day} {day:%b}"


def period(first: date, last: date) -> str:
    """'3 Jan to 9 Mar 2027'. It names the year, since a picture can't know when it is looked at."""
    start = short(first) + (f" {first.year}" if first.year != last.year else "")
    end = f"{short(last)} {last.year}"
    return end if first == last else f"{start} to {end}"
