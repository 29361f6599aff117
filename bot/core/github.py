"""What the bot reads from GitHub and writes to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.effects import Check, Dispatch, GateStatus
from bot.core.paths import WORK_BRANCHES

LABEL = "idyll"
GATE = "idyll/gate"


@dataclass(frozen=True)
class Site:
    """What a round knows of its repository, and the moment at which it runs."""

    default_branch: str
    now: datetime
    web: str = ""
    has_issues: bool = True
    id: int = 0
    """GitHub's number for the repository. A rename or a transfer keeps it, and a copy has its own."""


@dataclass(frozen=True)
class RepositorySettings:
    """The repository's settings, as far as the token may see them."""

    default_branch: str
    private: bool
    in_organisation: bool
    has_issues: bool
    has_pulls: bool
    plan_has_rules: bool
    protected: bool
    required: tuple[str, ...]
    requires_signatures: bool
    has_idyll_branch: bool
    may_open_pulls: bool | None


@dataclass(frozen=True)
class User:
    login: str
    id: int = 0
    bot: bool = False


@dataclass(frozen=True)
class Issue:
    number: int
    title: str
    body: str
    open: bool
    author: User
    assignees: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comment:
    """A comment, or another post that can hold commands: a description, a review or a comment on a line."""

    id: int
    number: int
    author: User
    body: str
    created: datetime
    updated: datetime
    node: str = ""
    """Its id in the GraphQL API."""
    requests_changes: bool = False
    """Whether it is a review that does so."""


@dataclass(frozen=True)
class Conversation:
    """Anyone's issue or pull request."""

    description: Comment
    is_pull: bool
    locked: bool


@dataclass(frozen=True)
class PostEdit:
    """One change to a post's text."""

    by: User
    when: datetime


@dataclass(frozen=True)
class Pull:
    number: int
    title: str
    body: str
    author: User
    branch: str
    head: str
    base: str
    """The branch that it would be merged into."""
    fork: bool = False
    draft: bool = False
    closed: datetime | None = None
    merge: str = ""
    """The commit that merged it, if one did."""
    merged_by: User | None = None
    """GitHub leaves this out of lists of pull requests."""
    created: datetime | None = None
    updated: datetime | None = None

    @property
    def by_a_worker(self) -> bool:
        """Whether it is on a worker's branch. A fork may give its own branch such a name."""
        return self.branch.startswith(WORK_BRANCHES) and not self.fork


@dataclass(frozen=True)
class Review:
    id: int
    author: User
    state: str
    body: str
    sha: str
    created: datetime


class GitHub:
    """A repository's issues, pull requests, checks and runs.

    This base class stands for a repository that isn't on GitHub: it holds nothing and ignores writes. In one that is
    connected, reads may raise Interrupted. Writes may raise Interrupted or Refused, and are never retried.
    """

    connected = False
    has_pulls = True
    """Whether pull requests are turned on. It is known once they have been listed."""

    def requests_left(self) -> int | None:
        return None

    def settings(self) -> RepositorySettings | None:
        return None

    def issues(self, open: bool, since: datetime | None = None) -> list[Issue]:
        """Return the issues with our label, which only people with rights in the repository can give."""
        return []

    def issue(self, number: int) -> Issue | None:
        """Return the issue, or None if it was deleted or transferred to another repository."""
        return None

    def comments(self, since: datetime | None = None, number: int | None = None) -> list[Comment]:
        """Return the comments of the whole repository, or of one issue, oldest first."""
        return []

    def conversations(self, since: datetime) -> list[Conversation]:
        """Return the issues and pull requests that changed since then."""
        return []

    def review_posts(self, pulls: Sequence[Conversation]) -> list[Comment]:
        """Return the latest submitted reviews of these pull requests, each followed by its comments on lines."""
        return []

    def edits(self, post: Comment) -> list[PostEdit]:
        return []

    def acknowledgers(self, post: str) -> list[User]:
        """Return who has put the bot's kind of reaction on the post with this GraphQL id."""
        return []

    def acknowledge(self, post: str) -> None:
        """React to the post with this GraphQL id. Doing so twice changes nothing."""

    def open_pulls(self) -> list[Pull]:
        return []

    def closed_pulls(self, since: datetime | None = None, branch: str = "") -> list[Pull]:
        """Return closed pull requests, the most recently changed first."""
        return []

    def pull(self, number: int) -> Pull | None:
        return None

    def reviews(self, number: int) -> list[Review]:
        """Return a pull request's reviews, each with its comments on lines appended to its body."""
        return []

    def checks(self, sha: str) -> dict[str, tuple[str, str]]:
        """Return the conclusion and the title of the latest check run of each name."""
        return {}

    def gate_status(self, sha: str) -> GateStatus | None:
        return None

    def artifact(self, name: str, sha: str, limit: int) -> bytes | None:
        """Return the newest zip of this name that a run for this commit uploaded, unless it is over `limit` bytes."""
        return None

    def artifact_names(self) -> set[str]:
        """Return the names of the newest hundred artifacts."""
        return set()

    def can_write(self, user: User) -> bool:
        return False

    def create_check(self, check: Check, summary: str) -> None: ...

    def create_status(self, status: GateStatus) -> None: ...

    def save_issue(self, number: int | None, title: str, body: str, open: bool) -> Issue | None:
        return None

    def save_comment(self, number: int, id: int | None, body: str) -> Comment | None:
        return None

    def save_pull(self, number: int | None, title: str, body: str, branch: str, base: str) -> Pull | None:
        return None

    def close_pull(self, number: int, body: str | None = None) -> None: ...

    def dispatch(self, dispatch: Dispatch, branch: str) -> int | None:
        """Start a workflow. Return the run's id if GitHub gives it."""
        return None

    def run_state(self, workflow: str, run: int, since: datetime) -> str:
        """Return 'queued', 'in_progress' or the run's conclusion, or '' if there is no such run."""
        return ""

    def assign(self, number: int, login: str) -> bool:
        """Assign the issue, and return whether that worked. GitHub silently drops an assignee that it won't accept."""
        return False
