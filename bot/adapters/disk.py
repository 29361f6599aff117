"""One file on the disk as a blob. Paths are strings here, since `Path` would triple the time of a large folder."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bot.adapters.file_names import shown_path
from bot.core.errors import IdyllError
from bot.core.snapshot import EXECUTABLE, FILE, SYMLINK, Blob

Stamp = tuple[int, int, int]
"""A file's inode, size and time of change. Writing or replacing the file changes it."""


@dataclass
class DiskFile:
    top: str
    name: str
    stamp: Stamp | None
    """As it was when it was first read or, until then, when it was listed."""
    was_read: bool = False

    def open(self) -> IO[bytes]:
        try:
            file = open(self.top + self.name, "rb", buffering=0, opener=_no_follow)  # noqa: SIM115
        except OSError as error:
            raise unreadable(shown_path(self.name), error) from error
        if not self.was_read:
            self.stamp = _stamp(os.fstat(file.fileno()))
            self.was_read = True
        return file

    def read(self) -> bytes:
        try:
            with self.open() as file:
                return file.read()
        except OSError as error:
            raise unreadable(shown_path(self.name), error) from error


@dataclass(frozen=True, eq=False)
class DiskBlob(Blob):
    file: DiskFile = field(kw_only=True)

    def open(self) -> IO[bytes]:
        return self.file.open()


def blob_at(top: str, name: str, sha: str = "") -> Blob | None:
    """Return the file or link at `top + name`, if there is one. `sha` is Git's name for it, where that is known."""
    try:
        status = os.lstat(top + name)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:  # reading it will say why
        return Blob(0, DiskFile(top, name, None).read)
    if stat.S_ISLNK(status.st_mode):
        return Blob.of(os.fsencode(os.readlink(top + name)), SYMLINK)  # noqa: PTH115
    if not stat.S_ISREG(status.st_mode):
        return None
    mode = FILE
    if status.st_mode & stat.S_IXUSR:
        mode = EXECUTABLE
    file = DiskFile(top, name, _stamp(status))
    return DiskBlob(status.st_size, file.read, mode, sha, file=file)


def stamp_of(path: Path) -> Stamp | None:
    try:
        return _stamp(path.lstat())
    except (FileNotFoundError, NotADirectoryError):
        return None


def unreadable(path: str, error: OSError) -> IdyllError:
    return IdyllError(f"This can't be read: {error.strerror}. Check that it is there and that you may read it.", path)


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _no_follow(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW)
