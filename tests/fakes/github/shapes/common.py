"""What recurs in every answer: ids, links, users and repositories."""

import zlib

from tests.fakes.github.state import ACTIONS, COPILOT

USER_LINKS = "avatar events followers following gists organizations received_events repos starred subscriptions"
REPOSITORY_LINKS = """archive assignees blobs branches collaborators comments commits compare contents contributors
    deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys
    labels languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription
    svn tags teams trees"""
COUNTS = "forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count watchers watchers_count"


def time(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def identity(key):
    number = key if isinstance(key, int) else zlib.crc32(key.encode())
    return {"id": number, "node_id": f"N_{number}"}


def links(url, names):
    return {"url": url} | {f"{name}_url": f"{url}/{name}" for name in names.split()}


def each(names, value):
    return dict.fromkeys(names.split(), value)


def api(hub, path=""):
    return f"{hub.api_url}/repos/{hub.full_name}{path}"


def web(hub, path=""):
    return f"{hub.server_url}/{hub.full_name}{path}"


def _account_type(hub, login):
    if login.endswith("[bot]"):
        return "Bot"
    if hub.organisation and login == hub.owner:
        return "Organization"
    return "User"


def user(hub, login):
    if login is None:
        return None
    return {
        **identity(41898282 if login == ACTIONS else login),
        **links(f"{hub.api_url}/users/{login}", USER_LINKS),
        "login": "Copilot" if login == COPILOT else login,
        "type": _account_type(hub, login),
        "html_url": f"{hub.server_url}/{login}",
        "gravatar_id": "",
        "site_admin": False,
    }


def authorship(hub, login):
    association = (
        "OWNER" if login == hub.owner else "COLLABORATOR" if hub.permission(login) in ("write", "admin") else "NONE"
    )
    return {"user": user(hub, login), "author_association": association}


def app(hub, login):
    if not login.endswith("[bot]"):
        return None
    slug = login.removesuffix("[bot]")
    return {
        **identity(15368 if login == ACTIONS else slug),
        **each("slug name description", slug),
        **each("external_url html_url", f"{hub.server_url}/apps/{slug}"),
        **each("created_at updated_at", "2020-01-01T00:00:00Z"),
        "owner": user(hub, "github"),
        "permissions": {},
        "events": [],
    }


def source(hub, work):
    """The repository that a pull request or a run comes from."""
    return repository(hub, work.user if work.fork else None)


def repository(hub, fork_owner=None):
    full_name = f"{fork_owner or hub.owner}/{hub.name}"
    return {
        **identity(f"fork {full_name}" if fork_owner else full_name),
        **links(f"{hub.api_url}/repos/{full_name}", REPOSITORY_LINKS),
        **each(COUNTS, 0),
        **each("archived disabled has_discussions has_downloads has_pages has_projects has_wiki", False),
        **each("description homepage language license mirror_url", None),
        **each("created_at pushed_at updated_at", "2020-01-01T00:00:00Z"),
        "name": hub.name,
        "full_name": full_name,
        "owner": user(hub, fork_owner or hub.owner),
        "html_url": f"{hub.server_url}/{full_name}",
        "clone_url": f"{hub.server_url}/{full_name}.git",
        "fork": bool(fork_owner),
        "private": hub.private,
        "visibility": "private" if hub.private else "public",
        "default_branch": hub.default_branch,
        "has_issues": hub.has_issues,
        "has_pull_requests": hub.has_pull_requests,
    }
