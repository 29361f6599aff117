"""What the fake remembers, as plain values for tests to assert on. People are their logins."""

from dataclasses import dataclass, field
from datetime import datetime

ACTIONS = "github-actions[bot]"
COPILOT = "copilot-swe-agent[bot]"


@dataclass
class Comment:
    id: int
    number: int
    user: str
    body: str
    created_at: datetime
    updated_at: datetime
    edits: list[tuple[str, datetime]] = field(default_factory=list, repr=False)
    """Who changed its text, and when."""
    rockets: set[str] = field(default_factory=set, repr=False)
    """Who reacted with a rocket."""


@dataclass
class Issue:
    number: int
    title: str
    body: str
    user: str
    created_at: datetime
    updated_at: datetime
    labels: list[str] = field(default_factory=list)
    assignees: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list, repr=False)
    state: str = "open"
    state_reason: str | None = None
    closed_at: datetime | None = None
    closed_by: str | None = None
    locked: bool = False
    edits: list[tuple[str, datetime]] = field(default_factory=list, repr=False)
    """Who changed its text, and when."""
    rockets: set[str] = field(default_factory=set, repr=False)
    """Who reacted with a rocket."""


@dataclass
class ReviewComment:
    id: int
    path: str
    line: int
    body: str
    rockets: set[str] = field(default_factory=set, repr=False)
    """Who reacted with a rocket."""


@dataclass
class Review:
    id: int
    user: str
    state: str
    body: str
    sha: str
    submitted_at: datetime
    comments: list[ReviewComment]
    rockets: set[str] = field(default_factory=set, repr=False)
    """Who reacted with a rocket."""


@dataclass(kw_only=True)
class Pull(Issue):
    branch: str
    sha: str
    base: str
    base_sha: str
    """As on GitHub, the base's tip when the head last moved, not its tip now."""
    fork: bool = False
    draft: bool = False
    reviews: list[Review] = field(default_factory=list, repr=False)
    merged_at: datetime | None = None
    merged_by: str | None = None
    merge_commit_sha: str | None = None
    """Until it is merged, the latest trial merge, if one was made."""

    @property
    def ref(self):
        return f"refs/pull/{self.number}/head"


@dataclass
class Check:
    id: int
    sha: str
    name: str
    user: str
    started_at: datetime
    completed_at: datetime | None = None
    status: str = "queued"
    conclusion: str | None = None
    title: str | None = None
    summary: str | None = None
    text: str | None = None
    external_id: str = ""
    details_url: str | None = None
    annotations: list[dict] = field(default_factory=list)


@dataclass
class Status:
    id: int
    sha: str
    user: str
    created_at: datetime
    state: str
    context: str = "default"
    description: str | None = None
    target_url: str | None = None


@dataclass
class Run:
    id: int
    workflow: str
    event: str
    sha: str
    branch: str
    user: str
    created_at: datetime
    fork: bool = False
    number: int | None = None
    """Its pull request."""
    status: str = "completed"
    conclusion: str | None = "success"


@dataclass
class Dispatch:
    workflow: str
    ref: str
    inputs: dict
    run: Run = field(repr=False)


@dataclass
class Artifact:
    id: int
    name: str
    run: Run
    created_at: datetime
    archive: bytes = field(repr=False)
    expired: bool = False


class Refusal(Exception):
    """GitHub says no."""

    def __init__(self, status, message, errors=(), headers=None):
        super().__init__(message, *errors)
        self.status, self.headers = status, headers or {}
        self.body = {"message": message, "documentation_url": "https://docs.github.com/rest", "status": str(status)}
        if errors:
            self.body["errors"] = list(errors)


def invalid(resource, message=None, **details):
    error = {"resource": resource, "code": "custom", "message": message} if message else {"resource": resource}
    return Refusal(422, "Validation Failed", [error | details])
