"""Each entry's issue. Its marker holds the last stage that was reacted to, so a change is seen without the ledger."""

from collections.abc import Iterator

from bot.core import paths
from bot.core.effects import EnsureIssue
from bot.core.errors import IdyllError
from bot.core.github import User
from bot.core.snapshot import Snapshot
from bot.sync.context import Context
from bot.sync.issues import BotIssues
from bot.sync.markers import Marker, marker_of
from bot.sync.reconciler import Plan
from bot.threads import messages as words
from bot.threads.cycles import reaction_cycle
from bot.threads.entries import Entry, entry_of, read_entry, thread_key
from bot.threads.notes import notes_in, stem
from bot.threads.reactions import Event, Reactor
from bot.threads.types import STAGE

UNSEEN = "new"


def follow_stages(reactor: Reactor) -> None:
    """A reaction may set another stage, so this goes on until none does. Each thread's limit ends that."""
    context, seen = reactor.context, set[str]()
    for entry in reactor.grown.entries:
        key = thread_key(reactor.folder, entry.name)
        reacts = any(kind == STAGE for kind, _ in entry.type.reactions)
        if not (reacts and entry.threaded and entry.stage) or _seen(context.issues, key) == _basis(entry):
            continue
        if key not in context.issues.open and (not entry.final or _closed_early(context.issues, key, entry)):
            context.reconciler.apply_plan([[EnsureIssue(key, words.title(entry), words.issue(entry), UNSEEN)]])
        if not (issue := context.issues.open.get(key)) or reaction_cycle(entry.type, reactor.grown.actions):
            continue
        while event := next((e for e in _changes(reactor, entry, issue.number) if e.name not in seen), None):
            seen.add(event.name)
            if not reactor.react(event, entry):
                reactor.behind.add(key)
                break


def topics(reactor: Reactor) -> Plan:
    grown = reactor.grown
    for entry in grown.entries:
        key = thread_key(reactor.folder, entry.name)
        if entry.stage and key not in reactor.behind and (entry.threaded or key in reactor.context.issues.open):
            waits = [wait for wait in grown.waiting.values() if wait.entry == entry.name]
            open = entry.threaded and not entry.final
            yield [EnsureIssue(key, words.title(entry), words.issue(entry, waits), _basis(entry), open)]


def orphans(context: Context) -> Plan:
    """Threads whose notes are gone. A note that waits in the inbox's pull request isn't."""
    for key, issue in list(context.issues.open.items()):
        if name := entry_of(key):
            path = paths.resolve(Marker(key).folder, f"{paths.REGISTERS}/{name}.md")
            if not _has_note(context.base, path) and not _has_note(
                context.branches.state_of(paths.INBOX_BRANCH).start, path
            ):
                yield [EnsureIssue(key, issue.title, [f"Its note, `{path}`, is gone."], open=False)]


def thread_numbers(topics: BotIssues, folder: str) -> dict[str, int]:
    """The threads of an idyll, open and closed, by entry."""
    return {entry_of(key): n for n, key in topics.keys.items() if entry_of(key) and Marker(key).folder == folder}


def _has_note(snapshot: Snapshot, path: str) -> bool:
    """Whatever the case of its `.md`."""
    folder = paths.parent(path)
    return path in snapshot or any(stem(note, folder) == stem(path, folder) for note in notes_in(snapshot, folder))


def _closed_early(topics: BotIssues, key: str, entry: Entry) -> bool:
    """Whether a person closed the thread before its last stage was reacted to, as "Close with comment" does."""
    return bool(_seen(topics, key) and entry.type.reaction(STAGE, entry.stage))


def _basis(entry: Entry) -> str:
    return f"at {entry.stage}"


def _seen(topics: BotIssues, key: str) -> str:
    if (issue := topics.open.get(key)) and (marker := marker_of(issue.body)):
        return marker.basis
    return topics.closed[key].basis if key in topics.closed else ""


def _changes(reactor: Reactor, entry: Entry, issue: int) -> Iterator[Event]:
    """Each stage that the entry has reached since it had a thread, oldest first, however it got there."""
    stage = ""
    for revision in reversed(reactor.history(entry.path)):
        try:
            then = read_entry(reactor.context.repository.snapshot(revision.sha), entry.type, entry.path)
        except IdyllError:
            continue
        if then.threaded and then.stage not in ("", stage):
            stage, name = then.stage, f"{entry.path} {then.stage} {revision.sha}"
            yield Event(STAGE, name, issue, User(revision.author.name), revision.when, stage)
