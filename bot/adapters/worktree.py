"""A folder on disk as a snapshot. It needs no repository and no git."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path

from bot.adapters.disk import blob_at, unreadable
from bot.adapters.file_names import shown_path
from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.snapshot import FILE, SUBMODULE, Blob, Snapshot

MAX_FILES = 250_000
SHA1_DIGITS = 40
SKIPPED = {".git", ".hg", ".svn", ".venv", ".tox", ".nox", ".cache", ".trash", "node_modules", "__pycache__"}
SKIPPED |= {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
_GENERATED = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
"""A folder that holds one of these is an environment or a cache, whatever its name."""


@dataclass(frozen=True)
class Listed:
    """What Git's index says of a path."""

    sha: str = ""
    """Git's name for its content, unless the file has changed. A checkout with other line endings has the same."""
    submodule: bool = False
    sparse: bool = False
    """A sparse checkout may leave it out."""


def find_root(start: Path) -> Path:
    """Return the repository that `start` is in, else the outermost idyll that it is in, else itself."""
    start = start.resolve()
    upward = [start, *start.parents]
    for folder in upward:
        if os.path.lexists(folder / ".git"):
            return folder
    for folder in reversed(upward):
        if os.path.lexists(folder / paths.IDEAL):
            return folder
    return start


def read_worktree(root: Path) -> Snapshot:
    """Read the files below `root`. What Git ignores is left out, except in contact/, where private data lives."""
    top = os.path.join(root.absolute(), "")  # noqa: PTH118 - strings, here and below: Path triples the time
    listed = _listed_by_git(root)
    if listed is None:
        listed = dict.fromkeys(_at_most(_walk(top, ""), root), Listed())
    else:
        _add_contact(listed, top, root)
    files = {}
    for name in _at_most(_without_linked(top, listed), root):
        if blob := _blob(top, name, listed[name]):
            files[shown_path(name)] = blob
    return Snapshot(files, directory=str(root.absolute()))


def git_environment() -> dict[str, str]:
    """Return the environment without what points Git at another repository, as it does when a hook runs us."""
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    return {name: value for name, value in os.environ.items() if name not in elsewhere}


def _blob(top: str, name: str, listed: Listed) -> Blob | None:
    if listed.submodule:
        return Blob(0, bytes, SUBMODULE, listed.sha)
    if listed.sparse and not os.path.lexists(top + name) and not _is_goal(name):
        return Blob(0, partial(_left_out, shown_path(name)), FILE, listed.sha)
    if listed.sparse:  # Git doesn't look for changes in it
        return blob_at(top, name)
    return blob_at(top, name, listed.sha)


def _left_out(path: str) -> bytes:
    raise IdyllError("This sparse checkout leaves the file out. Add its folder with `git sparse-checkout add`.", path)


def _is_goal(name: str) -> bool:
    return name == paths.IDEAL or name.endswith("/" + paths.IDEAL)


def _add_contact(listed: dict[str, Listed], top: str, root: Path) -> None:
    """Add the files of each idyll's contact/, also those that are ignored or lie in a repository of their own."""
    for goal in list(filter(_is_goal, listed)):
        contact = goal.removesuffix(paths.IDEAL) + paths.CONTACT
        if not os.path.lexists(top + contact) or os.path.islink(top + contact):  # noqa: PTH114
            continue
        names = _at_most(_walk(top, contact + "/"), root)
        for folder in [name for name, about in listed.items() if about.submodule]:
            if any(paths.inside(name, folder) for name in names):
                del listed[folder]
        for name in names:
            listed.setdefault(name, Listed())


def _listed_by_git(root: Path) -> dict[str, Listed] | None:
    """Return the tracked and the unignored paths, or None where there is no repository or no Git."""
    if not (root / ".git").is_file() and not (root / ".git/HEAD").exists():
        return None
    import subprocess  # a folder with no repository is verified sooner without it

    command = ["git", "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard"]
    try:
        done = subprocess.run(command, cwd=root, env=git_environment(), stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        return None
    if done.returncode:  # a walk would show the judge files that are ignored because they are private
        raise IdyllError(f"Git can't list the files of {root}: {' '.join(os.fsdecode(done.stderr).split())}")
    return dict(map(_read_listing, os.fsdecode(done.stdout).split("\0")[:-1]))


def _read_listing(line: str) -> tuple[str, Listed]:
    """Read `? NAME` or `TAG MODE SHA STAGE<tab>NAME`. A file that has changed is listed again, with the tag `C`."""
    if line.startswith("? "):  # an untracked repository is listed as its folder
        return line[2:].removesuffix("/"), Listed(submodule=line.endswith("/"))
    about, _, name = line.partition("\t")
    tag, mode, sha, _ = about.split()
    if int(mode, 8) == SUBMODULE:
        return name, Listed(sha, submodule=True)
    if tag in "Ss":
        return name, Listed(sha, sparse=True)
    if tag == "H" and len(sha) == SHA1_DIGITS:
        return name, Listed(sha)
    return name, Listed()


def _walk(top: str, start: str) -> Iterator[str]:
    """Yield the files below a folder, without environments and caches."""
    waiting = [start]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(top + folder) as listing:
                entries = list(islice(listing, MAX_FILES + 1))
        except PermissionError as error:
            if not folder or paths.CONTACT in folder.split("/"):  # leaving it out could change a verdict
                raise unreadable(folder or top, error) from error
            continue
        except (FileNotFoundError, NotADirectoryError):
            continue
        if folder != start and any(entry.name in _GENERATED for entry in entries):
            continue
        for entry in entries:
            if entry.name in SKIPPED:
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(f"{folder}{entry.name}/")
            else:
                yield folder + entry.name


def _without_linked(top: str, names: Iterable[str]) -> Iterator[str]:
    """Leave out what lies behind a link. Git still lists the files of a folder that a link has replaced."""

    @cache
    def linked(folder: str) -> bool:
        return bool(folder) and (os.path.islink(top + folder) or linked(folder.rpartition("/")[0]))  # noqa: PTH114

    return (name for name in names if not linked(name.rpartition("/")[0]))


def _at_most(names: Iterable[str], root: Path) -> list[str]:
    found = list(islice(names, MAX_FILES + 1))
    if len(found) > MAX_FILES:
        fix = "Keep the goal in a folder of its own, or have Git ignore what isn't evidence."
        raise IdyllError(f"{root} holds more than the limit of {MAX_FILES:,} files. {fix}")
    return found
