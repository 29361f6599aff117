"""The project's one fake GitHub: a real bare repository, Git over HTTP and the REST calls that the bot makes.

    with FakeGitHub(tmp_path / "github") as github:          # the `github` fixture
        github.push({"IDEAL.md": "# Goal\\n", "old.md": None})  # the repository starts empty; returns the SHA
        pull = github.open_pull({"essay.md": "Better.\\n"}, "Tighten the essay", by="stranger", fork=True)
        command = github.comment(pull, "/idyll verify")      # a number, an Issue or a Pull
        env = github.env(github.events.issue_comment(command))  # GITHUB_*, with a token and the payload on disk
        ...                                                  # run the bot in a clone of github.remote(token)
        assert pull.comments[-1].body == "..."
        github.advance(days=1)
        github.merge(pull, how="squash")

Where      api_url, server_url, clone_url, remote(token), full_name, default_branch
Clock      now (2027-01-10 12:00 UTC; it stands still until you set it or call advance(days=...))
Tokens     token({"contents": "read"}) as in a workflow (default: write-all), token(app="name"), personal_token(user)
Settings   protected, required_checks, private, has_issues, actions_may_open_pulls, requests_remaining,
           ruleset_checks, push_rule (the words of a ruleset that refuses every push), has_pull_requests,
           signed_branches (the pattern of a ruleset that requires signed commits, such as "main" or "*"),
           protection_requires_signatures (the same rule in classic protection, where `protected` is on),
           guards_workflow_moves (a branch may not even be moved across a workflow change; reports differ on this),
           users (login -> "admin", "write", "read" or "none"; `owner` is admin, `stranger` and others read)
People     push, push_to(pull), delete_branch, open_issue, open_pull, comment, edit, review, close, reopen, merge,
           enqueue, add_run, add_artifact, add_old_issues, remove_issue, remove_comment. They act directly: no limit,
           fault or log applies
Git        read(path, ref), files(ref), tip(ref), branches, commits(ref)
State      issues (without pull requests), pulls, item(number), comments, checks, statuses, dispatches, runs,
           artifacts: lists of the dataclasses in state.py, oldest first
Traffic    requests (REST), writes (REST writes and pushes, refused ones too), fetches; forget() empties all three
Faults     fail(3) for the third write from now, or fail(lambda request: ...); status=502 or DROP, after=True to
           let it take effect first, crash=True to fail all that follows; before(predicate, action); recover()
Events     events.push, issue_comment, schedule, workflow_dispatch, pull_request, pull_request_review, merge_group,
           workflow_run

Traffic is checked against GitHub's OpenAPI description once `python -m tests.fakes.github.description` has fetched
it. A mismatch, a call that the fake doesn't serve or a crash inside it fails the test when the fake closes.
"""

from tests.fakes.github.events import Event
from tests.fakes.github.fake import FakeGitHub
from tests.fakes.github.repository import Executable, Symlink
from tests.fakes.github.state import ACTIONS, COPILOT
from tests.fakes.github.traffic import DROP, Request

__all__ = ["ACTIONS", "COPILOT", "DROP", "Event", "Executable", "FakeGitHub", "Request", "Symlink"]
