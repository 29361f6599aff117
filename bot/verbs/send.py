"""`send` adds an item to an idyll's inbox."""

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.words import free_text
from bot.goal.find import read_idyll
from bot.threads import inbox_messages
from bot.threads.inbox import MAX_TEXT
from bot.threads.routing import deliver, find_idyll_folder, sender
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, takes_text_below=True, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("to", metavar="PATH")
@click.argument("text", nargs=-1, required=True)
@pass_session
def command(session: Session, to: str, text: tuple[str, ...]) -> Reply:
    """Put a note in the INBOX.md of the idyll at PATH. `.` is this one."""
    snapshot = session.snapshot
    note = free_text(text)
    if not note or len(note) > MAX_TEXT:
        raise IdyllError(f"Say what to send, in {MAX_TEXT:,} characters at most. For more, name a file that holds it.")

    origin = session.here
    if session.in_idyll:
        origin = session.idyll.folder
    destination = find_idyll_folder(snapshot, origin, to)
    dating_folder = destination  # the sender's time zone dates the item, unless it is sent from outside any idyll
    if session.in_idyll:
        dating_folder = origin
    today = session.verifier.clock.today(read_idyll(snapshot, dating_folder))

    sent = deliver(snapshot, destination, note, today, sender(session.who(), origin))
    commits = []
    if sent.content:
        commits.append(Commit(f"Send to {sent.path}: {sent.text}", {sent.path: sent.content}))
    return Reply([inbox_messages.delivered(sent)], {"path": sent.path, "number": sent.number}, commits)
