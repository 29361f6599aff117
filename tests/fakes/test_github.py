"""The fake GitHub, through real PyGithub and real Git."""

import io
import json
import os
import zipfile
from pathlib import Path

import pytest
import requests
from github import GithubException

from tests.fakes.github import ACTIONS, COPILOT, DROP, Executable, FakeGitHub, Symlink, validation
from tests.fakes.github.clients import Clone, call, client, refused, repo

WORKFLOW = ".github/workflows/idyll.yml"


@pytest.fixture
def hub(tmp_path):
    with FakeGitHub(tmp_path / "github") as fake:
        fake.push({"essay.md": "One.\n"})
        yield fake


def test_traffic_is_held_to_the_description(hub):
    if not validation.DESCRIPTION.exists():
        report = pytest.fail if os.environ.get("IDYLL_REQUIRE_TOOLS") == "1" else pytest.skip
        report(f"GitHub's OpenAPI description is missing: {validation.FETCH}")
    with refused(422, "'lables' was unexpected"):
        call(hub, "POST", "/issues", {"title": "A", "lables": []})
    with refused(422, "'ajar' is not one of"):
        call(hub, "GET", "/issues", state="ajar")
    hub.open_issue(title=7)
    call(hub, "GET", "/issues/1")
    assert len(hub.problems) == 3
    assert hub.problems[2].endswith("the fake's answer: $.title: 7 is not of type 'string'")
    hub.problems.clear()


def test_a_call_that_is_not_served_fails_the_test(tmp_path):
    with pytest.raises(AssertionError, match="GET /repos/owner/goal/forks"), FakeGitHub(tmp_path) as hub, refused(404):
        call(hub, "GET", "/forks")


def test_people_commit_any_file(hub):
    hub.push({'a "b" é.md': b"x", "essay.md": None, "run.sh": Executable("true\n"), "link": Symlink("run.sh")})
    assert hub.files() == ['a "b" é.md', "link", "run.sh"]
    assert (hub.read("essay.md"), hub.read("essay.md", "main^")) == (None, "One.\n")
    hub.push({"more.md": ""}, by="stranger", amend=True)
    newest, _ = hub.commits()
    assert (newest.author.split()[0], newest.committer.split()[0], len(hub.files())) == ("owner", "stranger", 4)
    assert list(hub.repository.refs()) == ["refs/heads/main"]


def test_partial_and_shallow_clones_push_and_pull_requests_follow(hub):
    hub.private = True
    hub.push({"essay.md": "Two.\n"})
    pull = hub.open_pull({"a.md": "A\n"}, branch="draft")
    clone = Clone(hub, None, "--depth=1", "--filter=blob:none", "--branch=draft")
    assert clone.git("rev-list", "--count", "HEAD").stdout == "1\n"
    assert clone.git("config", "remote.origin.promisor").stdout == "true\n"
    assert clone.push("big.bin", os.urandom(1_200_000), "draft").returncode == 0
    assert pull.sha == hub.tip("draft") == hub.tip(pull.ref) == clone.git("rev-parse", "HEAD").stdout.strip()
    assert [(str(write), write.user, write.status) for write in hub.writes] == [("PUSH refs/heads/draft", ACTIONS, 200)]
    assert "hidden ref" in clone.git("push", "origin", "HEAD:refs/pull/9/head").stderr
    clone.git("push", "origin", ":draft")
    assert (pull.state, pull.merged_at) == ("closed", None)


def test_pushes_are_refused_in_githubs_words(hub):
    hub.protected = True
    assert "denied to github-actions[bot]" in Clone(hub, hub.token("read-all")).push("a", b"", "side").stderr
    said = Clone(hub).push("a", b"", "main").stderr
    assert "remote: error: GH006: Protected branch update failed for refs/heads/main." in said
    assert "(protected branch hook declined)" in said
    assert (
        f"update workflow `{WORKFLOW}` without `workflows` permission" in Clone(hub).push(WORKFLOW, b"", "side").stderr
    )
    assert (hub.branches, [write.status for write in hub.writes]) == (["main"], [403] * 3)
    assert Clone(hub, hub.personal_token()).push(WORKFLOW, b"", "side").returncode == 0


