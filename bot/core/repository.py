"""Git, as the bot needs it. A `Repository` never touches the working tree, the index or HEAD."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Protocol

from bot.core.errors import IdyllError
from bot.core.snapshot import Blob, Changes, Snapshot


@dataclass(frozen=True)
class Person:
    name: str
    email: str


BOT = Person("Idyll", "bot@idyll.invalid")
"""No mail can reach an address under `.invalid`, so no account can prove that it is theirs."""
FORMER_ADDRESS = "idyll@users.noreply.github.com"
"""The bot's commits from version 0.1.0 carry this. They are read as if they had the one above."""
RECORDER = Person("Idyll records", BOT.email)
"""Signs what nobody typed, but is kept like a person's record: unlike the bot's commits, it is never rebuilt."""


@dataclass(frozen=True)
class Revision:
    sha: str
    tree: str
    parents: tuple[str, ...]
    author: Person
    when: datetime
    """When its author made it."""
    message: str


@dataclass(frozen=True)
class Edit:
    """What one commit did to one file."""

    path: str
    when: datetime
    before: Blob | None
    after: Blob | None
    commit: str


class Interrupted(IdyllError):
    """An outage, a limit or a lost race. Nothing needs mending: the next round tries again."""


class Refused(IdyllError):
    """A write that will go on failing until a person changes a setting. The message says which."""


class Protected(Refused):
    """The branch takes changes only by pull request."""


class CrossesWorkflows(Refused):
    """The branch's workflows would change, which the token may not bring about."""


class Locked(Refused):
    """The conversation takes no comment from the bot."""


@dataclass(frozen=True)
class Saved:
    """What became of files that were written to a checkout."""

    committed: bool
    warning: str = ""


class Worktree(Protocol):
    """A person's own checkout. Only a shell has one."""

    def write(self, changes: Changes) -> None: ...

    def commit(self, paths: Iterable[str], message: str) -> Saved:
        """Commit just these paths, as the person and with their hooks."""


class Repository(Protocol):
    """Branches are the local ones in a shell, and origin's on GitHub."""

    def close(self) -> None:
        """Ends Git's helper processes. They start again if they are needed."""

    def tip(self, branch: str) -> str | None: ...

    def cloned_tip(self, branch: str) -> str | None:
        """Return where a person's clone last saw origin's branch. On GitHub there is only `tip`."""

    def branches(self, prefix: str) -> dict[str, str]:
        """The tip of each branch in a folder of names, such as 'idyll/'."""

    def resolve(self, revision: str) -> str | None: ...

    def snapshot(self, sha: str) -> Snapshot: ...

    def merge(self, base: str, head: str) -> Snapshot | None:
        """The files after merging `head` into `base`, or None if they conflict."""

    def merge_file(self, ancestor: Blob, ours: Blob, theirs: Blob) -> bytes | None:
        """Return a file with the edits of both sides, or None if they conflict."""

    def merge_base(self, one: str, other: str) -> str | None: ...

    def log(
        self, sha: str, *, exclude: str = "", path: str = "", grep: str = "", limit: int = 250, merges: bool = True
    ) -> list[Revision]:
        """Newest first, without what `exclude` reaches. With `merges` off, only first parents are followed."""

    def edits(self, sha: str, name: str, since: date) -> list[Edit]:
        """The changes to the files of this name, in any folder, as they landed on the branch, newest first."""

    def history(
        self, heads: Sequence[str], places: Sequence[str], exclude: str = ""
    ) -> Iterator[tuple[Revision, list[Edit]]]:
        """Each commit that changed these files or folders, with those changes, newest first. Merges are left out."""

    def commit(
        self, parents: Sequence[str], changes: Changes, message: str, when: datetime, author: Person = BOT
    ) -> str:
        """A commit on no branch: `changes` on top of its parents, merged. The bot's own commits are sealed."""

    def sealed(self, revision: Revision) -> bool:
        """Whether the bot made this commit and nobody has amended it."""

    def move(self, branch: str, sha: str, expected: str | None) -> None:
        """Points a branch at `sha`, unless it has moved from `expected`. Raises Interrupted or Refused.

        Where commits must be signed, the branch gets a signed copy of the commit, so ask `tip` for its id.
        """

    def delete(self, branch: str, expected: str) -> None:
        """Delete a branch, unless it has moved from `expected`."""

    def fetch(self, branches: Iterable[str] = (), commits: Iterable[str] = ()) -> None:
        """Brings branches (globs allowed) up to date, and gets whichever of the commits are missing."""


def reaches(repository: Repository, tip: str, commit: str) -> bool:
    """Return whether a commit is `tip` or is in its history."""
    return repository.merge_base(tip, commit) == commit
