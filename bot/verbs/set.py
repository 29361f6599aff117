from collections.abc import Mapping
from dataclasses import replace

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.render.report import result_data
from bot.threads import messages as words
from bot.threads.entries import Entry, find_entry, read_entry
from bot.threads.frontmatter import with_values
from bot.verbs.log import measured
from bot.verbs.shared.entry import accepted, entry_in, split_pairs
from bot.verbs.shared.log_text import moves
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("typed", nargs=-1, required=True, metavar="[SET/NAME] FIELD=VALUE...")
@pass_session
def command(session: Session, typed: tuple[str, ...]) -> Reply:
    """Change an entry's stage or fields. In a thread, the entry needn't be named."""
    name, pairs = split_pairs(typed, session)
    if not pairs:
        raise IdyllError("Write each change as `FIELD=VALUE`.")
    if name and "/" not in name:
        fix = "Name an entry as SET/NAME. A field's name with spaces takes `_`, as in `last_contact=today`."
        raise IdyllError(f"`{name}` is neither an entry nor `FIELD=VALUE`. {fix}")
    name = name or entry_in(session)
    if not name:
        how = (
            "add `--entry SET/NAME`" if session.in_action else "name the entry first: `idyll set SET/NAME FIELD=VALUE`"
        )
        raise IdyllError(f"Say this in an entry's thread, or {how}.")
    before = find_entry(session.snapshot, session.idyll.folder, name)
    values = accepted(pairs, before.type, session)
    entry, changes, reply = edited(session, session.snapshot, before, values)
    commits = [Commit(f"Set {entry.name}: {words.pairs(values)}", changes)] if changes else []
    return replace(reply, doc=[words.changed(entry, values, bool(changes)), *reply.doc], effects=commits)


def edited(
    session: Session, snapshot: Snapshot, before: Entry, values: Mapping[str, str]
) -> tuple[Entry, dict[str, bytes], Reply]:
    """The entry with these values, what that changes in the session's files, and the verdicts that it moves."""
    path, moved_on = before.path, values.get("stage", before.stage) != before.stage
    if moved_on and "since" not in values:
        values = {**values, "since": session.scope.today.isoformat()}
    data = saved_as_before(snapshot, path, with_values(snapshot.text(path), values, path))
    entry = read_entry(snapshot.with_changes({path: data}), before.type, path)
    if entry.mistake:
        raise entry.mistake
    changes = {} if path in session.snapshot and session.snapshot.read(path) == data else {path: data}
    _, moved = measured(session, changes) if changes else ((), [])
    results = [result_data(one.criterion, one.after) for one in moved]
    return entry, changes, Reply([moves(moved)], {**words.entry_data(entry), "moved": results})
