"""The files of a working tree or a commit, so that one code path serves a shell, a push and a candidate."""

import hashlib
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from io import SEEK_END, BytesIO
from typing import IO

from bot.core.errors import IdyllError
from bot.core.text import decode

# Git's file modes.
FILE = 0o100644
EXECUTABLE = 0o100755
SYMLINK = 0o120000
SUBMODULE = 0o160000

MAX_FILE_BYTES = 100 * 2**20  # the most that GitHub accepts


@dataclass(frozen=True, eq=False)
class Blob:
    """One file's content, read when it is asked for. A symlink's content is its target's name."""

    size: int
    read: Callable[[], bytes]
    mode: int = FILE
    sha: str = ""

    @classmethod
    def of(cls, content: bytes | str, mode: int = FILE) -> "Blob":
        """Make a blob of content that is already in memory."""
        if isinstance(content, str):
            content = content.encode()
        return cls(len(content), lambda: content, mode)

    @property
    def regular(self) -> bool:
        """Whether this is an ordinary file, and not a symlink or a submodule."""
        return self.mode not in (SYMLINK, SUBMODULE)

    def open(self) -> IO[bytes]:
        """Return the content as a file that can seek. One on the disk or in Git isn't held in memory."""
        return BytesIO(self.read())

    @cached_property
    def digest(self) -> str:
        """Git's name for the content, so a working tree and a commit agree on it."""
        if self.sha:
            return self.sha
        with self.open() as file:
            digest = hashlib.sha1(b"blob %d\0" % file.seek(0, SEEK_END), usedforsecurity=False)
            file.seek(0)
            while chunk := file.read(2**20):
                digest.update(chunk)
        return digest.hexdigest()


Changes = Mapping[str, Blob | bytes | str | None]
"""New content by path. None deletes the file."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A repository's files at one moment, by path.

    Paths are relative to the repository's root and use forward slashes. The root folder is '.'.
    """

    files: Mapping[str, Blob] = field(default_factory=dict)
    commits: tuple[str, ...] = ()
    """What another job needs to rebuild it: one commit, or a base and the head merged into it."""
    directory: str = ""
    """Where it lies on disk, if it is a working tree."""

    def __contains__(self, path: str) -> bool:
        return path in self.files

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.files)

    def under(self, folder: str) -> list[str]:
        """Return every path below a folder, sorted."""
        if folder == ".":
            return self.paths
        start = bisect_left(self.paths, folder + "/")
        stop = bisect_left(self.paths, folder + "0")  # "0" is the character after "/"
        return self.paths[start:stop]

    def read(self, path: str) -> bytes:
        """Return a file's content. Raise IdyllError if it is a link or is too large."""
        return self._regular_file(path, MAX_FILE_BYTES).read()

    def open(self, path: str, limit: int) -> IO[bytes]:
        """Open a file that may be too large to read whole. Raise IdyllError if it is a link or is over the limit."""
        return self._regular_file(path, limit).open()

    def _regular_file(self, path: str, limit: int) -> Blob:
        blob = self.files[path]
        if blob.mode == SUBMODULE:
            raise IdyllError("This is a submodule, and submodules aren't read. Put the files themselves here.", path)
        if not blob.regular:
            raise IdyllError("This is a link, and links aren't followed. Put the file itself here.", path)
        if blob.size > limit:
            raise IdyllError(f"This file is over the limit of {limit >> 20:,} MB. Split it.", path)
        return blob

    def text(self, path: str) -> str:
        """Return a file's text, or '' if there is no such file."""
        if path not in self.files:
            return ""
        return decode(self.read(path))

    def require_room(self, changes: Changes) -> None:
        """Raise if a change would take the place of something that it doesn't name: a link, a submodule or a folder."""
        deleted = {path for path, content in changes.items() if content is None}
        for path in changes.keys() - deleted:
            if set(self.under(path)) - deleted:
                raise IdyllError("This is a folder, so a file of that name can't be written. Rename it.", path)
            if path in self and not self.files[path].regular and not isinstance(changes[path], Blob):
                raise IdyllError(
                    "This is a link or a submodule, so it wasn't replaced. Put the file itself here.", path
                )
            folder = path
            while folder := folder.rpartition("/")[0]:
                if folder in self and folder not in deleted:
                    fix = "Put a real folder here."
                    raise IdyllError(
                        f"This is a file, a link or a submodule, so `{path}` can't go in it. {fix}", folder
                    )

    def with_changes(self, changes: Changes) -> "Snapshot":
        """Return a changed copy that exists only in memory. A rewritten file stays executable."""
        files = dict(self.files)
        for path, content in changes.items():
            if content is None:
                files.pop(path, None)
            elif isinstance(content, Blob):
                files[path] = content
            elif path in files and files[path].regular:
                files[path] = Blob.of(content, files[path].mode)
            else:
                files[path] = Blob.of(content)
        return Snapshot(files)

    def changes_to(self, other: "Snapshot") -> dict[str, Blob | None]:
        """Return the changes that turn this snapshot into `other`, sorted by path."""
        all_paths = self.files.keys() | other.files.keys()
        changed = [path for path in all_paths if not same_file(self.files.get(path), other.files.get(path))]
        return {path: other.files.get(path) for path in sorted(changed)}


def same_file(old: Blob | None, new: Blob | None) -> bool:
    if old is new:
        return True
    if old is None or new is None:
        return False
    return old.mode == new.mode and old.digest == new.digest