def test_actions_may_carry_a_workflow_that_the_branch_or_the_base_has(hub):
    hub.push({WORKFLOW: "old"})
    clone = Clone(hub)
    assert clone.push("a", b"", "side").returncode == 0
    hub.push({WORKFLOW: "new"})
    assert clone.push("b", b"", "side").returncode == 0
    assert "refusing to allow" in clone.push("c", b"", "stale").stderr


@pytest.mark.parametrize(("how", "commits"), [("merge", 5), ("squash", 3), ("rebase", 4)])
def test_a_person_merges(hub, how, commits):
    task = hub.open_issue()
    pull = hub.open_pull({"a.md": "A\n"}, body="Fixes #1", by="stranger", fork=True)
    hub.push_to(pull, {"b.md": "B\n"})
    hub.review(pull, "changes_requested", "Shorter.", comments=[("a.md", 1, "Here.")])
    hub.push({"c.md": "C\n"})
    sha = hub.merge(pull, how)
    assert (hub.files(), len(hub.commits()), task.state) == (["a.md", "b.md", "c.md", "essay.md"], commits, "closed")
    seen = repo(hub).get_pull(pull.number)
    assert (seen.merged_by.login, seen.commits, seen.merge_commit_sha) == ("owner", 2, sha)
    assert seen.head.repo.full_name == "stranger/goal"
    assert [review.state for review in seen.get_reviews()] == ["CHANGES_REQUESTED"]
    assert [comment.body for comment in seen.get_review_comments()] == ["Here."]


def test_a_rebase_always_makes_new_commits(hub):
    pull = hub.open_pull({"a.md": ""})
    assert hub.merge(pull, "rebase") != pull.sha


def test_the_bot_opens_and_closes_a_pull_request(hub):
    api = repo(hub)
    hub.repository.set_ref("refs/heads/side", hub.tip())
    with refused(422, "No commits between main and side"):
        api.create_pull("main", "side", title="T")
    hub.push({"essay.md": "Mine.\n"}, "side")
    hub.actions_may_open_pulls = False
    with refused(403, "not permitted to create or approve"):
        api.create_pull("main", "side", title="T")
    hub.actions_may_open_pulls = True
    pull = api.create_pull("main", "side", title="T")
    with refused(422, "already exists"):
        api.create_pull("main", "side", title="T")
    hub.open_pull({"b.md": ""})
    assert [found.number for found in api.get_pulls(head="owner:side")] == [1]
    assert api.get_pull(1).mergeable
    hub.push({"essay.md": "Theirs.\n"})
    assert api.get_pull(1).mergeable is False
    pull.edit(state="closed")
    hub.push({"a.md": ""}, "side", amend=True)
    with refused(422, "force-pushed"):
        pull.edit(state="open")


def test_issues_and_comments(hub):
    hub.add_old_issues(101, comments=1)
    api, start = repo(hub), hub.now
    issue = api.create_issue("Status", "Body", labels=["idyll"])
    hub.open_pull({"a.md": ""})
    assert [found.number for found in api.get_issues(labels=["idyll"])] == [issue.number]
    hub.forget()
    assert [found.number for found in api.get_issues()] == list(range(103, 0, -1))
    assert (len(hub.requests), len(call(hub, "GET", "/issues", per_page=500))) == (4, 100)
    reply = issue.create_comment("One")
    hub.advance(hours=1)
    hub.comment(issue.number, "Two")
    hub.advance(hours=1)
    reply.edit("Three")
    assert [found.body for found in api.get_issues_comments("updated", "asc", start)] == ["Two", "Three"]
    assert [found.user.login for found in issue.get_comments()] == [ACTIONS, "owner"]
    issue.edit(state="closed", state_reason="not_planned")
    assert (issue.closed_by.login, issue.closed_at, issue.state_reason) == (ACTIONS, hub.now, "not_planned")
    with refused(422, "too long"):
        issue.create_comment("é" * 33_000)
    hub.has_issues = False
    with refused(410):
        api.create_issue("Status")
    assert [found.number for found in api.get_issues()] == [103]


