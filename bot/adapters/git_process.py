"""Runs Git through GitPython, in a way that a person's own settings don't change."""

import threading
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import git

from bot.core.errors import IdyllError

ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_LFS_SKIP_SMUDGE": "1",  # as actions/checkout: no credential is stored
}
SETTINGS = (
    "color.ui=false",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "diff.orderFile=/dev/null",
    "fetch.pruneTags=false",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "push.gpgSign=false",
    "push.recurseSubmodules=no",
)
"""Each of these, set otherwise, changes what Git prints or does for us."""
STREAMING = ("core.bigFileThreshold=1m", "core.packedGitWindowSize=16m", "core.packedGitLimit=64m")


class Finished(NamedTuple):
    status: int
    out: str
    error: str


class GitProcess:
    def __init__(self, root: Path) -> None:
        try:
            self._repo = git.Repo(root)
        except git.GitError as error:
            raise IdyllError(f"{root / '.git'} can't be opened as a Git repository. Check `git status`.") from error
        self._repo.git.update_environment(**ENVIRONMENT)
        self._reading = threading.Lock()  # every blob comes through one `cat-file` process
        self.directory = Path(self._repo.common_dir)
        """The folder that holds the objects, which is usually `.git`."""

    def close(self) -> None:
        self._repo.git.clear_cache()

    def add_environment(self, variables: dict[str, str]) -> None:
        self._repo.git.update_environment(**variables)

    def run(self, *arguments: str, stdin: bytes = b"", **environment: str) -> str:
        """Return what a command prints. Its failure is an error."""
        status, out, error = self.attempt(*arguments, stdin=stdin, **environment)
        if status:
            raise IdyllError(f"`git {arguments[0]}` failed: {error or out}")
        return out

    def attempt(self, *arguments: str, stdin: bytes = b"", **environment: str) -> Finished:
        """Run a command that may fail."""
        command = ["git"]
        for setting in SETTINGS:
            command += ["-c", setting]
        with TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            finished = self._repo.git.execute(
                [*command, *arguments], istream=given, env=environment, with_extended_output=True, with_exceptions=False
            )
        return Finished(*finished)

    def size_of(self, sha: str) -> int | None:
        """Return an object's size, or None if the repository doesn't have it."""
        try:
            with self._reading:
                return self._repo.git.get_object_header(sha)[2]
        except ValueError:
            return None

    def open(self, sha: str) -> IO[bytes]:
        """Return a temporary file with an object's content, which neither we nor Git hold in memory."""
        file = TemporaryFile()  # noqa: SIM115 - the caller closes it
        command = ["git", *(word for setting in STREAMING for word in ("-c", setting)), "cat-file", "blob", sha]
        try:
            self._repo.git.execute(command, output_stream=file)
        except (git.GitError, OSError) as error:
            file.close()
            raise IdyllError(f"Git's copy of a large file couldn't be unpacked: {error}") from error
        file.seek(0)
        return file

    def read(self, sha: str) -> bytes:
        with self._reading:
            return self._repo.git.get_object_data(sha)[3]
