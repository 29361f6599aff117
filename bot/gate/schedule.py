"""What the ledger remembers of each gate, and so which pull requests a round must look at."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.core.github import Pull
from bot.gate.findings import GateState
from bot.gate.forks import artifact_name
from bot.progress.aim import Aim
from bot.progress.attempts import Grade

GATES_TABLE = "gates"
MAX_NEW_PER_ROUND = 15
MAX_REFRESHED_PER_ROUND = 3
MAX_RETRIES = 3
LOST_AFTER = 6
"""After so many rounds in a row have wanted the same jobs, those are lost. That is three runs of two rounds each."""
DAY = timedelta(days=1)


@dataclass(frozen=True)
class GateRow:
    """A row of the ledger's `gates` table. A stored format."""

    head: str
    asked: str
    """A digest of the head, its aims and its override. While it is the same, only a moved base changes the answer."""
    base: str
    when: datetime
    state: str
    said: str = ""
    """A digest of what was posted. A refresh that would say the same costs no request."""
    waiting: bool = False
    """Whether a measurement is still to come."""
    rounds_behind: int = 0
    """How many rounds have kept it on `base` since a newer one came."""
    outages: int = 0
    """How many times in a row the model was out of reach, or a fork's job left a command out."""
    unchecked: tuple[str, ...] = ()
    """The names of what the gate couldn't check."""
    needs_key: bool = False
    """Whether something is unchecked because the model had no key."""
    commented: bool = False
    checked: bool = False
    """Whether check runs were posted."""
    grades: dict[str, tuple[Grade, str]] = field(default_factory=dict)
    """The grades by task key, to record if it is closed unmerged. By then it may conflict with the base."""
    seen: datetime | None = None
    """If it changes protected files: when the pull request had last changed. A later change may be an approval."""
    feedback: str = ""
    """If a worker or another bot made it and it fails: what that worker is told."""
    broke: tuple[str, ...] = ()
    """If a worker made it and it fails: the criteria that it makes worse."""
    closes: tuple[str, ...] = ()
    """If a worker made it: the task keys of the gaps that it closes."""
    held_for: tuple[str, ...] = ()
    """If a worker made it and the gate can't tell: the task keys of the criteria that are unchecked."""
    ordered: str = ""
    """A digest of the `measure` jobs that it waits for."""
    times_ordered: int = 0
    """How many rounds in a row have wanted just those."""
    lost_since: datetime | None = None
    """When its jobs were first found lost. A new base doesn't clear this, and only an answer does."""

    @property
    def lost(self) -> bool:
        """Whether the jobs that it waits for keep bringing nothing back."""
        return self.times_ordered >= LOST_AFTER

    @property
    def unmeasured_since(self) -> datetime | None:
        """Since when it has had no answer because its jobs are lost. An answer on an older base counts as one."""
        if self.state == GateState.PENDING:
            return self.lost_since
        return None


@dataclass(frozen=True)
class GateSubject:
    """A pull request, or a branch of the merge queue, and what it is compared with."""

    key: str
    base: str
    head: str
    asked: str
    pull: Pull | None = None
    aims: tuple[Aim, ...] = ()
    stands_for: str = ""
    """In the merge queue, this is the head of its pull request, whose override counts."""
    rounds_behind: int = 0
    """How many rounds have kept it on `base` since a newer one came."""
    trunk: str = ""
    """The branch whose criteria and locks judge it, if that isn't the default one."""
    twins: tuple["GateSubject", ...] = ()
    """The other open pull requests with the same head."""

    @property
    def fork(self) -> bool:
        return bool(self.pull and self.pull.fork)

    @property
    def branch(self) -> str:
        """Its branch in this repository. A fork can call its own anything."""
        if self.pull and not self.fork:
            return self.pull.branch
        return ""


def unseen(subjects: Iterable[GateSubject], rows: Mapping[str, GateRow]) -> list[GateSubject]:
    """Return the subjects that haven't been gated as they now are: the merge queue's first, and forks' last."""
    new = [subject for subject in subjects if subject.key not in rows or rows[subject.key].asked != subject.asked]
    return sorted(new, key=lambda subject: (bool(subject.pull), subject.fork))


def awaited(
    subjects: Iterable[GateSubject],
    rows: Mapping[str, GateRow],
    artifact_names: Callable[[], Collection[str]],
    has_outcomes: bool,
) -> list[GateSubject]:
    """Return the subjects whose measurements or approval may have come, the most recently gated first.

    Lost jobs are left to `stale` unless this round `has_outcomes`, or every event would start them again.
    """
    due = []
    for subject, row in _already_gated(subjects, rows):
        if row.seen and subject.pull and subject.pull.updated != row.seen:
            due.append(subject)
        elif not row.waiting or (row.lost and not has_outcomes):
            continue
        elif not subject.fork or (not row.outages and artifact_name(subject.head) in artifact_names()):
            due.append(subject)
    return sorted(due, key=lambda subject: rows[subject.key].when, reverse=True)


def stale(
    subjects: Iterable[GateSubject], rows: Mapping[str, GateRow], now: datetime, has_key: bool
) -> list[GateSubject]:
    """Return some subjects whose answer may be out of date, the oldest answers first.

    A few that pass are taken and a few that don't, so that neither kind starves the other.
    """
    due = []
    for subject, row in _already_gated(subjects, rows):
        if row.base != subject.base or _worth_retrying(row, now, has_key):
            due.append(subject)
    due.sort(key=lambda subject: rows[subject.key].when)
    held_up = [subject for subject in due if rows[subject.key].state != "pass"]
    passing = [subject for subject in due if rows[subject.key].state == "pass"]
    return held_up[:MAX_REFRESHED_PER_ROUND] + passing[:MAX_REFRESHED_PER_ROUND]


def _worth_retrying(row: GateRow, now: datetime, has_key: bool) -> bool:
    """Return whether the gate may now check what it couldn't before. Each day brings a new budget."""
    if row.outages and (row.outages <= MAX_RETRIES or row.when.date() < now.date()):
        return True
    if (row.needs_key and has_key) or (row.lost and row.when.date() < now.date()):
        return True
    return row.waiting and row.when < now - DAY


def _already_gated(
    subjects: Iterable[GateSubject], rows: Mapping[str, GateRow]
) -> Iterator[tuple[GateSubject, GateRow]]:
    for subject in subjects:
        row = rows.get(subject.key)
        if row and row.asked == subject.asked:
            yield subject, row
