"""A job and its result. Both are plain data, so one machine can order a job and another can do it."""

from dataclasses import dataclass

from bot.core.paths import WORK_BRANCHES
from bot.core.snapshot import FILE, Blob, Snapshot
from bot.core.text import one_line, slug
from bot.goal.source import Source
from bot.goal.worker import Worker
from bot.progress.aim import Aim
from bot.work.brief import Brief

LONGEST_MESSAGE = 20_000


@dataclass(frozen=True)
class LoopLimits:
    """The limits of a loop, which stops at the first that it reaches.

    They are stored in the ledger by field name: a new field needs a default.
    """

    tries: int
    seconds: float = 45 * 60
    stall: int = 10
    """How many tries in a row may be dropped."""


@dataclass(frozen=True)
class Refresh:
    """What a source's job is to refresh. It is stored in the ledger by field name: a new field needs a default."""

    source: Source
    old: str = ""
    """The digest of the file that it starts from, if there is one."""
    waiting: str = ""
    """The inbox branch's commit, if that version of the file still waits there."""


@dataclass(frozen=True)
class Job:
    """One run of a worker. It is stored in the ledger by field name: a new field needs a default."""

    key: str
    """The same request always gives the same key, so that its job is done once."""
    worker: Worker
    brief: Brief
    issue: int = 0
    """The issue or pull request on which to report."""
    title: str = ""
    """The title of the job's candidate."""
    batch: str = ""
    """Jobs that share this are reported together, in one table."""
    number: int = 1
    """The job's place in its batch, or a try's place in its loop."""
    loop: LoopLimits | None = None
    tokens: int | None = None
    """The most that the job may take of the idyll's budget."""
    revises: str = ""
    """The branch to start from and add to, instead of making a candidate."""
    scheduled: bool = False
    """Whether nobody asked for it."""
    turn: int | None = None
    """If the steward gave the worker this task: how many attempts had been made at it by then."""
    quiet: bool = False
    """Whether it is reported without a comment, as the steward's jobs are."""
    refresh: Refresh | None = None
    """Set if it runs a source. It then has no task, and what it hands back is a record."""

    @property
    def criterion(self) -> str:
        """The id of the criterion that the job attempts. It is empty if the brief has no gap."""
        return self.brief.criterion

    @property
    def task_id(self) -> str:
        """The id of the job's step or item, or else of its criterion."""
        if self.brief.topic.startswith("task:"):
            return self.brief.topic.rpartition(":")[2]
        return self.criterion

    @property
    def aim(self) -> Aim:
        return Aim(self.brief.folder, self.criterion)

    @property
    def issue_key(self) -> str:
        """The key of the job's task or thread."""
        return self.brief.topic or self.aim.task_key

    @property
    def branch(self) -> str:
        if self.revises:
            return self.revises
        name = slug(self.criterion or self.worker.name, 40) or "task"
        return f"{WORK_BRANCHES}{name}-{self.key[:8]}"


@dataclass(frozen=True)
class PatchFile:
    """One whole file of a patch. It is stored in the ledger by field name: a new field needs a default."""

    path: str
    content: bytes | None
    """None deletes the file."""
    mode: int = FILE

    @property
    def blob(self) -> Blob | None:
        if self.content is None:
            return None
        return Blob.of(self.content, self.mode)


@dataclass(frozen=True)
class Try:
    """One try of a loop. It is stored in the ledger by field name: a new field needs a default."""

    number: int
    kept: bool
    what: str
    """What the worker changed. It is empty if the worker changed no file and said nothing."""
    why: str
    """Why the try was kept or dropped."""

    @property
    def title(self) -> str:
        return self.what or "Nothing"


@dataclass(frozen=True)
class JobResult:
    """What a worker handed back: its closing message, with or without a patch. None of it is trusted.

    It is stored in the ledger by field name: a new field needs a default.
    """

    key: str
    message: str = ""
    patch: tuple[PatchFile, ...] = ()
    failure: str = ""
    """Why there is no patch, if something went wrong."""
    tokens: int = 0
    tries: tuple[Try, ...] = ()
    stopped: str = ""
    """Why a loop stopped, as a key of `loop_messages.STOP_REASONS`."""

    @property
    def headline(self) -> str:
        """The message's first line, without Markdown's marks for a heading or emphasis."""
        first_line = self.message.strip().partition("\n")[0]
        return one_line(first_line.strip("#* "), 80)

    @property
    def has_findings(self) -> bool:
        """Whether the message may hold a `Finding:` line."""
        return "finding" in self.message.lower()

    @property
    def changes(self) -> dict[str, Blob | None]:
        return {file.path: file.blob for file in self.patch}


def patch_of(before: Snapshot, after: Snapshot) -> tuple[PatchFile, ...]:
    """Return the patch that turns one snapshot into another."""
    files = []
    for path, blob in before.changes_to(after).items():
        if blob:
            files.append(PatchFile(path, blob.read(), blob.mode))
        else:
            files.append(PatchFile(path, None))
    return tuple(files)
