"""A Git repository, through GitPython. It reads and makes objects, and never checks anything out."""

import os
import re
import threading
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import git
from gitdb import IStream, LooseObjectDB

from bot.core.errors import IdyllError
from bot.core.repository import BOT, Edit, Interrupted, Person, Refused, Revision
from bot.core.snapshot import FILE, SUBMODULE, Blob, Changes, Snapshot
from bot.sync.messages import IDYLL_BRANCH

SEAL = "Idyll-Tree"
"""A trailer that names the commit's own tree. Amending changes the tree and leaves the trailer, so it shows."""


class LocalRepository:
    heads = "refs/heads/"

    def __init__(self, root: Path) -> None:
        self.repo = git.Repo(root)
        self.repo.git.update_environment(LC_ALL="C", GIT_TERMINAL_PROMPT="0", GIT_LITERAL_PATHSPECS="1")
        self.repo.git.update_environment(GIT_LFS_SKIP_SMUDGE="1")  # as actions/checkout: no credential is stored
        self._reading = threading.Lock()  # every blob comes through one `cat-file` process
        self._blobs: dict[tuple[str, int], Blob] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self._recall = cache(self.run)  # for questions about commits, whose answers never change
        self._raw_paths: dict[str, str] = {}
        self._merges: dict[tuple[str, str], str | None] = {}

    def close(self) -> None:
        self.repo.git.clear_cache()

    def run(self, *arguments: str, stdin: bytes = b"", **environment: str) -> str:
        status, out, error = self.attempt(*arguments, stdin=stdin, **environment)
        if status:
            raise IdyllError(f"`git {arguments[0]}` failed: {error or out}")
        return out

    def attempt(self, *arguments: str, stdin: bytes = b"", **environment: str) -> tuple[int, str, str]:
        with TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            return self.repo.git.execute(
                ["git", *arguments], istream=given, env=environment, with_extended_output=True, with_exceptions=False
            )

    def tip(self, branch: str) -> str | None:
        try:
            return git.SymbolicReference.dereference_recursive(self.repo, self.heads + branch)
        except (ValueError, OSError):
            return None

    def branches(self, prefix: str) -> dict[str, str]:
        listed = self.run("for-each-ref", "--format=%(refname) %(objectname)", self.heads + prefix).splitlines()
        return {name.removeprefix(self.heads): sha for name, sha in map(str.split, listed)}

    def resolve(self, revision: str) -> str | None:
        return self.attempt("rev-parse", "--verify", "-q", "--end-of-options", revision + "^{commit}")[1] or None

    def snapshot(self, sha: str) -> Snapshot:
        if sha not in self._snapshots:
            self._snapshots[sha] = Snapshot(self._files(sha), (sha,))
        return self._snapshots[sha]

    def merge(self, base: str, head: str) -> Snapshot | None:
        tree = self._merged_tree(base, head)
        return Snapshot(self._files(tree), (base, head)) if tree else None

    def merge_base(self, one: str, other: str) -> str | None:
        return self.attempt("merge-base", one, other)[1] or None

    def log(
        self, sha: str, *, exclude: str = "", path: str = "", grep: str = "", limit: int = 250, merges: bool = True
    ) -> list[Revision]:
        walk = "" if merges else "--first-parent"
        options = filter(None, [exclude and f"^{exclude}", grep and f"--grep={grep}", "-F", walk, "--", path])
        run = self._recall if re.fullmatch("([0-9a-f]{40})+", sha + exclude) else self.run
        fields = run("log", "-z", f"-{limit}", "--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%B", sha, *options)
        rows = (entry.split("\n", 6) for entry in fields.split("\0") if entry)
        return [
            Revision(sha, tree, tuple(parents.split()), Person(name, email), datetime.fromisoformat(when), message)
            for sha, tree, parents, name, email, when, message in rows
        ]

    def edits(self, sha: str, paths: Sequence[str], since: date) -> list[Edit]:
        options = ["--first-parent", "-m", "--raw", "-z", "--no-abbrev", "--no-renames", f"--since={since} 00:00"]
        fields = iter(self.run("log", *options, "--format=%cI", sha, "--", *paths).split("\0") if paths else ())
        found, when = [], ""
        for field in filter(None, map(str.strip, fields)):
            if not field.startswith(":"):
                when = field
                continue
            _, _, before, after, _ = field.split()  # the changed file's path is the next field
            found.append(Edit(next(fields), datetime.fromisoformat(when), self._blob_of(before), self._blob_of(after)))
        return found

    def commit(
        self, parents: Sequence[str], changes: Changes, message: str, when: datetime, author: Person = BOT
    ) -> str:
        start = self._merged_tree(parents[0], parents[1]) if len(parents) > 1 else next(iter(parents), None)
        modes = {path: blob.mode for path, blob in self.snapshot(start).files.items() if blob.regular} if start else {}
        entries = [self._entry(path, content, modes.get(path, FILE)) for path, content in changes.items()]
        with TemporaryDirectory() as scratch:
            run = partial(self.run, GIT_INDEX_FILE=f"{scratch}/index")
            run("read-tree", start or "--empty")
            run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))
            tree = run("write-tree")
        message = message.rstrip() + (f"\n\n{SEAL}: {tree}\n" if author == BOT else "\n")
        identity = {
            f"GIT_{role}_{key}": value
            for role, who in (("AUTHOR", author), ("COMMITTER", BOT))
            for key, value in (("NAME", who.name), ("EMAIL", who.email), ("DATE", when.isoformat(timespec="seconds")))
        }
        ancestry = [word for parent in parents for word in ("-p", parent)]
        return self.run("commit-tree", "--no-gpg-sign", *ancestry, tree, stdin=message.encode(), **identity)

    def sealed(self, revision: Revision) -> bool:
        return f"{SEAL}: {revision.tree}" in revision.message

    def move(self, branch: str, sha: str, expected: str | None) -> None:
        if f"branch refs/heads/{branch}" in self.run("worktree", "list", "--porcelain").split("\n"):
            raise Refused(f"`{branch}` is checked out, so it was left alone. Switch to another branch.")
        status, _, error = self.attempt("update-ref", self.heads + branch, sha, expected or "")
        if status and self.tip("idyll"):
            raise Refused(IDYLL_BRANCH)
        if status:
            raise Interrupted(f"`{branch}` couldn't be moved: {error}")

    def fetch(self, branches: Iterable[str] = (), commits: Iterable[str] = ()) -> None:
        """Local branches are always up to date."""

    def has(self, sha: str) -> bool:
        try:
            return bool(self.repo.git.get_object_header(sha))
        except ValueError:
            return False

    def _merged_tree(self, base: str, head: str) -> str | None:
        if (base, head) not in self._merges:
            status, out, error = self.attempt("merge-tree", "--write-tree", "--allow-unrelated-histories", base, head)
            if status and not out:
                raise IdyllError(f"Git can't try the merge. It needs version 2.38 or newer, and full history. {error}")
            self._merges[base, head] = None if status else out.split("\n")[0]
        return self._merges[base, head]

    def _files(self, tree: str) -> dict[str, Blob]:
        files = {}
        for entry in filter(None, self.run("ls-tree", "-rzl", "--full-tree", tree).split("\0")):
            about, _, path = entry.partition("\t")
            mode, _, sha, size = about.split()
            files[self._shown(path)] = self._blob(sha, int(mode, 8), int(size) if size.isdigit() else 0)
        return files

    def _shown(self, path: str) -> str:
        """Neither JSON nor GitHub can hold a name that isn't UTF-8, so its odd bytes are written as in a URL."""
        shown = path if path.isascii() else re.sub("[\udc80-\udcff]", lambda odd: f"%{ord(odd[0]) & 255:X}", path)
        if shown != path:
            self._raw_paths |= zip(shown.split("/"), path.split("/"), strict=True)
        return shown

    def _blob(self, sha: str, mode: int, size: int) -> Blob:
        """One object for each content, so what was read from a file is found again in the next snapshot."""
        if (sha, mode) not in self._blobs:
            self._blobs[sha, mode] = Blob(size, bytes if mode == SUBMODULE else partial(self._read, sha), mode, sha)
        return self._blobs[sha, mode]

    def _blob_of(self, sha: str) -> Blob | None:
        return self._blob(sha, FILE, self.repo.git.get_object_header(sha)[2]) if sha.strip("0") else None

    def _read(self, sha: str) -> bytes:
        with self._reading:
            return self.repo.git.get_object_data(sha)[3]

    def _entry(self, path: str, content: Blob | bytes | str | None, mode: int) -> str:
        path = "/".join(self._raw_paths.get(name, name) for name in path.split("/"))
        if content is None:
            return f"0 {'0' * 40}\t{path}\0"
        blob = content if isinstance(content, Blob) else Blob.of(content, mode)
        if (blob.sha, blob.mode) not in self._blobs:
            data = blob.read()
            LooseObjectDB(Path(self.repo.common_dir, "objects")).store(IStream(b"blob", len(data), BytesIO(data)))
        return f"{blob.mode:o} {blob.digest}\t{path}\0"
