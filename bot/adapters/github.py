"""GitHub's REST API as plain values."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from bot.adapters.rest import Json, Missing, Rest
from bot.core.effects import Check, Dispatch, GateStatus
from bot.core.github import GATE, LABEL, Comment, GitHub, Issue, Pull, RepositorySettings, Review, Site, User
from bot.core.repository import Refused

MAX_ANNOTATIONS = 50
MAX_ARTIFACT_BYTES = 2**20


class GitHubClient(GitHub):
    connected = True

    def __init__(self, api: str, server: str, repository: str, token: str) -> None:
        self.rest, self.name, self.web = Rest(api, repository, token), repository, f"{server}/{repository}"
        self._writers: dict[str, bool] = {}

    def site(self) -> Site:
        found, stamp = self.rest.get(""), self.rest.headers.get("date")
        now = parsedate_to_datetime(stamp) if stamp else datetime.now(UTC)
        return Site(found["default_branch"], now, self.web, found.get("has_issues", True))

    def rules(self) -> RepositorySettings:
        found, may_open_pulls, branch, blocked = self.rest.get(""), None, dict[str, Any](), False
        name = quote(found["default_branch"], safe="")
        with suppress(Missing):
            branch = self.rest.get(f"/branches/{name}")
            blocked = self.rest.get("/branches/idyll")["name"] == "idyll"
        with suppress(Refused):
            may_open_pulls = self.rest.get("/actions/permissions/workflow")["can_approve_pull_request_reviews"]
        required = branch.get("protection", {}).get("required_status_checks", {}).get("contexts", ())
        settings = (found["default_branch"], found["private"], found["has_issues"], branch.get("protected", False))
        return RepositorySettings(*settings, (*required, *self._required_by_rulesets(name)), blocked, may_open_pulls)

    def _required_by_rulesets(self, branch: str) -> Iterator[str]:
        with suppress(Refused):  # not every plan has them
            for rule in self.rest.pages(f"/rules/branches/{branch}"):
                yield from (check["context"] for check in rule.get("parameters", {}).get("required_status_checks", ()))

    def requests_left(self) -> int | None:
        left, _ = self.rest.requester.rate_limiting
        return left if left >= 0 else None

    def issues(self, open: bool, since: datetime | None = None) -> list[Issue]:
        found = self.rest.pages("/issues", labels=LABEL, state="open" if open else "closed", since=_stamp(since))
        return [_issue(item) for item in found if "pull_request" not in item]

    def has_issue(self, number: int) -> bool:
        with suppress(Missing):  # a transferred one answers from its new home
            return bool(self.rest.get(f"/issues/{number}")["repository_url"].lower().endswith(self.rest.root.lower()))
        return False

    def comments(self, since: datetime | None = None, number: int | None = None) -> list[Comment]:
        found = self.rest.pages(f"/issues/{number}/comments" if number else "/issues/comments", since=_stamp(since))
        return sorted(map(_comment, found), key=lambda comment: comment.id)

    def open_pulls(self) -> list[Pull]:
        return list(map(_pull, self.rest.pages("/pulls", state="open")))

    def closed_pulls(self, since: datetime | None = None, branch: str = "") -> list[Pull]:
        head = branch and f"{self.name.split('/')[0]}:{branch}"
        query = {"state": "closed", "sort": "updated", "direction": "desc", "head": head}
        if not since:
            return list(map(_pull, self.rest.get("/pulls", per_page=30, **query)))
        found = self.rest.pages("/pulls", "", **query)
        return list(map(_pull, takewhile(lambda item: _time(item["updated_at"]) >= since, found)))

    def pull(self, number: int) -> Pull | None:
        with suppress(Missing):
            return _pull(self.rest.get(f"/pulls/{number}"))
        return None

    def reviews(self, number: int) -> list[Review]:
        found = [item for item in self.rest.pages(f"/pulls/{number}/reviews") if item.get("submitted_at")]
        notes = list(self.rest.pages(f"/pulls/{number}/comments")) if found else []

        def body(review: Json) -> Iterator[str]:
            yield review["body"] or ""
            yield from (f"{n['path']}: {n['body']}" for n in notes if n["pull_request_review_id"] == review["id"])

        return [
            Review(r["id"], _user(r), r["state"], "\n".join(body(r)).strip(), r["commit_id"], _time(r["submitted_at"]))
            for r in found
        ]

    def checks(self, sha: str) -> dict[str, tuple[str, str]]:
        runs = sorted(self.rest.pages(f"/commits/{sha}/check-runs", "check_runs"), key=lambda run: run["id"])
        return {run["name"]: (run["conclusion"], run["output"]["title"]) for run in runs}

    def gate_status(self, sha: str) -> GateStatus | None:
        found = self.rest.pages(f"/commits/{sha}/status", "statuses")
        return next((GateStatus(sha, s["state"], s["description"] or "") for s in found if s["context"] == GATE), None)

    def artifact(self, name: str, sha: str) -> bytes | None:
        found = self.rest.get("/actions/artifacts", name=name)["artifacts"]
        ids = [a["id"] for a in found if not a["expired"] and (a.get("workflow_run") or {}).get("head_sha") == sha]
        return self.rest.download(f"/actions/artifacts/{max(ids)}/zip", MAX_ARTIFACT_BYTES) if ids else None

    def artifact_names(self) -> set[str]:
        return {found["name"] for found in self.rest.get("/actions/artifacts", per_page=100)["artifacts"]}

    def can_write(self, user: User) -> bool:
        if user.login not in self._writers:
            try:
                permission = self.rest.get(f"/collaborators/{quote(user.login, safe='')}/permission")["permission"]
            except Missing:
                permission = "none"
            self._writers[user.login] = permission in ("write", "admin")
        return self._writers[user.login]

    def create_check(self, check: Check, summary: str) -> None:
        level = "failure" if check.conclusion == "failure" else "notice"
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

    def save_issue(self, number: int | None, title: str, body: str, open: bool) -> Issue:
        if not number:
            return _issue(self.rest.send("POST", "/issues", title=title, body=body, labels=[LABEL]))
        state = "open" if open else "closed"
        return _issue(self.rest.send("PATCH", f"/issues/{number}", title=title, body=body, state=state))

    def save_comment(self, number: int, id: int | None, body: str) -> Comment:
        method, path = ("PATCH", f"/issues/comments/{id}") if id else ("POST", f"/issues/{number}/comments")
        return _comment(self.rest.send(method, path, body=body))

    def save_pull(self, number: int | None, title: str, body: str, branch: str, base: str) -> Pull:
        if number:
            return _pull(self.rest.send("PATCH", f"/pulls/{number}", title=title, body=body))
        return _pull(self.rest.send("POST", "/pulls", title=title, body=body, head=branch, base=base))

    def close_pull(self, number: int, body: str | None = None) -> None:
        self.rest.send("PATCH", f"/pulls/{number}", state="closed", **({"body": body} if body else {}))

    def dispatch(self, dispatch: Dispatch, branch: str) -> int | None:
        path = f"/actions/workflows/{quote(dispatch.workflow, safe='')}/dispatches"
        details = {"return_run_details": True} if dispatch.watched else {}
        answer: Json = self.rest.send("POST", path, ref=branch, inputs=dispatch.inputs, **details) or {}
        return answer.get("workflow_run_id")

    def run_state(self, workflow: str, run: int, since: datetime) -> str:
        path = f"/actions/workflows/{quote(workflow, safe='')}/runs"
        for found in self.rest.pages(path, "workflow_runs", event="workflow_dispatch", created=f">={_stamp(since)}"):
            if found["id"] == run:
                return str(found["conclusion"] or ("in_progress" if found["status"] == "in_progress" else "queued"))
        return ""

    def assign(self, number: int, login: str) -> bool:
        found = _issue(self.rest.send("POST", f"/issues/{number}/assignees", assignees=[login])).assignees
        # Copilot is asked for as `copilot-swe-agent[bot]`, and may be listed as `Copilot`.
        return any(name.lower() in (login.lower(), login.lower().removesuffix("-swe-agent[bot]")) for name in found)


def _stamp(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if moment else ""


def _time(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp)


def _user(item: Json, key: str = "user") -> User:
    user = item.get(key) or {"login": "ghost"}  # a deleted account
    return User(user["login"], user.get("id", 0), user.get("type") == "Bot")


def _body(item: Json) -> str:
    return str(item.get("body") or "").replace("\r\n", "\n")


def _issue(item: Json) -> Issue:
    assignees = tuple(user["login"] for user in item.get("assignees") or ())
    return Issue(item["number"], item["title"], _body(item), item["state"] == "open", _user(item), assignees)


def _comment(item: Json) -> Comment:
    number = int(item["issue_url"].rsplit("/", 1)[1])
    return Comment(item["id"], number, _user(item), _body(item), _time(item["created_at"]), _time(item["updated_at"]))


def _pull(item: Json) -> Pull:
    head, base = item["head"], item["base"]
    return Pull(
        item["number"],
        item["title"],
        _body(item),
        _user(item),
        head["ref"],
        head["sha"],
        base["ref"],
        fork=(head["repo"] or {}).get("full_name") != base["repo"]["full_name"],
        draft=item.get("draft", False),
        closed=_time(item["closed_at"]) if item["state"] == "closed" else None,
        merge=item["merge_commit_sha"] if item.get("merged_at") else "",
        merged_by=_user(item, "merged_by") if item.get("merged_by") else None,
        created=_time(item["created_at"]),
        updated=_time(item["updated_at"]),
    )
