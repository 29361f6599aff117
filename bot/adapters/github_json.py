"""GitHub's JSON as our own values."""

from datetime import UTC, datetime

from bot.adapters.rest import Json
from bot.core.github import Comment, Issue, Pull, Review, User

GHOST = {"login": "ghost"}
"""Stands for a deleted account."""


def write_time(moment: datetime | None) -> str:
    if not moment:
        return ""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def read_time(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp)


def read_user(item: Json, key: str = "user") -> User:
    user = item.get(key) or GHOST
    return User(user["login"], int(user.get("id", 0)), user.get("type") == "Bot")


def read_body(item: Json) -> str:
    return str(item.get("body") or "").replace("\r\n", "\n")


def read_issue(item: Json) -> Issue:
    assignees = tuple(user["login"] for user in item.get("assignees") or ())
    return Issue(item["number"], item["title"], read_body(item), item["state"] == "open", read_user(item), assignees)


def read_comment(item: Json) -> Comment:
    number = int(item["issue_url"].rsplit("/", 1)[1])
    created = read_time(item["created_at"])
    updated = read_time(item["updated_at"])
    return Comment(item["id"], number, read_user(item), read_body(item), created, updated, item["node_id"])


def read_review(item: Json, line_comments: list[Json]) -> Review:
    """Read a review, with those of the pull request's comments on lines that belong to it."""
    lines = [item["body"] or ""]
    for comment in line_comments:
        if comment["pull_request_review_id"] == item["id"]:
            lines.append(f"{comment['path']}: {comment['body']}")
    body = "\n".join(lines).strip()
    return Review(item["id"], read_user(item), item["state"], body, item["commit_id"], read_time(item["submitted_at"]))


def read_pull(item: Json) -> Pull:
    head = item["head"]
    base = item["base"]
    closed = None
    if item["state"] == "closed":
        closed = read_time(item["closed_at"])
    merge = ""
    if item.get("merged_at"):  # until then, `merge_commit_sha` names a trial merge
        merge = item["merge_commit_sha"]
    merged_by = None
    if item.get("merged_by"):
        merged_by = read_user(item, "merged_by")
    return Pull(
        item["number"],
        item["title"],
        read_body(item),
        read_user(item),
        head["ref"],
        head["sha"],
        base["ref"],
        fork=(head["repo"] or {}).get("full_name") != base["repo"]["full_name"],
        draft=item.get("draft", False),
        closed=closed,
        merge=merge,
        merged_by=merged_by,
        created=read_time(item["created_at"]),
        updated=read_time(item["updated_at"]),
    )
