"""The fake as a test holds it: the site and its people, put behind a server."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

from tests.fakes.github import graphql, rest, smart_http
from tests.fakes.github.access import Allowance, Token, granted, secret_in
from tests.fakes.github.events import Events
from tests.fakes.github.people import People
from tests.fakes.github.server import Server
from tests.fakes.github.state import ACTIONS
from tests.fakes.github.traffic import Response, Traffic


class FakeGitHub(People, Traffic):
    def __init__(self, directory, full_name="owner/goal", default_branch="main"):
        self.directory = Path(directory).absolute()
        People.__init__(self, self.directory, full_name, default_branch)
        Traffic.__init__(self)
        self.events = Events(self)
        self.problems = []
        self._tokens, self._allowances = {}, {}

    def __enter__(self):
        self._server = Server(self._serve, self.problems)
        self.server_url = self._server.url
        self.api_url = f"{self.server_url}/api/v3"
        self.clone_url = f"{self.server_url}/{self.full_name}.git"
        return self

    def __exit__(self, *exception):
        self._server.stop()
        if self.problems:
            raise AssertionError("The fake GitHub saw:\n" + "\n".join(dict.fromkeys(self.problems)))

    def _serve(self, method, target, headers, body):
        path, _, query = target.partition("?")
        path = unquote(path)
        if path.startswith("/api/v3/"):
            return rest.serve(self, method, path.removeprefix("/api/v3"), query, headers, body)
        if path == "/api/graphql":
            return graphql.serve(self, headers, body)
        if path.startswith("/blobs/"):
            return rest.actions.serve_archive(self, path)
        if git := re.fullmatch(rf"/{re.escape(self.full_name)}(?:\.git)?(/info/refs|/git-\w+-pack)", path):
            return smart_http.serve(self, method, git[1], query, headers, body)
        return Response(404, b"Repository not found.\n", smart_http.TEXT)

    def token(self, permissions="write-all", app=None):
        """A workflow's GITHUB_TOKEN, given its `permissions:`; with `app`, that App's installation token."""
        return self._issue("ghs", Token(f"{app}[bot]" if app else ACTIONS, granted(permissions)))

    def personal_token(self, user="owner"):
        return self._issue("ghp", Token(user))

    def _issue(self, prefix, token):
        secret = f"{prefix}_fake{len(self._tokens):032}"
        self._tokens[secret] = token
        return secret

    def token_in(self, headers):
        return self._tokens.get(secret_in(headers.get("Authorization")))

    def remote(self, token=None):
        """The clone URL with a token in it."""
        return self.clone_url.replace("://", f"://x-access-token:{token or self.token()}@")

    def allowance(self, user=ACTIONS):
        allowance = self._allowances.setdefault(user, Allowance(user))
        allowance.renew(int(self.now.timestamp()))
        return allowance

    @property
    def requests_remaining(self):
        """What is left of this hour's requests, which every GITHUB_TOKEN shares."""
        return self.allowance().limit - self.allowance().used

    @requests_remaining.setter
    def requests_remaining(self, count):
        self.allowance().used = self.allowance().limit - count

    def env(self, event=None, token=None):
        """The variables of a job that `event` started (default: the schedule)."""
        event, run_id = event or self.events.schedule(), next(self.ids)
        payload = self.directory / f"event-{run_id}.json"
        payload.write_text(json.dumps(event.payload))
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTOR": event.payload["sender"]["login"],
            "GITHUB_API_URL": self.api_url,
            "GITHUB_EVENT_NAME": event.name,
            "GITHUB_EVENT_PATH": str(payload),
            "GITHUB_REF": event.ref,
            "GITHUB_REF_NAME": event.ref.split("/", 2)[2],
            "GITHUB_REPOSITORY": self.full_name,
            "GITHUB_RUN_ID": str(run_id),
            "GITHUB_SERVER_URL": self.server_url,
            "GITHUB_SHA": event.sha or "",
            "GITHUB_TOKEN": token or self.token(),
        }