def test_only_a_person_assigns_copilot(hub):
    issue = hub.open_issue()
    repo(hub).get_issue(1).add_to_assignees(COPILOT)
    assert issue.assignees == []
    repo(hub, hub.personal_token()).get_issue(1).add_to_assignees(COPILOT)
    assert issue.assignees == [COPILOT]


def test_checks_and_statuses(hub):
    api, sha = repo(hub), hub.tip()
    note = {"path": "essay.md", "start_line": 1, "end_line": 1, "annotation_level": "notice", "message": "Here"}
    output = {"title": "T", "summary": "S", "annotations": [note] * 50}
    api.create_check_run("weight", sha, conclusion="neutral")
    api.create_check_run("weight", sha, conclusion="success", output=output).edit(output=output)
    [latest] = call(hub, "GET", "/commits/main/check-runs")["check_runs"]
    assert (latest["conclusion"], latest["output"]["annotations_count"]) == ("success", 100)
    assert call(hub, "GET", f"/commits/{sha}/check-runs", filter="all")["total_count"] == 2
    for oversized in ({"annotations": [note] * 51}, {"summary": "é" * 33_000}):
        with refused(422):
            api.create_check_run("weight", sha, output=output | oversized)
    with refused(403, "GitHub App"):
        repo(hub, hub.personal_token()).create_check_run("weight", sha)
    for state in ("pending", "success"):
        call(hub, "POST", f"/statuses/{sha}", {"state": state, "context": "idyll/gate", "description": "é" * 140})
    with refused(422, "140"):
        call(hub, "POST", f"/statuses/{sha}", {"state": "failure", "description": "x" * 141})
    combined = call(hub, "GET", f"/commits/{sha}/status")
    assert (combined["state"], combined["total_count"]) == ("success", 1)


def test_tokens_do_only_what_they_were_granted(hub):
    hub.protected, hub.required_checks = True, ["idyll/gate"]
    api = repo(hub, hub.token({"contents": "read", "issues": "read"}))
    assert api.get_branch("main").raw_data["protection"]["required_status_checks"]["contexts"] == ["idyll/gate"]
    assert [ref.object.sha for ref in api.get_git_matching_refs("heads/ma")] == [hub.tip()]
    assert [api.get_collaborator_permission(login) for login in ("owner", "stranger")] == ["admin", "read"]
    for forbidden in (
        lambda: api.create_issue("T"),
        lambda: list(api.get_pulls()),
        lambda: client(hub).get_user().login,
        lambda: call(hub, "GET", "/actions/permissions/workflow"),
    ):
        with refused(403, "not accessible by integration"):
            forbidden()
    assert client(hub, hub.personal_token("stranger")).get_user().login == "stranger"
    assert call(hub, "GET", "/actions/permissions/workflow", token=hub.personal_token())[
        "can_approve_pull_request_reviews"
    ]
    with refused(401):
        repo(hub, "made-up")


def test_rate_limits_follow_the_clock(hub):
    issue = repo(hub).create_issue("T")
    for _ in range(79):
        issue.create_comment("Again")
    with refused(403, "secondary rate limit"):
        issue.create_comment("Again")
    hub.advance(minutes=1)
    hub.requests_remaining = 1
    assert issue.create_comment("Again").raw_headers["x-ratelimit-remaining"] == "0"
    with refused(403, "API rate limit exceeded"):
        repo(hub)
    hub.advance(hours=1)
    assert hub.requests_remaining == 1000


