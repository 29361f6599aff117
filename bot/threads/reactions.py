"""An event in a thread runs a verb, as if a person had typed it: the effect first, then a comment as its receipt."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache

from bot.core.doc import Line
from bot.core.effects import EnsureComment
from bot.core.errors import IdyllError
from bot.core.github import Comment, User
from bot.core.repository import Revision
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.core.words import split_words
from bot.sync.commands import TriggeredCommand, answer_comment, command_trailer
from bot.sync.comments import TypedCommand, commands_in
from bot.sync.context import Context
from bot.sync.markers import marker_of, trusted_marker
from bot.threads import messages as wording
from bot.threads.entries import Entry, read_entry, thread_key
from bot.threads.overview import Overview, read_overview
from bot.threads.types import COMMENT, EntryType, read_type


@dataclass(frozen=True)
class Event:
    kind: str
    name: str
    """The same in every round that sees it."""
    issue: int
    by: User
    when: datetime
    stage: str = ""
    """The one that was reached, for a change of stage."""

    @property
    def id(self) -> int:
        """Stands in for a comment's, and is longer than any."""
        return 10**15 + int(digest(self.kind, self.name), 16) % 10**15

    @property
    def receipt(self) -> str:
        return f"reaction:{self.kind}:{self.id}"

    @property
    def heard(self) -> str:
        """The key of the comment that copies it to the thread."""
        return f"heard:{self.kind}:{self.id}"


class Reactor:
    def __init__(self, context: Context, folder: str) -> None:
        self.context, self.folder, self.github = context, folder, context.github
        self._repository = context.repository
        self._log = cache(lambda base, path: self._repository.log(base, path=path))
        self._said: dict[int, set[str]] = {}
        self.late = False
        """Whether any event was left for a later context."""
        self.behind: set[str] = set()
        """The keys of the threads that have a change of stage still to react to."""

    @property
    def grown(self) -> Overview:
        return read_overview(self.context.base, self.folder)

    @property
    def threads(self) -> dict[int, Entry]:
        """The entries whose threads are open, by the issue's number."""
        issues = ((self.context.issues.open.get(thread_key(self.folder, e.name)), e) for e in self.grown.entries)
        return {issue.number: entry for issue, entry in issues if issue}

    def history(self, path: str) -> list[Revision]:
        return self._log(self.context.branches.base, path)

    def hear_comments(self) -> None:
        threads = self.threads
        for comment in self.context.comments:
            plain = not marker_of(comment.body) and not comment.author.bot and not commands_in(comment.body)
            if plain and comment.number in threads and comment.created >= self.context.cursor.since:
                event = Event(COMMENT, str(comment.id), comment.number, comment.author, comment.created)
                self.react(event, threads[comment.number], vouched=False)

    def react(self, event: Event, entry: Entry, vouched: bool = True) -> bool:
        """False if it is left for a later context. An event that isn't `vouched` for counts only from a writer."""
        if not any(kind == event.kind for kind, _ in entry.type.reactions) or self.just_said(event.receipt):
            return True
        type, stage = self._as_it_was(event, entry)
        if not type or not (line := type.reaction(event.kind, stage)):
            return True
        with self.context.writer.recording_failures():
            self.context.cursor.count_request()
            if not (vouched or self.github.can_write(event.by)):
                return True
            said = self.said(event.issue)
            if event.receipt in said:
                return True
            if sum(key.startswith(f"reaction:{event.kind}:") for key in said) >= type.limit:
                if (key := f"limit:{event.kind}:{type.limit}") not in said:
                    self.context.reconciler.apply(
                        EnsureComment(event.issue, key, wording.limit_reached(type, event.kind, line))
                    )
                    said.add(key)
                return True
            if self.run(event, split_words(line), wording.reacting(event.kind, stage, line)):
                said.add(event.receipt)
                return True
        return self.put_off(event)

    def run(self, event: Event, typed: list[str], opening: Line) -> bool:
        comment = Comment(event.id, event.issue, event.by, "", event.when, event.when)
        return answer_comment(
            self.context,
            comment,
            TriggeredCommand(TypedCommand(typed[0].lower(), tuple(typed[1:])), event.receipt, opening),
        )

    def put_off(self, event: Event) -> bool:
        self.late = True
        self.context.cursor.hold(event.when)
        return False

    def just_said(self, key: str) -> bool:
        """Whether this comment of ours is among those that the round has read anyway."""
        marked = (c for c in self.context.comments if (marker := marker_of(c.body)) and marker.key == key)
        return any(trusted_marker(comment, self.github) for comment in marked)

    def said(self, issue: int) -> set[str]:
        """The keys of all our comments on an issue."""
        if issue not in self._said:
            self._said[issue] = {
                m.key for c in self.github.comments(None, issue) if (m := trusted_marker(c, self.github))
            }
        return self._said[issue]

    def _as_it_was(self, event: Event, entry: Entry) -> tuple[EntryType | None, str]:
        """So a new reaction, or a new stage, doesn't answer old comments, and a cut-off one is finished as begun."""

        def then(path: str) -> Snapshot:
            older = (
                r for r in self.history(path) if r.when <= event.when and command_trailer(event.id, 1) not in r.message
            )
            return self._repository.snapshot(found.sha) if (found := next(older, None)) else Snapshot()

        try:
            type = read_type(then(entry.type.path), entry.type.name, entry.type.path)
            return type, event.stage or (read_entry(then(entry.path), type, entry.path).stage if type else "")
        except IdyllError:
            return None, ""
