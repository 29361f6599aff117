"""The gate's answer: its findings, its comparisons, and whether it passes."""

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
    SETUP = "setup"
    """A command can't be measured in a copy until `setup:` prepares one."""
    BROKEN = "broken"
    """A command fails on the base as it does on the change."""
    UNREPORTED = "unreported"
    """A fork's job left a command out."""
    OUTAGE = "outage"
    """The model couldn't be reached."""
    UNJUDGED = "unjudged"
    """There is no key for the model."""
    UNREAD = "unread"
    """A change is too large for the judge, or isn't text."""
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
    """One thing that the gate says of a candidate.

    `message` and `advice`, which says what to do about it, are whole sentences of plain text, with backticks round
    things to type.
    """

    kind: FindingKind
    message: str
    path: str = ""
    blocking: bool = False
    advice: str = ""
    idyll: str = "."
    criterion: str = ""
    judge_said: str = ""
    """The judge's explanation. A person reads it after the message, and no worker is told it."""
    unchecked: str = ""
    """A name for what the gate couldn't check, such as "`c1`" or "the lock `storage`".

    Any kind of finding may have one. The headline then names it, and under `checks: strict` the gate waits.
    """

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
    """All that the gate found about one candidate."""

    findings: tuple[Finding, ...] = ()
    comparisons: Mapping[str, tuple[Comparison, ...]] = field(default_factory=dict)
    """The comparisons by idyll folder. A criterion whose evidence the candidate leaves alone has none."""
    rewordings: Mapping[str, tuple[Rewording, ...]] = field(default_factory=dict)
    overridden: bool = False
    strict: frozenset[str] = frozenset()
    """The folders of the idylls in which nothing may pass unchecked."""

    @property
    def state(self) -> GateState:
        if self.blocking:
            return GateState.FAIL
        if self.overridden:
            return GateState.PASS
        undecided = (FindingKind.CONFLICT, FindingKind.PENDING, FindingKind.SETUP)
        if any(map(self.has, undecided)) or self.held_unchecked:
            return GateState.PENDING
        return GateState.PASS

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocking]

    @property
    def unchecked(self) -> list[str]:
        """The names of all that the gate couldn't check."""
        return list(dict.fromkeys(finding.unchecked for finding in self.findings if finding.unchecked))

    @property
    def held_unchecked(self) -> bool:
        """Whether something is unchecked where `checks: strict` doesn't let that pass."""
        return not self.overridden and any(
            finding.unchecked and finding.idyll in self.strict for finding in self.findings
        )

    @property
    def waiting(self) -> bool:
        """Whether a command's outcome is still to come, even one that can't change the state."""
        for _, rewording in self.all_rewordings():
            if any(result and result.reason is Reason.PENDING for result in (rewording.old, rewording.new)):
                return True
        return self.has(FindingKind.PENDING)

    def has(self, kind: FindingKind, folder: str = "", criterion_id: str = "") -> bool:
        """Return whether there is a finding of this kind. An empty folder or id matches any."""
        for finding in self.findings:
            if finding.kind == kind and folder in ("", finding.idyll) and criterion_id in ("", finding.criterion):
                return True
        return False

    def comparison(self, folder: str, criterion_id: str) -> Comparison | None:
        for comparison in self.comparisons.get(folder, ()):
            if comparison.criterion.id == criterion_id:
                return comparison
        return None

    def all_rewordings(self) -> list[tuple[str, Rewording]]:
        """Return each rewording with its idyll's folder."""
        return [(folder, rewording) for folder, rewordings in self.rewordings.items() for rewording in rewordings]

    def moves(self) -> Iterator[tuple[str, Comparison]]:
        """Yield each comparison whose verdict or gap really changed, with its idyll's folder."""
        doubted = {
            (finding.idyll, finding.criterion)
            for finding in self.findings
            if finding.unchecked or finding.kind in (FindingKind.UNSTABLE, FindingKind.PENDING)
        }
        for folder, comparisons in self.comparisons.items():
            for comparison in comparisons:
                if comparison.before.transient or comparison.after.transient:
                    continue
                if (folder, comparison.criterion.id) not in doubted and comparison.move is not Move.SAME:
                    yield folder, comparison
