"""Puts a job's workspace back as the set-up left it, so that no command sees what another did there."""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

_OBJECTS = Path(".git", "objects")
"""Git only adds to this folder, and it can be large, so it is left as it is."""


class SavedFiles:
    """A copy of the files in a folder, ignored ones included, which is kept in the empty folder `store`."""

    def __init__(self, root: Path, store: Path) -> None:
        self._root = root
        self._store = store
        self._stamps = self._current_stamps()
        for path in self._stamps:
            _copy(root / path, store / path)

    def restore(self) -> None:
        """Remove what was added, and put back what was changed or removed. Raise OSError if that can't be done."""
        stamps = self._current_stamps()
        for path in reversed(stamps):
            if stamps[path] != self._stamps.get(path):
                _remove(self._root / path)
        for path in self._stamps:
            if not os.path.lexists(self._root / path):
                _copy(self._store / path, self._root / path)
                self._stamps[path] = _stamp(self._root / path)

    def _current_stamps(self) -> dict[Path, tuple[int, ...]]:
        return {path: _stamp(self._root / path) for path in self._walk(Path())}

    def _walk(self, folder: Path) -> Iterator[Path]:
        """Yield each link, and each file and folder that can be read. A folder comes before what it holds."""
        for entry in list(os.scandir(self._root / folder)):
            path = folder / entry.name
            if entry.is_symlink():
                yield path
            elif path == _OBJECTS or not os.access(entry, os.R_OK):
                continue
            elif entry.is_dir():
                yield path
                yield from self._walk(path)
            elif entry.is_file():
                yield path


def _stamp(path: Path) -> tuple[int, ...]:
    """Return numbers that change when a file does. A folder's stay the same whatever it holds."""
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return (stat.S_IFDIR,)
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _copy(source: Path, target: Path) -> None:
    if _is_folder(source):
        target.mkdir()
    else:
        shutil.copy2(source, target, follow_symlinks=False)


def _remove(path: Path) -> None:
    if _is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink()
