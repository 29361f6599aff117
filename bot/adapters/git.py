"""A Git repository. It reads and makes commits and branches, and never checks anything out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.adapters import git_log
from bot.adapters.file_names import real_path
from bot.adapters.git_objects import NO_OBJECT, ObjectStore
from bot.adapters.git_process import GitProcess
from bot.core.errors import IdyllError
from bot.core.repository import BOT, Edit, Interrupted, Person, Refused, Revision
from bot.core.snapshot import Blob, Changes, Snapshot
from bot.sync.messages import IDYLL_BRANCH

SEAL = "Idyll-Tree"
"""A trailer that names the commit's own tree. Amending changes the tree and leaves the trailer, so it shows."""
SHALLOW = "This is a shallow clone, which lacks commits that the merge needs. Run `git fetch --unshallow`."
SHA256 = "This repository names its objects by SHA-256. Like GitHub, Idyll reads commits only in a SHA-1 repository."


class LocalRepository:
    heads = "refs/heads/"
    """Where the branches are kept."""

    def __init__(self, root: Path) -> None:
        self.git = GitProcess(root)
        self._objects = ObjectStore(self.git)
        self._snapshots: dict[str, Snapshot] = {}
        self._merges: dict[tuple[str, str], str | None] = {}
        self._recall = cache(self.git.run)  # for questions about commits, whose answers never change

    def close(self) -> None:
        self.git.close()

    def run(self, *arguments: str) -> str:
        return self.git.run(*arguments)

    def tip(self, branch: str) -> str | None:
        return self._tips.get(branch)

    def cloned_tip(self, branch: str) -> str | None:
        return self.resolve(f"refs/remotes/origin/{branch}")

    def branches(self, prefix: str) -> dict[str, str]:
        return {name: sha for name, sha in self._tips.items() if name.startswith(prefix)}

    def resolve(self, revision: str) -> str | None:
        sha = self.git.attempt("rev-parse", "--verify", "-q", "--end-of-options", revision + "^{commit}").out
        return _require_sha1(sha) or None

    def snapshot(self, sha: str) -> Snapshot:
        if sha not in self._snapshots:
            self._snapshots[sha] = Snapshot(self._objects.files(sha), (sha,))
        return self._snapshots[sha]

    def merge(self, base: str, head: str) -> Snapshot | None:
        if tree := self._merged_tree(base, head):
            return Snapshot(self.snapshot(tree).files, (base, head))
        return None

    def merge_file(self, ancestor: Blob, ours: Blob, theirs: Blob) -> bytes | None:
        with TemporaryDirectory() as scratch:
            files = [Path(scratch, name) for name in ("ours", "ancestor", "theirs")]
            for file, blob in zip(files, (ours, ancestor, theirs), strict=True):
                file.write_bytes(blob.read())
            if self.git.attempt("merge-file", *map(str, files)).status:
                return None
            return files[0].read_bytes()

    def merge_base(self, one: str, other: str) -> str | None:
        return self.git.attempt("merge-base", one, other).out or None

    def log(
        self, sha: str, *, exclude: str = "", path: str = "", grep: str = "", limit: int = 250, merges: bool = True
    ) -> list[Revision]:
        arguments = ["log", *git_log.REVISION_OPTIONS, f"-{limit}", sha]
        if exclude:
            arguments.append(f"^{exclude}")
        if grep:
            arguments += ["--fixed-strings", f"--grep={grep}"]
        if not merges:
            arguments.append("--first-parent")
        arguments.append("--")
        if path:
            arguments.append(real_path(path))
        if re.fullmatch("([0-9a-f]{40})+", sha + exclude):
            output = self._recall(*arguments)
        else:
            output = self.git.run(*arguments)
        return list(git_log.read_revisions(output))

    def edits(self, sha: str, name: str, since: date) -> list[Edit]:
        # `--since` would stop at the first commit with an older date, and one made with a wrong clock can be anywhere.
        recent = self._recall("rev-list", "--first-parent", "--parents", f"--since-as-filter={since} 00:00", sha)
        if not recent:
            return []
        _, *parents_of_oldest = recent.splitlines()[-1].split()
        commits = [sha, *(f"^{parent}" for parent in parents_of_oldest[:1])]
        options = [*git_log.EDIT_OPTIONS, "--first-parent", "--diff-merges=first-parent"]
        output = self._recall("log", *options, *commits, "--", f":(glob)**/{name}", GIT_LITERAL_PATHSPECS="0")
        return list(map(self._with_blobs, git_log.read_edits(output)))

    def history(
        self, heads: Sequence[str], places: Sequence[str], exclude: str = ""
    ) -> Iterator[tuple[Revision, list[Edit]]]:
        commits = ["--no-merges", "--date-order", *heads]
        if exclude:
            commits.append(f"^{exclude}")
        commits += ["--", *map(real_path, places)]
        edits: dict[str, list[git_log.RawEdit]] = {}
        for edit in git_log.read_edits(self._recall("log", *git_log.EDIT_OPTIONS, "--root", *commits)):
            edits.setdefault(edit.commit, []).append(edit)
        for revision in git_log.read_revisions(self._recall("log", *git_log.REVISION_OPTIONS, *commits)):
            yield revision, list(map(self._with_blobs, edits.get(revision.sha, ())))

    def _with_blobs(self, edit: git_log.RawEdit) -> Edit:
        return Edit(edit.path, edit.when, self._objects.blob(edit.before), self._objects.blob(edit.after), edit.commit)

    def commit(
        self, parents: Sequence[str], changes: Changes, message: str, when: datetime, author: Person = BOT
    ) -> str:
        start = next(iter(parents), None)
        if len(parents) > 1:
            start = self._merged_tree(parents[0], parents[1])
        before = Snapshot()
        if start:
            before = self.snapshot(start)
        before.require_room(changes)
        tree = self._objects.write_tree(start, dict(before.files), changes)
        message = message.rstrip() + "\n"
        if author == BOT:
            message += f"\n{SEAL}: {tree}\n"
        arguments = ["commit-tree", "--no-gpg-sign", tree]
        for parent in parents:
            arguments += ["-p", parent]
        identity = _identity("AUTHOR", author, when) | _identity("COMMITTER", BOT, when)
        return self.git.run(*arguments, stdin=message.encode(), **identity)

    def sealed(self, revision: Revision) -> bool:
        return f"{SEAL}: {revision.tree}" in revision.message

    def move(self, branch: str, sha: str, expected: str | None) -> None:
        if f"branch refs/heads/{branch}" in self.git.run("worktree", "list", "--porcelain").split("\n"):
            raise Refused(f"`{branch}` is checked out, so it was left alone. Switch to another branch.")
        status, _, error = self.git.attempt("update-ref", self.heads + branch, sha, expected or "")
        self.forget_tips()
        if status and self.tip("idyll"):
            raise Refused(IDYLL_BRANCH)
        if status:
            raise Interrupted(f"`{branch}` couldn't be moved: {error}")

    def delete(self, branch: str, expected: str) -> None:
        self.move(branch, NO_OBJECT, expected)

    def fetch(self, branches: Iterable[str] = (), commits: Iterable[str] = ()) -> None:
        """Look at the local branches again. There is nothing to download."""
        self.forget_tips()

    def forget_tips(self) -> None:
        self.__dict__.pop("_tips", None)

    @cached_property
    def _tips(self) -> dict[str, str]:
        listing = self.git.run("for-each-ref", "--format=%(refname) %(objectname)", self.heads)
        tips = {}
        for line in filter(None, listing.split("\n")):
            name, _, sha = line.rpartition(" ")
            tips[name.removeprefix(self.heads)] = _require_sha1(sha)
        return tips

    def _merged_tree(self, base: str, head: str) -> str | None:
        """Return the tree that merging gives, or None if there is a conflict."""
        if (base, head) not in self._merges:
            self._require_history(base, head)
            self._objects.download(base)
            self._objects.download(head)
            status, out, error = self.git.attempt(
                "merge-tree", "--write-tree", "--allow-unrelated-histories", base, head
            )
            if status and not out:
                raise IdyllError(f"Git can't try the merge. It needs version 2.38 or newer, and full history. {error}")
            self._merges[base, head] = None
            if not status:
                self._merges[base, head] = out.partition("\n")[0]
        return self._merges[base, head]

    def _require_history(self, base: str, head: str) -> None:
        """Refuse a merge in a clone that is cut off before the two sides part. Git would miss what one deleted."""
        shallow = self.git.directory / "shallow"
        if shallow.exists():
            since_they_parted = self.git.run("rev-list", f"{base}...{head}").split()
            if set(shallow.read_text().split()).intersection(since_they_parted):
                raise IdyllError(SHALLOW)


def _require_sha1(sha: str) -> str:
    if len(sha) > len(NO_OBJECT):
        raise IdyllError(SHA256)
    return sha


def _identity(role: str, person: Person, when: datetime) -> dict[str, str]:
    return {
        f"GIT_{role}_NAME": person.name,
        f"GIT_{role}_EMAIL": person.email,
        f"GIT_{role}_DATE": when.isoformat(timespec="seconds"),
    }
