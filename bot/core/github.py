"""GitHub, as the bot needs it. This base class is a repository that has none: it holds nothing and takes no write."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.effects import Check, Dispatch, GateStatus

LABEL = "idyll"
GATE = "idyll/gate"


@dataclass(frozen=True)
class Site:
    default_branch: str
    now: datetime
    web: str = ""
    has_issues: bool = True


@dataclass(frozen=True)
class RepositorySettings:
    """The repository's settings, as far as the token may see them."""

    default_branch: str
    private: bool
    has_issues: bool
    protected: bool
    required: tuple[str, ...]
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
    id: int
    number: int
    author: User
    body: str
    created: datetime
    updated: datetime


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
    """Listings leave this out."""
    created: datetime | None = None
    updated: datetime | None = None


@dataclass(frozen=True)
class Review:
    id: int
    author: User
    state: str
    body: str
    sha: str
    created: datetime


class GitHub:
    """Reads raise Interrupted; writes raise Interrupted or Refused, and are never retried."""

    connected = False

    def requests_left(self) -> int | None:
        return None

    def rules(self) -> RepositorySettings | None:
        return None

    def issues(self, open: bool, since: datetime | None = None) -> list[Issue]:
        """Those that carry our label, which only people with rights in the repository can give."""
        return []

    def has_issue(self, number: int) -> bool:
        """False once it is deleted, or transferred to another repository."""
        return True

    def comments(self, since: datetime | None = None, number: int | None = None) -> list[Comment]:
        """Oldest first: the whole repository's, or one issue's."""
        return []

    def open_pulls(self) -> list[Pull]:
        return []

    def closed_pulls(self, since: datetime | None = None, branch: str = "") -> list[Pull]:
        """The most recently changed first."""
        return []

    def pull(self, number: int) -> Pull | None:
        return None

    def reviews(self, number: int) -> list[Review]:
        """Each with its comments on lines appended to its body."""
        return []

    def checks(self, sha: str) -> dict[str, tuple[str, str]]:
        """The conclusion and the title of the latest check run of each name."""
        return {}

    def gate_status(self, sha: str) -> GateStatus | None:
        return None

    def artifact(self, name: str, sha: str) -> bytes | None:
        """The newest zip of this name that a run for this commit uploaded."""
        return None

    def artifact_names(self) -> set[str]:
        """Those of the newest hundred."""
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
        """The run's id, where GitHub gives it."""
        return None

    def run_state(self, workflow: str, run: int, since: datetime) -> str:
        """'queued', 'in_progress' or its conclusion. Empty if there is no such run."""
        return ""

    def assign(self, number: int, login: str) -> bool:
        """Whether it took. GitHub drops in silence an assignee that it won't have."""
        return False
