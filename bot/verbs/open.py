import click

from bot.core.effects import Commit, Effect, EnsureIssue
from bot.core.saving import saved_as_before
from bot.core.text import one_line
from bot.goal.edit import spelling
from bot.threads import messages as words
from bot.threads.entries import locate_entry, read_entry, thread_key
from bot.threads.frontmatter import with_values
from bot.threads.issues import UNSEEN
from bot.verbs.set import edited
from bot.verbs.shared.entry import accepted, split_pairs
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("typed", nargs=-1, required=True, metavar="SET/NAME [FIELD=VALUE]...")
@pass_session
def command(session: Session, typed: tuple[str, ...]) -> Reply:
    """Give an entry of a register its own thread, and start its note if there is none."""
    snapshot = session.snapshot
    name, pairs = split_pairs(typed, session)
    type, path, title = locate_entry(snapshot, session.idyll.folder, name)
    values, new = accepted(pairs, type, session), path not in snapshot
    if new:
        first = {"stage": type.stages[0], "since": session.scope.today.isoformat()}
        text = with_values(f"# {spelling.title(one_line(title, 200))}\n", first, path)
        snapshot = snapshot.with_changes({path: text})
    before = read_entry(snapshot, type, path)
    text = with_values(snapshot.text(path), {} if before.threaded else {"thread": "yes"}, path)
    snapshot = snapshot.with_changes({path: saved_as_before(snapshot, path, text)})
    entry, changes, reply = edited(session, snapshot, before, values)
    effects: list[Effect] = [Commit(f"Open {entry.name}", changes)] if changes else []
    key = thread_key(session.idyll.folder, entry.name)
    number = session.github.open_issue(key)
    if session.request and not number and not entry.final:
        effects.append(EnsureIssue(key, words.title(entry), words.issue(entry), UNSEEN))
    said = words.opened(entry, new, values, number, later=not session.request)
    return Reply([said, *reply.doc], reply.data, effects)