def test_dispatches_runs_and_artifacts(hub):
    hub.push({WORKFLOW: "on:\n  workflow_dispatch:\n    inputs:\n      depth:\n"})
    path = "/actions/workflows/idyll.yml"
    call(hub, "POST", f"{path}/dispatches", {"ref": "main", "inputs": {"depth": "1"}})
    with refused(422, "Unexpected inputs"):
        call(hub, "POST", f"{path}/dispatches", {"ref": "main", "inputs": {"width": "1"}})
    assert [dispatch.inputs for dispatch in hub.dispatches] == [{"depth": "1"}]
    assert [run["status"] for run in call(hub, "GET", f"{path}/runs")["workflow_runs"]] == ["queued"]
    pull = hub.open_pull({"a.md": ""}, by="stranger", fork=True)
    hub.add_artifact("results", {"results.json": "{}"}, pull=pull)
    hub.add_artifact("other", b"")
    [found] = call(hub, "GET", "/actions/artifacts", name="results")["artifacts"]
    assert found["workflow_run"]["head_sha"] == pull.sha
    assert found["workflow_run"]["head_repository_id"] == repo(hub).get_pull(1).head.repo.id != repo(hub).id
    archive = requests.get(found["archive_download_url"], headers={"Authorization": f"Bearer {hub.token()}"}).content
    assert zipfile.ZipFile(io.BytesIO(archive)).read("results.json") == b"{}"


@pytest.mark.parametrize("status", [502, DROP])
@pytest.mark.parametrize("after", [False, True])
def test_a_write_fails_before_or_after_it_takes_effect(hub, status, after):
    api, clone = repo(hub), Clone(hub)
    hub.fail(2, status, after=after)
    hub.fail(3, status, after=after)
    api.create_issue("First")
    with pytest.raises(GithubException if status else requests.ConnectionError):
        api.create_issue("Second")
    assert clone.push("a", b"", "side").returncode != 0
    api.create_issue("Third")
    assert (len(hub.issues), "side" in hub.branches) == (2 + after, after)
    assert [write.status for write in hub.writes] == [201, status, status, 201]


def test_a_crash_fails_everything_until_recovery(hub):
    api = repo(hub)
    fault = hub.fail(lambda request: request.path.endswith("/issues"), after=True, crash=True)
    for attempt in (lambda: api.create_issue("T"), lambda: api.create_issue("T"), lambda: repo(hub)):
        with refused(502):
            attempt()
    assert (len(hub.issues), len(fault.hits)) == (1, 3)
    hub.recover()
    assert api.create_issue("T").number == 2


def test_someone_else_pushes_first(hub):
    hub.before(lambda request: request.method == "PUSH", lambda: hub.push({"theirs.md": ""}))
    assert Clone(hub).push("mine.md", b"", "main").returncode != 0
    assert hub.files() == ["essay.md", "theirs.md"]


def test_events_carry_the_sha_and_ref_that_github_gives(hub):
    pull, base, events = hub.open_pull({"a.md": ""}), hub.tip(), hub.events
    hub.comment(pull, "/idyll verify")
    hub.review(pull)
    run = hub.add_run(pull=pull)
    for event in (
        events.push(),
        events.issue_comment(),
        events.schedule(),
        events.workflow_dispatch(),
        events.workflow_run(),
    ):
        assert (event.sha, event.ref) == (base, "refs/heads/main")
    for event in (events.pull_request(pull), events.pull_request_review(pull), events.merge_group(hub.enqueue(pull))):
        assert hub.tip(event.ref) == event.sha
        assert hub.commits(event.sha)[0].parents == [base, pull.sha]
    env = hub.env(events.workflow_run(run))
    assert json.loads(Path(env["GITHUB_EVENT_PATH"]).read_text())["workflow_run"]["head_sha"] == pull.sha
    assert call(hub, "GET", "/actions/workflows/idyll-pr.yml/runs", token=env["GITHUB_TOKEN"])["total_count"] == 1
