"""A piece of work to do, and what comes back. Both are data, so one machine can order it and another do it."""

from dataclasses import dataclass

from bot.core.paths import WORK_BRANCHES
from bot.core.snapshot import FILE, Blob, Snapshot
from bot.core.text import one_line, slug
from bot.goal.worker import Worker
from bot.progress.aim import Aim
from bot.work.brief import Brief


@dataclass(frozen=True)
class LoopLimits:
    """A loop stops at whichever of these comes first."""

    tries: int
    seconds: float = 45 * 60
    stall: int = 10
    """Tries in a row that were dropped."""


@dataclass(frozen=True)
class Job:
    key: str
    """The same whenever the same thing asks for it, so that it is done once."""
    worker: Worker
    brief: Brief
    issue: int = 0
    """The issue or pull request on which to report."""
    title: str = ""
    """Of its candidate."""
    batch: str = ""
    """Jobs that share this are reported together, in one table."""
    number: int = 1
    """Its place in the batch."""
    loop: LoopLimits | None = None
    tokens: int | None = None
    """The most that it may take of the idyll's budget."""
    revises: str = ""
    """The branch to start from and add to, instead of making a candidate."""

    @property
    def criterion(self) -> str:
        return self.brief.gap.id if self.brief.gap else ""

    @property
    def aim(self) -> Aim:
        return Aim(self.brief.folder, self.criterion)

    @property
    def topic(self) -> str:
        """The key of its task or thread."""
        return self.brief.topic or self.aim.task

    @property
    def branch(self) -> str:
        return self.revises or f"{WORK_BRANCHES}{slug(self.criterion or self.worker.name, 40) or 'task'}-{self.key[:8]}"


@dataclass(frozen=True)
class PatchFile:
    """One file of a patch, whole. With no content it is deleted."""

    path: str
    content: bytes | None
    mode: int = FILE


@dataclass(frozen=True)
class Try:
    number: int
    kept: bool
    what: str
    """Empty if it changed no file and said nothing."""
    why: str

    @property
    def title(self) -> str:
        return self.what or "Nothing"


@dataclass(frozen=True)
class JobResult:
    """What a worker handed back: its closing message, with or without a patch. None of it is trusted."""

    key: str
    message: str = ""
    patch: tuple[PatchFile, ...] = ()
    failure: str = ""
    """Why there is no patch, if something went wrong."""
    tokens: int = 0
    tries: tuple[Try, ...] = ()
    stopped: str = ""

    @property
    def headline(self) -> str:
        return one_line(self.message.strip().partition("\n")[0].strip("#* "), 80)

    @property
    def has_findings(self) -> bool:
        """Whether its message is worth reading for them."""
        return "finding" in self.message.lower()

    @property
    def changes(self) -> dict[str, Blob | None]:
        return {file.path: None if file.content is None else Blob.of(file.content, file.mode) for file in self.patch}


def patch_of(before: Snapshot, after: Snapshot) -> tuple[PatchFile, ...]:
    changes = before.changes_to(after).items()
    return tuple(PatchFile(path, blob.read(), blob.mode) if blob else PatchFile(path, None) for path, blob in changes)
