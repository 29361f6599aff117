"""Desired states. Verbs and surfaces return them; a reconciler writes the difference, so applying twice is safe."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.core.doc import Doc
from bot.core.snapshot import Changes


@dataclass(frozen=True)
class Commit:
    """A person's record. It goes to the default branch, to the inbox if that is protected, or to the working tree."""

    message: str
    changes: Changes


@dataclass(frozen=True)
class Write:
    """Files put in the working tree and left for a person to commit. Only a shell has one."""

    changes: Changes


@dataclass(frozen=True)
class Proposal:
    """A branch on the base's tip with one commit of ours, and its pull request. People's commits on it survive."""

    branch: str
    title: str
    changes: Changes
    body: Doc = ()
    basis: str = ""
    """Names the content. Once a person has closed it unmerged, the same basis isn't proposed again."""


@dataclass(frozen=True)
class Offer:
    """Commits that are made already, on a branch of their own, and its pull request."""

    branch: str
    sha: str
    title: str
    body: Doc = ()


@dataclass(frozen=True)
class Amend:
    """One more commit on a branch that exists."""

    branch: str
    message: str
    changes: Changes


@dataclass(frozen=True)
class Annotation:
    path: str
    line: int
    end: int
    message: str


@dataclass(frozen=True)
class Check:
    sha: str
    name: str
    conclusion: Literal["success", "neutral", "skipped", "failure", "action_required"]
    title: str
    summary: Doc
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class GateStatus:
    sha: str
    state: Literal["success", "failure", "pending"]
    description: str


@dataclass(frozen=True)
class EnsureIssue:
    """An issue of ours, found by its key. One that a person closed stays closed until its basis changes."""

    key: str
    title: str
    body: Doc
    basis: str = ""
    open: bool = True


@dataclass(frozen=True)
class EnsureComment:
    """A comment of ours, found by its key and edited in place. With `create` off, only an existing one is edited."""

    number: int
    key: str
    body: Doc
    create: bool = True
    sha: str = ""
    """The commit that its citations point into, if not the base."""
    after: datetime | None = None
    """It can't be older than this, so earlier comments aren't searched for it."""


@dataclass(frozen=True)
class ClosePull:
    """A pull request, closed."""

    number: int


@dataclass(frozen=True)
class Dispatch:
    workflow: str
    inputs: dict[str, str] = field(default_factory=dict)
    watched: bool = False
    """Ask for the id of its run."""


@dataclass(frozen=True)
class SetRow:
    """A row of one of the ledger's tables. None removes it."""

    table: str
    key: str
    value: object
    lazy: bool = False
    """Not worth a commit of its own: it is saved only along with something else."""


@dataclass(frozen=True)
class StoreFile:
    """A file on the ledger, such as a chart."""

    path: str
    text: str
    lazy: bool = False


Effect = (
    SetRow
    | StoreFile
    | Commit
    | Write
    | Proposal
    | Offer
    | Amend
    | Check
    | GateStatus
    | EnsureIssue
    | EnsureComment
    | ClosePull
    | Dispatch
)
