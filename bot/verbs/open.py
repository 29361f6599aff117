"""`open` gives an entry its thread."""

import click

from bot.core.effects import Commit, Effect, EnsureIssue
from bot.core.saving import saved_as_before
from bot.threads import messages
from bot.threads.entries import locate_entry, new_note, read_entry, thread_key
from bot.threads.frontmatter import with_values
from bot.threads.issues import UNSEEN
from bot.verbs.shared.entry import accepted_values, edit_entry, split_pairs
from bot.verbs.shared.measures import moved_list
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("typed", nargs=-1, required=True, metavar="SET/NAME [FIELD=VALUE]...")
@pass_session
def command(session: Session, typed: tuple[str, ...]) -> Reply:
    """Give an entry of a register its own thread, and start its note if there is none."""
    snapshot = session.snapshot
    name, pairs = split_pairs(typed, session)
    entry_type, path, title = locate_entry(snapshot, session.idyll.folder, name)
    values = accepted_values(pairs, entry_type, session)

    is_new = path not in snapshot
    if is_new:
        snapshot = snapshot.with_changes({path: new_note(entry_type, path, title, session.scope.today)})
    before = read_entry(snapshot, entry_type, path)
    thread_field = {}
    if not before.threaded:
        thread_field["thread"] = "yes"
    text = with_values(snapshot.text(path), thread_field, path)
    snapshot = snapshot.with_changes({path: saved_as_before(snapshot, path, text)})
    edit = edit_entry(session, snapshot, before, values)

    entry = edit.entry
    effects: list[Effect] = []
    if edit.changes:
        effects.append(Commit(f"Open {entry.name}", edit.changes))
    key = thread_key(session.idyll.folder, entry.name)
    issue = session.github.open_issue(key)
    if session.request and not issue and not entry.final:
        effects.append(EnsureIssue(key, messages.thread_title(entry), messages.thread_body(entry), UNSEEN))
    opening = messages.opened(entry, is_new, values, issue, later=not session.request)
    return Reply([opening, moved_list(edit.moved)], edit.data, effects)
