"""The repository as `origin` has it. Its branches are mirrored under refs/idyll/, apart from a person's own."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bot.adapters.git import LocalRepository
from bot.core.errors import IdyllError
from bot.core.repository import CrossesWorkflows, Interrupted, Protected, Refused
from bot.core.secrets import redacted
from bot.core.text import one_line
from bot.sync.messages import IDYLL_BRANCH

if TYPE_CHECKING:
    from bot.adapters.signing import Signer


class Unsigned(Protected):
    """The branch takes only signed commits."""


class OriginRepository(LocalRepository):
    heads = "refs/idyll/heads/"
    signer: "Signer | None" = None

    def __init__(self, root: Path, server: str, token: str) -> None:
        super().__init__(root)
        if token:
            self.git.add_environment(_credentials(server, token))

    def cloned_tip(self, branch: str) -> None:
        """Ignore the checkout's own copy of a branch, which would bring back one that was deleted on origin."""

    def fetch(self, branches: Iterable[str] = (), commits: Iterable[str] = ()) -> None:
        wanted = [f"+refs/heads/{branch}:{self.heads}{branch}" for branch in branches]
        wanted += [sha for sha in commits if self.git.size_of(sha) is None]
        if not wanted:
            return
        options = ["--no-tags", "--prune", "--refmap=", "--no-recurse-submodules", "--no-auto-gc", "-q"]
        if (self.git.directory / "shallow").exists():
            options.append("--unshallow")
        status, _, error = self.git.attempt("fetch", *options, "origin", *wanted)
        self.forget_tips()
        if status:
            raise Interrupted(f"Fetching from origin failed: {one_line(redacted(error), 300)}")

    def name_on(self, server: str) -> str:
        """Return OWNER/REPO, from origin's address."""
        host = re.escape(urlsplit(server).netloc)
        address = self.git.attempt("remote", "get-url", "origin").out
        match = re.search(rf"(?:^|[@/]){host}[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", address)
        if not match:
            fix = "Set GITHUB_REPOSITORY, or unset GITHUB_TOKEN to work locally."
            raise IdyllError(f"`origin` isn't on {server}. {fix}")
        return match[1]

    def move(self, branch: str, sha: str, expected: str | None) -> None:
        if self.signer and self.signer.needed_to_merge(branch):
            sha = self.signer.sign(sha) or sha
        try:
            self._push(branch, sha, expected)
        except Unsigned:
            signed = self.signer and self.signer.sign(sha)
            if not signed or signed == sha:
                raise
            sha = signed
            self._push(branch, sha, expected)
        self.git.run("update-ref", self.heads + branch, sha)
        self._tips[branch] = sha

    def delete(self, branch: str, expected: str) -> None:
        self._push(branch, "", expected)
        self.git.run("update-ref", "-d", self.heads + branch)
        self.forget_tips()

    def _push(self, branch: str, sha: str, expected: str | None) -> None:
        ref = f"refs/heads/{branch}"
        options = ["--no-verify", "--no-follow-tags", f"--force-with-lease={ref}:{expected or ''}"]
        status, _, error = self.git.attempt("push", *options, "origin", f"{sha}:{ref}")
        if status:
            raise _push_failure(branch, one_line(redacted(error)))


def _credentials(server: str, token: str) -> dict[str, str]:
    """Return the variables that give Git the token: not in a file or an argument, and only for its own server."""
    secret = b64encode(f"x-access-token:{token}".encode()).decode()
    headers = ["", f"Authorization: basic {secret}"]  # the empty one drops a stored header: GitHub refuses two
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)  # a runner may set its proxy or certificates this way
    variables = {"GIT_CONFIG_COUNT": str(first + len(headers))}
    for number, header in enumerate(headers, first):
        variables[f"GIT_CONFIG_KEY_{number}"] = f"http.{server}/.extraheader"
        variables[f"GIT_CONFIG_VALUE_{number}"] = header
    return variables


def _push_failure(branch: str, error: str) -> Exception:
    """Turn Git's words for a refused push into advice."""
    if "cannot contain secrets" in error:
        return Refused(f"GitHub kept a commit off `{branch}` because it holds what looks like a secret. Take that out.")
    if "to create or update workflow" in error:  # this comes inside a GH013 too, though no rule is to blame
        fix = "Merge the default branch into it yourself."
        return CrossesWorkflows(f"`{branch}` would change a workflow, which this token may not do. {fix}")
    if "verified signatures" in error:
        fix = "GitHub signs them for the Action's token or an App's, so use one as `github-token`."
        return Unsigned(f"`{branch}` takes only signed commits. {fix}")
    if any(sign in error for sign in ("GH006", "GH013", "protected branch")):
        return Protected(f"`{branch}` is protected against the bot's pushes. Leave `idyll/**` out of that rule.")
    if "directory file conflict" in error or "'refs/heads/idyll' exists" in error:
        return Refused(IDYLL_BRANCH)
    if "error: 403" in error:
        return Refused("The token may not push. Give the job `contents: write`.")
    if "hook declined" in error:  # a size limit, or an Enterprise Server's own rule: asking again won't help
        return Refused(f"GitHub turned down a push to `{branch}`: {one_line(error, 300)}")
    return Interrupted(f"Pushing `{branch}` failed: {one_line(error, 300)}")
