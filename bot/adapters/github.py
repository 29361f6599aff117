"""GitHub's REST API as plain values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import islice, takewhile
from urllib.parse import quote

from bot.adapters import github_posts
from bot.adapters.github_json import read_comment, read_issue, read_pull, read_review, read_time, write_time
from bot.adapters.github_settings import read_settings
from bot.adapters.rest import Json, Missing, Rest
from bot.core.effects import Check, Dispatch, GateStatus
from bot.core.github import (
    GATE,
    LABEL,
    Comment,
    Conversation,
    GitHub,
    Issue,
    PostEdit,
    Pull,
    RepositorySettings,
    Review,
    Site,
    User,
)
from bot.core.repository import Refused

LATEST_PULLS = 30
MAX_ANNOTATIONS = 50


class GitHubClient(GitHub):
    connected = True

    def __init__(self, api: str, server: str, repository: str, token: str, assign_token: str = "") -> None:
        self.rest = Rest(api, repository, token)
        self._assigner = Rest(api, repository, assign_token or token)
        """Copilot can be assigned only with a person's token, which is used for nothing else."""
        self.name = repository
        self.web = f"{server}/{repository}"
        self._writers: dict[str, bool] = {}

    def site(self) -> Site:
        """Read the repository. The time is GitHub's own, since a runner's clock may be off."""
        repository = self.rest.get("")
        now = datetime.now(UTC)
        if stamp := self.rest.headers.get("date"):
            now = parsedate_to_datetime(stamp)
        return Site(repository["default_branch"], now, self.web, repository.get("has_issues", True), repository["id"])

    def settings(self) -> RepositorySettings:
        return read_settings(self.rest)

    def requests_left(self) -> int | None:
        left, _ = self.rest.requester.rate_limiting
        if left < 0:  # no answer has said yet
            return None
        return left

    def issues(self, is_open: bool, since: datetime | None = None) -> list[Issue]:
        items = self.rest.pages("/issues", labels=LABEL, state=_state(is_open), since=write_time(since))
        return [read_issue(item) for item in items if "pull_request" not in item]

    def issue(self, number: int) -> Issue | None:
        with suppress(Missing):
            item = self.rest.get(f"/issues/{number}")
            # A transferred issue answers from its new home.
            if item["repository_url"].lower().endswith(self.rest.root.lower()):
                return read_issue(item)
        return None

    def comments(self, since: datetime | None = None, number: int | None = None) -> list[Comment]:
        path = "/issues/comments"
        if number:
            path = f"/issues/{number}/comments"
        items = self.rest.pages(path, since=write_time(since))
        return sorted(map(read_comment, items), key=lambda comment: comment.id)

    def conversations(self, since: datetime) -> list[Conversation]:
        return list(
            map(github_posts.read_conversation, self.rest.pages("/issues", state="all", since=write_time(since)))
        )

    def review_posts(self, pulls: Sequence[Conversation]) -> list[Comment]:
        return list(github_posts.review_posts(self.rest, pulls))

    def edits(self, post: Comment) -> list[PostEdit]:
        return github_posts.edits(self.rest, post)

    def acknowledgers(self, post: str) -> list[User]:
        return github_posts.acknowledgers(self.rest, post)

    def acknowledge(self, post: str) -> None:
        self.rest.query(github_posts.REACT, id=post)

    def open_pulls(self) -> list[Pull]:
        return self._listed_pulls(self.rest.pages("/pulls", state="open"))

    def closed_pulls(self, since: datetime | None = None, branch: str = "") -> list[Pull]:
        query = {"state": "closed", "sort": "updated", "direction": "desc"}
        if branch:
            query["head"] = f"{self.name.split('/')[0]}:{branch}"
        items = self.rest.pages("/pulls", "", **query)
        if not since:
            return self._listed_pulls(islice(items, LATEST_PULLS))
        return self._listed_pulls(takewhile(lambda item: read_time(item["updated_at"]) >= since, items))

    def _listed_pulls(self, items: Iterator[Json]) -> list[Pull]:
        """Read a listing of pull requests. Where they are turned off, GitHub answers 404 and there are none."""
        if self.has_pulls:
            try:
                return list(map(read_pull, items))
            except Missing:
                self.has_pulls = False
        return []

    def pull(self, number: int) -> Pull | None:
        with suppress(Missing):
            return read_pull(self.rest.get(f"/pulls/{number}"))
        return None

    def reviews(self, number: int) -> list[Review]:
        submitted = [item for item in self.rest.pages(f"/pulls/{number}/reviews") if item.get("submitted_at")]
        if not submitted:
            return []
        line_comments = list(self.rest.pages(f"/pulls/{number}/comments"))
        return [read_review(item, line_comments) for item in submitted]

    def checks(self, sha: str) -> dict[str, tuple[str, str]]:
        runs = sorted(self.rest.pages(f"/commits/{sha}/check-runs", "check_runs"), key=lambda run: run["id"])
        return {run["name"]: (run["conclusion"], run["output"]["title"]) for run in runs}

    def gate_status(self, sha: str) -> GateStatus | None:
        for status in self.rest.pages(f"/commits/{sha}/status", "statuses"):
            if status["context"] == GATE:
                return GateStatus(sha, status["state"], status["description"] or "")
        return None

    def artifact(self, name: str, sha: str, limit: int) -> bytes | None:
        ids = []
        for artifact in self.rest.get("/actions/artifacts", name=name)["artifacts"]:
            run = artifact.get("workflow_run") or {}
            if not artifact["expired"] and run.get("head_sha") == sha:
                ids.append(artifact["id"])
        if not ids:
            return None
        return self.rest.download(f"/actions/artifacts/{max(ids)}/zip", limit)

    def artifact_names(self) -> set[str]:
        return {item["name"] for item in self.rest.get("/actions/artifacts", per_page=100)["artifacts"]}

    def can_write(self, user: User) -> bool:
        if user.login not in self._writers:
            try:
                permission = self.rest.get(f"/collaborators/{quote(user.login, safe='')}/permission")["permission"]
            except Missing:
                permission = "none"
            self._writers[user.login] = permission in ("write", "admin")
        return self._writers[user.login]

    def create_check(self, check: Check, summary: str) -> None:
        level = "notice"
        if check.conclusion == "failure":
            level = "failure"
        annotations = [
            {"path": a.path, "start_line": a.line, "end_line": a.end, "annotation_level": level, "message": a.message}
            for a in check.annotations[:MAX_ANNOTATIONS]
        ]
        output = {"title": check.title, "summary": summary, "annotations": annotations}
        state = {"status": "completed", "conclusion": check.conclusion}
        self.rest.send("POST", "/check-runs", name=check.name, head_sha=check.sha, output=output, **state)

    def create_status(self, status: GateStatus) -> None:
        path = f"/statuses/{status.sha}"
        self.rest.send("POST", path, context=GATE, state=status.state, description=status.description)

    def save_issue(self, number: int | None, title: str, body: str, is_open: bool) -> Issue:
        if not number:
            return read_issue(self.rest.send("POST", "/issues", title=title, body=body, labels=[LABEL]))
        return read_issue(self.rest.send("PATCH", f"/issues/{number}", title=title, body=body, state=_state(is_open)))

    def save_comment(self, number: int, comment_id: int | None, body: str) -> Comment:
        if comment_id:
            return read_comment(self.rest.send("PATCH", f"/issues/comments/{comment_id}", body=body))
        return read_comment(self.rest.send("POST", f"/issues/{number}/comments", body=body))

    def save_pull(self, number: int | None, title: str, body: str, branch: str, base: str) -> Pull:
        if number:
            return read_pull(self.rest.send("PATCH", f"/pulls/{number}", title=title, body=body))
        return read_pull(self.rest.send("POST", "/pulls", title=title, body=body, head=branch, base=base))

    def close_pull(self, number: int, body: str | None = None) -> None:
        changes = {"state": "closed"}
        if body:
            changes["body"] = body
        self.rest.send("PATCH", f"/pulls/{number}", **changes)

    def dispatch(self, dispatch: Dispatch, branch: str) -> int | None:
        path = f"/actions/workflows/{quote(dispatch.workflow, safe='')}/dispatches"
        body: Json = {"ref": branch, "inputs": dispatch.inputs}
        if dispatch.watched:
            body["return_run_details"] = True
        answer: Json = self.rest.send("POST", path, **body) or {}
        return answer.get("workflow_run_id")

    def run_state(self, workflow: str, run: int, since: datetime) -> str:
        path = f"/actions/workflows/{quote(workflow, safe='')}/runs"
        created = f">={write_time(since)}"
        for item in self.rest.pages(path, "workflow_runs", event="workflow_dispatch", created=created):
            if item["id"] != run:
                continue
            if item["conclusion"] or item["status"] == "in_progress":
                return str(item["conclusion"] or item["status"])
            return "queued"
        return ""

    def assign(self, number: int, login: str) -> bool:
        try:
            issue = self._assigner.send("POST", f"/issues/{number}/assignees", assignees=[login])
        except Refused:  # its advice is about the job's token, and the caller's is about this one
            return False
        assigned = read_issue(issue).assignees
        # Copilot is asked for as `copilot-swe-agent[bot]`, and may be listed as `Copilot`.
        return any(name.lower() in (login.lower(), login.lower().removesuffix("-swe-agent[bot]")) for name in assigned)


def _state(is_open: bool) -> str:
    if is_open:
        return "open"
    return "closed"
