"""A goal, as IDEAL.md states it."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import ClassVar, Literal

from bot.core import paths
from bot.core.days_off import NO_DAYS_OFF, DaysOff
from bot.core.errors import IdyllError, did_you_mean
from bot.core.margin import Margin
from bot.core.text import digest, listing

STREAKS = ("streak", "longest streak")


@dataclass(frozen=True)
class Target:
    """The values that satisfy: a range, open at an end that is None. `= 3` has both ends at 3."""

    text: str
    low: Decimal | None = None
    high: Decimal | None = None
    strict: bool = False
    unit: str = ""
    per: str = ""
    """The period of `3 a week`: day, week, month or year."""
    direction: Literal["", "minimize", "maximize"] = ""
    """Set for a target with no end, which any value satisfies."""

    def holds(self, value: Decimal) -> bool:
        return self.gap(value) == 0 and not (self.strict and value in (self.low, self.high))

    def gap(self, value: Decimal) -> Decimal:
        """Return how far the value lies outside the range."""
        if self.low is not None and value < self.low:
            return self.low - value
        if self.high is not None and value > self.high:
            return value - self.high
        return Decimal(0)

    def shortfall(self, value: Decimal) -> Decimal:
        """Return a number that is lower for a better value. Unlike the gap, it goes on falling past a single bound."""
        if self.direction == "minimize":
            return value
        if self.direction == "maximize":
            return -value
        if self.low is None and self.high is not None:
            return value - self.high
        if self.high is None and self.low is not None:
            return self.low - value
        return self.gap(value)

    def is_within(self, distance: Decimal, value: Decimal) -> bool:
        """Return whether a move of this distance from the value could change its verdict."""
        lowest = value - distance
        highest = value + distance
        if self.holds(value):
            return not (self.holds(lowest) and self.holds(highest))
        return bool(distance) and self.gap(value) <= distance


@dataclass(frozen=True)
class Condition:
    """One `where:` line."""

    field: str
    operator: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Measure:
    """A computation over records."""

    method: ClassVar[str] = "measure"
    statistic: str
    field: str = ""
    daily: str = ""
    window: int | None = None
    """In days, like `fresh`."""
    where: tuple[Condition, ...] = ()
    fresh: int | None = None
    unit: str = ""
    date_field: str = ""
    dates: Literal["", "day-first", "month-first"] = ""
    missing: tuple[str, ...] = ()
    empty_is_zero: bool = False
    decimal: Literal["", "point", "comma"] = ""
    period: str = ""
    """`week`, `month` or `year`, if the window is the present one. A measure has this, `since` or `window`."""
    since: date | None = None
    weekly: str = ""
    """The statistic that makes each week one reading, as `daily` does each day."""
    threshold: Target | None = None
    """What a day or a week must reach to count in `days` or a streak, if not just a positive value."""
    skip: DaysOff = NO_DAYS_OFF

    @property
    def is_windowed(self) -> bool:
        return bool(self.window or self.period or self.since)

    treat: tuple[tuple[str, str], ...] = ()
    """What each `treat:` line names, and what it is treated as."""
    once_per: tuple[str, ...] = ()
    """The fields that the rows of one event share."""


@dataclass(frozen=True)
class Run:
    """A command whose exit code, or the number that it prints, gives the verdict."""

    method: ClassVar[str] = "run"
    command: str
    timeout: float = 600
    unit: str = ""
    """What a bare number that it prints is counted in, if not the target's unit."""
    reads: tuple[str, ...] = ()
    """The `reads:` patterns as written. With none, any file may change the outcome."""


@dataclass(frozen=True)
class Ask:
    """A question that a person answers with `attest`."""

    method: ClassVar[str] = "ask"
    question: str
    fresh: int | None = None


@dataclass(frozen=True)
class Nested:
    """Another idyll, all of whose criteria must hold."""

    method: ClassVar[str] = "idyll"
    folder: str
    """Relative to the repository's root."""


@dataclass(frozen=True)
class Judged:
    """Prose on which the judge gives a verdict."""

    method: ClassVar[str] = "judge"
    note: str = ""
    """Why a line that looked like a procedure was left to the judge. The report shows it."""


Procedure = Measure | Run | Ask | Nested | Judged


@dataclass(frozen=True)
class Criterion:
    id: str
    title: str
    line: int
    end: int
    text: str
    """Its Markdown as written, title and procedure lines included. For a table row: `column: cell` lines."""
    procedure: Procedure = Judged()
    target: Target | None = None
    sources: tuple[str, ...] = ()
    """The `from:` patterns as written, like `protect`."""
    protect: tuple[str, ...] = ()
    by: date | None = None
    hidden: bool = False
    noise: Margin | None = None
    """How far its command's number moves by chance, if a `noise:` line says so."""
    ratchet: Margin | None = None
    """How much worse a change may make its value, if it has a `ratchet:` line."""
    wording: str = ""
    """What it demands, without layout: ticking its box, renumbering or re-wrapping it leaves this the same."""

    @property
    def fingerprint(self) -> str:
        return digest(self.wording)

    @property
    def open_ended(self) -> bool:
        """Whether its target is `minimize` or `maximize`, so that it can get better although it is satisfied."""
        return bool(self.target and self.target.direction)


@dataclass(frozen=True)
class Settings:
    timezone: str = ""
    deadline: date | None = None
    criteria: str = ""
    checks: Literal["quiet", "strict"] = "quiet"
    model: str = "claude-sonnet-5-6"
    second_model: str = ""
    budget: int = 500_000
    """Model tokens: a day's on GitHub, one command's in a shell."""
    setup: str = ""
    """The command that prepares each copy in which commands run."""
    steward: Literal["off", "advise", "work"] = "off"
    listen_to: tuple[str, ...] = ()
    """The logins of the bots whose words the steward weighs, in lower case and without `[bot]`."""
    day_starts: int = 0
    """The minutes after midnight up to which it is still the day before."""


@dataclass(frozen=True)
class Idyll:
    folder: str
    title: str
    criteria: tuple[Criterion, ...] = ()
    prose: str = ""
    """IDEAL.md without its frontmatter, comments and criteria."""
    settings: Settings = field(default_factory=Settings)
    warnings: tuple[str, ...] = ()

    def path(self, name: str = paths.IDEAL) -> str:
        return paths.resolve(self.folder, name)

    def get(self, criterion_id: str) -> Criterion | None:
        return next((criterion for criterion in self.criteria if criterion.id == criterion_id), None)

    def find(self, part: str) -> Criterion:
        """Return the criterion whose id is `part`, or is the only one to contain it. Raise IdyllError otherwise."""
        matches = [criterion for criterion in self.criteria if criterion.id == part]
        if not matches:
            matches = [criterion for criterion in self.criteria if part.casefold() in criterion.id.casefold()]
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = listing([f"`{criterion.id}`" for criterion in matches], "or")
            raise IdyllError(f"`{part}` could be {choices}. Type more of it.")
        hint = did_you_mean(part, [criterion.id for criterion in self.criteria])
        if self.criteria and not hint:
            ids = listing([f"`{criterion.id}`" for criterion in self.criteria])
            hint = f" The ids are {ids}."
        raise IdyllError(f"No criterion is called `{part}`.{hint}")


@dataclass(frozen=True)
class Broken:
    """A folder whose IDEAL.md can't be read. It doesn't stop the others."""

    folder: str
    error: IdyllError
