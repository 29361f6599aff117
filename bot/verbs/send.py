import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.goal.find import read_idyll
from bot.threads import inbox_messages as words
from bot.threads.inbox import MAX_TEXT
from bot.threads.routing import deliver, neighbour, sender
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("to", metavar="PATH")
@click.argument("text", nargs=-1, required=True)
@pass_session
def command(session: Session, to: str, text: tuple[str, ...]) -> Reply:
    """Put a note in the INBOX.md of the idyll at PATH. `.` is this one."""
    snapshot, said = session.snapshot, " ".join(text).strip()
    if not said or len(said) > MAX_TEXT:
        raise IdyllError(f"Say what to send, in {MAX_TEXT:,} characters at most. For more, name a file that holds it.")
    home = session.idyll.folder if session.in_idyll else session.here
    folder = neighbour(snapshot, home, to)
    today = session.verifier.clock.today(read_idyll(snapshot, home if session.in_idyll else folder))
    sent = deliver(snapshot, folder, said, today, sender(session.who(), home))
    commits = [Commit(f"Send to {sent.path}: {sent.text}", {sent.path: sent.content})] if sent.content else []
    return Reply([words.delivered(sent)], {"path": sent.path, "number": sent.number}, commits)
