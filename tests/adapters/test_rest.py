"""The GitHub adapter's error paths, which the fake has no reason to produce."""

import pytest
import requests
import responses

from bot.adapters.github import GitHubClient
from bot.core.github import User
from bot.core.repository import Interrupted, Refused

API = "http://127.0.0.1:9"
REPO = f"{API}/repos/owner/goal"


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.Retry.get_backoff_time", lambda self: 0)
    with responses.mock:
        yield GitHubClient(API, API, "owner/goal", "dummy-token")


def test_a_failed_write_is_not_repeated(hub):
    responses.post(f"{REPO}/issues", status=502, body="<html>Bad gateway</html>")
    with pytest.raises(Interrupted, match="502"):
        hub.save_issue(None, "Title", "Body", True)
    assert len(responses.calls) == 1


def test_a_failed_read_is_repeated(hub):
    responses.get(REPO, status=503, json={})
    responses.get(REPO, json={"id": 1, "default_branch": "trunk"})
    assert hub.site().default_branch == "trunk"


@pytest.mark.parametrize(
    ("reply", "kind", "says"),
    [
        ({"status": 500, "json": {}}, Interrupted, "answered 500"),
        ({"status": 429, "json": {}, "headers": {"Retry-After": "3600"}}, Interrupted, "rate limit"),
        ({"status": 403, "json": {"message": "You have exceeded a secondary rate limit."}}, Interrupted, "rate limit"),
        ({"status": 401, "json": {"message": "Bad credentials"}}, Refused, "Set GITHUB_TOKEN"),
        (
            {"status": 403, "json": {"message": "Resource not accessible by integration"}},
            Refused,
            "`pull-requests: write`",
        ),
        ({"status": 404, "json": {"message": "Not Found"}}, Refused, "answered 404"),
        ({"body": "<html>Sign in</html>"}, Interrupted, "wasn't JSON"),
        ({"body": '[{"number": 1'}, Interrupted, "didn't answer"),
        ({"body": requests.ConnectionError("reset")}, Interrupted, "didn't answer"),
    ],
)
def test_a_failure_becomes_advice(hub, reply, kind, says):
    responses.get(f"{REPO}/pulls/1/reviews", **reply)
    with pytest.raises(kind, match=says) as raised:
        hub.reviews(1)
    assert "dummy-token" not in str(raised.value)
    assert len(responses.calls) <= 3


def test_a_login_stays_in_its_place_in_the_path(hub):
    responses.get(f"{REPO}/collaborators/..%2Fx%5Bbot%5D/permission", status=404, json={})
    assert not hub.can_write(User("../x[bot]"))


def test_the_version_of_the_api_is_named(hub):
    responses.get(REPO, json={"id": 1, "default_branch": "main"})
    hub.site()
    assert responses.calls[0].request.headers["X-GitHub-Api-Version"] == "2022-11-28"


def test_a_write_to_a_renamed_repository_gets_advice(hub):
    moved = {"message": "Moved Permanently", "url": f"{API}/repositories/1/issues"}
    responses.post(f"{REPO}/issues", status=307, json=moved, headers={"Location": moved["url"]})
    with pytest.raises(Refused, match="update `origin`"):
        hub.save_issue(None, "Title", "Body", True)


def test_an_issue_that_answers_from_another_repository_is_gone(hub):
    responses.get(f"{REPO}/issues/1", status=301, json={}, headers={"Location": f"{API}/repos/owner/other/issues/7"})
    responses.get(f"{API}/repos/owner/other/issues/7", json={"repository_url": f"{API}/repos/owner/other"})
    assert not hub.issue(1)


def test_an_outage_is_no_missing_artifact(hub):
    responses.get(f"{REPO}/actions/artifacts/1/zip", status=503, json={})
    with pytest.raises(Interrupted):
        hub.rest.download("/actions/artifacts/1/zip", 100)
