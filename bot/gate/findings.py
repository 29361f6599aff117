"""What the gate finds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.core.idyll import Criterion
from bot.core.result import Reason, Result
from bot.progress.comparison import Comparison, Move


class GateState(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    PENDING = "pending"


class FindingKind(StrEnum):
    """What a finding says of a change. The values are printed in JSON."""

    REGRESSION = "regression"
    """A verdict got worse, or the goal can no longer be read."""
    LOCK = "lock"
    """It breaks a lock."""
    GOALPOSTS = "goalposts"
    """It changes both a criterion and what that measures."""
    HISTORY = "history"
    """It rewrites a file that is only appended to."""
    CONTRACT = "contract"
    """A worker left its contract."""
    CONFLICT = "conflict"
    """It can't be merged or read, so nothing was checked."""
    PENDING = "pending"
    """A measurement is still to come."""
    UNREPORTED = "unreported"
    """A fork's job left a command out."""
    OUTAGE = "outage"
    """The model couldn't be reached."""
    UNJUDGED = "unjudged"
    """There is no key for the model."""
    UNREAD = "unread"
    """A change is too large for the judge."""
    UNSTABLE = "unstable"
    """A second opinion disagreed."""
    SELF_REPORTED = "self-reported"
    """A gain rests on records that the change itself brings."""
    FORK = "fork"
    """Its commands run in a fork's own job."""
    UNPROTECTED = "unprotected"
    """It edits the script that a criterion runs."""
    PROTECTED = "protected"
    """It changes files that measure."""
    CONTACT = "contact"
    """It rewrites what was recorded."""
    NEWS = "news"
    """It only records bad news."""
    LAPSED = "lapsed"
    """A person's answer no longer stands."""
    GOAL = "goal"
    """It changes the goal itself."""
    REOPENED = "reopened"
    """It lifts a lock that was reopened."""
    UNREADABLE = "unreadable"
    """A lock holds nothing."""
    OVERRIDE = "override"
    """A person overrode the gate."""


@dataclass(frozen=True)
class Finding:
    """`message` and `next` are whole sentences of plain text, with backticks round things to type."""

    kind: FindingKind
    message: str
    path: str = ""
    blocking: bool = False
    next: str = ""
    idyll: str = "."
    criterion: str = ""
    judge_said: str = ""
    """Follows the message for a person. No worker is told it."""

    @property
    def text(self) -> str:
        return f"{self.message} {self.judge_said}".strip()


@dataclass(frozen=True)
class Rewording:
    """A criterion that the candidate adds, changes or removes, with its result under each wording that it has."""

    criterion: Criterion
    old: Result | None
    new: Result | None


@dataclass(frozen=True)
class Gate:
    findings: tuple[Finding, ...] = ()
    comparisons: Mapping[str, tuple[Comparison, ...]] = field(default_factory=dict)
    """By the idyll's folder. A criterion whose evidence the candidate leaves alone has none."""
    rewordings: Mapping[str, tuple[Rewording, ...]] = field(default_factory=dict)
    overridden: bool = False

    @property
    def state(self) -> GateState:
        if self.blocking:
            return GateState.FAIL
        undecided = any(finding.kind in (FindingKind.CONFLICT, FindingKind.PENDING) for finding in self.findings)
        return GateState.PENDING if undecided and not self.overridden else GateState.PASS

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocking]

    @property
    def waiting(self) -> bool:
        """Whether a command's outcome is still to come, even one that can't change the state."""
        reworded = (result for rows in self.rewordings.values() for row in rows for result in (row.old, row.new))
        return self.has(FindingKind.PENDING) or any(result and result.reason is Reason.PENDING for result in reworded)

    def has(self, kind: FindingKind, folder: str = "", id: str = "") -> bool:
        return any(f.kind == kind and folder in ("", f.idyll) and id in ("", f.criterion) for f in self.findings)

    def comparison(self, folder: str, id: str) -> Comparison | None:
        return next((c for c in self.comparisons.get(folder, ()) if c.criterion.id == id), None)

    def moves(self) -> Iterator[tuple[str, Comparison]]:
        """Each comparison whose verdict or gap really changed, with its idyll's folder."""
        doubted = {
            (f.idyll, f.criterion)
            for f in self.findings
            if f.kind in (FindingKind.UNSTABLE, FindingKind.PENDING, FindingKind.OUTAGE)
        }
        for folder, comparisons in self.comparisons.items():
            for c in comparisons:
                known = not (c.before.transient or c.after.transient or (folder, c.criterion.id) in doubted)
                if known and c.move is not Move.SAME:
                    yield folder, c
