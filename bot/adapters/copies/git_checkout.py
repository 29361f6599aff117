"""Makes a folder of files into a Git checkout of its own."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.adapters.worktree import git_environment
from bot.core.errors import IdyllError
from bot.core.repository import BOT

_OWN_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": BOT.name,
    "GIT_AUTHOR_EMAIL": BOT.email,
    "GIT_COMMITTER_NAME": BOT.name,
    "GIT_COMMITTER_EMAIL": BOT.email,
}
"""A person's hooks, filters and signing have no part in making a copy."""


@dataclass(frozen=True)
class History:
    """What a copy borrows from a repository, to read."""

    git_directory: Path
    refs: str
    """The tags and branches, as lines of Git's packed-refs file."""
    head: str

    @classmethod
    def of(cls, root: Path, head: str) -> "History":
        directory = ask_git(root, "rev-parse", "--path-format=absolute", "--git-common-dir")
        kinds = ("refs/heads", "refs/remotes", "refs/tags")
        refs = ask_git(root, "for-each-ref", "--format=%(objectname) %(refname)", *kinds)
        return cls(Path(directory.removesuffix("\n")), refs, ask_git(root, "rev-parse", "--revs-only", head).strip())


def ask_git(root: Path, *arguments: str) -> str:
    """Return what Git prints in a person's checkout, under their settings."""
    return _git(root, arguments, git_environment())


def commit_without_history(copy: Path) -> None:
    """Make the files the only commit of a new repository."""
    _git_in_copy(copy, "init", "--quiet", "--template=", "--initial-branch=main")
    _git_in_copy(copy, "add", "--all", "--force")
    _git_in_copy(copy, "commit", "--quiet", "--allow-empty", "--message=Start")


def commit_on_history(copy: Path, history: History, commits: Sequence[str]) -> None:
    """Make the files a clean checkout: of the commit, if they are its files, or else of a new one on top.

    Git reads the repository's objects as alternates, to which it never writes. The copy has no remote to push to.
    """
    parents = list(commits) or history.head.split()
    if not parents:
        commit_without_history(copy)
        return
    _git_in_copy(copy, "init", "--quiet", "--template=")
    (copy / ".git/objects/info/alternates").write_bytes(os.fsencode(history.git_directory / "objects"))
    (copy / ".git/packed-refs").write_bytes(os.fsencode(history.refs))
    if (history.git_directory / "shallow").exists():
        shutil.copyfile(history.git_directory / "shallow", copy / ".git/shallow")
    head = parents[0]
    _git_in_copy(copy, "read-tree", parents[-1])
    _git_in_copy(copy, "add", "--all", "--force")
    tree = _git_in_copy(copy, "write-tree", "--missing-ok")
    if len(parents) > 1 or tree != _git_in_copy(copy, "rev-parse", f"{head}^{{tree}}"):
        options = [f"-p{parent}" for parent in parents]
        head = _git_in_copy(copy, "commit-tree", *options, "-m", "Measure", tree)
    (copy / ".git/HEAD").write_text(f"{head}\n")


def exclude(copy: Path, names: Iterable[str]) -> None:
    """Keep these paths out of the copy's `git status`."""
    (copy / ".git/info").mkdir(exist_ok=True)
    with (copy / ".git/info/exclude").open("ab") as file:
        file.writelines(os.fsencode(f"/{name}\n") for name in names)


def _git_in_copy(copy: Path, *arguments: str) -> str:
    return _git(copy, arguments, {"PATH": os.environ.get("PATH", ""), **_OWN_SETTINGS}).strip()


def _git(directory: Path, arguments: Sequence[str], env: dict[str, str]) -> str:
    done = subprocess.run(["git", *arguments], cwd=directory, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise IdyllError(f"A copy can't be made, because `git {arguments[0]}` failed: {os.fsdecode(done.stderr)}")
    return os.fsdecode(done.stdout)
