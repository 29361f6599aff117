"""Run the verb that an event in a thread calls for, as if a person had typed it, and then post a receipt."""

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
from bot.sync.commands import TriggeredCommand, answer_comment
from bot.sync.comments import TypedCommand, commands_in
from bot.sync.context import Context
from bot.sync.markers import marker_of, trusted_marker
from bot.sync.replay import command_trailer
from bot.threads import messages
from bot.threads.entries import Entry, read_entry, thread_key
from bot.threads.overview import Overview, read_overview
from bot.threads.thanks import is_acknowledgement
from bot.threads.types import COMMENT, EntryType, read_type


@dataclass(frozen=True)
class Event:
    """Something that happened in a thread: a comment, a review, a failed check, a new stage or the end of a wait."""

    kind: str
    name: str
    """A name for the event that is the same in every round that sees it."""
    issue: int
    by: User
    when: datetime
    stage: str = ""
    """The stage that was reached, if the event is a change of stage."""

    @property
    def id(self) -> int:
        """A number that stands in for a comment's id, and is longer than any real one."""
        return 10**15 + int(digest(self.kind, self.name), 16) % 10**15

    @property
    def receipt_key(self) -> str:
        """The key of the comment that shows that the reaction has run."""
        return f"reaction:{self.kind}:{self.id}"

    @property
    def copy_key(self) -> str:
        """The key of the comment that copies the event to the thread."""
        return f"heard:{self.kind}:{self.id}"


class Reactor:
    """Runs the reactions of one idyll's threads during a round."""

    def __init__(self, context: Context, folder: str) -> None:
        self.context = context
        self.folder = folder
        self.github = context.github
        self._repository = context.repository
        self._log = cache(lambda base, path: self._repository.log(base, path=path))
        self._posted_keys: dict[int, set[str]] = {}
        self.postponed_any = False
        """Whether any event was left for a later round."""
        self.threads_behind: set[str] = set()
        """The keys of the threads that have a change of stage still to react to."""

    @property
    def overview(self) -> Overview:
        return read_overview(self.context.base, self.folder)

    @property
    def open_threads(self) -> dict[int, Entry]:
        """The entries whose threads are open, by the issue's number."""
        entries = {}
        for entry in self.overview.entries:
            if issue := self.context.issues.open.get(thread_key(self.folder, entry.name)):
                entries[issue.number] = entry
        return entries

    def history(self, path: str) -> list[Revision]:
        """Return the commits that changed a file, newest first."""
        return self._log(self.context.branches.base, path)

    def react_to_comments(self) -> None:
        """React to each new comment that a person wrote in a thread, unless it is a command or bare thanks."""
        threads = self.open_threads
        for comment in self.context.comments:
            if marker_of(comment.body) or comment.author.bot or commands_in(comment.body):
                continue
            if is_acknowledgement(comment.body):
                continue
            if comment.number in threads and comment.created >= self.context.cursor.since:
                event = Event(COMMENT, str(comment.id), comment.number, comment.author, comment.created)
                self.react(event, threads[comment.number], writers_only=True)

    def react(self, event: Event, entry: Entry, writers_only: bool = False) -> bool:
        """Run the reaction to an event, if one is due. Return False if it is left for a later round."""
        if not entry.type.reacts_to(event.kind) or self.recently_posted(event.receipt_key):
            return True
        entry_type, stage = self._type_and_stage_at(event, entry)
        if not entry_type:
            return True
        line = entry_type.reaction(event.kind, stage)
        if not line:
            return True
        with self.context.writer.recording_failures():
            self.context.cursor.count_request()
            if writers_only and not self.github.can_write(event.by):
                return True
            if self._react_once(event, entry_type, stage, line):
                return True
        self.postpone(event)
        return False

    def _react_once(self, event: Event, entry_type: EntryType, stage: str, line: str) -> bool:
        """Run the line, unless it has a receipt or the thread is at its limit. Return whether that ends the event."""
        posted = self.posted_keys(event.issue)
        if event.receipt_key in posted:
            return True
        reaction_count = sum(key.startswith(f"reaction:{event.kind}:") for key in posted)
        if reaction_count >= entry_type.limit:
            self._announce_limit(event, entry_type, line)
            return True
        if not self.run_verb(event, split_words(line), messages.reacting(event.kind, stage, line)):
            return False
        posted.add(event.receipt_key)
        return True

    def _announce_limit(self, event: Event, entry_type: EntryType, line: str) -> None:
        posted = self.posted_keys(event.issue)
        key = f"limit:{event.kind}:{entry_type.limit}"
        if key not in posted:
            body = messages.limit_reached(entry_type, event.kind, line)
            self.context.reconciler.apply(EnsureComment(event.issue, key, body))
            posted.add(key)

    def run_verb(self, event: Event, words: list[str], opening: Line) -> bool:
        """Run a verb as if the event were a comment with that command. Return whether it was answered."""
        comment = Comment(event.id, event.issue, event.by, "", event.when, event.when)
        command = TypedCommand(words[0].lower(), tuple(words[1:]))
        return answer_comment(self.context, comment, TriggeredCommand(command, event.receipt_key, opening))

    def postpone(self, event: Event) -> None:
        """Hold the cursor back, so that a later round sees the event again."""
        self.postponed_any = True
        self.context.cursor.hold(event.when)

    def recently_posted(self, key: str) -> bool:
        """Return whether the bot's comment with this key is among those that the round has read anyway."""
        for comment in self.context.comments:
            marker = marker_of(comment.body)
            if marker and marker.key == key and trusted_marker(comment, self.github):
                return True
        return False

    def posted_keys(self, issue: int) -> set[str]:
        """Return the keys of all the bot's comments on an issue. They are fetched once, and callers add to them."""
        if issue not in self._posted_keys:
            markers = [trusted_marker(comment, self.github) for comment in self.github.comments(None, issue)]
            self._posted_keys[issue] = {marker.key for marker in markers if marker}
        return self._posted_keys[issue]

    def _type_and_stage_at(self, event: Event, entry: Entry) -> tuple[EntryType | None, str]:
        """Return the entry's type and stage as they were when the event happened.

        So a new reaction or a new stage doesn't answer old comments, and an interrupted reaction ends as it began.
        """
        try:
            entry_type = read_type(self._snapshot_before(event, entry.type.path), entry.type.name, entry.type.path)
            if event.stage or not entry_type:
                return entry_type, event.stage
            return entry_type, read_entry(self._snapshot_before(event, entry.path), entry_type, entry.path).stage
        except IdyllError:
            return None, ""

    def _snapshot_before(self, event: Event, path: str) -> Snapshot:
        """Return the last commit that changed a file before the event. The event's own reaction doesn't count."""
        for revision in self.history(path):
            if revision.when <= event.when and command_trailer(event.id, 1) not in revision.message:
                return self._repository.snapshot(revision.sha)
        return Snapshot()
