"""`set` changes an entry's stage or fields."""

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.threads import messages
from bot.threads.entries import find_entry
from bot.verbs.shared.entry import accepted_values, current_entry, edit_entry, split_pairs
from bot.verbs.shared.measures import moved_list
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("typed", nargs=-1, required=True, metavar="[SET/NAME] FIELD=VALUE...")
@pass_session
def command(session: Session, typed: tuple[str, ...]) -> Reply:
    """Change an entry's stage or fields. In a thread, the entry needn't be named."""
    typed_name, pairs = split_pairs(typed, session)
    if not pairs:
        raise IdyllError("Write each change as `FIELD=VALUE`.")
    name = _entry_name(session, typed_name)
    before = find_entry(session.snapshot, session.idyll.folder, name)
    values = accepted_values(pairs, before.type, session)
    edit = edit_entry(session, session.snapshot, before, values)

    commits = []
    if edit.changes:
        commits.append(Commit(f"Set {edit.entry.name}: {messages.pairs(values)}", edit.changes))
    opening = messages.changed(edit.entry, values, bool(edit.changes))
    return Reply([opening, moved_list(edit.moved)], edit.data, commits)


def _entry_name(session: Session, typed_name: str) -> str:
    """Return the SET/NAME that was typed, or else the current entry's."""
    if "/" in typed_name:
        return typed_name
    if typed_name:
        fix = "Name an entry as SET/NAME. A field's name with spaces takes `_`, as in `last_contact=today`."
        raise IdyllError(f"`{typed_name}` is neither an entry nor `FIELD=VALUE`. {fix}")
    if name := current_entry(session):
        return name
    if session.in_action:
        raise IdyllError("Say this in an entry's thread, or add `--entry SET/NAME`.")
    raise IdyllError("Say this in an entry's thread, or name the entry first: `idyll set SET/NAME FIELD=VALUE`.")
