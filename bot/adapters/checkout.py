"""Writes a verb's files to a person's working tree, and commits them. A file is written whole or not at all."""

import fcntl
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.adapters.disk import DiskBlob, Stamp, stamp_of
from bot.adapters.file_names import real_path
from bot.adapters.worktree import git_environment
from bot.core.errors import IdyllError
from bot.core.repository import Saved
from bot.core.snapshot import EXECUTABLE, Blob, Changes, Snapshot
from bot.core.text import one_line

LONGEST_WAIT = 120
"""In seconds, for another `idyll` to finish."""
UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisection",
}
"""What Git keeps in its folder during each. Aborting one would take a commit or a staged file with it."""
DETACHED = "HEAD is detached, so that commit is on no branch. Keep it with `git switch -c NAME`."
_locked: set[Path] = set()
"""The folders whose lock this process holds."""


@contextmanager
def exclusive(root: Path, tell: Callable[[str], None]) -> Iterator[None]:
    """Keep any other `idyll` from writing to this working tree. The lock is on the folder, so it leaves no file."""
    if root in _locked:
        yield
        return
    folder = os.open(root, os.O_RDONLY)
    try:
        deadline = time.monotonic() + LONGEST_WAIT
        while not _try_lock(folder):
            if time.monotonic() > deadline:
                raise IdyllError("Another `idyll` is still writing to this folder. Try again when it has finished.")
            tell("Waiting for another idyll")
            time.sleep(0.02)
        _locked.add(root)
        yield
    finally:
        _locked.discard(root)
        os.close(folder)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # some network drives have no locks; the check before each write still holds there
        return True
    return True


class Checkout:
    def __init__(self, root: Path, seen: Snapshot) -> None:
        self._root = root
        self._seen = seen
        """The files as the verb saw them."""
        self._written: dict[str, Stamp | None] = {}
        self.warnings: list[str] = []

    def write(self, changes: Changes) -> None:
        """Write every file under a spare name first, and then rename them all, so that a full disk changes nothing."""
        self._seen.require_room(changes)
        for name in changes:
            self._require_unchanged(name)
        drafts: dict[str, Path] = {}
        name = ""
        try:
            for name, content in changes.items():
                if content is not None:
                    drafts[name] = self._path(name).with_name(f".idyll-{os.getpid()}-{len(drafts)}")
                    _write_draft(drafts[name], self._path(name), content)
            for name in changes:
                if name in drafts:
                    drafts[name].replace(self._path(name))
                else:
                    self._path(name).unlink(missing_ok=True)
                self._written[name] = stamp_of(self._path(name))
        except OSError as error:
            raise IdyllError(f"This file can't be written: {error.strerror}. It is as it was.", name) from error
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()

    def commit(self, paths: Iterable[str], message: str) -> Saved:
        if not (self._root / ".git").exists():
            return Saved(committed=False)
        saved = self._commit([_pathspec(path) for path in paths if self._is_there_or_tracked(path)], message)
        if saved.warning:
            self.warnings.append(saved.warning)
        return saved

    def _is_there_or_tracked(self, path: str) -> bool:
        """Return whether Git can be given this path. It refuses a deleted file that it never had."""
        return self._path(path).exists() or bool(self._git("ls-files", "--", _pathspec(path)).stdout)

    def _commit(self, pathspecs: list[str], message: str) -> Saved:
        directory = Path(self._git("rev-parse", "--absolute-git-dir").stdout.strip())
        for name, operation in UNDER_WAY.items():
            if (directory / name).exists():
                return Saved(False, f"It isn't committed, as a {operation} is under way. Commit it afterwards.")
        finished = self._git("add", "--", *pathspecs)
        if not finished.returncode:
            finished = self._git("commit", "--only", "-m", message, "--", *pathspecs)
        if finished.returncode:
            return Saved(False, f"Git didn't commit it: {_objection(finished)}")
        if self._git("symbolic-ref", "-q", "HEAD").returncode:
            return Saved(True, DETACHED)
        return Saved(committed=True)

    def _git(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return _git(self._root, *arguments)

    def _path(self, name: str) -> Path:
        return self._root / real_path(name)

    def _require_unchanged(self, name: str) -> None:
        """Raise unless the file is still what the verb took it for, and no link leads to it."""
        path = self._path(name)
        if path.parent.resolve() != self._root.resolve() / Path(real_path(name)).parent:
            raise IdyllError("A link leads this path elsewhere, so nothing was written there.", name)
        seen = self._seen.files.get(name)
        if seen and not isinstance(seen, DiskBlob):
            seen.read()  # one that a sparse checkout leaves out says so
        expected = None
        if name in self._written:
            expected = self._written[name]
        elif isinstance(seen, DiskBlob):
            expected = seen.file.stamp
        elif seen and not self._git("status", "--porcelain", "--", _pathspec(name)).stdout:
            return  # It was read from the last commit, and the disk has the same.
        if stamp_of(path) != expected:
            problem = "This file changed while the verb ran, or Git ignores it, so nothing was written."
            raise IdyllError(f"{problem} Give the verb again, or move the file away.", name)


def _pathspec(path: str) -> str:
    return f":(literal){real_path(path)}"


def _write_draft(draft: Path, target: Path, content: Blob | bytes | str) -> None:
    if not isinstance(content, Blob):
        content = Blob.of(content)
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if target.exists():
            draft.chmod(target.stat().st_mode)
        elif content.mode == EXECUTABLE:
            draft.chmod(0o755)
        file.write(content.read())
        file.flush()
        os.fsync(file.fileno())


def _objection(finished: subprocess.CompletedProcess[str]) -> str:
    """Return why Git or a hook refused, without the warnings and hints round it."""
    lines = f"{finished.stderr}\n{finished.stdout}".split("\n")
    reasons = [line for line in lines if not line.startswith(("warning:", "hint:"))]
    return one_line(" ".join(reasons), 400) or "it gave no reason."


def _git(root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Run Git with the person's own settings."""
    command = ["git", *arguments]
    return subprocess.run(
        command,
        cwd=root,
        env=git_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        text=True,
    )


def user_name(root: Path) -> str:
    try:
        return _git(root, "config", "user.name").stdout.strip()
    except OSError:
        return ""
