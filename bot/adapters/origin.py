"""The repository as `origin` has it. Its branches are mirrored under refs/idyll/, apart from a person's own."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from bot.adapters.git import LocalRepository
from bot.core.errors import IdyllError
from bot.core.repository import Interrupted, Protected, Refused
from bot.core.secrets import redacted
from bot.core.text import one_line
from bot.sync.messages import IDYLL_BRANCH


class OriginRepository(LocalRepository):
    heads = "refs/idyll/heads/"

    def __init__(self, root: Path, server: str, token: str) -> None:
        super().__init__(root)
        # The token goes in the environment, not in a file or an argument, and only to its own server.
        # The empty value drops a header that the checkout may have stored: GitHub refuses two.
        key, secret = f"http.{server}/.extraheader", b64encode(f"x-access-token:{token}".encode()).decode()
        settings = [(key, ""), (key, f"Authorization: basic {secret}")] if token else []
        given = int(os.environ.get("GIT_CONFIG_COUNT") or 0)  # a runner may set its proxy or certificates this way
        self._credentials = {"GIT_CONFIG_COUNT": str(given + len(settings))}
        for at, (name, value) in enumerate(settings, given):
            self._credentials |= {f"GIT_CONFIG_KEY_{at}": name, f"GIT_CONFIG_VALUE_{at}": value}

    def fetch(self, branches: Iterable[str] = (), commits: Iterable[str] = ()) -> None:
        wanted = [f"+refs/heads/{branch}:{self.heads}{branch}" for branch in branches]
        wanted += [sha for sha in commits if not self.has(sha)]
        if not wanted:
            return
        options = ["--no-tags", "--prune", "--refmap=", "--no-recurse-submodules", "--no-auto-gc", "-q"]
        options += ["--unshallow"] * Path(self.repo.common_dir, "shallow").exists()
        status, _, error = self.attempt("fetch", *options, "origin", *wanted, stdin=b"", **self._credentials)
        if status:
            raise Interrupted(f"Fetching from origin failed: {one_line(redacted(error), 300)}")

    def name_on(self, server: str) -> str:
        """OWNER/REPO, from origin's address."""
        host, address = re.escape(urlsplit(server).netloc), self.attempt("remote", "get-url", "origin")[1]
        if not (found := re.search(rf"(?:^|[@/]){host}[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", address)):
            raise IdyllError(
                f"`origin` isn't on {server}. Set GITHUB_REPOSITORY, or unset GITHUB_TOKEN to work locally."
            )
        return found[1]

    def move(self, branch: str, sha: str, expected: str | None) -> None:
        ref = f"refs/heads/{branch}"
        options = ["--no-verify", "--no-follow-tags", f"--force-with-lease={ref}:{expected or ''}"]
        status, _, error = self.attempt("push", *options, "origin", f"{sha}:{ref}", stdin=b"", **self._credentials)
        if status:
            raise _push_failure(branch, one_line(redacted(error)))
        self.run("update-ref", self.heads + branch, sha)


def _push_failure(branch: str, error: str) -> Exception:
    if "cannot contain secrets" in error:
        return Refused(f"GitHub kept a commit off `{branch}` because it holds what looks like a secret. Take that out.")
    if "verified signatures" in error:
        return Protected(f"`{branch}` takes only signed commits, unlike the bot's. Leave `idyll/**` out of that rule.")
    if any(sign in error for sign in ("GH006", "GH013", "protected branch")):
        return Protected(f"`{branch}` is protected against the bot's pushes. Leave `idyll/**` out of that rule.")
    if "to create or update workflow" in error:
        return Refused(f"`{branch}` would change a workflow, which this token may not do. Update the branch yourself.")
    if "directory file conflict" in error or "'refs/heads/idyll' exists" in error:
        return Refused(IDYLL_BRANCH)
    if "error: 403" in error:
        return Refused("The token may not push. Give the job `contents: write`.")
    if "hook declined" in error:  # a size limit, or an Enterprise Server's own rule: asking again won't help
        return Refused(f"GitHub turned down a push to `{branch}`: {one_line(error, 300)}")
    return Interrupted(f"Pushing `{branch}` failed: {one_line(error, 300)}")
