"""Has GitHub sign the bot's commits. It signs one that an App makes through the API without naming an author."""

from base64 import b64encode
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote

from bot.adapters.git import LocalRepository
from bot.adapters.git_log import AUTHOR
from bot.adapters.rest import Json, Rest
from bot.core.paths import LEDGER_BRANCH
from bot.core.repository import BOT, Refused, Revision
from bot.core.snapshot import FILE, SUBMODULE, Blob

CLASSIC_RULE = """query Signatures($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { defaultBranchRef { refUpdateRule { requiresSignatures } } }
}"""
"""The REST API shows this part of classic branch protection only to an administrator."""


class Signer:
    def __init__(self, rest: Rest, repository: LocalRepository, default_branch: str) -> None:
        self._rest = rest
        self._repository = repository
        self._default_branch = default_branch

    def needed_to_merge(self, branch: str) -> bool:
        """Return whether a pull request from this branch could only be merged with signed commits."""
        return branch not in (self._default_branch, LEDGER_BRANCH) and self._default_branch_requires_it

    def sign(self, sha: str) -> str | None:
        """Make a signed copy of each commit up to `sha` that the bot has yet to push, and fetch them.

        Return the last copy, or None if GitHub doesn't sign for this token, as for a person's.
        """
        repository = self._repository
        unpushed = ["rev-list", "--reverse", "--topo-order", f"--committer=<{BOT.email}>", sha, "--not"]
        copies: dict[str, str] = {}
        for original in repository.run(*unpushed, f"--glob={repository.heads}").split():
            [revision] = repository.log(original, limit=1)
            parents = [copies.get(parent, parent) for parent in revision.parents]
            tree = self._upload_tree(revision)
            copy = self._rest.send("POST", "/git/commits", message=_with_author(revision), tree=tree, parents=parents)
            if not copy["verification"]["verified"]:
                return None
            copies[original] = copy["sha"]
        signed = copies.get(sha, sha)
        repository.fetch(commits=[signed])
        return signed

    @cached_property
    def _default_branch_requires_it(self) -> bool:
        return self._ruleset_requires_it() or self._classic_protection_requires_it()

    def _classic_protection_requires_it(self) -> bool:
        owner, name = self._rest.root.removeprefix("/repos/").split("/")
        with suppress(Refused):
            if not self._rest.get(f"/branches/{quote(self._default_branch, safe='')}")["protected"]:
                return False
            repository = self._rest.query(CLASSIC_RULE, owner=owner, name=name)["repository"]
            if rule := repository["defaultBranchRef"]["refUpdateRule"]:
                return bool(rule["requiresSignatures"])
        return False

    def _ruleset_requires_it(self) -> bool:
        with suppress(Refused):  # not every plan has rulesets
            rules = self._rest.pages(f"/rules/branches/{quote(self._default_branch, safe='')}")
            return any(rule["type"] == "required_signatures" for rule in rules)
        return False

    def _upload_tree(self, revision: Revision) -> str:
        """Give GitHub a commit's files, as the changes to its last parent, and return their tree."""
        files = self._repository.snapshot(revision.sha)
        changes: dict[str, Blob | None] = dict(files.files)
        request: Json = {}
        if revision.parents:
            [parent] = self._repository.log(revision.parents[-1], limit=1)
            request["base_tree"] = parent.tree
            changes = self._repository.snapshot(parent.sha).changes_to(files)
        if not changes:
            return revision.tree
        entries = [{"path": path} | self._entry(blob) for path, blob in changes.items()]
        if self._rest.send("POST", "/git/trees", tree=entries, **request)["sha"] != revision.tree:
            raise Refused("A commit can't be signed, because GitHub's API stored other files. Check their names.")
        return revision.tree

    def _entry(self, blob: Blob | None) -> Json:
        """Return a file as an entry of a tree. Text goes inline, which saves a request for each file."""
        if not blob:
            return {"mode": f"{FILE:o}", "type": "blob", "sha": None}
        mode = f"{blob.mode:o}"
        if blob.mode == SUBMODULE:
            return {"mode": mode, "type": "commit", "sha": blob.sha}
        content = blob.read()
        with suppress(UnicodeDecodeError):
            return {"mode": mode, "type": "blob", "content": content.decode()}
        stored = self._rest.send("POST", "/git/blobs", content=b64encode(content).decode(), encoding="base64")
        return {"mode": mode, "type": "blob", "sha": stored["sha"]}


def _with_author(revision: Revision) -> str:
    """Return the commit's message, with a last line that names its author."""
    author = revision.author
    when = f"{int(revision.when.timestamp())} {revision.when:%z}"
    return f"{revision.message.rstrip()}\n{AUTHOR}: {author.name} <{author.email}> {when}\n"
