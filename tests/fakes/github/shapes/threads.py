"""Issues, pull requests, comments and reviews."""

from tests.fakes.github.shapes.common import (
    api,
    app,
    authorship,
    each,
    identity,
    links,
    repository,
    source,
    time,
    user,
    web,
)
from tests.fakes.github.state import Pull


def label(hub, name):
    fixed = {"color": "ededed", "default": False, "description": "", "archived_at": None, "archived_by": None}
    return {**identity(name), "name": name, "url": api(hub, f"/labels/{name}"), **fixed}


def _item(hub, item):
    assignees = [user(hub, login) for login in item.assignees]
    return {
        **identity(f"item {item.number}"),
        **authorship(hub, item.user),
        **{name: time(getattr(item, name)) for name in ("created_at", "updated_at", "closed_at")},
        "number": item.number,
        "title": item.title,
        "body": item.body or None,
        "state": item.state,
        "labels": [label(hub, name) for name in item.labels],
        "assignee": assignees[0] if assignees else None,
        "assignees": assignees,
        "milestone": None,
        "locked": item.locked,
        "html_url": web(hub, f"/{'pull' if isinstance(item, Pull) else 'issues'}/{item.number}"),
    }


def issue(hub, item):
    shape = _item(hub, item) | links(api(hub, f"/issues/{item.number}"), "comments events labels")
    shape |= {"comments": len(item.comments), "repository_url": api(hub), "state_reason": item.state_reason}
    shape |= {"closed_by": user(hub, item.closed_by), "performed_via_github_app": app(hub, item.user)}
    if isinstance(item, Pull):
        shape["draft"] = item.draft
        shape["pull_request"] = links(api(hub, f"/pulls/{item.number}"), "diff patch")
        shape["pull_request"] |= {"html_url": shape["html_url"], "merged_at": time(item.merged_at)}
    return shape


def comment(hub, note):
    page = "pull" if isinstance(hub.item(note.number), Pull) else "issues"
    return {
        **identity(note.id),
        **authorship(hub, note.user),
        "body": note.body,
        "url": api(hub, f"/issues/comments/{note.id}"),
        "html_url": web(hub, f"/{page}/{note.number}#issuecomment-{note.id}"),
        "issue_url": api(hub, f"/issues/{note.number}"),
        "created_at": time(note.created_at),
        "updated_at": time(note.updated_at),
        "performed_via_github_app": app(hub, note.user),
    }


def listed_pull(hub, pull):
    def side(repo, ref, sha):
        return {"label": f"{repo['owner']['login']}:{ref}", "ref": ref, "sha": sha, "repo": repo, "user": repo["owner"]}

    url = api(hub, f"/pulls/{pull.number}")
    return {
        **_item(hub, pull),
        **links(url, "comments commits diff patch review_comment review_comments statuses"),
        "_links": each("comments commits statuses html issue review_comments review_comment self", {"href": url}),
        "issue_url": api(hub, f"/issues/{pull.number}"),
        "head": side(source(hub, pull), pull.branch, pull.sha),
        "base": side(repository(hub), pull.base, pull.base_sha),
        "draft": pull.draft,
        "merged_at": time(pull.merged_at),
        "merge_commit_sha": pull.merge_commit_sha,
        "auto_merge": None,
    }


def whole_pull(hub, pull, *, tried=False):
    """GitHub knows whether it merges only once it has `tried`."""
    if tried:
        hub.try_merge(pull)
    # Once all of the base's history is rewritten, an open pull request has none in common with it.
    start = hub.repository.git("merge-base", pull.base_sha, pull.sha, check=False) or pull.base_sha
    changed = hub.repository.recall("diff", "--numstat", start, pull.sha).splitlines()
    counts = [[int(count.replace("-", "0")) for count in line.split("\t")[:2]] for line in changed]
    mergeable = bool(pull.merge_commit_sha) if pull.state == "open" and tried else None
    return listed_pull(hub, pull) | {
        "additions": sum(added for added, _ in counts),
        "deletions": sum(removed for _, removed in counts),
        "changed_files": len(counts),
        "commits": int(hub.repository.recall("rev-list", "--count", f"{pull.base_sha}..{pull.sha}")),
        "comments": len(pull.comments),
        "review_comments": sum(len(review.comments) for review in pull.reviews),
        "mergeable": mergeable,
        "mergeable_state": {True: "clean", False: "dirty", None: "unknown"}[mergeable],
        "merged": bool(pull.merged_at),
        "merged_by": user(hub, pull.merged_by),
        "maintainer_can_modify": False,
    }


def _on_pull(hub, pull, review, anchor):
    url, page = api(hub, f"/pulls/{pull.number}"), web(hub, f"/pull/{pull.number}#{anchor}")
    hrefs = {"html": {"href": page}, **each("self pull_request", {"href": url})}
    return authorship(hub, review.user) | {
        "html_url": page,
        "pull_request_url": url,
        "_links": hrefs,
        "commit_id": review.sha,
    }


def review(hub, pull, given):
    shape = identity(given.id) | _on_pull(hub, pull, given, f"pullrequestreview-{given.id}")
    return shape | {"state": given.state, "body": given.body, "submitted_at": time(given.submitted_at)}


def review_comment(hub, pull, given, note):
    return {
        **identity(note.id),
        **_on_pull(hub, pull, given, f"discussion_r{note.id}"),
        **each("created_at updated_at", time(given.submitted_at)),
        "url": api(hub, f"/pulls/comments/{note.id}"),
        "pull_request_review_id": given.id,
        "original_commit_id": given.sha,
        "diff_hunk": f"@@ -{note.line} +{note.line} @@",
        "path": note.path,
        "line": note.line,
        "body": note.body,
    }
