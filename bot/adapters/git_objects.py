"""Reads trees and files from Git's objects, and stores new ones."""

import os
from dataclasses import dataclass, field
from functools import cached_property, partial
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import IO

from gitdb import IStream, LooseObjectDB

from bot.adapters.file_names import real_path, shown_path
from bot.adapters.git_process import GitProcess
from bot.core.errors import IdyllError
from bot.core.snapshot import FILE, SUBMODULE, Blob, Changes

NO_OBJECT = "0" * 40
MAX_HELD_BYTES = 2**20


@dataclass(frozen=True, eq=False)
class GitBlob(Blob):
    git: GitProcess = field(kw_only=True)

    def open(self) -> IO[bytes]:
        if self.size <= MAX_HELD_BYTES:
            return super().open()
        return self.git.open(self.sha)


class ObjectStore:
    def __init__(self, git: GitProcess) -> None:
        self._git = git
        self._blobs: dict[tuple[str, int], Blob] = {}

    def files(self, tree: str) -> dict[str, Blob]:
        """Return the files of a tree or a commit, by path."""
        self.download(tree)
        files = {}
        for line in filter(None, self._git.run("ls-tree", "-rzl", "--full-tree", tree).split("\0")):
            about, _, path = line.partition("\t")
            mode, _, sha, size = about.split()
            files[shown_path(path)] = self._blob(sha, int(mode, 8), int(size.strip("-") or 0))
        return files

    def blob(self, sha: str) -> Blob | None:
        if sha == NO_OBJECT or (size := self._git.size_of(sha)) is None:
            return None
        return self._blob(sha, FILE, size)

    def download(self, tree: str) -> None:
        """In a partial clone, fetch a tree's missing files at once. Git would fetch each one by itself."""
        if not self._promisor:
            return
        listing = self._git.run("rev-list", "--objects", "--missing=print", f"{tree}^{{tree}}").split("\n")
        missing = "\n".join(line[1:] for line in listing if line.startswith("?"))
        if not missing:
            return
        options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--filter=blob:none"]
        fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--stdin", self._promisor]
        if self._git.attempt(*fetch, stdin=missing.encode()).status:
            raise IdyllError(f"This is a partial clone, and its files couldn't be fetched from `{self._promisor}`.")

    def write_tree(self, start: str | None, files: dict[str, Blob], changes: Changes) -> str:
        """Return the tree that `changes` make of the tree `start`, whose files are `files`."""
        lines = []
        for path, content in changes.items():
            if content is None:
                lines.append(f"0 {NO_OBJECT}\t{real_path(path)}\0")
                continue
            if not isinstance(content, Blob):
                content = Blob.of(content, _mode_of(files.get(path)))
            lines.append(f"{content.mode:o} {self._store(content)}\t{real_path(path)}\0")
        with TemporaryDirectory() as scratch:
            run = partial(self._git.run, GIT_INDEX_FILE=f"{scratch}/index")
            run("read-tree", "--no-sparse-checkout", start or "--empty")
            run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)))
            return run("write-tree")

    @cached_property
    def _promisor(self) -> str:
        """The remote that holds what a partial clone lacks. It is empty for a full clone."""
        if not any(self._git.directory.glob("objects/pack/*.promisor")):
            return ""
        setting = self._git.attempt("config", "--get-regexp", r"^remote\..*\.promisor$", "true").out
        return setting.partition(".promisor ")[0].removeprefix("remote.")

    def _blob(self, sha: str, mode: int, size: int) -> Blob:
        """Return one object for each content, so that what was read from a file is found again in the next snapshot."""
        if (sha, mode) not in self._blobs:
            if mode == SUBMODULE:
                self._blobs[sha, mode] = Blob(size, bytes, mode, sha)
            else:
                self._blobs[sha, mode] = GitBlob(size, partial(self._git.read, sha), mode, sha, git=self._git)
        return self._blobs[sha, mode]

    def _store(self, blob: Blob) -> str:
        if (blob.sha, blob.mode) in self._blobs:
            return blob.sha
        data = blob.read()
        stored = LooseObjectDB(self._git.directory / "objects").store(IStream(b"blob", len(data), BytesIO(data)))
        return str(stored.binsha.hex())


def _mode_of(blob: Blob | None) -> int:
    if blob and blob.regular:
        return blob.mode
    return FILE
