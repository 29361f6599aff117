"""Defines a verb, the session that it is given and the reply that it gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from bot.core import paths
from bot.core.doc import Doc
from bot.core.effects import Effect
from bot.core.errors import IdyllError
from bot.core.github import GitHub, Pull
from bot.core.idyll import Idyll
from bot.core.install import Install
from bot.core.process import Runner
from bot.core.repository import Repository
from bot.core.result import Report
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.worker_runner import WorkerRunner
from bot.goal.find import idyll_folders, nearest_idyll
from bot.verify.verifier import Verifier

if TYPE_CHECKING:  # `verify` starts faster without them
    from bot.progress.progress import Progress
    from bot.sync.ledger import Ledger
    from bot.sync.request import CommandRequest
    from bot.sync.view import GitHubView

FREE_TEXT = {"ignore_unknown_options": True}
"""Click's settings for a verb that ends in free text, so that '-3' or '- maybe' in it isn't read as an option."""
SHORTEST_SHA = 7
"""The fewest characters that are taken for a commit's SHA."""


class Verb(click.Command):
    """A command with its traits. A verb declares them as `@click.command(cls=Verb, sees_inbox=True)`."""

    def __init__(
        self,
        *arguments: Any,
        shell_only: bool = False,
        sees_inbox: bool = False,
        starts_from_head: bool = False,
        person_only: bool = False,
        takes_text_below: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self.shell_only = shell_only
        """It can't be given in a comment."""
        self.sees_inbox = sees_inbox
        """It makes or reads records, so it sees those that still wait in the inbox's pull request."""
        self.starts_from_head = starts_from_head
        """In a shell it starts from the last commit, so an action commits its earlier steps' records first."""
        self.person_only = person_only
        """No action may have it as a step."""
        self.takes_text_below = takes_text_below
        """In a comment, the text below it is added to its last argument, which it reads with `free_text`."""


@dataclass(frozen=True)
class Reply:
    """What a verb has to say, and the effects that it asks for."""

    doc: Doc
    data: Mapping[str, Any] = field(default_factory=dict)
    """What `--json` prints, beside `version`."""
    effects: Sequence[Effect] = ()
    exit_code: int = 0
    then: "Callable[[Session], Reply] | None" = None
    """What a shell goes on with once the effects are applied: the steps of an action that need them committed."""


@dataclass(frozen=True)
class Session:
    """Where a verb was given, by whom and when. It reads the same in a shell and in a comment."""

    snapshot: Snapshot
    here: str
    """The folder in which it was given, relative to the repository's root."""
    verifier: Verifier
    who: Callable[[], str]
    request: "CommandRequest | None" = None
    """The comment that gave the verb. None in a shell."""
    read_file: Callable[[str], bytes] | None = None
    """Reads a file that an option names, anywhere on the disk. Only a shell has it."""
    install: Install | None = None
    git: Callable[[], Repository | None] = lambda: None
    """Opens the repository. Only the verbs that need Git call it, so the others start faster and work without it."""
    connect: Callable[[], GitHub] = GitHub
    """Reaches GitHub from a shell that has a token. Verbs use `github`."""
    rerun: Runner | None = None
    """Runs commands anew, where the verifier's own runner replays what it already knows."""
    worker_runner: WorkerRunner | None = None
    """Runs workers. Only a shell has it."""
    run_steward: "Callable[[Session, bool], Reply] | None" = None
    """Runs the steward's steps of a round, or only tries them. Only a shell has it."""
    entry: str = ""
    """The entry's SET/NAME, if an action's earlier step or `--entry` chose one."""
    in_action: bool = False
    """Whether the verb runs as a step of an action."""
    step: int = 0
    """The verb's place among an action's steps."""
    worktree: Snapshot | None = None
    """The files on the disk, where `snapshot` has been set to HEAD's."""
    given: frozenset[str] = frozenset()
    """Words that came from an action's arguments. They are plain text, even if they look like `field=value`."""

    @property
    def repository(self) -> Repository:
        repository = self.git()
        if not repository:
            raise IdyllError("This verb needs a Git repository. Run `git init` and commit the folder.")
        return repository

    def commit(self, revision: str) -> str:
        """Return the SHA of the commit that a person named."""
        if sha := self.repository.resolve(revision):
            return sha
        advice = "Commit or fetch it, or check the spelling."
        if self.repository.resolve(f"origin/{revision}"):
            advice = f"Did you mean `origin/{revision}`?"
        raise IdyllError(f"`{revision}` names no commit here. {advice}")

    @property
    def committed(self) -> Snapshot:
        """The files that a proposal starts from. In a shell they are HEAD's, not the working tree's."""
        if self.request:
            return self.snapshot
        return self.repository.snapshot(self.commit("HEAD"))

    @property
    def pull(self) -> Pull | None:
        """The open pull request that the comment is on, if it is on one."""
        if not self.request:
            return None
        for pull in self.github.pulls:
            if pull.number == self.request.comment.number:
                return pull
        return None

    @cached_property
    def github(self) -> "GitHubView":
        from bot.sync.view import GitHubView

        if self.request:
            return self.request.github
        return GitHubView.for_a_shell(self.connect)

    @property
    def issue_key(self) -> str:
        """The key of the bot's issue that the verb was given on. It is empty anywhere else."""
        if self.request:
            return self.request.issue_key
        return ""

    def head_of(self, pull: Pull) -> Snapshot:
        """Fetch a pull request's last commit, and return its files."""
        self.repository.fetch(commits=[pull.head])
        return self.repository.snapshot(pull.head)

    @cached_property
    def idyll(self) -> Idyll:
        return nearest_idyll(self.snapshot, self.here)

    @property
    def in_idyll(self) -> bool:
        """Whether the verb was given in an idyll's folder, or below one."""
        return any(paths.inside(self.here, folder) for folder in idyll_folders(self.snapshot))

    @property
    def scope(self) -> Scope:
        return self.verifier.scope(self.idyll, self.snapshot)

    @cached_property
    def report(self) -> Report:
        return self.verifier.verify(self.idyll, self.snapshot)

    @cached_property
    def ledger(self) -> "Ledger":
        from bot.sync.ledger import Ledger  # `verify` starts faster without it

        if self.request:
            return self.request.ledger
        return Ledger(self.git())

    @cached_property
    def progress(self) -> "Progress":
        return self.progress_in(self.report)

    def progress_in(self, report: Report) -> "Progress":
        """Return where the idyll stands, given a report that may cover only some of its criteria."""
        from bot.sync.recall import Recall
        from bot.sync.verified import progress_of  # `verify` starts faster without these

        if not self.request:  # a round's verifier follows the recorded findings by itself
            report = Recall(self.ledger, self.git()).with_findings(self.verifier, report, self.snapshot)
        library = self.verifier.library
        on_github = bool(self.request)
        return progress_of([report], self.snapshot, library, self.ledger, self.git(), self.dropped_tries, on_github)[0]

    @property
    def dropped_tries(self) -> Snapshot | None:
        """The files of the local branch that holds the attempts of loops which kept nothing, if there is one."""
        repository = self.git()
        if self.request or not repository:
            return None
        if tip := repository.tip(paths.tries_branch(self.idyll.folder)):
            return repository.snapshot(tip)
        return None

    def new_record(self, folder: str, name: str = "", day: date | None = None, taken: Collection[str] = ()) -> str:
        """Return a free path for one record in a folder of the idyll. The names sort by day and time.

        `taken` holds names of files that are in use elsewhere.
        """
        parts = [f"{day or self.scope.today}", f"{self.verifier.clock.local(self.idyll):%H%M%S}"]
        if name:
            parts.append(name)
        if self.request and self.request.comment.id:
            parts.append(f"c{self.request.comment.id}")
        stem = paths.resolve(self.idyll.folder, f"{folder}/{'-'.join(parts)}")

        just_removed = set()
        if self.request:  # A correction has the time of the record that it replaces, and must not take its name.
            just_removed = {edit.path for _, edits in self.request.uncommitted for edit in edits}
        path = f"{stem}.md"
        number = 1
        while path in self.snapshot or path in just_removed or path.rpartition("/")[2] in taken:
            number += 1
            path = f"{stem}_{number:02}.md"
        return path


pass_session = click.make_pass_decorator(Session)
