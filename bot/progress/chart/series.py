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
from bot.core.times import is_time_of_day, show_time
from bot.core.units import convert
from bot.progress.history import scale_of
from bot.progress.progress import Progress
from bot.verify.measure.outlook import MAX_HISTORY_DAYS

SHOWN_DAYS = 330
"""Counted back from the last reading. A series is kept for longer, so a pause in logging redraws nothing."""
_RELATIONS_OF_TIMES = {"": "", "at most": "by", "under": "before", "at least": "no earlier than", "over": "after"}


@dataclass(frozen=True)
class AttemptSpan:
    """The days of an attempt: several for an experiment, and one for a candidate."""

    what: str
    start: date
    end: date


@dataclass(frozen=True)
class Segment:
    """The stretch from one reading to the next."""

    start: Reading
    end: Reading
    joined: bool
    """Whether the two are close enough that the days between can be filled in."""


@dataclass(frozen=True)
class Series:
    title: str
    readings: Sequence[Reading]
    unit: str
    target: Target | None
    attempts: Sequence[AttemptSpan]
    stepped: bool
    """Each value stood until the next, as those in the history did."""
    fading: bool
    """The last reading is so old that the first ones drop out as days pass."""

    @property
    def values(self) -> list[Decimal]:
        return [reading.value for reading in self.readings]

    @property
    def is_of_times(self) -> bool:
        """Whether the values are times of day."""
        return is_time_of_day(self.unit, self.target)

    @property
    def segments(self) -> list[Segment]:
        pairs = list(pairwise(self.readings))
        pause = max(7, 4 * median((end.day - start.day).days for start, end in pairs))
        return [Segment(start, end, self.stepped or (end.day - start.day).days <= pause) for start, end in pairs]

    @property
    def last_day(self) -> date:
        return max([self.readings[-1].day, *(attempt.start for attempt in self.attempts)])

    @property
    def bounds(self) -> list[Decimal]:
        """The target's one or two bounds, the lower first."""
        if not self.target:
            return []
        return sorted({bound for bound in (self.target.low, self.target.high) if bound is not None})

    @property
    def target_words(self) -> str:
        """The target, as in 'target at most 78 kg'."""
        if not self.target or not self.bounds:
            return ""
        relation = _relation(self.target)
        if self.is_of_times:
            relation = _RELATIONS_OF_TIMES[relation]
        return one_line(f"target {relation} {self.show_range(self.bounds[0], self.bounds[-1])}")

    @property
    def description(self) -> str:
        first = self.readings[0]
        last = self.readings[-1]
        facts = [f"from {self.show_value(first.value)} to {self.show_value(last.value)}, {period(first.day, last.day)}"]
        if self.target_words:
            facts.append(self.target_words)
        if self.attempts:
            facts.append(plural(len(self.attempts), "attempt"))
        return f"{one_line(self.title, 200)}: {'; '.join(facts)}"

    def show_value(self, value: Decimal) -> str:
        """Return a value with its unit. A bound is shown as it was typed, and no other value is rounded onto one."""
        if self.is_of_times:
            return show_time(value)
        if value in self.bounds:
            if len(value.normalize().as_tuple().digits) < 15:
                return show(value, self.unit, 40)
            return show(value, self.unit, None)
        for precision in (None, *range(3, 20)):
            if all(show(value, "", precision) != show(bound, "", precision) for bound in self.bounds):
                return show(value, self.unit, precision)
        return show(value, self.unit, None)

    def show_range(self, low: Decimal, high: Decimal) -> str:
        """Return a range, as in '7 to 9 h'."""
        if low == high:
            return self.show_value(high)
        start = self.show_value(low).removesuffix(f" {self.unit}")
        return f"{start} to {self.show_value(high)}"


def _relation(target: Target) -> str:
    """Return the words that come before a target's only bound. A range has none."""
    if target.high is None:
        if target.strict:
            return "over"
        return "at least"
    if target.low is None:
        if target.strict:
            return "under"
        return "at most"
    return ""


def series_of(criterion: Criterion, result: Result, progress: Progress) -> Series | None:
    """Return what a criterion's chart shows, or None unless there are two points to join."""
    if not isinstance(criterion.procedure, Measure | Run):
        return None
    readings, unit = _readings_and_unit(criterion, result, progress)
    readings = [reading for reading in readings if (readings[-1].day - reading.day).days < SHOWN_DAYS]
    if len(readings) < 2:
        return None
    days_since_last = (progress.report.today - readings[-1].day).days
    return Series(
        title=criterion.title,
        readings=readings,
        unit=unit,
        target=criterion.target,
        attempts=_attempt_spans(criterion, progress, since=readings[0].day),
        stepped=not result.series,
        fading=bool(result.series) and days_since_last > MAX_HISTORY_DAYS - SHOWN_DAYS,
    )


def _attempt_spans(criterion: Criterion, progress: Progress, since: date) -> list[AttemptSpan]:
    spans = [
        AttemptSpan(experiment.what, experiment.start, experiment.until)
        for experiment in progress.experiments
        if experiment.criterion == criterion.id
    ]
    for attempt in progress.attempts:
        of_experiment = attempt.key.startswith(("try-", "result-"))
        if attempt.criterion == criterion.id and attempt.day <= progress.report.today and not of_experiment:
            spans.append(AttemptSpan(attempt.what, attempt.day, attempt.day))
    return sorted((span for span in spans if span.end >= since), key=lambda span: span.start)


def _readings_and_unit(criterion: Criterion, result: Result, progress: Progress) -> tuple[Sequence[Reading], str]:
    """Return the result's own series, or else each day's last value in the history that measured the same thing."""
    if result.series:
        return result.series, result.unit
    current_scale = scale_of(criterion)
    history = [past for past in progress.history.of(criterion.id) if past.scale == current_scale]
    units = [past.unit for past in history if past.value is not None]
    unit = "".join(units[-1:])
    if criterion.target and criterion.target.unit:
        unit = criterion.target.unit
    by_day = {}
    for past in history:
        if past.value is None:
            continue
        value = convert(past.value, past.unit, unit)
        if value is not None:
            by_day[past.day] = value
    return [Reading(day, value) for day, value in sorted(by_day.items())], unit


def short_day(day: date) -> str:
    return f"{day.day} {day:%b}"


def period(first: date, last: date) -> str:
    """Return a period, as in '3 Jan to 9 Mar 2027'. It names the year, since a picture can't know when it is seen."""
    end = f"{short_day(last)} {last.year}"
    if first == last:
        return end
    if first.year == last.year:
        return f"{short_day(first)} to {end}"
    return f"{short_day(first)} {first.year} to {end}"
