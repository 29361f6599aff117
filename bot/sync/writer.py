"""Every write of a round goes through here, to be counted, told and, in a dry run, left out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from bot.core.doc import Line
from bot.core.effects import SetRow
from bot.core.errors import IdyllError
from bot.core.github import GitHub
from bot.core.repository import Interrupted, Refused
from bot.sync.ledger import Ledger

T = TypeVar("T")
WRITES_A_ROUND = 70  # GitHub allows 80 a minute
WRITES_AN_HOUR = 450  # and 500 an hour
SPARE_REQUESTS = 30
WORTH_A_COMMIT = 10
"""A round that makes this many writes saves their count, even if the ledger has no other news."""


@dataclass(frozen=True)
class LoggedWrite:
    where: Literal["git", "github"]
    what: Line
    done: bool


class OutOfWrites(Interrupted):
    """The round may write no more."""


@dataclass
class Writer:
    github: GitHub
    dry_run: bool = False
    budget: int = WRITES_A_ROUND
    writes: list[LoggedWrite] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """What a person must change."""
    interruptions: list[str] = field(default_factory=list)
    """What the next round will try again."""
    mistakes: list[str] = field(default_factory=list)
    """Files that were passed over. Each idyll's status shows its own."""

    @property
    def problems(self) -> list[str]:
        return [*self.refusals, *self.interruptions, *self.mistakes]

    def in_git(self, what: Line, write: Callable[[], T]) -> T | None:
        """Make a write to Git and log it. A dry run only logs it, and returns None."""
        if self.dry_run:
            self.writes.append(LoggedWrite("git", what, False))
            return None
        result = write()
        self.writes.append(LoggedWrite("git", what, True))
        return result

    def on_github(self, what: Line, write: Callable[[], T]) -> T | None:
        """Make a write to GitHub and log it. A dry run, or a round without a token, only logs it."""
        if self.dry_run or not self.github.connected:
            self.writes.append(LoggedWrite("github", what, False))
            return None
        self.check_allowance()
        self.budget -= 1
        result = write()
        self.writes.append(LoggedWrite("github", what, True))
        return result

    def check_allowance(self) -> None:
        """Raise if GitHub's rate limit or this round's budget leaves no room for a write."""
        left = self.github.requests_left()
        if left is not None and left < SPARE_REQUESTS:
            raise OutOfWrites(
                "GitHub's hourly rate limit is nearly used up, so the rest waits for a later round. "
                "If that is common, give the action an App's token as `github-token`."
            )
        if self.budget <= 0:
            raise OutOfWrites("This round has made as many writes as GitHub allows at once. The next one goes on.")

    @contextmanager
    def recording_failures(self) -> Iterator[None]:
        """Group writes that depend on each other. If one fails, record why, skip the rest and go on."""
        try:
            yield
        except Refused as error:
            self.refuse(str(error))
        except Interrupted as error:
            _add_once(self.interruptions, str(error))
        except IdyllError as error:
            _add_once(self.mistakes, str(error))

    def refuse(self, advice: str) -> None:
        _add_once(self.refusals, advice)


def writes_left(ledger: Ledger, now: datetime) -> int:
    """Return how many writes a round may make, after those of this hour and the last."""
    by_hour = ledger.table("writes", int)
    recent = by_hour.get(_hour(now), 0) + by_hour.get(_hour(now - timedelta(hours=1)), 0)
    return min(WRITES_A_ROUND, WRITES_AN_HOUR - recent)


def count_writes(writer: Writer, ledger: Ledger, now: datetime) -> None:
    """Add this round's writes on GitHub to the ledger's count for this hour."""
    made = sum(write.done and write.where == "github" for write in writer.writes)
    earlier = ledger.table("writes", int).get(_hour(now), 0)
    ledger.stage(SetRow("writes", _hour(now), earlier + made, lazy=made < WORTH_A_COMMIT))


def _hour(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H}"


def _add_once(texts: list[str], text: str) -> None:
    if text not in texts:
        texts.append(text)
