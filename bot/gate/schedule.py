"""What the ledger remembers of each gate, and so which pull requests a round must look at."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.core.github import Pull
from bot.gate.forks import artifact_name
from bot.progress.aim import Aim
from bot.progress.attempts import Grade

TABLE = "gates"
NEW_A_ROUND, REFRESHED_A_ROUND = 15, 3
RETRIES = 3
DAY = timedelta(days=1)


@dataclass(frozen=True)
class GateRow:
    """A row of the ledger's `gates` table. A stored format."""

    head: str
    asked: str
    """Names the head, its aims and its override. While they stay the same, only a moved base changes the answer."""
    base: str
    when: datetime
    state: str
    said: str = ""
    """Names what was posted. A refresh that would say the same costs no request."""
    waiting: bool = False
    outages: int = 0
    commented: bool = False
    checked: bool = False
    grades: dict[str, tuple[Grade, str]] = field(default_factory=dict)
    """By task key: what to record if it is closed unmerged, by when it may no longer merge."""


@dataclass(frozen=True)
class GateSubject:
    """A pull request, or an entry in the merge queue, and what it is compared with."""

    key: str
    base: str
    head: str
    asked: str
    pull: Pull | None = None
    aims: tuple[Aim, ...] = ()
    stands_for: str = ""
    """For a queue's entry: its pull request's head, whose override counts."""

    @property
    def fork(self) -> bool:
        return bool(self.pull and self.pull.fork)

    @property
    def branch(self) -> str:
        """Its branch in this repository. A fork can call its own anything."""
        return self.pull.branch if self.pull and not self.fork else ""


def unseen(entrants: Iterable[GateSubject], rows: Mapping[str, GateRow]) -> list[GateSubject]:
    """The new heads: the merge queue's first, and forks' last."""
    new = (entrant for entrant in entrants if entrant.key not in rows or rows[entrant.key].asked != entrant.asked)
    return sorted(new, key=lambda entrant: (bool(entrant.pull), entrant.fork))


def awaited(
    entrants: Iterable[GateSubject], rows: Mapping[str, GateRow], uploaded: Callable[[], Collection[str]]
) -> list[GateSubject]:
    """Those whose measurements may be back, the latest ordered first."""
    due = [
        entrant
        for entrant in entrants
        if (row := rows.get(entrant.key)) and row.asked == entrant.asked and row.waiting
        if not entrant.fork or (not row.outages and artifact_name(entrant.head) in uploaded())
    ]
    return sorted(due, key=lambda entrant: rows[entrant.key].when, reverse=True)


def stale(entrants: Iterable[GateSubject], rows: Mapping[str, GateRow], now: datetime) -> list[GateSubject]:
    """A few that are held up and a few that pass, the longest unseen first, so that neither kind starves the other."""
    due = [
        (row, entrant)
        for entrant in entrants
        if (row := rows.get(entrant.key)) and row.asked == entrant.asked
        if row.base != entrant.base or 0 < row.outages <= RETRIES or (row.waiting and row.when < now - DAY)
    ]
    due.sort(key=lambda pair: pair[0].when)
    held, passing = ([e for row, e in due if (row.state == "pass") == passes] for passes in (False, True))
    return held[:REFRESHED_A_ROUND] + passing[:REFRESHED_A_ROUND]
