"""Keep each entry's thread up to date, and react to its changes of stage."""

from collections.abc import Iterator, Sequence

from bot.core import paths, undoing
from bot.core.effects import EnsureIssue
from bot.core.errors import IdyllError
from bot.core.github import User
from bot.core.snapshot import Snapshot
from bot.sync.context import Context
from bot.sync.issues import BotIssues
from bot.sync.markers import Marker, marker_of
from bot.sync.reconciler import Plan
from bot.threads import messages
from bot.threads.cycles import reaction_cycle
from bot.threads.entries import Entry, entry_name_of, read_entry, thread_key
from bot.threads.notes import notes_in, stem
from bot.threads.reactions import Event, Reactor
from bot.threads.types import STAGE

UNSEEN = "new"
"""The basis in the marker of a thread for which no stage has been reacted to.

Later the marker holds the last stage that was reacted to, so a change of stage is seen without the ledger.
"""


def follow_stages(reactor: Reactor) -> None:
    """Run the reactions to each stage that an entry has reached since its thread was last updated."""
    issues = reactor.context.issues
    for entry in reactor.overview.entries:
        key = thread_key(reactor.folder, entry.name)
        if not (entry.type.reacts_to(STAGE) and entry.threaded and entry.stage):
            continue
        recorded = _recorded_basis(issues, key)
        if recorded == _stage_basis(entry.stage):
            continue
        if key not in issues.open and (not entry.final or _closed_early(issues, key, entry)):
            thread = EnsureIssue(key, messages.thread_title(entry), messages.thread_body(entry), UNSEEN)
            reactor.context.reconciler.apply_plan([[thread]])
        issue = issues.open.get(key)
        if not issue or reaction_cycle(entry.type, reactor.overview.actions):
            continue
        if not _react_to_stages(reactor, entry, issue.number, recorded):
            reactor.threads_behind.add(key)


def _react_to_stages(reactor: Reactor, entry: Entry, issue: int, recorded: str) -> bool:
    """React to each change of stage since the marker's basis. Return False if one is left for a later round.

    A reaction may set another stage, so the history is read again after each. The thread's limit ends that.
    """
    with reactor.context.writer.recording_failures():
        changes = list(_stage_changes(reactor, entry, issue))
        handled = _count_past_changes(changes, recorded, reactor.posted_keys(issue))
        while handled < len(changes):
            if not reactor.react(changes[handled], entry):
                return False
            handled += 1
            changes = list(_stage_changes(reactor, entry, issue))
        return True
    return False


def _count_past_changes(changes: Sequence[Event], recorded: str, posted: set[str]) -> int:
    """Return how many of the changes of stage lie in the thread's past, whether or not a receipt names them.

    A receipt names a path and a commit. One that fits no change shows that the note has moved or that history was
    rewritten. Receipts then prove nothing, so all is past up to the last time that the entry had the recorded stage.
    """
    counts = [count for count, change in enumerate(changes, 1) if _stage_basis(change.stage) == recorded]
    receipts = {key for key in posted if key.startswith(f"reaction:{STAGE}:")}
    if receipts <= {change.receipt_key for change in changes}:
        return min(counts, default=0)
    return max(counts, default=max(len(changes) - 1, 0))


def plan_threads(reactor: Reactor) -> Plan:
    """Plan each entry's issue as it should now be. One with a change of stage still to react to is left alone."""
    overview = reactor.overview
    for entry in overview.entries:
        key = thread_key(reactor.folder, entry.name)
        if not entry.stage or key in reactor.threads_behind:
            continue
        if entry.threaded or key in reactor.context.issues.open:
            waits = [wait for wait in overview.waiting.values() if wait.entry == entry.name]
            body = messages.thread_body(entry, waits)
            is_open = entry.threaded and not entry.final
            yield [EnsureIssue(key, messages.thread_title(entry), body, _stage_basis(entry.stage), is_open)]


def plan_closing_orphans(context: Context) -> Plan:
    """Plan to close the threads whose notes are gone. A note that waits on the inbox branch is not gone."""
    for key, issue in list(context.issues.open.items()):
        name = entry_name_of(key)
        if not name:
            continue
        path = paths.resolve(Marker(key).folder, f"{paths.REGISTERS}/{name}.md")
        if _has_note(context.base, path):
            continue
        if not _has_note(context.branches.state_of(paths.INBOX_BRANCH).start, path):
            yield [EnsureIssue(key, issue.title, [f"Its note, `{path}`, is gone."], open=False)]


def thread_numbers(issues: BotIssues, folder: str) -> dict[str, int]:
    """Return the numbers of an idyll's threads, open and closed, by the entry's name."""
    numbers = {}
    for number, key in issues.keys.items():
        if entry_name_of(key) and Marker(key).folder == folder:
            numbers[entry_name_of(key)] = number
    return numbers


def _has_note(snapshot: Snapshot, path: str) -> bool:
    """Return whether the note exists, with its `.md` in upper or lower case."""
    folder = paths.parent(path)
    return path in snapshot or any(stem(note, folder) == stem(path, folder) for note in notes_in(snapshot, folder))


def _closed_early(issues: BotIssues, key: str, entry: Entry) -> bool:
    """Return whether a person closed the thread before its last stage was reacted to, as "Close with comment" does."""
    return bool(_recorded_basis(issues, key) and entry.type.reaction(STAGE, entry.stage))


def _stage_basis(stage: str) -> str:
    return f"at {stage}"


def _recorded_basis(issues: BotIssues, key: str) -> str:
    """Return the basis in a thread's marker, or "" if there is no such thread."""
    if key in issues.open:
        marker = marker_of(issues.open[key].body)
        if marker:
            return marker.basis
    if key in issues.closed:
        return issues.closed[key].basis
    return ""


def _stage_changes(reactor: Reactor, entry: Entry, issue: int) -> Iterator[Event]:
    """Yield each change of stage since the entry had a thread, oldest first, however it was made, `undo` aside."""
    stage = ""
    for revision in reversed(reactor.history(entry.path)):
        try:
            past_entry = read_entry(reactor.context.repository.snapshot(revision.sha), entry.type, entry.path)
        except IdyllError:
            continue
        if past_entry.threaded and past_entry.stage not in ("", stage):
            stage = past_entry.stage
            if revision.message.startswith(undoing.SUBJECT):
                continue
            name = f"{entry.path} {stage} {revision.sha}"
            yield Event(STAGE, name, issue, User(revision.author.name), revision.when, stage)
