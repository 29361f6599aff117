"""What checking a criterion finds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from bot.core.idyll import Criterion, Idyll
from bot.core.process import Fault


class Verdict(StrEnum):
    SATISFIED = "satisfied"
    NOT_SATISFIED = "not_satisfied"
    NOT_VERIFIABLE = "not_verifiable"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


class Reason(StrEnum):
    """Why a criterion has its verdict. The verdict follows from it, so no failure can be built to read as satisfied."""

    MET = "met"
    GAP = "gap"
    NO_EVIDENCE = "no_evidence"
    STALE = "stale"
    AMBIGUOUS = "ambiguous"
    UNREADABLE = "unreadable"
    CANT_RUN = "cant_run"
    TIMEOUT = "timeout"
    NO_NUMBER = "no_number"
    UNANSWERED = "unanswered"
    LAPSED = "lapsed"
    NO_KEY = "no_key"
    UNQUOTED = "unquoted"
    DISAGREEMENT = "disagreement"
    # Transient: never cached, and they move no task, attempt, trend or state.
    PENDING = "pending"
    OUTAGE = "outage"
    BUDGET = "budget"
    SKIPPED = "skipped"


TRANSIENT = frozenset({Reason.PENDING, Reason.OUTAGE, Reason.BUDGET, Reason.SKIPPED})


@dataclass(frozen=True, slots=True)
class Citation:
    """Lines `line` to `end` of a file. `quote` stands at the first of them. It is stored by field name."""

    path: str
    line: int
    quote: str = ""
    end: int | None = None
    part: str = ""
    """Where a person finds it in a file that shows no lines, such as `page 2`."""

    @property
    def is_in_a_file(self) -> bool:
        """Words that are in no file, such as a worker's critique, have a name in brackets for a path."""
        return not (self.path.startswith("(") and self.path.endswith(")"))

    @property
    def place(self) -> str:
        if not self.is_in_a_file:
            return self.path
        if self.part:
            return f"{self.path} ({self.part})"
        if self.end in (None, self.line):
            return f"{self.path}:{self.line}"
        return f"{self.path}:{self.line}-{self.end}"


class FlawKind(StrEnum):
    WRONG = "wrong"
    MISSING = "missing"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Flaw:
    """One of the judge's findings: a separate thing that keeps a criterion from holding. It is stored by field name."""

    id: str
    """It stays the same from one result to the next, for as long as the flaw remains."""
    kind: FlawKind
    problem: str
    citation: Citation | None
    """The words at fault, or the nearest passage. It is None if those are gone and the judge quoted no others."""
    overlooked: bool = False
    """Whether it was there before the change in which it was found, and so isn't held against that change."""
    narrowed: int = 0
    """How often a change has mended a part of it."""


def what_is_asked(flaws: Iterable[Flaw]) -> tuple[tuple[str, str], ...]:
    """Return each flaw's id and problem. They stay the same while flaws only move about in the text."""
    return tuple((flaw.id, flaw.problem) for flaw in flaws)


@dataclass(frozen=True, slots=True)
class Reading:
    day: date
    value: Decimal


@dataclass(frozen=True)
class Pace:
    """Where a series is heading: its slope per week, and the day on which that meets the target, if it does."""

    rate: Decimal
    arrives: date | None = None
    deadline: date | None = None


@dataclass(frozen=True)
class Result:
    """A verdict on one criterion, with what it rests on.

    `explanation` and `next` are whole sentences of plain text, with backticks round things to type.
    """

    reason: Reason
    explanation: str
    next: str = ""
    """What to do about it."""
    value: Decimal | None = None
    unit: str = ""
    gap: Decimal | None = None
    citations: tuple[Citation, ...] = ()
    warnings: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()
    """The files that it rests on. A command's are unknown, so it has none."""
    valid_until: date | None = None
    """The last day on which it stands with no new evidence, where a window or `fresh:` sets one."""
    series: tuple[Reading, ...] = ()
    """Up to a year of points, one a day at most, oldest first, on the same scale as the target."""
    pace: Pace | None = None
    output: str = ""
    """The end of what a command printed."""
    fault: Fault | None = None
    """What kept a command from measuring its files, if the copy or its set-up is to blame."""
    noise: Decimal | None = None
    """How far a command's number moves by chance, either way, where that was stated or measured."""
    findings: tuple[Flaw, ...] = ()
    """What the judge found to keep a prose criterion from holding. A satisfied one has none."""
    judgement: str = ""
    """Names the model's judgement, if the result rests on one. It changes whenever the model must be asked again."""
    overruled: bool = False
    """Whether the verdict is a person's correction of the judge."""

    @property
    def verdict(self) -> Verdict:
        if self.reason is Reason.MET:
            return Verdict.SATISFIED
        if self.reason is Reason.GAP:
            return Verdict.NOT_SATISFIED
        return Verdict.NOT_VERIFIABLE

    @property
    def satisfied(self) -> bool:
        return self.reason is Reason.MET

    @property
    def transient(self) -> bool:
        return self.reason in TRANSIENT


@dataclass(frozen=True)
class Report:
    """An idyll's results on one day, by criterion id."""

    idyll: Idyll
    today: date
    results: Mapping[str, Result]

    def __iter__(self) -> Iterator[tuple[Criterion, Result]]:
        """Yield each criterion that was checked, with its result, in the order of IDEAL.md."""
        for criterion in self.idyll.criteria:
            if criterion.id in self.results:
                yield criterion, self.results[criterion.id]

    @property
    def satisfied(self) -> bool:
        """Whether every criterion is satisfied. A goal with no criteria is not, because nothing was checked."""
        return bool(self.results) and all(result.satisfied for result in self.results.values())
