"""A command on its way from a comment to its verb."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.doc import Doc
from bot.core.effects import Effect
from bot.core.github import Comment
from bot.core.repository import Edit, Repository
from bot.core.snapshot import Snapshot
from bot.sync.comments import TypedCommand
from bot.sync.ledger import Ledger
from bot.sync.view import GitHubView


@dataclass(frozen=True)
class CommandRequest:
    typed: TypedCommand
    comment: Comment
    snapshot: Snapshot
    """The files of the default branch."""
    with_inbox: Callable[[], Snapshot]
    """Gives the same, with the records that wait in the inbox's pull request."""
    github: GitHubView
    repository: Repository
    ledger: Ledger
    base: str
    """The default branch's tip."""
    now: datetime
    uncommitted: Sequence[tuple[str, Sequence[Edit]]] = ()
    """The subject and the edits of each commit that the steward's earlier verbs have asked for, oldest first."""
    by_steward: bool = False
    """Whether the steward gave it. Then a mistake is raised, for its model to mend, and is no reply."""
    is_listened_to: bool = False
    """Whether the text below it is kept as words, if its verb takes none."""

    @property
    def issue_key(self) -> str:
        """The key of the bot's issue that the comment is on. It is empty anywhere else."""
        return self.github.issues.key_of(self.comment.number)


RunVerb = Callable[[CommandRequest], tuple[Doc, Sequence[Effect]]]
"""Runs a verb. A person's mistake comes back as a reply."""
