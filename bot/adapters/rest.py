"""Requests to GitHub through PyGithub, with its failures turned into advice."""

from collections.abc import Iterator
from typing import Any

import github
import requests
from urllib3.util import Retry

from bot.core.repository import Interrupted, Locked, Refused
from bot.core.text import one_line
from bot.sync.messages import NO_PULLS

Json = dict[str, Any]
PAGE = 100
API_VERSION = "2022-11-28"
"""Its successor leaves `merge_commit_sha` out of pull requests. GitHub serves it until March 2028 at least."""
_PERMISSIONS = {"check-runs": "checks", "statuses": "statuses", "pulls": "pull-requests", "actions": "actions"}


class Missing(Refused):
    """GitHub has no such thing, or hides it from this token."""


class Rest:
    def __init__(self, api: str, repository: str, token: str) -> None:
        # PyGithub would repeat a POST after a 502, and post twice. A round's write budget stands in for its sleeps.
        retry = Retry(
            total=2,
            allowed_methods=["GET", "HEAD"],
            status_forcelist=[500, 502, 503, 504],
            backoff_factor=0.25,
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        self.requester = github.Github(
            auth=github.Auth.Token(token),
            base_url=api,
            api_version=API_VERSION,
            retry=retry,
            timeout=30,
            user_agent="idyll-bot",
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self.root = f"/repos/{repository}"
        self.headers: Json = {}

    def get(self, path: str, **query: object) -> Any:
        return self._send("GET", path, {key: value for key, value in query.items() if value}, None)

    def send(self, method: str, path: str, **body: object) -> Any:
        return self._send(method, path, None, body)

    def pages(self, path: str, key: str = "", **query: object) -> Iterator[Json]:
        """Yield every item of a listing, which `key` names if the answer wraps it. Pages are read as needed."""
        for page in range(1, 1000):
            items = self.get(path, per_page=PAGE, page=page, **query)
            more = 'rel="next"' in self.headers.get("link", "")
            if key:
                items = items[key]
            yield from items
            if not more:
                return

    def query(self, query: str, **variables: object) -> Any:
        """Read from the GraphQL API."""
        try:
            _, answer = self.requester.graphql_query(query, variables)
        except github.GithubException as error:
            raise _advice(error, "POST", "/graphql") from error
        except (requests.RequestException, ValueError) as error:
            raise Interrupted(f"GitHub didn't answer ({type(error).__name__}).") from error
        return answer["data"]

    def download(self, path: str, limit: int) -> bytes | None:
        """Fetch what a path redirects to, without the token. Return None if it is gone or over the limit."""
        try:
            status, headers, _ = self.requester.requestJson("GET", self.root + path)
            if status >= 500:
                raise Interrupted(f"GitHub answered {status} to GET {path}.")
            if "location" not in headers:
                return None
            with requests.get(headers["location"], timeout=30, stream=True) as response:
                response.raise_for_status()
                data: bytes = response.raw.read(limit + 1, decode_content=True)
        except requests.RequestException as error:
            raise Interrupted("An artifact couldn't be downloaded.") from error
        if len(data) > limit:
            return None
        return data

    def _send(self, method: str, path: str, query: Json | None, body: Json | None) -> Any:
        try:
            self.headers, data = self.requester.requestJsonAndCheck(method, self.root + path, query, input=body)
        except github.GithubException as error:
            raise _advice(error, method, path) from error
        except (requests.RequestException, ValueError) as error:
            raise Interrupted(f"GitHub didn't answer ({type(error).__name__}).") from error
        except RuntimeError as error:  # how PyGithub turns down a redirect to another host
            raise Refused("GitHub's API is at another address. Check GITHUB_API_URL.") from error
        if isinstance(data, dict) and data.get("message") == "Moved Permanently":  # a 307, which it passes on
            raise Missing(f"{self.root}{path} has moved. If the repository was renamed, update `origin`.")
        if method == "GET" and (not isinstance(data, dict | list) or "data" in data):  # how PyGithub passes on non-JSON
            raise Interrupted("GitHub's answer wasn't JSON. Check GITHUB_API_URL.")
        return data


def _words_of(error: github.GithubException) -> str:
    """Return what GitHub said, with the details of a validation error."""
    if not isinstance(error.data, dict):
        return ""
    details = [item.get("message", "") for item in error.data.get("errors", []) if isinstance(item, dict)]
    return one_line(" ".join([str(error.data.get("message") or ""), *details]), 300)


def _advice(error: github.GithubException, method: str, path: str) -> Exception:
    """Turn a failed request into the error that says whether to wait, or what to change."""
    said = _words_of(error)
    if error.status == 429 or "rate limit" in said.lower():
        return Interrupted("GitHub's rate limit is reached. If that is common, use an App's token as `github-token`.")
    if error.status >= 500 or "already exists" in said:
        return Interrupted(f"GitHub answered {error.status} to {method} {path}.")
    if error.status == 401:
        return Refused("GitHub refused the token. Set GITHUB_TOKEN to a valid one.")
    if "issue is locked" in said or "Commenting is disabled" in said:
        return Locked(said)
    if "not permitted to create or approve pull requests" in said:
        return Refused(NO_PULLS)
    if error.status == 403 and path == "/check-runs" and "integration" not in said:
        return Refused("Only the Action's token or an App's can post check runs, so none were posted.")
    if error.status == 403 and "not accessible" in said:
        permission = next((name for part, name in _PERMISSIONS.items() if part in path), "issues")
        return Refused(f"The token lacks a permission. Give the job `{permission}: write`.")
    message = f"GitHub answered {error.status} to {method} {path or 'the repository'}: {said}"
    if error.status in (404, 410):
        return Missing(message)
    return Refused(message)
