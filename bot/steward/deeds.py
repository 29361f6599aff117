"""Runs the steward's verbs as a comment's are run, but in memory, so that a reply is tried before any of it is kept."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from bot.core import paths
from bot.core.doc import Block, Doc
from bot.core.effects import Commit, Effect
from bot.core.errors import IdyllError
from bot.core.github import Comment, User
from bot.core.idyll import Idyll
from bot.core.repository import Edit, Interrupted
from bot.core.said import Said, holds_words, time_in_name
from bot.core.scope import Clock
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import decode
from bot.records.names import READ_FROM
from bot.steward import messages
from bot.steward.newer import require_nothing_newer
from bot.steward.thought import Deed, Rejected
from bot.sync.comments import TypedCommand
from bot.sync.context import Context
from bot.sync.request import CommandRequest
from bot.threads.frontmatter import with_values

Content = Blob | bytes | str | None


@dataclass
class Outcome:
    """What the verbs for some words say and ask for. Their records are one commit, as an action's are."""

    doc: list[Block] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    changes: dict[str, Content] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    """The others, such as proposals and jobs."""

    @property
    def commit(self) -> Commit:
        return Commit("; ".join(self.subjects), self.changes)


class Rehearsal:
    """Each verb sees the files as those before it would leave them."""

    def __init__(self, context: Context, idyll: Idyll, files: Snapshot, with_inbox: Snapshot) -> None:
        self._context = context
        self._idyll = idyll
        self._files = files
        self._with_inbox = with_inbox
        self._uncommitted: list[tuple[str, list[Edit]]] = []

    @property
    def files(self) -> Snapshot:
        return self._files

    def run(self, deeds: Sequence[Deed], said: Said) -> Outcome:
        """Run the verbs that some words call for. Raise Rejected if one of them fails."""
        outcome = Outcome()
        start = self._with_inbox
        earlier = self._uncommitted
        replaced = ""
        undone: set[str] = set()
        docs = []
        for deed in deeds:
            doc, effects = self.run_one(deed, said, replaced)
            docs.append((deed, doc))
            replaced = ""
            for effect in effects:
                if isinstance(effect, Commit):
                    changes = {path: self._sourced(path, new, deed, said) for path, new in effect.changes.items()}
                    require_nothing_newer(self._context, self._idyll, said, self._with_inbox, changes)
                    if deed.verb == "undo":
                        undone |= changes.keys()
                    elif entries := undone & changes.keys():  # It would move `since`, and muddle a later `undo`.
                        raise Rejected(f"To correct {min(entries)}, only `set` what differs. Don't `undo` it first.")
                    replaced = next((path for path, new in changes.items() if new is None), "")
                    self._files = self._files.with_changes(changes)
                    self._with_inbox = self._with_inbox.with_changes(changes)
                    outcome.changes |= changes
                    outcome.subjects.append(effect.message)
                    self._uncommitted = [*earlier, (outcome.commit.message, self._edits_since(start, outcome.changes))]
                else:
                    outcome.effects.append(effect)
        outcome.doc = messages.deeds_done(docs)
        return outcome

    def _edits_since(self, start: Snapshot, changed: Iterable[str]) -> list[Edit]:
        now = self._context.now
        edits = [Edit(path, now, start.files.get(path), self._with_inbox.files.get(path), "") for path in changed]
        return [edit for edit in edits if edit.before or edit.after]

    def run_one(self, deed: Deed, said: Said, replaced: str = "") -> tuple[Doc, Sequence[Effect]]:
        """Run one verb. `replaced` is the record that the verb before it removed."""
        context = self._context
        moment = self._moment_of(said, replaced)
        comment = Comment(said.comment, said.number, User(said.by), "", moment, moment)
        typed = TypedCommand(deed.verb, (f"--in=/{self._idyll.folder.removesuffix('.')}", *deed.arguments))
        with_inbox = self._with_inbox
        request = CommandRequest(
            typed,
            comment,
            self._files,
            lambda: with_inbox,
            context.view,
            context.repository,
            context.ledger,
            context.branches.base,
            context.now,
            self._uncommitted,
            by_steward=True,
        )
        try:
            return context.run_verb(request)
        except Interrupted:
            raise
        except IdyllError as error:
            raise Rejected(f"`{deed.line}` failed. {error}") from error

    def _moment_of(self, said: Said, replaced: str) -> datetime:
        """Return when words were said, which dates and orders the records that are read from them.

        A correction takes the time of the record that it replaces, and so its place among that day's.
        """
        at = time_in_name(replaced) or time_in_name(said.path)
        if not holds_words(said.path) or not at:
            return self._context.now
        zone = self._context.verifier.clock.local(self._idyll).tzinfo
        moment = datetime.combine(said.day, at, zone)
        return moment + (said.day - Clock(moment).today(self._idyll))  # With `day_starts`, a day runs past midnight.

    def _sourced(self, path: str, content: Content, deed: Deed, said: Said) -> Content:
        """Return a record or an entry with the name of the words that it was read from."""
        if deed.verb in ("undo", "add") or not isinstance(content, bytes | str) or not self._holds_readings(path):
            return content
        if isinstance(content, bytes):
            content = decode(content)
        with suppress(IdyllError):
            return with_values(content, {READ_FROM: paths.relative(self._idyll.folder, said.path)}, path)
        return content

    def _holds_readings(self, path: str) -> bool:
        relative = paths.relative(self._idyll.folder, path)
        if not relative.endswith(".md") or relative.endswith("/README.md"):
            return False
        if any(paths.inside(relative, folder) for folder in (paths.DECISIONS, *paths.RESERVED)):
            return False
        return paths.inside(relative, paths.CONTACT) or paths.inside(relative, paths.REGISTERS)
