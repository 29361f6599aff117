"""Effects: things that should exist in Git or on GitHub.

Verbs and steps return them. The reconciler writes only the difference, so applying one twice is safe.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.core.doc import Doc
from bot.core.snapshot import Changes


@dataclass(frozen=True)
class Commit:
    """A person's record. It goes to the default branch (the inbox branch if that is protected) or the working tree."""

    message: str
    changes: Changes


@dataclass(frozen=True)
class Write:
    """Files put in the working tree and left for a person to commit. Only a shell has a working tree."""

    changes: Changes


@dataclass(frozen=True)
class Proposal:
    """A branch on the base's tip with one commit of ours, and its pull request. People's commits on it survive."""

    branch: str
    title: str
    changes: Changes
    body: Doc = ()
    basis: str = ""
    """A name for the content. Once a person has closed it unmerged, the same basis isn't proposed again."""
    fails_gate: bool = False
    """Whether it is known to fail the gate. Then nobody is invited to merge it."""
    trailers: tuple[str, ...] = ()
    """Lines for the end of its commit's message."""


@dataclass(frozen=True)
class Offer:
    """Commits that are made already, on a branch of their own, and its pull request."""

    branch: str
    sha: str
    title: str
    body: Doc = ()
    fails_gate: bool = False
    """Whether it is known to fail the gate. Then nobody is invited to merge it."""


@dataclass(frozen=True)
class Amend:
    """One more commit on a branch that exists."""

    branch: str
    message: str
    changes: Changes
    merge_base_in: bool = False
    """Whether the commit also merges the default branch, for a change to a file that the branch lacks."""


@dataclass(frozen=True)
class Annotation:
    """A check's message on some lines of a file."""

    path: str
    line: int
    end: int
    message: str


@dataclass(frozen=True)
class Check:
    """A finished check run on a commit."""

    sha: str
    name: str
    conclusion: Literal["success", "neutral", "skipped", "failure", "action_required"]
    title: str
    summary: Doc
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class GateStatus:
    """The commit status that says whether a candidate passes the gate."""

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
    """The earliest moment at which it can have been posted. Older comments aren't searched for it."""
    quiet: bool = False
    """Whether a new one becomes a note in the pull request's description, since an edit notifies nobody."""


@dataclass(frozen=True)
class Acknowledge:
    """Our reaction on a post. It shows that a command was carried out, and notifies nobody."""

    post: str
    """The post's id in the GraphQL API."""
    number: int


@dataclass(frozen=True)
class ClosePull:
    """A pull request that should be closed."""

    number: int
    note: EnsureComment | None = None
    """A note for its description, which is written in the same request."""


@dataclass(frozen=True)
class Dispatch:
    """A run of a workflow, to be started."""

    workflow: str
    inputs: dict[str, str] = field(default_factory=dict)
    watched: bool = False
    """Whether to ask GitHub for the id of the run."""


@dataclass(frozen=True)
class SetRow:
    """A row of one of the ledger's tables. A value of None removes it."""

    table: str
    key: str
    value: object
    lazy: bool = False
    """A lazy row isn't worth a commit of its own, and is saved only along with something else."""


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
    | Acknowledge
    | ClosePull
    | Dispatch
)
